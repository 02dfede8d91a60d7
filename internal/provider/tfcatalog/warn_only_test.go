package tfcatalog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/provider/providertest/standin"
	"terraform-provider-metastore/internal/store/memory"
	"terraform-provider-metastore/internal/testenv"
)

// inDatabase returns the database d, and a resource in it that is called t.
func inDatabase(kind, warnOnly, arguments string) string {
	return fmt.Sprintf(`
resource "metastore_database" "d" { name = "d" }
resource "metastore_%s" "t" {
  database  = metastore_database.d.name
  name      = "t"
  warn_only = %s
  %s
}
`, kind, warnOnly, arguments)
}

const (
	nestedCSV = `format = "csv"` + "\n" + `columns = [{ name = "a", type = "array<int>" }]`
	csvSerde  = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
)

func TestAWaiverHoldsThroughCreateAndUpdate(t *testing.T) {
	r := newRehearsal(t)
	r.refuses(inDatabase("table", "null", nestedCSV), `Use format = "text"`, `Check: typed_csv. If it is wrong here, add "typed_csv" to warn_only.`)
	r.refuses(inDatabase("table", `["misread_files"]`, nestedCSV), "Check: typed_csv.")
	r.applies(inDatabase("table", `["typed_csv"]`, nestedCSV), "Warning: Type not supported", "Check: typed_csv, which is in warn_only.")
	r.wantColumns("t", "a array<int>")

	r = newRehearsal(t)
	const before = `format = "parquet"` + "\n" + `columns = [{ name = "a", type = "int" }]`
	renamed := strings.Replace(before, `"a"`, `"b"`, 1)
	r.applies(inDatabase("table", "null", before))
	r.refuses(inDatabase("table", "null", renamed), "set allow_unsafe_column_changes", "Check: misread_files.")
	r.applies(inDatabase("table", `["misread_files"]`, renamed), "Check: misread_files, which is in warn_only.")
	r.wantColumns("t", "b int")
}

func TestAWaiverHoldsForViewsPartitionsAndIcebergTables(t *testing.T) {
	r := newRehearsal(t)
	const view = `sql = "EXPLAIN SELECT 1 AS a"` + "\n" + `columns = [{ name = "a", type = "int" }]`
	r.refuses(inDatabase("view", "null", view), "Check: view_query.")
	r.applies(inDatabase("view", `["view_query"]`, view), "Check: view_query, which is in warn_only.")

	r = newRehearsal(t)
	partitions := func(warnOnly, entries string) string {
		return inDatabase("table", "null", `format = "orc"
  columns        = [{ name = "a", type = "int" }]
  partition_keys = [{ name = "day", type = "date" }]`) + fmt.Sprintf(`
resource "metastore_partitions" "p" {
  database   = metastore_table.t.database
  table      = metastore_table.t.name
  warn_only  = %s
  partitions = { %s }
}`, warnOnly, entries)
	}
	r.refuses(partitions("null", `"day=soon" = {}`), "Check: partition_value.")
	r.applies(partitions(`["partition_value"]`, `"day=soon" = {}`), "Check: partition_value, which is in warn_only.")
	r.applies(partitions(`["partition_value"]`, `"day=soon" = {}, "day=later" = {}`), `"later"`)

	r = newRehearsal(t)
	const one = `columns = [{ name = "a", type = "int" }]`
	r.applies(inDatabase("iceberg_table", "null", `columns = [{ name = "a", type = "int" }, { name = "b", type = "int" }]`))
	r.refuses(inDatabase("iceberg_table", "null", one), `add "iceberg_column_drop" to warn_only`)
	r.applies(inDatabase("iceberg_table", `["iceberg_column_drop"]`, one), "Columns are dropped from d.t")
	r.wantColumns("t", "a int")
}

