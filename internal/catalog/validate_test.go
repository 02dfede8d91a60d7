package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hiverelease"
	"terraform-provider-metastore/internal/problem"
)

var (
	hive1 = hiverelease.Release{Major: 1}.Server()
	hive2 = hiverelease.Release{Major: 2}.Server()
	hive3 = hiverelease.Release{Major: 3}.Server()
	hive4 = hiverelease.Release{Major: 4}.Server()
)

// columns reads "name type; name type".
func columns(text string) []catalog.Column {
	var list []catalog.Column
	for column := range strings.SplitSeq(text, "; ") {
		name, kind, _ := strings.Cut(column, " ")
		list = append(list, catalog.Column{Name: name, Type: kind})
	}
	return list
}

func storage(format string) catalog.Storage {
	s, _ := catalog.StorageOf(format)
	return s
}

type edit func(*catalog.Table)

func table(edits ...edit) catalog.Table {
	t := catalog.Table{
		Database: "sales", Name: "trips", Type: catalog.ExternalTable, Location: "s3://lake/trips", Storage: storage("parquet"),
		Columns: columns("id int; city string"), PartitionKeys: columns("day date"),
	}
	for _, apply := range edits {
		apply(&t)
	}
	return t
}

func withColumns(text string) edit  { return func(t *catalog.Table) { t.Columns = columns(text) } }
func withKeys(text string) edit     { return func(t *catalog.Table) { t.PartitionKeys = columns(text) } }
func withName(name string) edit     { return func(t *catalog.Table) { t.Name = name } }
func withLocation(text string) edit { return func(t *catalog.Table) { t.Location = text } }
func withFormat(format string) edit { return func(t *catalog.Table) { t.Storage = storage(format) } }

func withParameter(key, value string) edit {
	return func(t *catalog.Table) { t.Parameters = map[string]string{key: value} }
}

func withBuckets(count int64, names ...string) edit {
	return func(t *catalog.Table) { t.Bucketing = &catalog.Bucketing{Count: count, Columns: names} }
}

func asView(sql string) edit {
	return func(t *catalog.Table) {
		*t = catalog.Table{Database: t.Database, Name: t.Name, Type: catalog.VirtualView, Columns: t.Columns, SQL: sql}
	}
}

// wantProblem expects exactly one problem, whose "path: detail" holds each part of want, or none if want is empty.
func wantProblem(t *testing.T, problems problem.List, want ...string) {
	t.Helper()
	var lines []string
	for _, p := range problems {
		lines = append(lines, fmt.Sprintf("%s: %.300s", p.Path, p.Explanation(problem.Remedy.InAttributes)))
	}
	matches := len(lines) == min(len(want), 1)
	for _, part := range want {
		matches = matches && strings.Contains(lines[0], part)
	}
	if !matches {
		t.Errorf("got %q, want %q", lines, want)
	}
}

func TestValidTables(t *testing.T) {
	for _, format := range catalog.FormatNames() {
		wantProblem(t, table(withFormat(format), withColumns("id string")).CheckCreate(hive1))
	}
	for _, valid := range []edit{
		withColumns("größe int; select string; 2024 int"),
		withParameter("external.table.purge", "false"),
		withBuckets(8, "ID"),
		withLocation("/data/trips"), withLocation("hdfs:///data"), withLocation("abfss://c@a.dfs.example.com/t"), withLocation("s3://lake/a b/100%"),
		func(t *catalog.Table) { t.Storage.InputFormat = "org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat" },
		asView("WITH t AS (SELECT extract(year FROM day), ';' FROM sales.trips) SELECT * FROM t JOIN `sales`.`x` ON a IS DISTINCT FROM b;"),
	} {
		wantProblem(t, table(valid).Validate())
	}
}

