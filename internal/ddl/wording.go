package ddl

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/textcheck"
)

// A Wording writes scripts with placeholders in place of the values of variables. It does so where environments differ: in the
// names of databases, catalogs and owners, and in strings. The names of tables, columns, classes and properties stay as they are.
type Wording struct {
	// substitutes are sorted with the longest value first, since one may be a part of another.
	substitutes []substitute
	// database is left out of the names of tables and views, unless it is "".
	database string
	// phrasing is that of the statements which the new text replaces. It goes before the substitutes.
	phrasing phrasing
}

// A substitute is a placeholder as files have it, and the value that fills it.
type substitute struct {
	placeholder, value string
}

// PlaceholderOf returns what stands for a variable in a file.
func PlaceholderOf(key string) string {
	if plainNamePattern.MatchString(key) {
		return "${" + key + "}"
	}
	return key
}

// NewWording takes variables as [Options] has them.
func NewWording(variables map[string]string) Wording {
	var substitutes []substitute
	for key, value := range variables {
		substitutes = append(substitutes, substitute{PlaceholderOf(key), value})
	}
	slices.SortFunc(substitutes, func(a, b substitute) int { return strings.Compare(a.placeholder, b.placeholder) })
	return wordingOf(substitutes)
}

// wordingOf prefers the first of two substitutes that have one value.
func wordingOf(substitutes []substitute) Wording {
	substitutes = slices.DeleteFunc(slices.Clone(substitutes), func(s substitute) bool { return s.value == "" })
	slices.SortStableFunc(substitutes, func(a, b substitute) int { return len(b.value) - len(a.value) })
	return Wording{substitutes: substitutes}
}

// Reaches reports whether a location gets a placeholder.
func (w Wording) Reaches(location string) bool {
	literal := quoteLocation(location)
	return w.inLocation(literal) != literal
}

// Script is [Object.Script] in the wording.
func (w Wording) Script(o *Object) string { return w.reword(o, o.Script()) }

// A rewording is one pass over statements about an object, as this package renders them.
type rewording struct {
	Wording
	object *Object
	tokens []token
	// ids are those of the objects that the statements name, and columnWords the words in the names of the object's columns and fields.
	ids         []string
	columnWords map[string]bool
	// inQuery is set within a view's query, and inKeys within a list of the keys of properties.
	inQuery, inKeys bool
}

func (w Wording) reword(o *Object, text string) string {
	if len(w.substitutes) == 0 && w.database == "" && len(w.phrasing) == 0 {
		return text
	}
	r := rewording{Wording: w, object: o, tokens: tokensOf(text, o.isTrinoView()), ids: o.namedIDs(), columnWords: o.columnWords()}
	var reworded strings.Builder
	copied := 0
	for i := 0; i < len(r.tokens); {
		first := r.tokens[i]
		replacement, count := r.at(i)
		i += count
		reworded.WriteString(text[copied:first.start] + replacement)
		copied = r.tokens[i-1].end()
	}
	return reworded.String() + text[copied:]
}

func tokensOf(text string, trino bool) (tokens []token) {
	s := scanner{excerpt: excerpt{text: text}, trino: trino}
	for t := s.next(); t.kind != endOfText; t = s.next() {
		tokens = append(tokens, t)
	}
	return tokens
}

func (o *Object) namedIDs() []string {
	ids := []string{o.ID()}
	for _, c := range o.Constraints {
		ids = append(ids, c.Parent)
	}
	if o.Kind == View {
		parsed := parseQuery(o.Table)
		ids = slices.Concat(ids, parsed.TableIDs(), each(parsed.Functions(), functionID))
	}
	return ids
}

func (o *Object) columnWords() map[string]bool {
	words := map[string]bool{}
	for _, c := range slices.Concat(o.followedColumns(), o.Table.PartitionKeys) {
		for word := range strings.FieldsFuncSeq(strings.ToLower(c.Name+" "+c.Type), func(r rune) bool { return !isWordCharacter(r) }) {
			words[word] = true
		}
	}
	return words
}