func TestAWaivedErrorHidesNoOtherCheck(t *testing.T) {
	r := newRehearsal(t)
	const other = `
resource "metastore_table" "u" {
  database = metastore_database.d.name
  name     = "u"
  format   = "parquet"
  columns  = [{ name = "a", type = "int" }]
}`
	const before = `format = "parquet"` + "\n" + `columns = [{ name = "a", type = "int" }]`
	r.applies(inDatabase("table", "null", before) + other)
	misreading := inDatabase("table", `["misread_files"]`, strings.Replace(before, `"a"`, `"b"`, 1))
	const letGo = "removed {\n from = metastore_table.u\n lifecycle { destroy = false }\n}"
	r.refuses(strings.Replace(misreading, `name      = "t"`, `name = "u"`, 1)+letGo,
		"Check: misread_files, which is in warn_only.", "Error: The new name is taken", "Check: already_exists.\n")

	r = newRehearsal(t)
	many := make([]string, 200)
	for i := range many {
		many[i] = fmt.Sprintf("ALTER TABLE d.t ADD PARTITION (day = 'a%03d')", i)
	}
	table := "CREATE EXTERNAL TABLE d.t (a array<int>) PARTITIONED BY (day date) " + csvSerde
	const waivers = `["typed_csv", "partition_value"]`
	statements := append([]string{table}, many...)
	misplaced := "ALTER TABLE d.t ADD PARTITION (day = 'z') LOCATION 'relative'"
	r.refuses(r.sql(waivers, append(statements, misplaced)...), "Check: location_form.")
	r.applies(r.sql(waivers, statements...), "Check: partition_value, which is in warn_only.")
	r.write("main.sql", "CREATE EXTERNAL TABLE d.u (a array<int>) "+csvSerde)
	r.refuses(`resource "metastore_ddl" "all" {`+"\n"+`paths = ["$DIR/main.sql"]`+"\nwarn_only = "+waivers+"\n}",
		"Check: typed_csv, which is in warn_only.", "Check: parent_dropped.")
}

func TestWhatCannotStandInWarnOnlyIsRefused(t *testing.T) {
	r := newRehearsal(t)
	for entries, want := range map[string]string{
		`["typed_cvs"]`:     `no check is named "typed_cvs". The names are athena_location, `,
		`["stale_plan"]`:    "the check stale_plan cannot be made a warning",
		`["typed_csv:d.t"]`: `Only a metastore_ddl takes an id after a check's name. Write "typed_csv".`,
		`[null]`:            "warn_only[0] is null",
	} {
		r.refuses(inDatabase("table", entries, nestedCSV), want)
	}
	r.refuses(r.sql(`["typed_csv:d.t?"]`), `unlike "d.t?"`)
	r.refuses(r.sql(`["table_has_data:d.t"]`), "the check table_has_data cannot be made a warning")
}

func TestAnUnknownWaiverWaitsForTheApply(t *testing.T) {
	for _, resource := range []func(rehearsal) string{
		func(rehearsal) string { return inDatabase("table", "[terraform_data.check.output]", nestedCSV) },
		func(r rehearsal) string {
			return r.sql("[terraform_data.check.output]", "CREATE EXTERNAL TABLE d.t (a array<int>) "+csvSerde)
		},
	} {
		naming := func(check string) string {
			return "\n" + `resource "terraform_data" "check" { input = "` + check + `" }`
		}
		r := newRehearsal(t)
		r.applies(resource(r) + naming("typed_csv"))
		r.wantColumns("t", "a array<int>")

		r = newRehearsal(t)
		plan, said := r.plan(resource(r) + naming("view_query"))
		if said.HasError() {
			t.Fatal(said)
		}
		r.wantPhrases(r.terraform.Apply(t.Context(), plan), []string{"Error: Type not supported by the format"})
		if slices.Contains(r.store.Writes(), "AddTable d.t") {
			t.Error("the table was made")
		}
	}
}

