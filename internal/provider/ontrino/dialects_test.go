package ontrino_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// A twinLab has two databases: an engine runs some statements in theirs, and the provider reads the same into ours.
// In a statement, $DB and $DIR stand for the database and its directory.
type twinLab struct {
	testenv.Engines
	t            *testing.T
	ours, theirs *providertest.Lab
}

func newTwinLab(t *testing.T) twinLab {
	t.Parallel()
	e := testenv.SharedEngines(t)
	l := twinLab{e, t, providertest.NewLab(t, e.Hive), providertest.NewLab(t, e.Hive)}
	l.ours.CreateDatabase()
	l.theirs.CreateDatabase()
	return l
}

func (l twinLab) plant(path, content string) {
	for _, lab := range []*providertest.Lab{l.ours, l.theirs} {
		lab.MakeDirectories(filepath.Dir(path))
		lab.Must(os.WriteFile(filepath.Join(lab.Dir, path), []byte(content), 0o644))
	}
}

func (l twinLab) run(engine engines.Set, lab *providertest.Lab, statements ...string) {
	l.t.Helper()
	for _, statement := range statements {
		l.SQL(l.t, engine, lab.Expand(statement))
	}
}

// apply declares statements for our database, and others that must take theirs over. The next plan must be empty.
func (l twinLab) apply(listed, arguments string, ours, theirs []string) {
	l.t.Helper()
	w := providertest.NewWorkspace(l.t, providertest.Factories)
	w.Write("ours.sql", l.ours.Expand(strings.Join(ours, ";\n")))
	w.Write("theirs.sql", l.theirs.Expand(strings.Join(theirs, ";\n")))
	w.Write("main.tf", fmt.Sprintf(`
provider "metastore" {
  uris    = [%q]
  engines = %s
}
resource "metastore_ddl" "twins" {
  paths = [%q]
  %s
}`, l.Hive.URI(), listed, w.Dir, arguments))
	w.Succeeds(apply, "Objects are adopted")
	w.Succeeds("plan -detailed-exitcode")
}

// wantSameRows holds what one engine reads from our table against what another reads from theirs, which must have rows.
func (l twinLab) wantSameRows(reader, judge engines.Set, query string) {
	l.t.Helper()
	want := l.SQL(l.t, judge, l.theirs.Expand(query))
	got, err := l.Query(l.t, reader, l.ours.Expand(query))
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		l.t.Errorf("%s, in %s (-theirs +ours): %v\n%s", query, reader, err, diff)
	}
}