// token returns an empty one beyond either end.
func (r *rewording) token(i int) token {
	if i < 0 || i >= len(r.tokens) {
		return token{}
	}
	return r.tokens[i]
}

// at returns what stands in place of the token at an index, and for how many tokens.
func (r *rewording) at(i int) (_ string, count int) {
	t, previous := r.token(i), r.token(i-1)
	switch {
	case t.kind == stringLiteral:
		return r.asPhrased(i, r.inString(i)), 1
	case t.kind == symbol:
		r.inQuery, r.inKeys = r.inQuery && !t.is(";"), r.inKeys && !t.is(")") && !t.is("]")
	case r.inQuery || r.token(i+1).is("."):
		return r.inDottedName(i)
	case previous.is("DATABASE"):
		return r.asPhrased(i, r.inName(t)), 1
	case previous.is("USER") || previous.is("AUTHORIZATION"):
		return r.asPhrased(i, r.replace(t.text, t.text, nil, func(value string) []string { return []string{value} })), 1
	default:
		r.inQuery = r.object.Kind == View && t.is("AS")
		r.inKeys = r.inKeys || t.is("UNSET") || t.is("MAP") && r.token(i+1).is("(")
	}
	return r.asPhrased(i, t.text), 1
}

// asPhrased returns the token at an index as the old statements have it, if they do.
func (r *rewording) asPhrased(i int, otherwise string) string {
	if len(r.phrasing) == 0 {
		return otherwise
	}
	if text, known := r.phrasing[phraseAt(r.tokens, i, r.object.isTrinoView())]; known {
		return cmp.Or(text, r.tokens[i].text)
	}
	return otherwise
}

func (t token) isName() bool { return t.kind == word || t.kind == quotedName }

// name returns what a name's token stands for, in lower case.
func (t token) name() string {
	if t.kind == quotedName {
		return strings.ToLower(unquoteName(t.text))
	}
	return strings.ToLower(t.text)
}

// inDottedName rewords the database, and any catalog, in the name of an object or of one of its columns.
func (r *rewording) inDottedName(i int) (_ string, count int) {
	parts := []token{r.token(i)}
	for count = 1; r.token(i+count).is(".") && r.token(i+count+1).isName(); count += 2 {
		parts = append(parts, r.token(i+count+1))
	}
	texts := make([]string, len(parts))
	for n, part := range parts {
		texts[n] = r.asPhrased(i+2*n, part.text)
	}
	for name := 1; name < min(len(parts), 3); name++ {
		id := parts[name-1].name() + "." + parts[name].name()
		isTable := slices.Contains(r.ids, id)
		if isTable {
			texts[name] = cmp.Or(r.phrasing[phrase{role: tableRole, meaning: parts[name].name()}], texts[name])
		}
		if isTable && DatabaseOf(id) == r.database {
			return strings.Join(texts[name:], "."), count
		}
		if isTable || slices.Contains(r.ids, functionID(id)) {
			for n, part := range parts[:name] {
				texts[n] = r.asPhrased(i+2*n, r.inName(part))
			}
			break
		}
	}
	return strings.Join(texts, "."), count
}

// inName pays no regard to letter case, as a metastore does not.
func (w Wording) inName(t token) string {
	searched := strings.ToLower(t.text)
	if len(searched) != len(t.text) {
		searched = t.text
	}
	return w.replace(t.text, searched, nil, func(value string) []string { return []string{strings.ToLower(value)} })
}

// formatKeyPattern matches the keys of the properties that say how files are read, which is the same in every environment.
var formatKeyPattern = regexp.MustCompile(`^'(?:avro\.schema\.literal|serialization\..*|.*\.delim|input\.regex|skip\..*|bucketing_version|format-version|.*Char)'$`)

