package ddl

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
)

func (s *script) createFunction(how creation) {
	how.ifNotExists = s.accept("IF NOT EXISTS")
	name := s.objectName("a function's name")
	o := s.begin(&Object{Kind: Function, Function: catalog.Function{Database: name.database, Name: name.name}}, name.at)
	if s.sees("(", "LOCATION") {
		s.unsupported(s.here(), "only a Java class can be declared as a function, with AS 'class'; create this function in its engine")
	}
	s.expect("AS")
	o.mark(s.here(), "class", nil)
	o.Function.Class = s.quoted("a class name")
	for more := s.accept("USING"); more; more = s.accept(",") {
		s.functionResource(o)
	}
	s.endStatement()
	s.add(o, how)
}

func (s *script) functionResource(o *Object) {
	add := func(attribute string, uris *[]string) {
		o.mark(s.here(), attribute, len(*uris))
		*uris = append(*uris, s.location())
	}
	switch {
	case s.accept("JAR"):
		add("jars", &o.Function.Jars)
	case s.accept("FILE"):
		add("files", &o.Function.Files)
	case s.accept("ARCHIVE"):
		add("archives", &o.Function.Archives)
	default:
		s.expected("JAR, FILE or ARCHIVE")
	}
}

func renderFunction(f catalog.Function) string {
	statement := "CREATE FUNCTION " + quoteName(f.Database) + "." + quoteName(f.Name) + "\nAS " + quoteString(f.Class)
	clauses := func(keyword string, uris []string) []string {
		return each(uris, func(uri string) string { return keyword + " " + quoteLocation(uri) })
	}
	if resources := slices.Concat(clauses("JAR", f.Jars), clauses("FILE", f.Files), clauses("ARCHIVE", f.Archives)); len(resources) > 0 {
		statement += "\nUSING\n  " + strings.Join(resources, ",\n  ")
	}
	return statement
}