func TestAReplacementDoesNotWaitForAnUnknownWaiver(t *testing.T) {
	const waiver = "\n" + `resource "terraform_data" "check" { input = "view_query" }`
	const orc = `format = "orc"` + "\n" + `columns = [{ name = "a", type = "int" }]`
	const located, keys = "\n" + `location = "file:$DIR/elsewhere"`, "\n" + `partition_keys = [{ name = "n", type = "int" }]`
	r := newRehearsal(t)
	r.applies(inDatabase("table", "null", orc+located))
	r.refuses(inDatabase("table", "[terraform_data.check.output]", orc+keys)+waiver, "Check: left_behind.")
	r.refuses(inDatabase("table", "[terraform_data.check.output]", nestedCSV+located+keys)+waiver, "Check: typed_csv.")
	r.applies(inDatabase("table", `["left_behind", "misread_files", terraform_data.check.output]`, orc+keys) + waiver)
}

func TestAPathThatEveryWriteWouldUndoCannotBeWaived(t *testing.T) {
	const table = `format = "parquet"
  columns          = [{ name = "a", type = "int" }]
  location         = "file:$DIR/here"
  serde_parameters = { path = "file:$DIR/there" }
`
	const sparkSource = `parameters = { "spark.sql.sources.provider" = "parquet" }`
	r := newRehearsal(t)
	r.refuses(inDatabase("table", `["path_parameter"]`, table+sparkSource), "Leave path out", "Check: reserved_parameter.")
	r.applies(inDatabase("table", `["path_parameter"]`, table), "Check: path_parameter, which is in warn_only.")
}

func TestAChangeOfWarnOnlyAloneWritesNothing(t *testing.T) {
	r := newRehearsal(t)
	r.write("main.sql", "CREATE DATABASE e; CREATE EXTERNAL TABLE e.t (a int)")
	const inD = "database = metastore_database.d.name\n"
	const ofT = "database = metastore_table.t.database\n table = metastore_table.t.name\n"
	const columns = `columns = [{ name = "a", type = "int" }]` + "\n"
	resources := map[string]string{
		`database" "d`:       `name = "d"`,
		`table" "t`:          inD + columns + "name = \"t\"\n format = \"orc\"\n" + `partition_keys = [{ name = "n", type = "int" }]`,
		`view" "v`:           inD + columns + "name = \"v\"\n" + `sql = "SELECT a FROM d.t"`,
		`iceberg_table" "i`:  inD + columns + `name = "i"`,
		`function" "f`:       inD + "name = \"f\"\n" + `class = "com.example.F"`,
		`partitions" "p`:     ofT + `partitions = { "n=1" = {} }`,
		`partition_sync" "s`: ofT + "depends_on = [metastore_partitions.p]",
		`ddl" "all`:          `paths = ["$DIR/main.sql"]`,
	}
	config := func(warnOnly string) string {
		var text strings.Builder
		for head, arguments := range resources {
			fmt.Fprintf(&text, "resource \"metastore_%s\" {\n %s\n warn_only = %s\n}\n", head, arguments, warnOnly)
		}
		return text.String()
	}
	r.applies(config("null"))
	for i, warnOnly := range []string{`["typed_csv"]`, `["view_query", "imported_keys"]`, "[]", "null"} {
		plan, said := r.plan(config(warnOnly))
		if said.HasError() || len(plan.Changes) != len(resources) {
			t.Fatalf("for %s, got %+v\n%s", warnOnly, plan, said)
		}
		// A sync that ran would register this.
		directory := fmt.Sprintf("warehouse/d.db/t/n=%d/", i+2)
		r.write(directory+"file", "ORC")
		r.store.ForgetCalls()
		if said := r.terraform.Apply(t.Context(), plan); said.HasError() || len(r.store.Writes()) > 0 {
			t.Fatalf("for %s, wrote %q\n%s", warnOnly, r.store.Writes(), said)
		}
		r.applies(config(warnOnly))
		if !slices.ContainsFunc(r.store.Calls(), func(call memory.Call) bool { return call.Method == "AddPartitions" }) {
			t.Fatalf("the next apply did not register %s", directory)
		}
	}
}

