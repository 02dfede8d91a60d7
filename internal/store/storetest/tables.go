package storetest

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

var tableCases = []contractCase{
	{"a table reads back in lower case", tableReadsBack},
	{"a view is listed, and has no location", viewHasNoLocation},
	{"a table is not overwritten", tableIsNotOverwritten},
	{"a missing table", missingTable},
	{"tables are listed and read in bulk", tablesInBulk},
	{"values are the caller's own", valuesAreTheCallers},
	{"origins tell objects apart", originsTellObjectsApart},
	{"a removed table takes its partitions", removedTableTakesPartitions},
}

// withoutVolatile leaves out the parameters that a server adds or rewrites by itself.
func withoutVolatile(parameters map[string]string) map[string]string {
	kept := maps.Clone(parameters)
	maps.DeleteFunc(kept, func(key, _ string) bool { return catalog.IsVolatileParameter(key) })
	return kept
}

// holds requires a table to be as wanted, but for its origin and its volatile parameters.
func (f *fixture) holds(what string, got, want catalog.StoredTable) {
	f.Helper()
	got.Parameters, want.Parameters = withoutVolatile(got.Parameters), withoutVolatile(want.Parameters)
	f.equal(what, got.Fields, want.Fields)
}

func tableReadsBack(f *fixture) {
	want := f.fresh("trips", "day string")
	want.Comment, want.Location = "Every trip", f.location("trips")
	want.Columns = []catalog.Column{{Name: "id", Type: "bigint", Comment: "The key"}, {Name: "car", Type: "struct<Make:string>"}}
	want.Parameters["Team"], want.SerdeParameters = "Sales", map[string]string{"field.delim": "|"}
	want.Bucketing = &catalog.Bucketing{Count: 4, Columns: []string{"id"}, SortBy: []catalog.SortColumn{{Column: "id", Descending: true}}}
	want.Skew = &catalog.Skew{Columns: []string{"id"}, Values: [][]string{{"1"}, {"2"}}}

	given := want
	given.Database, given.Name, given.PartitionKeys = strings.ToUpper(f.db), "Trips", columns("DAY string")
	given.Columns = slices.Clone(want.Columns)
	given.Columns[0].Name = "ID"
	f.ok(f.AddTable(f.ctx, given))
	got := f.table(shouted(want.Key()))
	f.holds("the table", got.StoredTable, want)
	if got.Origin.Created == 0 || got.Parameters[catalog.DDLTimeParameter] == "" {
		f.Errorf("got the origin %+v and the parameters %v, want a time in each", got.Origin, got.Parameters)
	}
}

func viewHasNoLocation(f *fixture) {
	want := catalog.Table{
		Database: f.db, Name: "v", Type: catalog.VirtualView, Owner: "ada", Columns: columns("one int"), SQL: "SELECT 1 AS one",
	}.New()
	view := f.add(want)
	f.holds("the view", view.StoredTable, want)
	names, err := store.ViewNames(f.ctx, f.Store, strings.ToUpper(f.db))
	f.ok(err)
	f.equal("the names of the views", names, []string{"v"})
	view = f.put(view, store.Put{}, func(v *catalog.StoredTable) { v.SQL = "SELECT 2 AS one" })
	f.equal("its query", view.SQL, "SELECT 2 AS one")
	f.equal("its location", view.Location, "")
	f.ok(f.RemoveTable(f.ctx, view))
}

func tableIsNotOverwritten(f *fixture) {
	first := f.add(f.fresh("t"))
	second := f.fresh("t")
	second.Name, second.Comment = "T", "second"
	f.fails("a second add", f.AddTable(f.ctx, second), store.ErrExists)
	f.equal("the table", f.table(catalog.TableKey(f.db, "t")).StoredTable, first.StoredTable)
}

func missingTable(f *fixture) {
	gone := f.add(f.fresh("t", "day string"))
	f.ok(f.RemoveTable(f.ctx, gone))
	f.fails("a removal", f.RemoveTable(f.ctx, gone), store.ErrNotFound)
	f.fails("a put", f.PutTable(f.ctx, gone, gone.StoredTable, store.Put{}), store.ErrRefused)
	f.fails("new partitions", f.AddPartitions(f.ctx, gone, days("1")), store.ErrRefused)
	_, err := f.Table(f.ctx, gone.Key())
	f.fails("a read", err, store.ErrNotFound)
	names, err := f.PartitionNames(f.ctx, gone.Key(), store.AllPartitions)
	f.emptyOrRefused("its partitions' names", len(names), err)
	partitions, err := f.Partitions(f.ctx, gone.Key(), []string{"day=1"})
	f.emptyOrRefused("its partitions", len(partitions), err)
}