func TestInvalidTables(t *testing.T) {
	for _, c := range []struct {
		edit     edit
		at, want string
	}{
		{withName("daily trips"), "name", `try "daily_trips"`},
		{withName("sales.trips"), "name", "goes in the database attribute"},
		{withName(strings.Repeat("n", 257)), "name", "at most 256 characters, and this has 257"},
		{withColumns("id int; ID string"), "columns[1].name", "listed twice"},
		{withColumns("`id` int"), "columns[0].name", "back-quote"},
		{withColumns("a,b int"), "columns[0].name", "separator"},
		{withColumns("id int; city strng"), "columns[1].type", "did you mean string?"},
		{func(t *catalog.Table) { t.Columns = []catalog.Column{} }, "columns", "leave columns out"},
		{func(t *catalog.Table) { t.Columns = make([]catalog.Column, catalog.MaxColumns) }, "", "the limit is 10000"},
		{func(t *catalog.Table) { t.Columns[0].Comment = strings.Repeat("😀", 2001) }, "columns[0].comment", "this has 4002"},
		{func(t *catalog.Table) { t.Comment = "a\x00b" }, "comment", "NUL"},
		{withKeys("City string"), "partition_keys[0].name", "Remove it from columns"},
		{withKeys("tags array<string>"), "partition_keys[0].type", "directory name"},
		{withBuckets(0, "id"), "bucketing.count", "1 to 100000"},
		{withBuckets(4, "day"), "bucketing.columns[0]", "is a partition key"},
		{withBuckets(4, "id", "town"), "bucketing.columns[1]", "not among the table's columns"},
		{func(t *catalog.Table) {
			t.Skew = &catalog.Skew{Columns: []string{"id"}, Values: [][]string{{"1", "2"}}}
		}, "skew.values[0]", "this entry has 2"},
		{withLocation("s3:/lake/trips"), "location", "exactly two slashes"},
		{withLocation("lake/trips"), "location", "not absolute"},
		{withLocation("file://data/trips"), "location", "three slashes"},
		{withLocation("https://lake.example.com/trips"), "location", "web address"},
		{withLocation("arn:aws:s3:::lake"), "location", "is an ARN"},
		{withLocation(`C:\lake`), "location", "Windows path"},
		{withLocation("s3://lake/trips/*.parquet"), "location", "wildcard"},
		{withLocation("s3://<bucket>/trips"), "location", "placeholder <bucket>"},
		{withLocation("s3://lake/trips\n"), "location", "line break"},
		{withLocation("s3a://id:hunter2@lake/trips"), "location", "holds credentials"},
		{withParameter("EXTERNAL", "FALSE"), `parameters["EXTERNAL"]`, "sets the parameter itself"},
		{withParameter("external.table.purge", "TRUE"), `parameters["external.table.purge"]`, "delete the table's files"},
		{withParameter("transactional", "true"), `parameters["transactional"]`, "cannot be transactional"},
		{withParameter("numRows", "1"), `parameters["numRows"]`, "never stop drifting"},
		{withParameter("comment", "x"), `parameters["comment"]`, "comment attribute"},
		{withParameter("team ", "x"), `parameters["team "]`, "space at one end"},
		{func(t *catalog.Table) { t.SerdeParameters = map[string]string{"path": "s3://other"} }, `serde_parameters["path"]`, "follows the location"},
		{func(t *catalog.Table) { t.Storage.Serde = "parquet" }, "serde", "not a Java class name"},
		{func(t *catalog.Table) { t.Storage.InputFormat = storage("text").InputFormat }, "input_format", "parquet serde cannot read"},
		{func(t *catalog.Table) { t.Storage.OutputFormat = storage("orc").OutputFormat }, "output_format", "written as orc and read as parquet"},
		{func(t *catalog.Table) { t.Storage, t.Columns = storage("csv"), columns("a array<int>") }, "columns[0].type", "CSV cannot hold"},
		{func(t *catalog.Table) { t.Storage, t.Columns = storage("avro"), columns("a array<map<int,int>>") }, "columns[0].type", "only string keys"},
		{asView("CREATE VIEW v AS SELECT 1"), "sql", "without CREATE VIEW"},
		{asView("SELECT 1; SELECT 2"), "sql", "several statements"},
		{asView("SELECT 'a"), "sql", "never closed"},
		{asView(" ; "), "sql", "needs a query"},
	} {
		wantProblem(t, table(c.edit).Validate(), c.at+": ", c.want)
	}
}

