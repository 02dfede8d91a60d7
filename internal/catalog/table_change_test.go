package catalog_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hiverelease"
	"terraform-provider-metastore/internal/problem"
)

func change(before catalog.Table, edits ...edit) catalog.TableChange {
	after := before
	for _, apply := range edits {
		apply(&after)
	}
	return catalog.TableChange{Before: before, After: after}
}

func TestColumnChanges(t *testing.T) {
	const before = "id int; city string; zone string"
	for _, c := range []struct {
		format, after string
		want          []string
	}{
		{"parquet", "ID integer; city string; zone string; tip double", nil},
		{"orc", "id bigint; city string; zone string", nil},
		{"parquet", "id bigint; city string; zone string", []string{"columns[0].type", "After that change, Spark 3.5 may"}},
		{"parquet", "id int; city string", []string{`columns: Column "zone" would be removed`, "column_removal"}},
		{"parquet", "id int; town string; city string; zone string", nil},
		{"parquet", "id int; zone string; city string", nil},
		{"parquet", "id int; town string; zone string", []string{"columns[1].name", `"city" would be renamed "town"`}},
		{"parquet", "id string; city string; zone string", []string{"columns[0].type", "from int to string"}},
		{"parquet", "id int; city varchar(5); zone string", []string{"from string to varchar(5)"}},
		{"text", "id string; city string; zone string", nil},
		{"text", "id int; town string; zone string", []string{"columns[1].name", `add "city" = "town" to renamed_columns`}},
		{"text", "id int; town string; city string; zone string", []string{"columns[2]", `"city" would move from position 2 to 3`}},
		{"orc", "id int; town string; zone string", []string{"would be renamed"}},
		{"orc", "id int; zone string; city string", []string{"would move"}},
	} {
		declared := table(withFormat(c.format), withColumns(before), func(t *catalog.Table) { t.PartitionKeys = nil })
		edited := change(declared, withColumns(c.after))
		wantProblem(t, edited.Check(declared.New(), hive3), c.want...)
		edited.AllowUnsafe = true
		wantProblem(t, edited.Check(declared.New(), hive3))
	}
}

func TestAServersRefusalCannotBeOverridden(t *testing.T) {
	declared := table(withColumns("id bigint; at struct<a:int>"))
	check := func(server catalog.Server, after string, want ...string) {
		t.Helper()
		edited := change(declared, withColumns(after))
		edited.AllowUnsafe = true
		wantProblem(t, edited.Check(declared.New(), server), want...)
	}
	check(hive1, "id int; at struct<a:int>")
	check(hive4, "id int; at struct<a:int>", `columns[0].type: Column "id" would change from bigint to int`, "Hive 4", hiverelease.TypeCheckSetting)
	check(hive2, "id bigint; at struct<a:int,b:int>", "Hive 2 refuses")
	check(hive3, "id bigint; at struct<a:int,b:int>")
	check(hive3, "id bigint; new date; at struct<a:int>", `at position 2, "at" (struct<a:int>) would become "new" (date)`)
}

func TestLayoutChanges(t *testing.T) {
	declared := table()
	check := func(want []string, edits ...edit) {
		t.Helper()
		wantProblem(t, change(declared, edits...).Check(declared.New(), hive3), want...)
	}
	check([]string{"are parquet and would be read as orc"}, withFormat("orc"))
	check(nil, withFormat("orc"), withLocation("s3://lake/orc"))
	check([]string{"are parquet and would be read as orc"}, withFormat("orc"), withLocation(strings.Replace(declared.Location, "s3:", "s3a:", 1)))
	check(nil, withFormat("hudi"))
	check([]string{"not written with this bucketing"}, withBuckets(4, "id"))
	wantProblem(t, change(declared, withLocation("/bare")).Check(declared.New(), hive1), "Write the location with its scheme")
}

func TestWhatPartitionsKeep(t *testing.T) {
	declared := table(withFormat("orc"))
	appended := change(declared, withColumns("id int; city string; tip float"))
	kept := func(listed engines.Set, inherited ...catalog.Trait) problem.List {
		return appended.ImpactOn(declared.New(), engines.List(listed)).CheckKept(inherited)
	}
	wantProblem(t, kept(engines.Measured), "may not be read as the table declares it", "cascade")
	wantProblem(t, kept(engines.Measured, catalog.TraitColumns))
	wantProblem(t, kept(engines.Athena, catalog.TraitColumns), "Athena may misread", "cascade")
	appended.Cascade = true
	wantProblem(t, kept(engines.All))
}

func TestOnlyWhatChangedIsWritten(t *testing.T) {
	declared := table(func(t *catalog.Table) { t.Parameters = map[string]string{"kept": "1", "left": "2"} })
	current := declared.New()
	current.Comment, current.Owner = "Theirs", "etl"
	current.Columns = columns("id int; city string; synced date")
	maps.Copy(current.Parameters, map[string]string{"kept": "changed since", "foreign": "3"})

	edited := change(declared, func(t *catalog.Table) { t.Parameters = map[string]string{"kept": "1", "new": "4"} })
	want := current
	want.Parameters = map[string]string{"EXTERNAL": "TRUE", "kept": "changed since", "foreign": "3", "new": "4"}
	if diff := cmp.Diff(want, edited.Apply(current)); diff != "" {
		t.Error(diff)
	}
	wantProblem(t, change(declared, withColumns("id int; city string; tip float")).Check(current, hive1), "would undo a change that the plan did not show")
}

