package ddl

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// athenasPhrases occur only in statements in Hive's grammar, which Athena has for its databases, tables and partitions.
var athenasPhrases = []string{
	"CREATE EXTERNAL", "CREATE DATABASE", "ALTER DATABASE", "TBLPROPERTIES", "DBPROPERTIES", "SERDEPROPERTIES", "PARTITIONED BY",
	"STORED AS", "ROW FORMAT", "PARTITION (", "ADD COLUMNS", "REPLACE COLUMNS", "CHANGE COLUMN",
}

// beginsInTrino reports whether the statement at start is in Trino's grammar from its first word on: whether its file
// is in Trino's dialect, and it is none of Athena's. In any file, WITH (...) shows the same.
func (s *scanner) beginsInTrino(start int) bool {
	if s.dialect() != TrinoDialect {
		return false
	}
	end, _ := extent(s.text, start, true)
	ahead := scanner{excerpt: excerpt{text: s.text[:end]}, pos: start, trino: true}
	if ahead.sees("CREATE VIEW", "CREATE OR REPLACE VIEW") {
		return true
	}
	for previous := (token{}); ahead.peek().kind != endOfText; previous = ahead.next() {
		t := ahead.peek()
		afterName := previous.kind == quotedName || previous.kind == word && !previous.is("COLUMN") && !previous.is("TO") && !previous.is("TABLE") && !previous.is("EXISTS")
		if t.text[0] == '`' || ahead.sees(athenasPhrases...) || previous.is("LOCATION") && t.kind == stringLiteral || t.is("CHANGE") && afterName {
			return false
		}
	}
	return true
}

var formatPropertyPattern = regexp.MustCompile(`(?i)\bformat\s*=\s*'`)

// skipOwnCatalog passes over a catalog of any name, as SHOW CREATE TABLE prints it, if the table has a format.
// Only Trino's connectors for Hive and for Iceberg give it one.
func (s *script) skipOwnCatalog() {
	if !s.trino {
		return
	}
	start := s.peek().start
	name := strings.ToLower(strings.Trim(s.next().text, `"`))
	isCatalog := s.accept(".")
	rest := s.peek().start
	s.next()
	isCatalog = isCatalog && s.sees(".")
	if s.pos = start; isCatalog && name != icebergCatalog && s.statementMatches(formatPropertyPattern) {
		s.pos = rest
	}
}

// A trinoProperty is one entry of the list after WITH.
type trinoProperty struct {
	key   string
	start int
	// values has one entry, unless the property is an array or a map. keys are a map's.
	keys, values []string
	places       []place
}

func (p trinoProperty) text() string { return strings.Join(p.values, ",") }

func (s *scanner) trinoProperty() trinoProperty {
	p := trinoProperty{start: s.peek().start}
	p.key = strings.ToLower(s.propertyKey())
	s.expect("=")
	value := func(text string, at place) { p.values, p.places = append(p.values, text), append(p.places, at) }
	switch at := s.here(); {
	case s.sees("ARRAY"):
		s.array(value)
	case s.accept("MAP ("):
		s.array(func(key string, _ place) { p.keys = append(p.keys, key) })
		s.expect(",")
		s.array(value)
		s.expect(")")
	case p.key == "location" || p.key == "external_location" || p.key == "data_location":
		value(s.location(), at)
	case s.sees("DEFAULT"):
		s.unsupported(at, "DEFAULT stands for a setting of Trino's; remove the property from the statement that sets it")
	default:
		value(s.constant("the property's value"), at)
	}
	switch {
	case p.key == "extra_properties" && len(p.keys) != len(p.values):
		s.failAt(p.start, "the map has %d keys and %d values", len(p.keys), len(p.values))
	case strings.HasSuffix(p.key, "_fpp"): // Trino prints 0.05 as 5E-2.
		if fraction, err := strconv.ParseFloat(p.text(), 64); err == nil {
			p.values = []string{strconv.FormatFloat(fraction, 'f', -1, 64)}
		}
	}
	return p
}

// trinoProperties reads the list after WITH. Only all of it tells which connector it is for.
func (d *definition) trinoProperties() {
	if d.statementMatches(fromQueryPattern) {
		d.unsupported(d.here(), queryAdvice)
	}
	var properties []trinoProperty
	d.list(func() { properties = append(properties, d.trinoProperty()) })
	if d.err != nil {
		return
	}
	if slices.ContainsFunc(properties, d.isOnlyIcebergs) {
		d.storage.provider = icebergProvider
	}
	if d.isIceberg() {
		d.applyIcebergProperties(properties)
		return
	}
	for _, p := range properties {
		d.applyHiveProperty(p)
	}
}

// applySharedProperty takes a property that neither connector has for itself.
func (d *definition) applySharedProperty(p trinoProperty) {
	switch p.key {
	case "external_location", "location":
		d.mark(p.start, "location")
		d.table.Location = p.text()
	case "extra_properties":
		for i, key := range p.keys {
			d.setParameter(key, p.values[i], p.start)
		}
	case "type", "table_type": // These choose the kind of table, where one catalog has several.
		if !strings.EqualFold(p.text(), "hive") && !strings.EqualFold(p.text(), icebergProvider) {
			d.unsupported(d.place(p.start), "only an engine can set up a %.40s table; create it there and import it", p.text())
		}
	default:
		d.unsupported(d.place(p.start), "Trino's property %.60s is not supported for this kind of table; remove it, or create the table in Trino", p.key)
	}
}

// array reads ARRAY['a', 'b'].
func (s *scanner) array(item func(value string, at place)) {
	s.expect("ARRAY [")
	for more := !s.sees("]"); more; more = s.accept(",") {
		at := s.here()
		item(s.quoted("a value"), at)
	}
	s.expect("]")
}

// within reads the SQL that one of Trino's strings holds.
func (s *scanner) within(text string, at place, read func(*scanner) string) string {
	inner := &scanner{excerpt: excerpt{text: text}, trino: true}
	result := read(inner)
	if inner.peek().kind != endOfText {
		inner.expected("the end of the string")
	}
	if inner.err != nil {
		s.failIn(at, "%s", inner.err.message)
	}
	return result
}
