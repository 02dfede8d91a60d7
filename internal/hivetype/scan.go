package hivetype

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Error says why a text is not a type, and how to mend it where the intent is clear.
type Error struct {
	Offset  int // In bytes from the start of the text.
	Message string
}

func (e *Error) Error() string { return e.Message }

type scanner struct {
	text string
	pos  int
}

func (s *scanner) errorAt(offset int, format string, args ...any) error {
	return &Error{Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// expected reports that something other than want stands at the current position.
func (s *scanner) expected(want string) error {
	rest := s.rest()
	if rest == "" {
		return s.errorAt(s.pos, "expected %s, but the type ends", want)
	}
	return s.errorAt(s.pos, "expected %s at character %d, found %s",
		want, utf8.RuneCountInString(s.text[:s.pos])+1, excerpt(rest))
}

func excerpt(text string) string {
	const most = 20
	if utf8.RuneCountInString(text) > most {
		return fmt.Sprintf("%.*q...", most, text)
	}
	return fmt.Sprintf("%q", text)
}

// rest skips white space and returns the unread text.
func (s *scanner) rest() string {
	const byteOrderMark = '\uFEFF'
	rest := strings.TrimLeftFunc(s.text[s.pos:], func(r rune) bool { return unicode.IsSpace(r) || r == byteOrderMark })
	s.pos = len(s.text) - len(rest)
	return rest
}

func (s *scanner) peek(punctuation string) bool {
	return strings.HasPrefix(s.rest(), punctuation)
}

func (s *scanner) accept(punctuation string) bool {
	found := s.peek(punctuation)
	if found {
		s.pos += len(punctuation)
	}
	return found
}

// run reads the longest prefix whose characters all pass keep.
func (s *scanner) run(keep func(rune) bool) string {
	rest := s.rest()
	length := len(rest) - len(strings.TrimLeftFunc(rest, keep))
	s.pos += length
	return rest[:length]
}

func (s *scanner) word() string {
	return strings.ToLower(s.run(isWordCharacter))
}

// acceptWords reads the given keywords if all of them come next.
func (s *scanner) acceptWords(words ...string) bool {
	start := s.pos
	for _, word := range words {
		if s.word() != word {
			s.pos = start
			return false
		}
	}
	return true
}

// skipString reads a quoted SQL string, with backslash escapes.
func (s *scanner) skipString() error {
	if !s.peek("'") && !s.peek(`"`) {
		return s.expected("a quoted comment")
	}
	start := s.pos
	for s.pos++; s.pos < len(s.text); s.pos++ {
		switch s.text[s.pos] {
		case '\\':
			s.pos++
		case s.text[start]:
			s.pos++
			return nil
		}
	}
	return s.errorAt(start, "a comment's quote is never closed")
}

// Hive tests UTF-16 units, so it takes no letter from beyond the basic plane.
func isWordCharacter(r rune) bool {
	return r == '_' || r <= 0xFFFF && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// isNameCharacter tells what Hive can read back in a stored field name, which has no quotes.
func isNameCharacter(r rune) bool {
	return isWordCharacter(r) || r == '.' || r == '$' || r == ' '
}
