package ddl

import (
	"regexp"
	"strings"

	"terraform-provider-metastore/internal/catalog"
)

// name reads a bare or back-quoted name, in the lower case that a metastore stores.
func (s *scanner) name(what string) string {
	return strings.ToLower(s.nameAsWritten(what))
}

func (s *scanner) nameAsWritten(what string) string {
	switch t := s.peek(); t.kind {
	case word:
		return s.next().text
	case quotedName:
		return unquoteName(s.next().text)
	case stringLiteral:
		s.fail("%.40s is a string, not %s; a name takes back-quotes", t.text, what)
	default:
		s.expected(what)
	}
	return ""
}

func (s *scanner) quoted(what string) string {
	if s.peek().kind != stringLiteral {
		s.expected(what + " in quotes")
		return ""
	}
	return unquoteString(s.next().text)
}

var bareValuePattern = regexp.MustCompile(`^(?:[+-]?\d+(?:\.\d+)?|(?i:true|false))\b`)

// constant reads a string, a number or a truth value.
func (s *scanner) constant(what string) string {
	bare := bareValuePattern.FindString(s.text[s.peek().start:])
	if bare == "" {
		return s.quoted(what)
	}
	s.pos += len(bare)
	return strings.ToLower(bare)
}

// maxListItems stops a list at the most columns or parameters that a table may have.
const maxListItems = max(catalog.MaxColumns, catalog.MaxParameters)

// list reads "(item, item)".
func (s *scanner) list(item func()) {
	s.expect("(")
	for count := 0; s.err == nil; count++ {
		if count == maxListItems {
			s.fail("the list has more than the limit of %d entries", maxListItems)
			return
		}
		item()
		comma := s.peek()
		switch {
		case s.accept(")"):
			return
		case !s.accept(","):
			s.expected(`"," or ")"`)
		case s.sees(")"):
			s.failAt(comma.start, "a comma follows the last item of the list; remove it")
		}
	}
}

func (s *scanner) names() []string {
	var names []string
	s.list(func() { names = append(names, s.name("a column's name")) })
	return names
}

// redactedValue is what Spark prints in place of a value that looks like a secret.
const redactedValue = "*********(redacted)"

// properties reads "('key'='value', ...)". Spark also allows a bare key, and no equals sign.
func (s *scanner) properties(found func(key, value string, offset int)) {
	if s.accept("( )") { // as SHOW CREATE TABLE prints a table that has none
		return
	}
	s.list(func() {
		start := s.peek().start
		key := s.propertyKey()
		s.accept("=")
		value := s.constant("the property's value")
		if value == redactedValue {
			s.failAt(start, "Spark hid the value of %.200q when it printed the table; put the real one back, or remove the property", key)
		}
		found(key, value, start)
	})
}

func (s *scanner) propertyKey() string {
	var parts []string
	for {
		switch s.peek().kind {
		case word:
			parts = append(parts, s.next().text)
		case quotedName:
			parts = append(parts, unquoteName(s.next().text))
		default:
			parts = append(parts, s.quoted("a property's key"))
		}
		if !s.accept(".") {
			return strings.Join(parts, ".")
		}
	}
}
