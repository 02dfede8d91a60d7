package ddl

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Error says where a text stops being readable, why, and what to write instead.
type Error struct {
	Line, Column int // Both count from 1; a column is a character.
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

type tokenKind int

const (
	endOfText tokenKind = iota
	word                // a keyword, a bare name or digits
	quotedName
	stringLiteral
	symbol // any other single character
)

type token struct {
	kind  tokenKind
	text  string // as written, quotes included
	start int
}

func (t token) end() int { return t.start + len(t.text) }

// is compares a word or a symbol, without regard to case.
func (t token) is(text string) bool { return strings.EqualFold(t.text, text) }

// A scanner keeps its first error and from then on reports the end of the text, so that the
// grammar can be written without a check after every step.
type scanner struct {
	text string
	pos  int
	err  *Error
	last token // the latest that peek found, since most are looked at many times
}

func (s *scanner) failAt(offset int, format string, args ...any) {
	if s.err != nil {
		return
	}
	before := s.text[:offset]
	s.err = &Error{
		Line:    strings.Count(before, "\n") + 1,
		Column:  utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1,
		Message: fmt.Sprintf(format, args...),
	}
}

// fail reports an error at the next token.
func (s *scanner) fail(format string, args ...any) {
	s.failAt(s.peek().start, format, args...)
}

// expected reports that the next token is not what the grammar wants.
func (s *scanner) expected(want string) {
	found := s.peek()
	switch rest := s.text[found.start:]; {
	case found.kind == endOfText:
		s.fail("expected %s, but the text ends", want)
	case strings.HasPrefix(rest, "${"):
		s.fail("a ${variable} was never filled in; put in its value first, with replace() or templatefile()")
	case found.kind == symbol && strings.ContainsAny(found.text, "‘’“”„"):
		s.fail("%s is a curly quote, as web pages and word processors write them; retype it as a straight one", found.text)
	default:
		s.fail("expected %s, found %.40q", want, found.text)
	}
}

func (s *scanner) peek() token {
	s.skipSpace()
	if s.err == nil && (s.last.start != s.pos || s.last.kind == endOfText) {
		s.last = s.scan()
	}
	if s.err != nil {
		return token{start: s.pos}
	}
	return s.last
}

func (s *scanner) next() token {
	t := s.peek()
	s.pos = t.end()
	return t
}

// accept reads a phrase of keywords and symbols, such as "STORED AS", if all of it comes next.
func (s *scanner) accept(phrase string) bool {
	s.skipSpace()
	start := s.pos
	for part := range strings.FieldsSeq(phrase) {
		if !s.next().is(part) {
			s.pos = start
			return false
		}
	}
	return true
}

// sees is accept without the reading.
func (s *scanner) sees(phrase string) bool {
	start := s.peek().start
	found := s.accept(phrase)
	s.pos = start
	return found
}

func (s *scanner) expect(phrase string) {
	if !s.accept(phrase) {
		s.expected(`"` + phrase + `"`)
	}
}

// skipSpace also passes over comments and the invisible characters that pasted text picks up.
func (s *scanner) skipSpace() {
	for s.err == nil {
		rest := strings.TrimLeftFunc(s.text[s.pos:], func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
		s.pos = len(s.text) - len(rest)
		switch {
		case strings.HasPrefix(rest, `\n`), strings.HasPrefix(rest, `\t`): // as Spark's show() prints them
			s.pos += len(`\n`)
		case strings.HasPrefix(rest, "--"):
			comment, _, _ := strings.Cut(rest, "\n")
			s.pos += len(comment)
		case strings.HasPrefix(rest, "/*"):
			comment, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				s.failAt(s.pos, "this comment is never closed with */")
				return
			}
			s.pos += len("/**/") + len(comment)
		default:
			return
		}
	}
}

func (s *scanner) scan() token {
	rest := s.text[s.pos:]
	first, length := utf8.DecodeRuneInString(rest)
	kind := symbol
	switch {
	case rest == "":
		kind = endOfText
	case first == '`':
		kind, length = quotedName, s.quotedLength(rest, "`")
	case first == '\'' || first == '"':
		kind, length = stringLiteral, s.quotedLength(rest, `'"`)
	case isWordCharacter(first):
		kind, length = word, len(rest)-len(strings.TrimLeftFunc(rest, isWordCharacter))
	}
	return token{kind: kind, text: rest[:length], start: s.pos}
}

// quotedLength measures quoted runs that touch: in a name they stand for a doubled back-quote,
// and Hive joins strings that touch into one.
func (s *scanner) quotedLength(text, quotes string) int {
	i := 0
	for i < len(text) && strings.IndexByte(quotes, text[i]) >= 0 {
		opening, quote := i, text[i]
		for i++; i < len(text) && text[i] != quote; i++ {
			if text[i] == '\\' && quote != '`' {
				i++
			}
		}
		if i >= len(text) {
			s.failAt(s.pos+opening, "the quote %c is never closed", quote)
			return 0
		}
		i++
	}
	return i
}

func isWordCharacter(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}