func (r *rewording) inString(i int) string {
	t, previous := r.token(i), r.token(i-1)
	isClass := previous.is("SERDE") || previous.is("INPUTFORMAT") || previous.is("OUTPUTFORMAT") || r.object.Kind == Function && previous.is("AS")
	isKey := r.inKeys || r.token(i+1).is("=")
	escapes, spell := escapePattern, func(value string) []string { return []string{inProperty(value)} }
	switch {
	case !r.inQuery && (isClass || isKey || previous.is("=") && formatKeyPattern.MatchString(r.token(i-2).text)):
		return t.text
	case previous.is("LOCATION") || previous.is("MANAGEDLOCATION"):
		return r.inLocation(t.text)
	case r.object.isTrinoView():
		spell = func(value string) []string { return []string{strings.ReplaceAll(value, "'", "''")} }
		if escapes = nil; previous.is("&") {
			escapes = trinoEscapePattern
		}
	}
	searched := t.text
	if !r.inQuery && !strings.Contains(t.text, "/") { // It may be a property that names columns.
		searched = wordPattern.ReplaceAllStringFunc(searched, func(word string) string {
			if r.columnWords[strings.ToLower(word)] {
				return strings.Repeat("\x00", len(word))
			}
			return word
		})
	}
	return r.replace(t.text, searched, escapes, spell)
}

var wordPattern = regexp.MustCompile(`[\pL\pN_]+`)

// inLocation also finds a value in the spelling that a server gives it, such as file:/x for file:///x.
func (w Wording) inLocation(literal string) string {
	return w.replace(literal, literal, escapePattern, func(value string) []string {
		if catalog.LocationScheme(value) == "" {
			return []string{inProperty(value)}
		}
		return []string{inProperty(value), inProperty(catalog.CanonicalLocation(value))}
	})
}

// replace puts placeholders into a token's text. It looks for the values in searched, which has the same length.
// None may begin or end within one of the token's escapes, which are nil if it has none.
func (w Wording) replace(text, searched string, escapes *regexp.Regexp, spell func(value string) []string) string {
	// In plain, an escape such as \n is no letter.
	plain, inEscape := []byte(text), make([]bool, len(text)+1)
	if escapes != nil && strings.Contains(text, `\`) {
		for _, span := range escapes.FindAllStringIndex(text, -1) {
			for i := span[0]; i < span[1]; i++ {
				plain[i], inEscape[i] = ' ', i > span[0]
			}
		}
	}
	edges := string(plain)
	var taken []labelledSpan
	for _, s := range w.substitutes {
		for _, spelling := range spell(s.value) {
			for start := range indexesOf(searched, spelling) {
				end := start + len(spelling)
				overlaps := slices.ContainsFunc(taken, func(other labelledSpan) bool { return other.start < end && start < other.end })
				if !overlaps && !inEscape[start] && !inEscape[end] && standsAlone(edges, start, end) {
					taken = append(taken, labelledSpan{start, end, s.placeholder})
				}
			}
		}
	}
	slices.SortFunc(taken, func(a, b labelledSpan) int { return cmp.Compare(a.start, b.start) })
	return spliced(text, taken)
}

// indexesOf yields each place where a part stands in a text.
func indexesOf(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; from < len(text); from++ {
			found := strings.Index(text[from:], part)
			if from += found; found < 0 || !yield(from) {
				return
			}
		}
	}
}

// standsAlone reports whether a value in a text is no part of a longer word. A path must be made of whole directories too,
// so s3://lake/prod is not found in s3://lake/prod-old.
func standsAlone(text string, start, end int) bool {
	splitsDirectory := func(offset int) bool {
		isInName := func(b byte) bool { return isWordByte(b) || b == '-' || b == '.' }
		return 0 < offset && offset < len(text) && isInName(text[offset-1]) && isInName(text[offset])
	}
	isPath := strings.Contains(text[start:end], "/")
	return !textcheck.SplitsWord(text, start) && !textcheck.SplitsWord(text, end) && (!isPath || !splitsDirectory(start) && !splitsDirectory(end))
}

// spliced returns a text with a label in place of each span. The spans are in order, and apart.
func spliced(text string, spans []labelledSpan) string {
	var result strings.Builder
	copied := 0
	for _, span := range spans {
		result.WriteString(text[copied:span.start] + span.label)
		copied = span.end
	}
	return result.String() + text[copied:]
}