func tablesInBulk(f *fixture) {
	c, a := f.add(f.fresh("c")), f.add(f.fresh("a"))
	f.add(f.fresh("b"))
	names, err := f.TableNames(f.ctx, strings.ToUpper(f.db))
	f.ok(err)
	f.equal("the names", names, []string{"a", "b", "c"})

	got, err := f.Tables(f.ctx, strings.ToUpper(f.db), []string{"C", "missing", "a"})
	f.ok(err)
	slices.SortFunc(got, func(x, y catalog.StoredTable) int { return strings.Compare(x.Name, y.Name) })
	f.equal("the tables", got, []catalog.StoredTable{a.StoredTable, c.StoredTable})
}

func valuesAreTheCallers(f *fixture) {
	given := f.fresh("t")
	read := f.add(given)
	f.equal("the value that was given", given, f.fresh("t"))
	given.Columns[0].Name, given.Parameters["given"] = "given", "1"
	read.Columns[1].Name, read.Parameters["read"] = "read", "1"
	want := f.fresh("t")
	want.Location = read.Location
	f.holds("the table", f.table(catalog.TableKey(f.db, "t")).StoredTable, want)
}

// originsTellObjectsApart is one case, so that the contract waits for the clock only once.
func originsTellObjectsApart(f *fixture) {
	kept, remade := f.add(f.fresh("kept", "day string")), f.add(f.fresh("remade"))
	f.ok(f.AddPartitions(f.ctx, kept, days("1")))
	first := f.partition(kept, "day=1")
	function, remadeFunction := f.addFunction(f.freshFunction("kept")), f.addFunction(f.freshFunction("remade"))
	database := f.database(f.newDatabase())
	f.subject.NextSecond()

	renamed := f.put(kept, store.Put{}, func(t *catalog.StoredTable) { t.Name = f.otherName(t.Name, "renamed") })
	f.equal("the origin of a renamed table", renamed.Origin, kept.Origin)
	f.ok(f.RemoveTable(f.ctx, remade))
	if again := f.add(remade.StoredTable); !again.Origin.Differs(remade.Origin) {
		f.Errorf("a table that was made anew has the origin %+v, and the old one had %+v", again.Origin, remade.Origin)
	}

	f.ok(f.AddPartitions(f.ctx, renamed, days("2")))
	moved := f.partition(renamed, "day=1")
	moved.Location = f.location("moved")
	f.ok(f.PutPartitions(f.ctx, renamed.Key(), []store.Partition{moved}))
	f.equal("the time of a partition after a put", f.partition(renamed, "day=1").Created, first.Created)
	if second := f.partition(renamed, "day=2"); first.Created == 0 || second.Created <= first.Created {
		f.Errorf("a partition was created at %d, and a later one at %d", first.Created, second.Created)
	}

	now := function.Function
	now.Name = f.otherName(now.Name, "renamed")
	f.ok(f.PutFunction(f.ctx, function, now))
	f.equal("the origin of a renamed function", f.function(now.Key()).Origin, function.Origin)
	f.ok(f.RemoveFunction(f.ctx, remadeFunction.Key()))
	if again := f.addFunction(f.freshFunction("remade")); !again.Origin.Differs(remadeFunction.Origin) {
		f.Errorf("a function that was made anew has the origin %+v, and the old one had %+v", again.Origin, remadeFunction.Origin)
	}

	f.ok(f.PutDatabase(f.ctx, database, database.Database))
	f.equal("the origin of a database after a put", f.database(database.Name).Origin, database.Origin)
	f.ok(f.RemoveDatabase(f.ctx, database.Name))
	f.ok(f.AddDatabase(f.ctx, catalog.Database{Name: database.Name}))
	hasOrigin := database.Origin != catalog.Origin{}
	f.equal("whether a database that was made anew has another origin", f.database(database.Name).Origin.Differs(database.Origin), hasOrigin)
}

func removedTableTakesPartitions(f *fixture) {
	table := f.add(f.fresh("t", "day string"))
	f.ok(f.AddPartitions(f.ctx, table, days("1", "2")))
	f.ok(f.RemoveTable(f.ctx, table))
	f.equal("the partitions of a new table of that name", f.partitionNames(f.add(f.fresh("t", "day string"))), []string{})
}
