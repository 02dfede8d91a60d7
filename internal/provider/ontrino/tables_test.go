package ontrino_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/provider/providertest"
)

func readsEveryFormat(t *testing.T, s stack) {
	l := s.newLab(t)
	nested := slices.DeleteFunc(catalog.FormatNames(), func(format string) bool { return format == "csv" || format == "hudi" })
	w := l.applied(fmt.Sprintf(`
resource "metastore_table" "nested" {
  for_each = toset(split(" ", %q))
  database = metastore_database.db.name
  name     = each.key
  format   = each.key
  columns = [
    { name = "Id", type = "BIGINT" },
    { name = "fare", type = "decimal(10, 2)" },
    { name = "stops", type = "ARRAY<STRUCT<city: STRING, minutes: INTEGER>>" },
    { name = "tags", type = "map<string, double>" },
  ]
  partition_keys = [{ name = "day", type = "date" }]
}
resource "metastore_table" "flat" {
  for_each         = { csv = { separatorChar = ";" }, hudi = {} }
  database         = metastore_database.db.name
  name             = each.key
  format           = each.key
  columns          = [{ name = "city", type = "string" }, { name = "note", type = "string" }]
  serde_parameters = each.value
}
resource "metastore_table" "regex" {
  database         = metastore_database.db.name
  name             = "regex"
  location         = metastore_table.flat["csv"].location
  serde            = "org.apache.hadoop.hive.serde2.RegexSerDe"
  input_format     = "org.apache.hadoop.mapred.TextInputFormat"
  output_format    = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"
  columns          = [{ name = "initial", type = "string" }]
  serde_parameters = { "input.regex" = ".(.).*" }
}`, strings.Join(nested, " ")))

	for _, format := range nested {
		l.inSpark("INSERT INTO $DB." + format + " PARTITION (day = '2026-01-02') " +
			"VALUES (7, 12.50, array(named_struct('city', 'Oslo', 'minutes', 3)), map('tip', 1.5D))")
		l.trinoAnswers("SELECT id, fare, stops[1].city, stops[1].minutes, tags['tip'], day FROM lake.$DB."+format, "7|12.50|Oslo|3|1.5|2026-01-02")
	}
	l.inSpark("INSERT INTO $DB.csv VALUES ('Oslo', 'a;b')")
	l.trinoAnswers("SELECT * FROM lake.$DB.csv", "Oslo|a;b")
	l.trinoAnswers("SELECT * FROM lake.$DB.regex", "O")
	l.trinoRefuses("SELECT * FROM lake.$DB.hudi", "Hudi")
	// This is what the warning about file systems rests on.
	l.trinoRefuses("SELECT * FROM bare.$DB.csv", "s3a://")

	l.inTrino("ANALYZE lake.$DB.orc")
	l.inTrino("ANALYZE lake.$DB.csv")
	providertest.WantNoDrift(w)
}

func readsSyncedPartitions(t *testing.T, s stack) {
	l := s.newLab(t)
	table := fmt.Sprintf(`
resource "metastore_table" "trips" {
  database       = metastore_database.db.name
  name           = "trips"
  location       = %q
  format         = "parquet"
  columns        = [{ name = "id", type = "bigint" }]
  partition_keys = [{ name = "day", type = "date" }, { name = "city", type = "string" }]
}`, s.s3.Location("$DB/trips"))
	const sync = `
resource "metastore_partition_sync" "trips" {
  database     = metastore_table.trips.database
  table        = metastore_table.trips.name
  drop_missing = true
}`
	write := func(rows string) {
		l.inSpark("CREATE TABLE $DB.writer (id bigint, day date, city string) USING parquet PARTITIONED BY (day, city) LOCATION '" + s.s3.Location("$DB/trips") + "'")
		l.inSpark("INSERT INTO $DB.writer VALUES " + rows)
		l.inSpark("DROP TABLE $DB.writer")
	}
	const query = "SELECT * FROM lake.$DB.trips ORDER BY id"
	w := l.applied(table)
	write("(1, date'2026-01-01', 'a/b: é'), (2, date'2026-01-01', NULL)")
	l.trinoAnswers(query)

	w.Write("main.tf", l.config(table, sync))
	w.Succeeds(apply, "1 added")
	l.trinoAnswers(query, "1|2026-01-01|a/b: é", "2|2026-01-01|NULL")

	write("(3, date'2026-01-02', '50% = half')")
	l.Must(s.s3.Remove(t.Context(), l.DB+"/trips/day=2026-01-01/city=__HIVE_DEFAULT_PARTITION__"))
	w.Succeeds(apply, "1 changed")
	l.trinoAnswers(query, "1|2026-01-01|a/b: é", "3|2026-01-02|50% = half")
	l.trinoAnswers(`SELECT count(*) FROM lake.$DB."trips$partitions"`, "2")

	// Trino's own sync finds nothing left to do.
	before := l.PartitionNames("trips")
	l.inTrino("CALL lake.system.sync_partition_metadata('$DB', 'trips', 'FULL')")
	l.Want("partitions after Trino's sync", l.PartitionNames("trips"), before)
	providertest.WantNoDrift(w)
}
