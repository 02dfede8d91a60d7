package ddl

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"terraform-provider-metastore/internal/textcheck"
)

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
func (t token) is(text string) bool {
	return len(t.text) == len(text) && strings.EqualFold(t.text, text)
}

// A fault is what is wrong with a statement.
type fault struct {
	at      place
	message string
	// unsupported marks valid SQL that only an engine can carry out.
	unsupported bool
	// isLocal marks one that rests on no other statement, and on nothing that a name or a string says.
	isLocal bool
}

// A scanner keeps its first error and from then on reports the end of the text, so that the
// grammar can be written without a check after every step.
type scanner struct {
	excerpt
	pos  int
	err  *fault
	last token // the latest that peek found, since most are looked at many times
	// noted are the faults that did not stop the reading.
	noted []fault
	// disputed are the strings so far that Spark reads otherwise than they were read.
	disputed []disputedLiteral
	// trino makes double quotes enclose names, and a backslash an ordinary character.
	trino bool
	// hasFreeValue is set if a variable stands outside names and strings, where its value may be any part of the statement.
	hasFreeValue bool
}

func (s *scanner) failIn(at place, format string, args ...any) {
	if s.err == nil {
		s.err = &fault{at: at, message: fmt.Sprintf(format, args...)}
	}
}

func (s *scanner) failAt(offset int, format string, args ...any) {
	s.failIn(s.place(offset), format, args...)
}

// fail reports an error at the next token.
func (s *scanner) fail(format string, args ...any) {
	s.failAt(s.peek().start, format, args...)
}

// unsupported gives up on a statement that an engine would run.
func (s *scanner) unsupported(at place, format string, args ...any) {
	if s.err == nil {
		s.failIn(at, format, args...)
		s.err.unsupported = true
	}
}

// here is the place of the next token.
func (s *scanner) here() place { return s.place(s.peek().start) }

// expected reports that the next token is not what the grammar wants.
func (s *scanner) expected(want string) {
	found := s.peek()
	if s.err != nil {
		return
	}
	switch placeholder := leadingPlaceholderPattern.FindString(s.text[found.start:]); {
	case found.kind == endOfText && s.source != nil && s.place(found.start).offset < len(s.source.text):
		s.fail("expected %s, but the statement ends", want)
	case found.kind == endOfText:
		s.fail("expected %s, but the text ends", want)
	case placeholder != "":
		s.fail(placeholderAdvice, placeholder)
	case found.kind == symbol && strings.ContainsAny(found.text, "‘’“”„"):
		s.fail("%s is a curly quote, as web pages and word processors write them; retype it as a straight one", found.text)
	default:
		s.fail("expected %s, found %.40q", want, textcheck.RedactMessage(found.text)) // A secret that is cut short is no longer recognised.
	}
	s.err.isLocal = true
}

func (s *scanner) peek() token {
	if s.err == nil && (s.last.start != s.pos || s.last.kind == endOfText) {
		s.skipSpace()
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
func (s *scanner) accept(phrase string) bool { return s.acceptAny(phrase) }

// acceptAny reads the first of the phrases that comes next.
func (s *scanner) acceptAny(phrases ...string) bool {
	const caseBit = 0x20
	first := s.peek()
	if first.kind == endOfText {
		return false
	}
	for _, phrase := range phrases {
		if phrase[0]|caseBit != first.text[0]|caseBit {
			continue
		}
		if s.readPhrase(phrase) {
			return true
		}
		s.pos, s.last = first.start, first
	}
	return false
}

func (s *scanner) readPhrase(phrase string) bool {
	for more := true; more; {
		var part string
		part, phrase, more = strings.Cut(phrase, " ")
		if !s.next().is(part) {
			return false
		}
	}
	return true
}

// sees is acceptAny without the reading.
func (s *scanner) sees(phrases ...string) bool {
	first := s.peek()
	found := s.acceptAny(phrases...)
	if found {
		s.pos, s.last = first.start, first
	}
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
		for s.pos < len(s.text) && (s.text[s.pos] == ' ' || s.text[s.pos] == '\n') {
			s.pos++
		}
		if s.pos < len(s.text) && (isWordByte(s.text[s.pos]) || s.text[s.pos] == ',') {
			return
		}
		rest := strings.TrimLeftFunc(s.text[s.pos:], isBlank)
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
	case first == '`', first == '"' && s.trino:
		kind, length = quotedName, s.quotedLength(rest, rest[:1])
	case first == '\'' || first == '"':
		kind, length = stringLiteral, s.quotedLength(rest, `'"`)
	case !s.trino && rawLength(rest, 0) > 0:
		kind, length = stringLiteral, rawLength(rest, 0)
	case isWordByte(rest[0]), first >= utf8.RuneSelf && isWordCharacter(first):
		kind, length = word, wordLength(rest)
	}
	return token{kind: kind, text: rest[:length], start: s.pos}
}

func wordLength(text string) int {
	i := 0
	for i < len(text) && isWordByte(text[i]) {
		i++
	}
	if i < len(text) && text[i] >= utf8.RuneSelf {
		return len(text) - len(strings.TrimLeftFunc(text[i:], isWordCharacter))
	}
	return i
}

// quotedLength measures quoted runs that touch: in a name they stand for a doubled back-quote,
// and Hive joins strings that touch into one.
func (s *scanner) quotedLength(text, quotes string) int {
	i := 0
	for i < len(text) && strings.IndexByte(quotes, text[i]) >= 0 {
		length := quotedRun(text[i:], s.trino)
		if length < 0 {
			s.failAt(s.pos+i, "the quote %c is never closed", text[i])
			return 0
		}
		i += length
	}
	return i
}

// quotedRun measures text up to the quote that closes its first character, or returns -1.
func quotedRun(text string, trino bool) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i + 1
		}
		if text[i] == '\\' && text[0] != '`' && !trino {
			i++
		}
	}
	return -1
}

var wordBytes = func() (is [256]bool) {
	for b := range utf8.RuneSelf {
		is[b] = isWordCharacter(rune(b))
	}
	return is
}()

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

func isWordByte(b byte) bool { return wordBytes[b] }

func isWordCharacter(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}