func TestASyncFollowsItsTableAlsoWhenWarnOnlyChanges(t *testing.T) {
	r := newRehearsal(t)
	config := func(warnOnly, moreColumns string) string {
		return inDatabase("table", "null", `format = "orc"
  cascade        = false
  columns        = [{ name = "a", type = "int" }`+moreColumns+`]
  partition_keys = [{ name = "n", type = "int" }]`) + `
resource "metastore_partition_sync" "s" {
  database  = metastore_table.t.database
  table     = metastore_table.t.name
  inherit   = ["columns"]
  warn_only = ` + warnOnly + "\n}"
	}
	r.write("warehouse/d.db/t/n=1/_empty", "")
	r.applies(config("null", ""))
	r.store.ForgetCalls()
	r.applies(config(`["typed_csv"]`, `, { name = "b", type = "int" }`))
	if !slices.ContainsFunc(r.store.Calls(), func(call memory.Call) bool { return call.Method == "PutPartitions" }) {
		t.Errorf("no partition took the new column: %q", r.store.Writes())
	}
}

func TestAWaiverHoldsForTheChecksOfFiles(t *testing.T) {
	r := newRehearsal(t)
	r.write("files/part-0", "a,b\n")
	const checking = `provider "metastore" { storage = { check_files = "error" } }` + "\n"
	const table = "CREATE EXTERNAL TABLE d.t (a int) STORED AS PARQUET LOCATION 'file:$DIR/files'"
	r.refuses(checking+r.sql("null", table), `check_files = "warn"`, `add "file_format:d.t" to warn_only`)
	r.applies(checking+r.sql(`["file_format:d.t"]`, table), "Check: file_format, which is in warn_only.")
}

func TestAnImportPlansNothingWithoutWarnOnly(t *testing.T) {
	r := newRehearsal(t)
	config := inDatabase("table", "null", `format = "orc"`+"\n"+`columns = [{ name = "a", type = "int" }]`)
	r.applies(config)
	r.terraform = standin.New(r.provider, 1)
	plan, said := r.plan(config + "import {\n to = metastore_database.d\n id = \"d\"\n}\nimport {\n to = metastore_table.t\n id = \"d.t\"\n}")
	if said.HasError() || len(plan.Changes) != 2 || plan.Changes[0].Action != standin.NoOp || plan.Changes[1].Action != standin.NoOp {
		t.Errorf("got %+v\n%s", plan, said)
	}
}

func TestAnEntryWithAnIDHoldsForThatObject(t *testing.T) {
	r := newRehearsal(t)
	tables := []string{"CREATE EXTERNAL TABLE d.t (a array<int>) " + csvSerde, "CREATE EXTERNAL TABLE d.u (a array<int>) " + csvSerde}
	r.refuses(r.sql("null", tables...), "main.sql:2:", "main.sql:3:", `add "typed_csv" to warn_only`)
	r.refuses(r.sql(`["typed_csv:d.t"]`, tables...), "Check: typed_csv, which is in warn_only.", `add "typed_csv:d.u" to warn_only`)
	r.refuses(r.sql(`["typed_csv:e.*"]`, tables...), `add "typed_csv" to warn_only`)
	r.applies(r.sql(`["typed_csv:d.*"]`, tables...))
	r.wantColumns("u", "a array<int>")

	// The state opens, and its tables can be dropped, without the waiver under which they were made.
	r.applies(r.sql("null", tables...))
	r.applies(r.sql("null", tables[0]), "The files no longer declare d.u")
}

