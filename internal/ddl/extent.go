package ddl

import "strings"

// A statement's end is found before it is parsed: its variables are filled in first, its dialect
// decides how strings are read, and reading goes on from there after an error.

type regionKind int

const (
	plainRegion regionKind = iota
	stringRegion
	nameRegion
	commentRegion
)

// nextRegion measures the quoted text or comment at the start of text, or else what comes before the
// next one or up to a semicolon. One that is never closed reaches to the end.
func nextRegion(text string, trino bool) (regionKind, int) {
	orAll := func(found, extra int) int {
		if found < 0 {
			return len(text)
		}
		return found + extra
	}
	switch {
	case text[0] == '`':
		return nameRegion, orAll(quotedRun(text, trino), 0)
	case text[0] == '\'' || text[0] == '"':
		return stringRegion, orAll(quotedRun(text, trino), 0)
	case strings.HasPrefix(text, "--"):
		return commentRegion, orAll(strings.IndexByte(text, '\n'), 0)
	case strings.HasPrefix(text, "/*"):
		return commentRegion, orAll(strings.Index(text[2:], "*/"), len("/**/"))
	}
	for i := range len(text) {
		switch text[i] {
		case ';':
			return plainRegion, i + 1
		case '`', '\'', '"':
			return plainRegion, i
		case '-', '/':
			if strings.HasPrefix(text[i:], "--") || strings.HasPrefix(text[i:], "/*") {
				return plainRegion, i
			}
		}
	}
	return plainRegion, len(text)
}

// extent returns where the statement at start ends: at a semicolon, or before the next CREATE.
// It also reports whether the statement has Trino's WITH (...).
func extent(text string, start int) (end int, trino bool) {
	depth := 0
	for i := start; i < len(text); {
		switch c := text[i]; {
		case depth > 0 && (isWordByte(c) || c == ' '):
		case c == ';':
			return i, trino
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == '\'' || c == '"' || c == '`' || strings.HasPrefix(text[i:], "--") || strings.HasPrefix(text[i:], "/*"):
			_, length := nextRegion(text[i:], trino)
			i += length
			continue
		case isWordByte(c):
			t := token{text: text[i : i+wordLength(text[i:])], start: i}
			i = t.end()
			if t.start == start {
				continue
			}
			if t.is("CREATE") && text[t.start-1] != '.' {
				return t.start, trino
			}
			trino = trino || t.is("WITH") && strings.HasPrefix(strings.TrimLeft(text[i:], " \t\n"), "(")
			continue
		}
		i++
	}
	return len(text), trino
}
