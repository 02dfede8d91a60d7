package ddl

import (
	"cmp"
	"iter"
	"regexp"
	"strings"
)

// placeholders are those of shells, Jinja, Python and build tools, which nothing here fills in.
const placeholders = `\$\{[^{}]*\}|\$[A-Za-z_]\w*|\$\([\w.]+\)|\{\{[^{}]*\}\}|\{%[^{}]*%\}|\{[A-Za-z_][\w.]*\}|%\(\w+\)s`

const placeholderAdvice = "the placeholder %.80s was never filled in; write its value, or a ${variable} that has one"

var (
	placeholderPattern        = regexp.MustCompile(placeholders)
	leadingPlaceholderPattern = regexp.MustCompile(`^(?:` + placeholders + `|<[\w -]+>)`)
	textEscapes               = strings.NewReplacer(`\`, `\\`, `'`, `\'`, `"`, `\"`, "${", `$\173`)
)

// maxFilledBytes bounds what variables add to the files, since each SET can double a value.
const maxFilledBytes = 64 << 20

// A value is what a variable stands for, outside and inside a string. The two differ because a value
// from the configuration stays text, while one from SET is SQL, as it is in Hive.
type value struct {
	sql, inString string
}

// variables are those that one file sees.
type variables struct {
	given map[string]string
	own   map[string]value // from the file's SETs, by namespace and name
	// earlier holds what the files before it set. A value on which they differ is nil.
	earlier map[string]*value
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
			return value{text, textEscapes.Replace(text)}, true
		}
	}
	if found, ok := v.own[other]; ok {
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

// nextStatementPattern finds the line that ends a SET which lacks its semicolon.
var nextStatementPattern = regexp.MustCompile(`(?im)\s--|\n\s*(?:/\*|[!#]|(?:SET|RESET|USE|CREATE|ALTER|DROP|ADD|INSERT|LOAD|SHOW|MSCK)\b)`)

// set reads what follows SET. It is no SQL: a value may hold a lone quote or /*.
func (s *script) set() {
	command, _, ended := strings.Cut(s.text[s.pos:], ";")
	if next := nextStatementPattern.FindStringIndex(command); next != nil {
		command, ended = command[:next[0]], false
	}
	if name, _, _ := strings.Cut(command, "="); !ended || !strings.Contains(name, ":") {
		command, _, _ = strings.Cut(command, "\n") // Only a variable that ends as it should spans lines.
	}
	start := s.pos
	s.pos += len(command)
	name, text, assigns := strings.Cut(command, "=")
	if !assigns {
		return
	}
	text = strings.TrimSpace(text)
	key, _, _ := variableKeys(strings.TrimSpace(name), "hiveconf")
	if s.variables.own == nil {
		s.variables.own = map[string]value{}
	}
	s.variables.own[key] = value{
		sql:      s.expand(text, start, func(v value) string { return v.sql }),
		inString: s.expand(text, start, func(v value) string { return v.inString }),
	}
	s.defines = s.defines || strings.HasPrefix(key, "hivevar:")
}

func (s *script) expand(text string, offset int, form func(value) string) string {
	var expanded strings.Builder
	copied := 0
	for span := range references(text) {
		if found, ok := s.variables.lookup(nameIn(text[span[0]:span[1]])); ok && s.afford(form(found), s.place(offset)) {
			expanded.WriteString(text[copied:span[0]] + form(found))
			copied = span[1]
		}
	}
	return expanded.String() + text[copied:]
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