func TestWaiversHoldForEachKindOfStatement(t *testing.T) {
	r := newRehearsal(t)
	const waivers = `["column_separator", "secret_in_statement:d.t", "iceberg_column_drop:d.i"]`
	statements := []string{
		"CREATE EXTERNAL TABLE d.t (a int) TBLPROPERTIES ('password' = 'not really')",
		"CREATE VIEW d.v AS SELECT a AS `a:b` FROM d.t",
		"CREATE VIEW d.w AS SELECT `a:b` AS c FROM d.v",
		"CREATE TABLE d.i (a int, b int) USING iceberg",
	}
	r.refuses(r.sql("null", statements...), `add "secret_in_statement:d.t" to`, `add "column_separator:d.v" to`)
	r.applies(r.sql(waivers, statements...))
	statements[3] = "CREATE TABLE d.i (a int) USING iceberg"
	r.applies(r.sql(waivers, statements...), "Columns are dropped from d.i")
	r.wantColumns("i", "a int")
	r.wantColumns("w", "c int")
}

func TestAdviceForSQLFilesIsInSQL(t *testing.T) {
	r := newRehearsal(t)
	for statement, want := range map[string]string{
		"CREATE EXTERNAL TABLE d.t (a int) ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe'": "Write STORED AS PARQUET instead",
		"CREATE EXTERNAL TABLE d.t (a array<int>) " + csvSerde:                                                             "Write STORED AS TEXTFILE",
		"CREATE EXTERNAL TABLE d.t (a string) " + csvSerde + " WITH SERDEPROPERTIES ('field.delim' = '|')":                 "'separatorChar' in SERDEPROPERTIES",
		"CREATE EXTERNAL TABLE d.t (a int) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' " +
			"WITH SERDEPROPERTIES ('quoteChar' = '#')": "Write " + csvSerde,
		"CREATE TABLE d.t (a timestamp_ns) USING iceberg TBLPROPERTIES ('format-version' = '2')":         "Set the property format-version to 3",
		"CREATE TABLE d.t (a int) USING iceberg; ALTER TABLE d.t SET TBLPROPERTIES ('sort-order' = 'a')": "Add a WRITE ORDERED BY",
		"CREATE EXTERNAL TABLE e.t (a int)": "Add a CREATE DATABASE",
	} {
		_, said := r.plan(r.sql("null", statement))
		if text := r.wantPhrases(said, []string{want}); strings.Contains(text, "format =") || strings.Contains(text, "format_version =") {
			t.Errorf("the advice names an attribute:\n%s", text)
		}
	}
}

func TestAQuotedValueIsNotReworded(t *testing.T) {
	r := newRehearsal(t)
	const property = "'write.metadata.compression-codec' = 'set force_destroy = true'"
	r.refuses(r.sql("null", "CREATE TABLE d.t (a int) USING iceberg TBLPROPERTIES ("+property+")"),
		`not "set force_destroy = true"`, "Check: iceberg_property.")
}

func TestAccDDLWarnOnly(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	const before, renamed = "CREATE EXTERNAL TABLE t (a int) STORED AS PARQUET", "CREATE EXTERNAL TABLE t (b int) STORED AS PARQUET"
	const nested = "CREATE EXTERNAL TABLE raw (a array<int>) " + csvSerde
	s.file("a.sql", sqlDatabase, before)
	s.applies("1 added")

	s.file("a.sql", sqlDatabase, renamed, nested)
	s.refuses("Write STORED AS TEXTFILE", `add "typed_csv:$DB.raw" to warn_only`)
	s.configure(`warn_only = ["typed_csv:$DB.raw"]`)
	s.refuses("list the table in allow_unsafe_column_changes", `add "misread_files:$DB.t" to warn_only`)
	s.configure(`warn_only = ["typed_csv:$DB.raw", "misread_files:$DB.*"]`)
	s.applies("Check: typed_csv, which is in warn_only.", "Check: misread_files, which is in warn_only.", "1 changed")
	s.WantColumns("t", "b int")
	s.wantTables("raw", "t")
	s.wantEmptyPlan()

	written := s.RawTable("t")
	s.configure("")
	s.applies("1 changed")
	s.Want("the table", s.RawTable("t"), written)
	s.wantEmptyPlan()

	s.file("a.sql", sqlDatabase, before, nested)
	s.refuses("Check: misread_files.")
}
