package storetest

import (
	"fmt"
	"maps"
	"strconv"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/store"
)

var putCases = []contractCase{
	{"a put replaces a table", putReplacesTable},
	{"every put advances the DDL time", putAdvancesDDLTime},
	{"a put keeps its condition", putKeepsCondition},
	{"an Iceberg table's condition is its metadata file", icebergCondition},
	{"a rename keeps the location and the partitions", renameKeeps},
	{"a rename takes no name that is taken", renameTakesNoName},
	{"only a cascade gives partitions the columns", cascadeGivesColumns},
	{"partition keys do not change, unless the server stores anything", partitionKeysStay},
	{"the type check is as stated", typeCheckIsAsStated},
	{"a misspelt type blocks every put if the server says so", misspeltTypeBlocksPuts},
}

func withParameter(key, value string) func(*catalog.StoredTable) {
	return func(t *catalog.StoredTable) {
		t.Parameters = maps.Clone(t.Parameters)
		t.Parameters[key] = value
	}
}

func withColumns(texts ...string) func(*catalog.StoredTable) {
	return func(t *catalog.StoredTable) { t.Columns = columns(texts...) }
}

func putReplacesTable(f *fixture) {
	old := f.fresh("t")
	old.Comment, old.Parameters["old"] = "old", "1"
	f.add(old)
	f.mark(old.Key(), "")
	was := f.table(old.Key())

	want := f.fresh("t")
	want.Owner, want.Location, want.Columns = "grace", f.location("moved"), columns("id int", "text string", "fare double")
	want.Parameters["new"], want.SerdeParameters = "2", map[string]string{"field.delim": "|"}
	want.Storage, _ = catalog.StorageOf("orc")
	want.Bucketing = &catalog.Bucketing{Count: 2, Columns: []string{"id"}}
	f.ok(f.PutTable(f.ctx, was, want, store.Put{}))
	got := f.table(old.Key())
	f.holds("the table", got.StoredTable, want)
	f.equal("its origin", got.Origin, was.Origin)
	f.stillMarked(old.Key(), "")
}

func putAdvancesDDLTime(f *fixture) {
	ddlTime := func(t store.Table) int64 {
		seconds, err := strconv.ParseInt(t.Parameters[catalog.DDLTimeParameter], 10, 64)
		f.ok(err)
		return seconds
	}
	was := f.add(f.fresh("t"))
	for range 3 {
		now := f.put(was, store.Put{}, func(*catalog.StoredTable) {})
		if ddlTime(now) <= ddlTime(was) {
			f.Errorf("the time went from %d to %d", ddlTime(was), ddlTime(now))
		}
		was = now
	}
}

func (f *fixture) comparesAndSets(table store.Table) bool {
	f.Helper()
	compares, err := f.ComparesAndSets(f.ctx, table)
	f.ok(err)
	if compares && !f.server.MayCompareAndSet {
		f.Error("the store compares and sets, and its Server denies that it may")
	}
	f.equal("the table after the question", f.table(table.Key()).StoredTable, table.StoredTable)
	return compares
}

func putKeepsCondition(f *fixture) {
	stale := f.add(f.fresh("t"))
	compares := f.comparesAndSets(stale)
	f.put(stale, store.Put{}, withParameter("writer", "first"))

	err := f.PutTable(f.ctx, stale, edited(stale, withParameter("writer", "second")), store.Put{})
	f.failsIf(compares, "a put on an old read", err, store.ErrConflict)
	f.equal("whether the first write stands", f.table(stale.Key()).Parameters["writer"] == "first", compares)

	forced := f.put(stale, store.Put{Unconditional: true}, withParameter("writer", "third"))
	f.equal("the writer after an unconditional put", forced.Parameters["writer"], "third")
}

func icebergCondition(f *fixture) {
	const metadata = "metadata_location"
	fresh := f.fresh("t")
	fresh.Parameters["table_type"], fresh.Parameters[metadata] = "ICEBERG", "0.json"
	stale := f.add(fresh)
	compares := f.comparesAndSets(stale)
	f.put(stale, store.Put{}, withParameter("team", "sales"))
	read := stale // Only the DDL time has changed.
	if f.server.VersionsTables {
		f.fails("a commit after any other write", f.PutTable(f.ctx, stale, edited(stale, withParameter(metadata, "1.json")), store.Put{}), store.ErrConflict)
		read = f.table(stale.Key())
	}
	f.put(read, store.Put{}, withParameter(metadata, "1.json"))
	err := f.PutTable(f.ctx, stale, edited(stale, withParameter(metadata, "2.json")), store.Put{})
	f.failsIf(compares, "a commit on an old read", err, store.ErrConflict)
}

