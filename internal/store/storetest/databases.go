package storetest

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

var databaseCases = []contractCase{
	{"a database reads back in lower case", databaseReadsBack},
	{"a database is not overwritten", databaseIsNotOverwritten},
	{"a missing database", missingDatabase},
	{"a put of a database changes what the server says it does", putOfDatabase},
	{"a managed directory that exists", managedDirectoryExists},
	{"only an empty database is removed, unless the server says otherwise", onlyEmptyDatabaseIsRemoved},
}

func databaseReadsBack(f *fixture) {
	name := unusedName()
	want := catalog.Database{
		Name: strings.ToUpper(name), Comment: "Takings", Owner: "ada", Parameters: map[string]string{"Team": "Sales"},
		Location: f.location("external"), ManagedLocation: f.location("managed"),
	}
	f.ok(f.AddDatabase(f.ctx, want))
	got := f.database(want.Name).Database
	want.Name, want.Origin = name, got.Origin
	if !f.server.HasManagedLocations {
		want.ManagedLocation = ""
	}
	if f.server.LacksDatabaseOwners {
		want.Owner = ""
	}
	f.equal("the database", got, want)

	names, err := f.DatabaseNames(f.ctx)
	f.ok(err)
	if !slices.IsSorted(names) || !slices.Contains(names, name) || !slices.Contains(names, f.db) {
		f.Errorf("got the databases %q, want them sorted, with %s and %s", names, name, f.db)
	}
}

func databaseIsNotOverwritten(f *fixture) {
	before := f.database(f.db)
	f.fails("a second add", f.AddDatabase(f.ctx, catalog.Database{Name: strings.ToUpper(f.db), Comment: "new"}), store.ErrExists)
	f.equal("the database", f.database(f.db).Database, before.Database)
}

func missingDatabase(f *fixture) {
	name := unusedName()
	_, err := f.Database(f.ctx, name)
	f.fails("a read", err, store.ErrNotFound)
	f.fails("a removal", f.RemoveDatabase(f.ctx, name), store.ErrRefused)
	_, err = f.Table(f.ctx, catalog.TableKey(name, "t"))
	f.fails("a read of its table", err, store.ErrNotFound)
	_, err = f.Function(f.ctx, catalog.FunctionKey(name, "f"))
	f.fails("a read of its function", err, store.ErrNotFound)

	names, err := f.TableNames(f.ctx, name)
	f.emptyOrRefused("its tables' names", len(names), err)
	tables, err := f.Tables(f.ctx, name, []string{"t"})
	f.emptyOrRefused("its tables", len(tables), err)
	names, err = f.FunctionNames(f.ctx, name)
	f.emptyOrRefused("its functions' names", len(names), err)

	table, function := f.fresh("t"), f.freshFunction("f")
	table.Database, function.Database = name, name
	f.fails("a new table in it", f.AddTable(f.ctx, table), store.ErrRefused)
	f.fails("a new function in it", f.AddFunction(f.ctx, function), store.ErrRefused)
}

func putOfDatabase(f *fixture) {
	name := unusedName()
	f.ok(f.AddDatabase(f.ctx, catalog.Database{Name: name, Comment: "old", Owner: "ada", Parameters: map[string]string{"old": "1"}}))
	f.mark(catalog.DatabaseKey(name), "")
	was := f.database(name)
	want := was.Database
	want.Comment, want.Owner, want.Parameters = "new", "grace", map[string]string{"new": "2"}
	want.Location, want.ManagedLocation = f.location("external"), f.location("managed")
	f.ok(f.PutDatabase(f.ctx, was, want))
	if !f.server.AltersDatabases {
		want.Comment, want.Location = was.Comment, was.Location
	}
	if !f.server.HasManagedLocations {
		want.ManagedLocation = ""
	}
	if f.server.LacksDatabaseOwners {
		want.Owner = ""
	}
	was = f.database(name)
	f.equal("the database", was.Database, want)
	f.stillMarked(was.Key(), "")

	blank := was.Database
	blank.Comment = ""
	f.ok(f.PutDatabase(f.ctx, was, blank))
	if f.server.ClearsDatabaseComments {
		want.Comment = ""
	}
	f.equal("the comment after a put without one", f.database(name).Comment, want.Comment)
}

func managedDirectoryExists(f *fixture) {
	fresh := catalog.Database{Name: unusedName(), ManagedLocation: f.location("managed")}
	f.writeFile(fresh.ManagedLocation)
	err := f.AddDatabase(f.ctx, fresh)
	f.failsIf(f.server.HasManagedLocations, "a new database", err, store.ErrManagedDirectoryExists)
	if !f.server.HasManagedLocations {
		return
	}
	_, err = f.Database(f.ctx, fresh.Name)
	f.fails("the refused database", err, store.ErrNotFound)
	was := f.database(f.db)
	now := was.Database
	now.ManagedLocation = fresh.ManagedLocation
	f.ok(f.PutDatabase(f.ctx, was, now))
	f.equal("the managed location after a put", f.database(f.db).ManagedLocation, fresh.ManagedLocation)
}

func onlyEmptyDatabaseIsRemoved(f *fixture) {
	table := f.add(f.fresh("t"))
	if !f.server.DropsDatabaseContents {
		f.fails("a database with a table", f.RemoveDatabase(f.ctx, f.db), store.ErrRefused)
		f.ok(f.RemoveTable(f.ctx, table))
	}
	f.ok(f.RemoveDatabase(f.ctx, strings.ToUpper(f.db)))
	_, err := f.Database(f.ctx, f.db)
	f.fails("the removed database", err, store.ErrNotFound)
	_, err = f.Table(f.ctx, table.Key())
	f.fails("its table", err, store.ErrNotFound)
}
