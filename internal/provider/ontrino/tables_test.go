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
	l := s.newLake(t)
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