func TestAccFilesForSparkMakeTheTablesThatSparkMakes(t *testing.T) {
	l := newTwinLab(t)
	l.plant("cased/eventDay=d1/a.csv", "7\n")
	l.plant("quoted/a.csv", "a;b\n'x;y';z\n")
	l.plant("lines/a.txt", "one\x01two\n\\N\n")
	l.plant("globbed/a.json", `{"at":"2026-01-02T03:04:05","s":{"zip-code":7}}`)
	l.plant("globbed/b.txt", `{"s":{"zip-code":8}}`)
	l.plant("filled/a.json", `{"a":1}`)
	l.plant("raw/a.txt", "ab 12\n")
	l.plant("moved/Day=old/a.txt", "1\n")
	statements := []string{
		"CREATE TABLE $DB.plain (userId int NOT NULL, st string DEFAULT 'it''s', n bigint DEFAULT 1+2, eventDay string) PARTITIONED BY (eventDay)",
		"CREATE TABLE $DB.cased (eventDay string, n int) USING csv PARTITIONED BY (eventDay) LOCATION 'file:$DIR/cased'",
		"ALTER TABLE $DB.cased ADD PARTITION (eventDay='d1')",
		"CREATE TABLE $DB.quoted (a string, b string) USING csv OPTIONS (header true, sep ';', quote '''') LOCATION 'file:$DIR/quoted'",
		"CREATE TABLE $DB.homeless (a string) USING csv",
		"CREATE TABLE $DB.lines USING text LOCATION 'file:$DIR/lines'",
		"CREATE TABLE $DB.globbed (at timestamp_ntz, s struct<`zip-code`:int>) USING json OPTIONS (path 'file:$DIR/globbed/*.json')",
		"CREATE TABLE $DB.docs (doc variant) USING parquet",
		"CREATE TABLE $DB.filled (a int) USING json LOCATION 'file:$DIR/filled'",
		"ALTER TABLE $DB.filled ADD COLUMNS (b date DEFAULT '2026-01-02', c bigint DEFAULT 1+2)",
		"ALTER TABLE $DB.filled ALTER COLUMN c SET DEFAULT 4",
		`CREATE EXTERNAL TABLE $DB.raw (aWord string, aNumber string) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.RegexSerDe'
			WITH SERDEPROPERTIES ('input.regex' = r'(\w+)\s(\d+)') LOCATION 'file:$DIR/raw'`,
		"CREATE EXTERNAL TABLE $DB.moved (userId int) PARTITIONED BY (Day string) STORED AS TEXTFILE LOCATION 'file:$DIR/moved'",
		"ALTER TABLE $DB.moved ADD PARTITION (Day='old')",
		"ALTER TABLE $DB.moved PARTITION (Day='old') RENAME TO PARTITION (Day='new')",
		"CREATE VIEW $DB.aliased AS SELECT *, userId AS myId FROM $DB.moved",
	}
	l.run(engines.Spark4, l.theirs, statements...)
	l.apply(`["spark4", "trino"]`, `dialect = "spark"
  warn_only = ["spark_only:*.globbed", "spark_only:*.docs", "typed_csv:*.cased"]`, statements, statements)
	for _, lab := range []*providertest.Lab{l.ours, l.theirs} {
		l.run(engines.Spark4, lab, "INSERT INTO $DB.plain (userId, eventDay) VALUES (NULL, 'd1')", "INSERT INTO $DB.homeless VALUES ('a,b')",
			"INSERT INTO $DB.docs SELECT parse_json('[1]')", "INSERT INTO $DB.filled (a) VALUES (2)")
	}
	for _, table := range []string{"plain", "cased", "quoted", "homeless", "lines", "globbed", "docs", "filled", "raw", "moved", "aliased"} {
		l.wantSameRows(engines.Spark4, engines.Spark4, "SELECT to_json(struct(*)) FROM $DB."+table)
	}
	l.wantSameRows(engines.Spark4, engines.Spark4, `SELECT regexp_extract(input_file_name(), '\\w+=\\w+', 0) FROM $DB.plain`)
	for _, table := range []string{"filled", "globbed", "aliased"} {
		l.wantSameRows(engines.Spark3, engines.Spark3, "SELECT to_json(struct(*)) FROM $DB."+table)
	}
	for _, table := range []string{"plain", "quoted", "homeless", "lines"} {
		l.wantSameRows(engines.Trino, engines.Spark4, "SELECT * FROM $DB."+table)
	}
	if rows, err := l.Query(t, engines.Trino, l.ours.Expand("SELECT * FROM $DB.docs")); err == nil {
		t.Errorf("Trino must fail on a table that only Spark reads, and reads %v", rows)
	}
}

