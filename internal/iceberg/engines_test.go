package iceberg

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/testenv"
)

// An engine is Spark or Trino, on the locking Hive 2.3.
type engine struct {
	name, catalog string
	sql           func(testing.TB, string) [][]string
	// array, entry and row make values of the three containers.
	array, entry, row string
}

func bothEngines(t *testing.T) (sandbox, *testenv.Spark, *testenv.Trino, []engine) {
	t.Helper()
	hive := lockingHive(t, testenv.Hive23)
	trino := testenv.Shared(t, "Trino", func() (*testenv.Trino, error) {
		catalogs := testenv.TrinoCatalogs(hive)
		catalogs["defaults"] = "connector.name=hive\nfs.hadoop.enabled=true\nhive.metastore.uri=" + hive.URI()
		return testenv.StartTrino(t.Context(), testenv.TrinoOptions{Catalogs: catalogs})
	})
	spark, catalogName := sparkOn(t, hive)
	return newSandbox(t, hive, 0), spark, trino, []engine{
		{"Spark", catalogName, spark.SQL, "array(%s)", "map('k', %s)", "struct(%s)"},
		{"Trino", "iceberg", trino.SQL, "ARRAY[%s]", "MAP(ARRAY['k'], ARRAY[%s])", "ROW(%s)"},
	}
}

func column(name, text string) func(*Table) {
	return func(t *Table) {
		t.Columns = slices.Clone(t.Columns)
		switch at := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == name }); {
		case at < 0:
			t.Columns = append(t.Columns, columns(text)...)
		case text == "":
			t.Columns = slices.Delete(t.Columns, at, at+1)
		default:
			t.Columns[at] = columns(text)[0]
		}
	}
}

var evolutions = []struct {
	name  string
	edits []func(*Table)
}{
	{"as created", nil},
	{"partition in format 1", []func(*Table){func(t *Table) { t.PartitionBy = []string{"bucket(4, id)"} }}},
	{"format 2", []func(*Table){func(t *Table) { t.FormatVersion = 2 }}},
	{"add", []func(*Table){
		column("", "extra map<string,struct<m:int>>"), column("who", "who struct<label:string,age:int,rank:int>"), column("tags", "tags array<struct<k:int,v:string>>"),
	}},
	{"rename", []func(*Table){
		column("id", "key_id! int"), column("who", "who struct<title:string,age:int,rank:int>"), column("tags", "tags array<struct<n:int,v:string>>"),
		func(t *Table) {
			t.PartitionBy, t.RenamedColumns = []string{"bucket(4, key_id)"}, map[string]string{"id": "key_id", "who.label": "who.title", "tags.element.k": "tags.element.n"}
		},
	}},
	{"widen", []func(*Table){
		column("key_id", "key_id! bigint"), column("price", "price decimal(12,2)"), column("ratio", "ratio! double"), column("extra", "extra map<string,struct<m:bigint>>"),
	}},
	{"reorder", []func(*Table){column("who", "who struct<rank:int,title:string,age:int>"), func(t *Table) { slices.Reverse(t.Columns) }}},
	{"drop", []func(*Table){column("note", ""), column("who", "who struct<rank:int,title:string>")}},
	{"add a dropped name, make optional and comment", []func(*Table){
		column("", "note string"), column("ratio", "ratio double"), column("who", "who struct<rank:int COMMENT 'From one',title:string,age:int>"),
		func(t *Table) { t.Columns[0].Comment, t.Comment = "Anything else", "All events" },
	}},
	{"partition, sort and identify", []func(*Table){func(t *Table) {
		t.PartitionBy, t.SortBy, t.IdentifierColumns = []string{"truncate(2, note)", "bucket(4, key_id)", "month(ts)"}, []string{"price DESC"}, []string{"key_id"}
	}}},
	{"gzip, move and rename the table", []func(*Table){func(t *Table) {
		t.Name, t.Location, t.Properties = "renamed", t.Location+"_moved", map[string]string{compressionProperty: "gzip"}
	}}},
	{"format 3", []func(*Table){func(t *Table) { t.FormatVersion = 3 }}},
}