func TestProtectedTables(t *testing.T) {
	declared := table()
	stored := func(key, value string) catalog.StoredTable {
		current := declared.New()
		current.Parameters[key] = value
		return current
	}
	comment := func(t *catalog.Table) { t.Comment = "Ours" }
	for _, c := range []struct {
		current catalog.StoredTable
		edit    edit
		want    []string
	}{
		{stored("transactional", "true"), comment, []string{"only Hive can alter it"}},
		{stored("EXTERNAL", "FALSE"), comment, nil},
		{stored("EXTERNAL", "FALSE"), withName("new"), []string{"name: ", "move its files"}},
		{stored("TRANSLATED_TO_EXTERNAL", "TRUE"), withName("new"), []string{"move its files"}},
		{stored("external.table.purge", "TRUE"), withName("new"), nil},
		{stored("external.table.purge", "TRUE"), withLocation("s3://lake/new"), []string{"location: ", "delete the files"}},
		{stored("table_type", "ICEBERG"), comment, nil},
		{stored("table_type", "ICEBERG"), withLocation("s3://lake/new"), []string{"own metadata"}},
		{stored("spark.sql.sources.provider", "parquet"), withBuckets(2, "id"), []string{"USING parquet"}},
	} {
		wantProblem(t, change(declared, c.edit).Check(c.current, hive4), c.want...)
	}
	wantProblem(t, change(declared, comment).Check(stored("table_type", "ICEBERG"), hive3), "no compare-and-set")
	wantProblem(t, stored("transactional", "true").CheckDrop(false), "without its write ids")
	wantProblem(t, stored("table_type", "ICEBERG").CheckRepartition(false, true), "could not read its files")
	wantProblem(t, stored("external.table.purge", "true").CheckPartitionable(), "delete the files")
}

func TestSparksCopyKeepsWhatIsUnknownHere(t *testing.T) {
	const key = "spark.sql.sources.schema"
	current := table(withColumns("id int; at struct<zipCode:int>")).New()
	current.Parameters[key] = `{"type":"struct","fields":[` +
		`{"name":"ID","type":"integer","nullable":false,"metadata":{"comment":"old","EXISTS_DEFAULT":"1","n":9007199254740993}},` +
		`{"name":"at","type":{"type":"struct","fields":[{"name":"zipCode","type":"integer","nullable":false,"metadata":{"comment":"zip"}}]},` +
		`"nullable":true,"metadata":{}},{"name":"Day","type":"date","nullable":true,"metadata":{}}]}`
	edited := change(current.AsDeclared(), withColumns("id bigint; at struct<zipCode:int,tags:map<string,tinyint>>; nickName string"))

	changed := edited.Apply(current)
	want := `{"fields":[` +
		`{"metadata":{"EXISTS_DEFAULT":"1","n":9007199254740993},"name":"ID","nullable":false,"type":"long"},` +
		`{"metadata":{},"name":"at","nullable":true,"type":{"fields":[` +
		`{"metadata":{"comment":"zip"},"name":"zipCode","nullable":false,"type":"integer"},` +
		`{"metadata":{},"name":"tags","nullable":true,"type":{"keyType":"string","type":"map","valueContainsNull":true,"valueType":"byte"}}],"type":"struct"}},` +
		`{"metadata":{},"name":"nickName","nullable":true,"type":"string"},` +
		`{"metadata":{},"name":"Day","nullable":true,"type":"date"}],"type":"struct"}`
	if diff := cmp.Diff(want, changed.Parameters[key]); diff != "" {
		t.Error(diff)
	}
	if again := changed.Differences(edited.Apply(changed)); len(again) > 0 {
		t.Errorf("a second application changes %v", again)
	}

	edited.After.Columns[0].Comment = strings.Repeat("é", 4000)
	long := edited.Apply(current).Parameters
	if _, whole := long[key]; whole || long[key+".numParts"] != "3" {
		t.Errorf("a long copy is in %q parts, and whole: %t", long[key+".numParts"], whole)
	}
}

func TestAPartitionIsLeftBehindHoweverItsLocationIsSpelt(t *testing.T) {
	for _, c := range []struct {
		from, to, partition string
		isBehind            bool
	}{
		{"s3a://lake/t", "s3a://lake/new", "s3://lake/t", true},
		{"hdfs://nn/t", "hdfs://nn/new", "hdfs://nn:8020/t", true},
		{"s3a://lake/t", "s3a://lake/new", "s3://lake/t2", false},
		{"s3n://lake/t", "s3a://lake/t", "s3n://lake/t", false},
	} {
		declared := table(withLocation(c.from))
		partition := catalog.Partition{Location: c.partition + "/" + declared.PartitionKeys[0].Name + "=1"}
		var behind catalog.LeftBehind
		change(declared, withLocation(c.to)).ImpactOn(declared.New(), engines.Listed{}).Note(&behind, "p", catalog.StoredPartition{Partition: partition})
		if len(behind.InLocation) > 0 != c.isBehind {
			t.Errorf("%+v: got %+v", c, behind)
		}
	}
}