func TestAccFilesForTrinoMakeTheTablesThatTrinoMakes(t *testing.T) {
	l := newTwinLab(t)
	l.plant("text/a.txt", "head\nx\\\x02y\x02\n")
	l.plant("regex/a.txt", "A12\n")
	l.plant("projected/x/a.txt", "1\n")
	tables := []struct{ name, definition, row string }{
		{"$DB.plain", `(a varchar COMMENT 'it''s C:\', "B c" row("X" real), d decimal)`, "('x', ROW(1.5), 7)"},
		{"$DB.text", `(a varchar, b varchar) WITH (format = 'TEXTFILE', external_location = 'file:$DIR/text', auto_purge = true, null_format = '',
			textfile_field_separator = U&'\0002', textfile_field_separator_escape = '\', skip_header_line_count = 1)`, ""},
		{"$DB.csv", `(a varchar, b varchar) WITH (format = 'CSV', csv_separator = ';', csv_quote = '''', csv_escape = '^')`, "('x;y', 'z')"},
		{"$DB.regex", `(a varchar) WITH (format = 'REGEX', regex = 'a(\d+)', regex_case_insensitive = true, external_location = 'file:$DIR/regex')`, ""},
		{"$DB.bucketed", `(a varchar, "b c" int, p date) WITH (orc_bloom_filter_columns = ARRAY['a'], orc_bloom_filter_fpp = 0.0001,
			bucketed_by = ARRAY['a'], bucket_count = 2, bucketing_version = 2, sorted_by = ARRAY['b c DESC'], partitioned_by = ARRAY['p'])`, "('x', 1, DATE '2026-01-02')"},
		{"$DB.projected", `(a int, k varchar WITH (partition_projection_type = 'enum', partition_projection_values = ARRAY['x'])) WITH (format = 'TEXTFILE',
			external_location = 'file:$DIR/projected', partitioned_by = ARRAY['k'], partition_projection_enabled = true,
			partition_projection_location_template = 'file:$DIR/projected/${k}')`, ""},
		{"iceberg.$DB.bare", `(Id bigint NOT NULL, r row("X" int), at timestamp(3)) WITH (format = 'PARQUET', location = 'file:$DIR/bare')`, "(1, NULL, TIMESTAMP '2026-01-02 03:04:05')"},
		{"iceberg.$DB.tuned", `(id bigint, "a b" varchar, at timestamp(9)) WITH (format_version = 3, location = 'file:$DIR/tuned', compression_codec = 'NONE',
			max_commit_retry = 7, delete_after_commit_enabled = true, max_previous_versions = 3, parquet_bloom_filter_columns = ARRAY['id'],
			object_store_layout_enabled = true, data_location = 'file:$DIR/tuned/files', sorted_by = ARRAY['id DESC'], partitioning = ARRAY['truncate("a b", 2)'],
			target_max_file_size = '100MB', parquet_writer_row_group_size = '1.333MB')`, "(1, 'xyz', NULL)"},
		{"iceberg.$DB.orc", `(id bigint) WITH (format = 'ORC', location = 'file:$DIR/orc', compression_codec = 'GZIP', orc_bloom_filter_columns = ARRAY['id'],
			orc_bloom_filter_fpp = 0.01)`, "(1)"},
	}
	show := func(lab *providertest.Lab, table string) string {
		return fmt.Sprint(l.SQL(t, engines.Trino, lab.Expand("SHOW CREATE TABLE "+table))[0][0])
	}
	var written, printed []string
	for _, table := range tables {
		written = append(written, "CREATE TABLE "+table.name+" "+table.definition)
		l.run(engines.Trino, l.theirs, written[len(written)-1])
		printed = append(printed, show(l.theirs, table.name))
	}
	// Trino also prints the tables of others, with names and defaults of its own.
	l.run(engines.Spark4, l.theirs, "CREATE TABLE iceberg.$DB.sparks (userId int) USING iceberg PARTITIONED BY (userId)",
		"CREATE EXTERNAL TABLE $DB.hives (a int) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION 'file:$DIR/hives'")
	printed = append(printed, show(l.theirs, "iceberg.$DB.sparks"), show(l.theirs, "$DB.hives"))
	athenas := "CREATE EXTERNAL TABLE `$DB`.`athenas` (`a` string) ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe' LOCATION 'file:$DIR/athenas'"
	l.apply(`["trino"]`, `dialect = "trino"`, append(written, athenas), printed)

	// Our tables are all external, and an Iceberg table gets the codec that Iceberg's library gives one.
	ownParts := regexp.MustCompile(`\s*(?:external_location = '.*'|compression_codec = 'ZSTD'),`)
	for i, table := range tables {
		ours := strings.ReplaceAll(show(l.ours, table.name), l.ours.DB, l.theirs.DB)
		if diff := cmp.Diff(ownParts.ReplaceAllString(printed[i], ""), ownParts.ReplaceAllString(ours, "")); diff != "" {
			t.Errorf("%s (-theirs +ours):\n%s", table.name, diff)
		}
		if table.row != "" {
			l.run(engines.Trino, l.ours, "INSERT INTO "+table.name+" VALUES "+table.row)
			l.run(engines.Trino, l.theirs, "INSERT INTO "+table.name+" VALUES "+table.row)
		}
		l.wantSameRows(engines.Trino, engines.Trino, "SELECT * FROM "+table.name)
	}
	l.run(engines.Trino, l.ours, "INSERT INTO $DB.athenas VALUES ('x')")
	l.ours.Want("the rows of Athena's table", l.SQL(t, engines.Spark4, l.ours.Expand("SELECT * FROM parquet.`$DIR/athenas`")), []testenv.Row{{"x"}})
}
