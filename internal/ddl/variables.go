package ddl

import (
	"cmp"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// placeholders are those of shells, Jinja, Python and build tools, which nothing here fills in.
const placeholders = `\$\{[^{}]*\}|\$[A-Za-z_]\w*|\$\([\w.]+\)|\{\{[^{}]*\}\}|\{%[^{}]*%\}|\{[A-Za-z_][\w.]*\}|%\(\w+\)s`

const placeholderAdvice = "the placeholder %.80s was never filled in; write its value, or in metastore_ddl make it a key of variables"

var (
	placeholderPattern        = regexp.MustCompile(placeholders)
	leadingPlaceholderPattern = regexp.MustCompile(`^(?:` + placeholders + `|<[\w -]+>|[@&]\w+)`)
	// plainNamePattern matches the keys that fill nothing but a ${reference}. It does not match __SCHEMA__.
	plainNamePattern = regexp.MustCompile(`^_?(?:[\pL\pN](?:[\pL\pN_.:-]*[\pL\pN_])?)?$`)
	textEscapes      = strings.NewReplacer(`\`, `\\`, `'`, `\'`, `"`, `\"`, "${", `$\173`)
)

// maxFilledBytes bounds what variables add to the files, since each SET can double a value.
const maxFilledBytes = 64 << 20

// A value is what a variable stands for, outside and inside a string. The two differ because a value
// from the configuration stays text, while one from SET is SQL, as it is in Hive.
type value struct {
	sql, inString string
}

// textValue is the value of text that is no SQL.
func textValue(text string) value { return value{text, textEscapes.Replace(text)} }

// variables are those that one file sees.
type variables struct {
	given map[string]string
	// literalKeys are those of the given ones that are replaced as they stand, such as <bucket>.
	literalKeys []string
	own         map[string]value // from the file's SETs, by namespace and name
	// defaults are from the properties of Liquibase and the widgets of notebooks.
	defaults map[string]value
	// earlier holds what the files before it set. A value on which they differ is nil.
	earlier map[string]*value
}

// with returns the variables with further given ones, which win.
func (v variables) with(given map[string]string) variables {
	if len(given) == 0 {
		return v
	}
	all := make(map[string]string, len(v.given)+len(given))
	maps.Copy(all, v.given)
	for key := range given { // Another spelling of the name would be found first.
		maps.DeleteFunc(all, func(other, _ string) bool {
			_, _, bare := variableKeys(other, "hivevar")
			return bare == key
		})
	}
	maps.Copy(all, given)
	v.given, v.literalKeys = all, slices.DeleteFunc(slices.Collect(maps.Keys(all)), plainNamePattern.MatchString)
	return v
}

// variableKeys returns a variable's key, its key in the other namespace, and its bare name.
func variableKeys(name, usual string) (key, other, bare string) {
	namespace, bare, found := strings.Cut(name, ":")
	if !found {
		namespace, bare = usual, name
	}
	switch strings.ToLower(namespace) {
	case "hivevar", "var":
		return "hivevar:" + bare, "hiveconf:" + bare, bare
	case "hiveconf", "spark", "sparkconf":
		return "hiveconf:" + bare, "hivevar:" + bare, bare
	}
	return name, name, name
}

func (v *variables) lookup(name string) (value, bool) {
	key, other, bare := variableKeys(name, "hivevar")
	if found, ok := v.own[key]; ok {
		return found, true
	}
	for _, spelling := range []string{name, key, bare} {
		if text, ok := v.given[spelling]; ok {
			return textValue(text), true
		}
	}
	if found, ok := v.own[other]; ok {
		return found, true
	}
	if found, ok := v.defaults[bare]; ok {
		return found, true
	}
	if found := cmp.Or(v.earlier[key], v.earlier[other]); found != nil {
		return *found, true
	}
	return value{}, false
}

// handOn offers the file's variables to the files after it.
func (v *variables) handOn() {
	for key, own := range v.own {
		if known, ok := v.earlier[key]; !ok {
			v.earlier[key] = &own
		} else if known != nil && *known != own {
			v.earlier[key] = nil
		}
	}
}

// A placeholder is a ${reference}, or a literal key, in some text.
type placeholder struct {
	start, end int
	literal    bool
}

// isPartOfName reports whether the placeholder touches a word or a dot, as in ${env}_sales and ${database}.trips.
func (p placeholder) isPartOfName(text string) bool {
	continues := func(at int) bool { return at >= 0 && at < len(text) && (text[at] == '.' || isWordByte(text[at])) }
	return continues(p.start-1) || continues(p.end)
}

// placeholdersIn returns them in order. Of two that overlap, it takes the one that begins first, and then the longer.
func (v *variables) placeholdersIn(text string) []placeholder {
	var all []placeholder
	for _, key := range v.literalKeys {
		for from := 0; ; from++ {
			found := strings.Index(text[from:], key)
			if found < 0 {
				break
			}
			if from += found; !joinsWord(text, from, from-1) && !joinsWord(text, from+len(key)-1, from+len(key)) {
				all = append(all, placeholder{from, from + len(key), true})
			}
		}
	}
	for span := range references(text) {
		all = append(all, placeholder{span[0], span[1], false})
	}
	slices.SortStableFunc(all, func(a, b placeholder) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	apart := all[:0]
	for _, p := range all {
		if len(apart) == 0 || p.start >= apart[len(apart)-1].end {
			apart = append(apart, p)
		}
	}
	return apart
}

// joinsWord reports whether a letter or digit at the edge of a key is part of a longer word, as @db is of @db_name.
func joinsWord(text string, edge, beyond int) bool {
	return beyond >= 0 && beyond < len(text) && text[edge] != '_' && isWordByte(text[edge]) && isWordByte(text[beyond])
}

func (v *variables) valueOf(p placeholder, text string) (value, bool) {
	if p.literal {
		return textValue(v.given[text[p.start:p.end]]), true
	}
	return v.lookup(nameIn(text[p.start:p.end]))
}

// expand returns the value of some SQL, with those of its placeholders filled in that have one.
func (s *script) expand(text string, at place) value {
	var sql, inString strings.Builder
	copied := 0
	for _, p := range s.variables.placeholdersIn(text) {
		if found, ok := s.variables.valueOf(p, text); ok && s.afford(found.sql, at) && s.afford(found.inString, at) {
			sql.WriteString(text[copied:p.start] + found.sql)
			inString.WriteString(text[copied:p.start] + found.inString)
			copied = p.end
		}
	}
	return value{sql.String() + text[copied:], inString.String() + text[copied:]}
}

// references yields the start and end of what Hive takes for a variable: a name without "$" or space in ${}.
func references(text string) iter.Seq[[2]int] {
	return func(yield func([2]int) bool) {
		for from := 0; ; {
			found := strings.Index(text[from:], "${")
			if found < 0 {
				return
			}
			from += found + len("${")
			length := strings.IndexAny(text[from:], "}$ \t\n")
			if length > 0 && text[from+length] == '}' && !yield([2]int{from - len("${"), from + length + 1}) {
				return
			}
		}
	}
}

func (s *script) afford(text string, at place) bool {
	s.filledBytes += len(text)
	if s.filledBytes > maxFilledBytes {
		s.stop(at, "the variables' values come to more than the limit of %d MiB", maxFilledBytes>>20)
	}
	return !s.stopped
}

func nameIn(reference string) string { return reference[len("${") : len(reference)-len("}")] }