func TestAnErrorDoesNotRepeatCredentials(t *testing.T) {
	if err := table(withLocation("s3a://id:hunter2@lake/trips")).Validate().Err(); strings.Contains(err.Error(), "hunter2") {
		t.Error(err)
	}
}

func TestCreateOnAServer(t *testing.T) {
	longComment := table(func(t *catalog.Table) { t.Columns[0].Comment = strings.Repeat("c", 257) })
	wantProblem(t, longComment.CheckCreate(hive3), "at most 256 characters")
	wantProblem(t, longComment.CheckCreate(hive4))
	wantProblem(t, table(withLocation("s3://lake/")).CheckCreate(hive3))
	wantProblem(t, table(withLocation("s3://lake/")).CheckCreate(hive4), "root of a bucket")
	wantProblem(t, table(withFormat("")).CheckCreate(hive4), "format: Set format to one of parquet")
	wantProblem(t, table(func(t *catalog.Table) { t.Storage.OutputFormat = "" }).CheckCreate(hive4), "output_format: ", "must be set together")
	wantProblem(t, table(func(t *catalog.Table) { t.Columns = nil }).CheckCreate(hive4), "until an engine adds them")
}

func TestFormatNames(t *testing.T) {
	_, problems := catalog.Storage{}.WithFormat("TEXTFILE")
	wantProblem(t, problems, `Write "text"`)
	_, problems = catalog.Storage{Serde: storage("orc").Serde}.WithFormat("parquet")
	wantProblem(t, problems, "serde: ", "ParquetHiveSerDe")
	got, problems := storage("orc").WithFormat("ORC")
	if wantProblem(t, problems); got.Format() != "orc" {
		t.Errorf("got %v", got)
	}
}

func TestLocationSpellings(t *testing.T) {
	for _, c := range []struct {
		declared, stored string
		same             bool
	}{
		{"S3://lake//a/./b/../c/", "s3://lake/a/c", true},
		{"s3://lake", "s3://lake/", true},
		{"file:///x", "file:/x", true},
		{"/x", "hdfs://nn:8020/x", true},
		{"hdfs:///x", "hdfs://nn:8020/x", true},
		{"s3://lake/a", "s3a://lake/a", false},
		{"s3://lake/A", "s3://lake/a", false},
		{"s3://lake/a%20b", "s3://lake/a b", false},
		{"hdfs://other/x", "hdfs://nn:8020/x", false},
		{"", "file:/", false},
	} {
		if catalog.SameLocation(c.declared, c.stored) != c.same || catalog.SameLocation(catalog.CanonicalLocation(c.declared), c.stored) != c.same {
			t.Errorf("%q and %q: want same = %t", c.declared, c.stored, c.same)
		}
	}
}

func TestViewSpellings(t *testing.T) {
	if !catalog.SameSQL("\uFEFFSELECT a,b\r\nFROM s.t ; -- done\n", "SELECT a, b FROM s.t") {
		t.Error("white space and the ending made a difference")
	}
	for _, different := range []string{"SELECT 'a b' -- x\nFROM s.t", "SELECT 'a  b' -- x FROM s.t", "SELECT 'A  b' -- x\nFROM s.t"} {
		if catalog.SameSQL("SELECT 'a  b' -- x\nFROM s.t", different) {
			t.Errorf("%q passed for the same query", different)
		}
	}
}

func TestAzureLocationsAreAccepted(t *testing.T) {
	for _, location := range []string{"abfss://c@a.dfs.core.windows.net:443/p", "wasb:///p", "wasbs:///p", "abfs:///p", "abfss:/p"} {
		wantProblem(t, table(withLocation(location)).Validate())
	}
}
