package ddl

import (
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// A creation is how a CREATE treats an object that exists.
type creation struct {
	orReplace, ifNotExists bool
}

func (s *script) create() {
	start := s.place(s.start)
	how := creation{orReplace: s.accept("OR REPLACE")}
	switch {
	case s.sees("TEMPORARY", "TEMP", "GLOBAL TEMPORARY", "GLOBAL TEMP"):
		s.createTemporary(start)
	case s.acceptAny("DATABASE", "SCHEMA", "NAMESPACE"):
		s.createDatabase()
	case s.accept("VIEW"):
		s.refuseInTables(start, "a view is not a table; move it to a metastore_view, or read the file with metastore_ddl")
		s.createView(how)
	case s.accept("FUNCTION"):
		s.refuseInTables(start, "a function is not a table; read the file with metastore_ddl")
		s.createFunction(how)
	default:
		s.createTable(how)
	}
}

func (s *script) createTable(how creation) {
	external := s.accept("EXTERNAL")
	s.accept("MANAGED")
	s.expect("TABLE")
	how.ifNotExists = s.accept("IF NOT EXISTS")
	s.skipOwnCatalog()
	name := s.tableName()
	d := s.define(s.begin(&Object{Kind: Table, Table: catalog.Table{Database: name.database, Name: name.name, Type: catalog.ExternalTable}}, name.at))
	d.external, d.object.ofSpark, d.object.ofTrino = external, s.inSpark(), s.trino
	if name.catalog == icebergCatalog {
		d.storage.provider = icebergProvider
	}
	if s.sees("LIKE") {
		d.like = s.likeSource()
		if d.like == nil {
			return
		}
	}
	d.read()
	s.add(d.object, how)
}

// begin notes the object that the statement creates.
func (s *script) begin(o *Object, at place) *Object {
	o.at = at
	if s.err == nil {
		s.creates = o.ID()
	}
	return o
}

func (s *script) likeSource() *Object {
	at := s.place(s.next().start)
	name := s.tableName()
	source := s.byID[name.id()]
	switch {
	case s.peek().kind == stringLiteral:
		s.unsupported(at, "LIKE a file needs an engine to read it; list the columns")
	case s.unread[name.id()]:
		s.unread[s.creates], s.abandoned = true, true
	case source == nil && s.postpone(s.creates, name.id()):
		s.awaited[s.creates] = true
	case source == nil:
		s.unsupported(at, "LIKE copies a table that only the server knows; declare %s too, or paste its SHOW CREATE TABLE here", name.id())
	case source.Kind != Table:
		s.unsupported(at, "LIKE copies only a Hive table here, not the %s %s; list the columns", source.Kind, name.id())
	default:
		s.noteCopy(s.creates, source)
		return source
	}
	return nil
}

// add puts a new object among the declarations.
func (s *script) add(o *Object, how creation) {
	if s.err != nil {
		return
	}
	id := o.ID()
	s.target = o
	switch first := s.byID[id]; {
	case first == nil, how.orReplace && (first.Kind == View) == (o.Kind == View):
		s.insert(o)
	case how.ifNotExists && sameWhenFinished(first, o):
	case how.ifNotExists && !s.tablesOnly:
		s.report(o.at.locate(checks.IdleStatement.Warnf(new(problem.List), nil, "A statement does nothing",
			"this statement does nothing, since %s was created with another definition at %s; keep one of the two", id, first.at.position())))
	default:
		s.failIn(o.at, "%s is created a second time; keep either this statement or the one at %s", id, first.at.position())
	}
}

func sameWhenFinished(a, b *Object) bool {
	statement := func(o Object) string {
		o.Constraints, o.marks, o.Partitions = slices.Clone(o.Constraints), slices.Clone(o.marks), nil
		o.Table.Parameters = maps.Clone(o.Table.Parameters)
		if o.Iceberg != nil {
			o.Iceberg = new(*o.Iceberg)
		}
		o.finish(true)
		return o.Statement()
	}
	return statement(*a) == statement(*b)
}

func (s *script) insert(o *Object) {
	switch {
	case s.tablesOnly && len(s.byID) >= MaxTables:
		s.stop(o.at, "the text creates more than the limit of %d tables; split it", MaxTables)
	case len(s.byID) >= MaxObjects:
		s.stop(o.at, "the files create more than the limit of %d objects; split them between resources", MaxObjects)
	}
	s.declare(o)
}

func (f *folding) declare(o *Object) {
	id := o.ID()
	f.beginLife(o)
	f.created++
	o.index, f.byID[id] = f.created, o
	delete(f.skipped, id)
	f.takeRegistration(o)
}

// drop removes only what the files created before it: scripts often begin by clearing the way.
func (s *script) drop() {
	switch {
	case s.acceptAny("DATABASE", "SCHEMA", "NAMESPACE"):
		s.accept("IF EXISTS")
		s.dropDatabase()
	case s.accept("FUNCTION"):
		s.accept("IF EXISTS")
		s.forget(functionID(s.objectName("a function's name").id()), s.place(s.start))
	case s.sees("TABLE", "VIEW"):
		isView := s.next().is("VIEW")
		ifExists := s.accept("IF EXISTS")
		name := s.tableName()
		id, temporary := name.id(), s.temporary.find(name)
		if at := s.here(); s.accept("PURGE") {
			s.notePurge(id, at)
		}
		if o := s.byID[id]; temporary != "" {
			delete(s.temporary, temporary)
		} else if o == nil || isView == (o.Kind == View) { // Hive drops no table for DROP VIEW, nor the reverse.
			s.forget(id, s.place(s.start))
			if ifExists {
				s.mayClearTheWay(o, s.source)
			}
		}
	default:
		s.expected("TABLE, VIEW, FUNCTION or DATABASE")
	}
	s.endStatement()
}