func renameKeeps(f *fixture) {
	was := f.add(f.fresh("old", "day string"))
	f.ok(f.AddPartitions(f.ctx, was, days("1")))
	partition := f.partition(was, "day=1")
	elsewhere := f.newDatabase()
	if f.server.LacksRenames {
		f.fails("a rename", f.PutTable(f.ctx, was, edited(was, func(t *catalog.StoredTable) { t.Name = "new" }), store.Put{}), store.ErrRefused)
		f.equal("the table", f.table(was.Key()).StoredTable, was.StoredTable)
		return
	}

	now := f.put(was, store.Put{}, func(t *catalog.StoredTable) { t.Database, t.Name = elsewhere, "New" })
	f.holds("the table", now.StoredTable, edited(was, func(t *catalog.StoredTable) { t.Database, t.Name = elsewhere, "new" }))
	f.equal("its partition's location", f.partition(now, "day=1").Location, partition.Location)
	_, err := f.Table(f.ctx, was.Key())
	f.fails("the old name", err, store.ErrNotFound)
}

func renameTakesNoName(f *fixture) {
	a, b := f.add(f.fresh("a")), f.add(f.fresh("b"))
	ontoB := edited(a, func(t *catalog.StoredTable) { t.Name = "b" })
	f.fails("a rename onto a table", f.PutTable(f.ctx, a, ontoB, store.Put{}), store.ErrRefused)
	nowhere := edited(a, func(t *catalog.StoredTable) { t.Database = unusedName() })
	f.fails("a rename into a missing database", f.PutTable(f.ctx, a, nowhere, store.Put{}), store.ErrRefused)
	f.equal("the table", f.table(a.Key()).StoredTable, a.StoredTable)
	f.equal("the other table", f.table(b.Key()).StoredTable, b.StoredTable)
}

func cascadeGivesColumns(f *fixture) {
	first := f.add(f.fresh("t", "day string"))
	f.ok(f.AddPartitions(f.ctx, first, days("1")))
	second := f.put(first, store.Put{}, withColumns("id int", "note string", "fare double"))
	f.equal("the columns without a cascade", f.partition(first, "day=1").Columns, first.Columns)
	if f.server.LacksCascade {
		f.fails("a cascade", f.PutTable(f.ctx, second, second.StoredTable, store.Put{Cascade: true}), store.ErrRefused)
		return
	}

	third := f.put(second, store.Put{Cascade: true}, func(t *catalog.StoredTable) {
		t.Columns = append(columns("id int", "note string", "fare double"), catalog.Column{Name: "tip", Type: "double", Comment: "New"})
		t.SerdeParameters = map[string]string{"field.delim": "|"}
	})
	partition := f.partition(third, "day=1")
	f.equal("the columns with a cascade", partition.Columns, third.Columns)
	f.equal("the serde parameters with a cascade", partition.SerdeParameters, first.SerdeParameters)
}

func partitionKeysStay(f *fixture) {
	was := f.add(f.fresh("t", "day string"))
	for _, keys := range [][]catalog.Column{columns("hour string"), columns("day string", "hour string")} {
		now := edited(was, func(t *catalog.StoredTable) { t.PartitionKeys = keys })
		f.failsIf(!f.server.StoresAsGiven, fmt.Sprint("the keys ", keys), f.PutTable(f.ctx, was, now, store.Put{}), store.ErrRefused)
		was = f.table(was.Key())
	}
	commented := []catalog.Column{{Name: "day", Type: "string", Comment: "In UTC"}}
	now := f.put(was, store.Put{}, func(t *catalog.StoredTable) { t.PartitionKeys = commented })
	f.equal("the keys with a new comment", now.PartitionKeys, commented)
}

// typeCheckIsAsStated has pairs on which releases differ. Each new column has another name, since servers go by position.
func typeCheckIsAsStated(f *fixture) {
	pairs := [][2]string{{"int", "bigint"}, {"bigint", "int"}, {"string", "double"}, {"array<int>", "array<bigint>"}}
	for i, pair := range pairs {
		fresh := f.fresh(fmt.Sprint("t", i))
		fresh.Columns = columns("a " + pair[0])
		was := f.add(fresh)
		from, _ := hivetype.Parse(pair[0])
		to, _ := hivetype.Parse(pair[1])
		err := f.PutTable(f.ctx, was, edited(was, withColumns("b "+pair[1])), store.Put{})
		f.failsIf(!f.server.AcceptsTypeChange(from, to), pair[0]+" to "+pair[1], err, store.ErrColumnTypes)
	}
}

func misspeltTypeBlocksPuts(f *fixture) {
	fresh := f.fresh("t")
	fresh.Columns = columns("fare decimal(10, 2)")
	was := f.add(fresh)
	f.equal("the columns", was.Columns, fresh.Columns)
	parses := f.server.TypeCheck != nil && f.server.TypeCheck.ParsesStoredTypes
	f.failsIf(parses, "a put", f.PutTable(f.ctx, was, edited(was, withParameter("team", "sales")), store.Put{}), store.ErrRefused)
}