func TestAccEnginesAcrossEvolutions(t *testing.T) {
	t.Parallel()
	s, _, _, engines := bothEngines(t)
	table := s.table("events", "id! int", "ts timestamp", "note string", "price decimal(7,2)", "ratio! float", "who struct<label:string,age:int>", "tags array<struct<k:int>>")
	table.Location, table.FormatVersion, table.PartitionBy = "file:"+t.TempDir()+"/events", 1, []string{"day(ts)"}
	s.create(t, table)

	var l ledger
	var readings []reading
	for _, step := range evolutions {
		t.Log(step.name)
		last := table
		for _, edit := range step.edits {
			edit(&table)
		}
		ours := s.update(t, last, table)
		d, _ := table.parse()
		l.follow(table.RenamedColumns, d.root)
		for _, e := range slices.Backward(engines) {
			l.insert(t, e, table, d.root)
		}
		theirs := s.read(t, table)
		wantEqual(t, "drift after the engines wrote", theirs.Describe().Differences(table), []string{})
		wantEqual(t, "the entry, as Spark left it", entryOf(t, ours, "current-snapshot", "snapshot-count", "num", "total"), entryOf(t, theirs, "current-snapshot", "snapshot-count", "num", "total"))

		r := l.reading(d.root)
		r.snapshot = theirs.Entry.Parameters["current-snapshot-id"]
		for _, e := range engines {
			r.check(t, e, table, "")
		}
		readings = append(readings, r)
	}

	theirs := s.read(t, table)
	ps, err := s.CheckDrop(t.Context(), Drop{Table: table.Key()})
	must(t, err)
	wantProblem(t, ps, ": "+theirs.MetadataFile())
	_, err = s.Drop(t.Context(), Drop{Table: table.Key()})
	wantError(t, err, "force_destroy")
	file, err := s.Drop(t.Context(), Drop{Table: table.Key(), Force: true})
	must(t, err)
	back, err := s.Register(t.Context(), Registration{Table: table, MetadataFile: file})
	must(t, err)
	wantEqual(t, "the entry, registered again", entryOf(t, back), entryOf(t, theirs))
	for _, r := range readings {
		for _, e := range engines {
			r.check(t, e, table, "FOR VERSION AS OF "+r.snapshot)
		}
	}
}

// entryOf returns what two writers must agree on, with JSON in one spelling.
func entryOf(t *testing.T, stored Stored, ignoredPrefixes ...string) any {
	t.Helper()
	ignoredPrefixes = append(ignoredPrefixes, metadataParameter, previousParameter, "transient_")
	entry := stored.Entry.Fields
	entry.Parameters = map[string]string{}
	for key, value := range stored.Entry.Parameters {
		var members object
		if decode([]byte(value), &members) == nil {
			value = string(encode(members))
		}
		if !slices.ContainsFunc(ignoredPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
			entry.Parameters[key] = value
		}
	}
	return entry
}

func TestAccTablesThatEnginesMade(t *testing.T) {
	t.Parallel()
	s, _, _, engines := bothEngines(t)
	for i, c := range []struct {
		statements []string
		want       Table
	}{
		{
			[]string{
				`CREATE TABLE %s (Id bigint NOT NULL COMMENT 'Key', ts timestamp, local timestamp_ntz, small smallint,
					who struct<name: string NOT NULL COMMENT 'It\'s', tags: map<string, array<decimal(5, 2)>>>)
					USING iceberg PARTITIONED BY (hours(ts), bucket(16, Id)) COMMENT 'Made'`,
				"ALTER TABLE %s WRITE ORDERED BY small DESC NULLS FIRST, truncate(3, who.name)", "ALTER TABLE %s SET IDENTIFIER FIELDS Id",
			},
			Table{
				Columns: append([]Column{{"Id", "bigint", "Key", true}}, columns("ts timestamp", "local timestamp_ntz", "small int",
					`who struct<name:string NOT NULL COMMENT 'It\'s',tags:map<string,array<decimal(5,2)>>>`)...),
				PartitionBy: []string{"hour(ts)", "bucket(16, Id)"}, SortBy: []string{"small DESC NULLS FIRST", "truncate(3, who.name)"}, IdentifierColumns: []string{"Id"},
			},
		},
		{
			[]string{`CREATE TABLE %s (id bigint NOT NULL, u uuid, t time(6), ts timestamp(6) with time zone, who row(name varchar))
				COMMENT 'Made' WITH (partitioning = ARRAY['day(ts)', 'bucket(u, 8)'], sorted_by = ARRAY['id DESC NULLS LAST'])`},
			Table{
				Columns:     columns("id! bigint", "u uuid", "t time", "ts timestamp", "who struct<name:string>"),
				PartitionBy: []string{"day(ts)", "bucket(8, u)"}, SortBy: []string{"id DESC"},
			},
		},
	} {
		e, want := engines[i], c.want
		want.Database, want.Name, want.Comment, want.FormatVersion = s.db, strings.ToLower(e.name), "Made", 2
		name := e.catalog + "." + want.Key().String()
		for _, statement := range c.statements {
			e.sql(t, fmt.Sprintf(statement, name))
		}
		stored := s.read(t, want)
		imported := stored.Describe()
		want.Location, want.Owner, want.Properties = imported.Location, imported.Owner, imported.Properties
		wantEqual(t, e.name+"'s table", imported, want)
		wantProblem(t, imported.Validate(), "")
		wantEqual(t, "an update that changes nothing", s.update(t, want, want).MetadataFile(), stored.MetadataFile())

		s.update(t, want, with(want, column("", "added int")))
		e.sql(t, "INSERT INTO "+name+" (id, added) VALUES (1, 2)")
		wantEqual(t, e.name+"'s rows", e.sql(t, "SELECT id, added FROM "+name), [][]string{{"1", "2"}})
	}
}
