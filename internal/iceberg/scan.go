package iceberg

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxTextBytes bounds a type, a path or a transform.
const maxTextBytes = 1 << 20

// A scanner reads types, paths and transforms. After its first error it reads nothing more.
type scanner struct {
	rest string
	err  error
	// zoneless makes the plain word timestamp mean one without a zone.
	zoneless bool
}

// scanAll runs read over a text, all of which it must use.
func scanAll[T any](text string, read func(*scanner) T) (T, error) {
	s := &scanner{rest: text}
	if len(text) > maxTextBytes {
		s.fail("it is longer than the limit of %d MiB", maxTextBytes>>20)
	}
	value := read(s)
	s.skipSpace()
	if s.rest != "" {
		s.expected("the end")
	}
	return value, s.err
}

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.rest, s.err = "", fmt.Errorf(format, args...)
	}
}

func (s *scanner) expected(what string) {
	s.skipSpace()
	if s.rest == "" {
		s.fail("expected %s, but the text ends", what)
	}
	s.fail("expected %s, found %.20q", what, s.rest)
}

func (s *scanner) skipSpace() {
	s.rest = strings.TrimLeftFunc(s.rest, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
}

func (s *scanner) accept(punctuation string) (found bool) {
	s.skipSpace()
	s.rest, found = strings.CutPrefix(s.rest, punctuation)
	return found
}

func (s *scanner) require(punctuation string) {
	if !s.accept(punctuation) {
		s.expected(strconv.Quote(punctuation))
	}
}

func isWordCharacter(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (s *scanner) word() string {
	s.skipSpace()
	before := s.rest
	s.rest = strings.TrimLeftFunc(before, isWordCharacter)
	return before[:len(before)-len(s.rest)]
}

// keywords reads the given words if all of them come next.
func (s *scanner) keywords(words ...string) bool {
	start := s.rest
	for _, word := range words {
		if !strings.EqualFold(s.word(), word) {
			s.rest = start
			return false
		}
	}
	return true
}

// acceptNumber reads a number that fits Java's int, if one comes next.
func (s *scanner) acceptNumber() (int, bool) {
	start := s.rest
	number, err := strconv.ParseInt(s.word(), 10, 32)
	if err != nil {
		s.rest = start
	}
	return int(number), err == nil
}

func (s *scanner) number() int {
	number, ok := s.acceptNumber()
	if !ok {
		s.expected("a whole number below 2147483648")
	}
	return number
}

var (
	quotedName = regexp.MustCompile("^(?:`(?:[^`]|``)+`|\"(?:[^\"]|\"\")+\")")
	quotedText = regexp.MustCompile(`(?s)^(?:'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.|"")*")`)

	textEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
	textEscape  = regexp.MustCompile(`\\(?:[\\'"nrt]|[01][0-7]{2}|u[[:xdigit:]]{4})|''|""`)
)

// name reads a bare name, or one in Spark's back-quotes or Trino's double quotes.
func (s *scanner) name() string {
	if word := s.word(); word != "" {
		return word
	}
	quoted := quotedName.FindString(s.rest)
	if quoted == "" {
		s.expected("a name")
		return ""
	}
	s.rest = s.rest[len(quoted):]
	return strings.ReplaceAll(quoted[1:len(quoted)-1], quoted[:1]+quoted[:1], quoted[:1])
}

func (s *scanner) text() string {
	s.skipSpace()
	quoted := quotedText.FindString(s.rest)
	if quoted == "" {
		s.expected("a text in quotes")
		return ""
	}
	s.rest = s.rest[len(quoted):]
	return textEscape.ReplaceAllStringFunc(quoted[1:len(quoted)-1], func(escape string) string {
		if escape == quoted[:1]+quoted[:1] || escape == `\"` {
			return escape[1:]
		}
		if value, _, _, err := strconv.UnquoteChar(escape, '\''); err == nil && escape[0] == '\\' {
			return string(value)
		}
		return escape
	})
}

// A path names a column, or a field within one.
type path []string

func (s *scanner) path() path {
	p := path{s.name()}
	for s.accept(".") {
		p = append(p, s.name())
	}
	return p
}

func parsePath(text string) (path, error) { return scanAll(text, (*scanner).path) }

func (p path) String() string { return strings.Join(convert(p, QuoteName), ".") }

// key is the same for paths that engines take for one.
func (p path) key() string { return path(convert(p, folded)).String() }

// folded is the same for names that engines take for one, and for those that Terraform cannot tell apart.
func folded(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// dotted is how Iceberg spells a path within the names of properties and partition fields.
func (p path) dotted() string { return strings.Join(p, ".") }

// QuoteName spells a column's name as a path.
func QuoteName(name string) string {
	if strings.TrimFunc(name, isWordCharacter) == "" && strings.Trim(name, "0123456789") != "" {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}
