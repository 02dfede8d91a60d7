package ddl

import (
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

const databaseAdvice = "a database's settings would be lost; move them to a metastore_database, or read the file with metastore_ddl"

// createDatabase lets any number of files create a database, as long as they do not disagree.
func (s *script) createDatabase() {
	s.accept("IF NOT EXISTS")
	at := s.here()
	o := s.begin(&Object{Kind: Database, Database: catalog.Database{Name: s.databaseName(), Parameters: map[string]string{}}}, at)
	for !s.atStatementEnd() {
		s.refuseInTables(s.here(), databaseAdvice)
		s.databaseSetting(o)
	}
	switch first := s.byID[o.ID()]; {
	case s.err != nil, s.tablesOnly:
	case first == nil, len(first.marks) == 0 && len(o.marks) > 0:
		s.insert(o)
	case len(o.marks) > 0 && !sameWhenFinished(first, o):
		s.failIn(at, "%s is created a second time, with other settings; keep either this statement or the statement at %s", o.ID(), first.at.position())
	}
}

func (s *script) databaseSetting(o *Object) {
	at, database := s.here(), &o.Database
	var attribute string
	switch {
	case s.accept("COMMENT"):
		attribute, database.Comment = "comment", s.quoted("the database's comment")
	case s.accept("LOCATION"):
		attribute, database.Location = "location", s.location()
	case s.accept("MANAGEDLOCATION"):
		attribute, database.ManagedLocation = "managed_location", s.location()
	case s.acceptAny("OWNER", "AUTHORIZATION"):
		attribute, database.Owner = "owner", s.owner()
	case s.acceptAny("WITH DBPROPERTIES", "WITH PROPERTIES", "DBPROPERTIES", "PROPERTIES"):
		attribute = "parameters"
		s.properties(func(key, value string, offset int) {
			o.mark(s.place(offset), "parameters", problem.MapKey(key))
			database.Parameters[key] = value
		})
	case s.trino && s.accept("WITH ( LOCATION ="):
		attribute, database.Location = "location", s.location()
		s.expect(")")
	default:
		s.expected(`";" or a clause such as COMMENT, LOCATION or WITH DBPROPERTIES`)
	}
	o.mark(at, attribute, nil)
}

func (s *script) alteredDatabase() *Object {
	at := s.here()
	s.refuseInTables(at, databaseAdvice)
	name := s.databaseName()
	s.target = s.byID[name]
	if s.target == nil {
		s.missingTarget(name, at)
	}
	return s.target
}

func (s *script) alterDatabase() {
	o := s.alteredDatabase()
	switch {
	case o == nil:
		return
	case s.acceptAny("UNSET DBPROPERTIES", "UNSET PROPERTIES"):
		s.propertyKeys(func(key string, at place) { o.unset("parameters", key, at) })
	default:
		s.expect("SET")
		s.databaseSetting(o)
	}
	s.endStatement()
}

// dropDatabase is wary: a script that begins by clearing its database may sort after the files that fill it.
func (s *script) dropDatabase() {
	at, name := s.place(s.start), s.databaseName()
	cascade := !s.accept("RESTRICT") && s.accept("CASCADE")
	ids := slices.Concat(slices.Collect(maps.Keys(s.byID)), slices.Collect(maps.Keys(s.skipped)), slices.Collect(maps.Keys(s.awaited)))
	ids = slices.AppendSeq(ids, maps.Keys(s.registrations))
	ids = slices.DeleteFunc(ids, func(id string) bool { return DatabaseOf(id) != name })
	slices.Sort(ids)
	s.noteTarget(name, at)
	if s.byID[name] == nil {
		s.History.noteIdleDrop(name)
	}
	for _, id := range ids {
		o := s.byID[id]
		if o == nil || o.Kind == Database || s.tablesOnly {
			continue
		}
		if !cascade {
			s.failIn(at, "%s still holds %s, from %s; drop that object first, or add CASCADE", name, id, o.at.position())
			return
		}
		if o.at.source != at.source {
			s.report(at.locate(checks.CascadingDrop.Warnf(new(problem.List), nil, "A drop reaches into earlier files",
				"this also removes what earlier files create in %s, such as %s at %s", name, id, o.at.position())))
			break
		}
	}
	for _, id := range ids {
		s.forget(id, at)
	}
}

func renderDatabase(d catalog.Database) string {
	return joinLines(
		"CREATE DATABASE "+quoteName(d.Name),
		textClause("COMMENT", d.Comment),
		locationClause("LOCATION", d.Location),
		locationClause("MANAGEDLOCATION", d.ManagedLocation),
		block("WITH DBPROPERTIES", renderProperties(d.Parameters)),
	)
}
