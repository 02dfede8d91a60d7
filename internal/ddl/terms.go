package ddl

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl/query"
	"terraform-provider-metastore/internal/engines"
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

// quoted reads a string. Spark joins several that follow each other.
func (s *scanner) quoted(what string) string {
	parts := []string{s.literal(what)}
	for s.inSpark() && s.peek().kind == stringLiteral {
		parts = append(parts, s.literal(what))
	}
	return strings.Join(parts, "")
}

func isRaw(literal token) bool { return isWordByte(literal.text[0]) }

// literal reads one string, as the statement's dialect does.
func (s *scanner) literal(what string) string {
	isUnicode := s.trino && s.accept("U &")
	t := s.peek()
	if t.kind != stringLiteral {
		s.expected(what + " in quotes")
		return ""
	}
	s.next()
	switch {
	case isUnicode:
		return unquoteUnicode(t.text)
	case s.trino:
		return unquoteName(t.text)
	case isRaw(t):
		return t.text[len(`r"`) : len(t.text)-1]
	case s.inSpark():
		return unquoteAsSpark(t.text)
	}
	value := unquoteString(t.text)
	if value != t.text[1:len(t.text)-1] && value != unquoteAsSpark(t.text) {
		s.disputed = append(s.disputed, disputedLiteral{value, s.place(t.start)})
	}
	return value
}

// location reads a string that names files, and so can hold no placeholder.
func (s *scanner) location() string {
	s.refusePlaceholder(s.peek())
	return s.quoted("a location")
}

func (s *scanner) refusePlaceholder(t token) {
	if !strings.ContainsAny(t.text, "${%") {
		return
	}
	if found := placeholderPattern.FindStringIndex(t.text); found != nil {
		s.failAt(t.start+found[0], placeholderAdvice, t.text[found[0]:found[1]])
	}
}

var bareValuePattern = regexp.MustCompile(`^(?:[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|(?i:true|false))\b`)

// constant reads a string, a number or a truth value.
func (s *scanner) constant(what string) string {
	if s.peek().kind == stringLiteral {
		return s.quoted(what)
	}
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
		if key == catalog.PathParameter || key == engines.AvroSchemaURLKey {
			s.refusePlaceholder(s.peek())
		}
		value := s.constant("the property's value")
		if value == redactedValue {
			s.failAt(start, "Spark hid the value of %.200q when it printed the table; put the real value back, or remove the property", key)
		}
		found(key, value, start)
	})
}

// propertyKeys reads the "('key', ...)" of an UNSET.
func (s *scanner) propertyKeys(found func(key string, at place)) {
	s.accept("IF EXISTS")
	s.list(func() {
		at := s.here()
		found(s.propertyKey(), at)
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
			parts = append(parts, s.literal("a property's key"))
		}
		if !s.accept(".") {
			return strings.Join(parts, ".")
		}
	}
}

// icebergCatalog is the usual name of the same metastore where Spark and Trino use it for Iceberg.
const icebergCatalog = "iceberg"

// isMetastore reports whether a catalog is a name for the metastore.
func (e excerpt) isMetastore(name string) bool {
	return query.IsUsualCatalog(name) || e.source != nil && slices.Contains(e.source.catalogs, name)
}

// An objectName is the name of a table, a view or a function.
type objectName struct {
	catalog, database, name string
	at                      place
	// bare marks a name that was written without its database.
	bare bool
}

func (n objectName) id() string { return n.database + "." + n.name }

// nameParts reads a dotted name of at most the given length, after a catalog that is the metastore.
func (s *scanner) nameParts(what string, most int) (inCatalog string, parts []string) {
	start := s.peek().start
	for more := true; more; more = s.accept(".") {
		// Older Hive prints `database.table` within one pair of back-quotes.
		parts = append(parts, strings.Split(s.name(what), ".")...)
	}
	if len(parts) == most+1 && s.isMetastore(parts[0]) {
		inCatalog, parts = parts[0], parts[1:]
	}
	switch {
	case len(parts) > most:
		s.failAt(start, "%.200q names a catalog; leave the catalog out, and choose the catalog in the provider", strings.Join(parts, "."))
	case s.sees("-"):
		s.failAt(start, `a database's or table's name takes only letters, digits and "_", not "-"`)
	}
	return inCatalog, parts
}

func (s *scanner) databaseName() string {
	_, parts := s.nameParts("a database's name", 1)
	return parts[0]
}

func (s *script) objectName(what string) objectName {
	at := s.here()
	inCatalog, parts := s.nameParts(what, 2)
	name := objectName{cmp.Or(inCatalog, s.catalog), s.database, parts[0], at, len(parts) == 1}
	if len(parts) == 2 {
		name.database, name.name = parts[0], parts[1]
	}
	s.mention(name.id())
	return name
}

func (s *script) tableName() objectName { return s.objectName("a table's name") }

// owner reads what follows SET OWNER.
func (s *scanner) owner() string {
	if s.sees("ROLE", "GROUP") {
		s.unsupported(s.here(), "only a user can be declared as an owner; give the object to a role or a group in an engine")
	}
	s.acceptAny("USER", "TO")
	return s.nameAsWritten("a user's name")
}
