package ontrino_test

import (
	"fmt"
	"os"
	"strings"

	"terraform-provider-metastore/internal/provider/providertest"
)

func useHiveTablesAndViews(l glueLab) {
	tables := func(comment, moreColumns string) string {
		return fmt.Sprintf(`
resource "metastore_table" "t" {
  for_each       = toset(["parquet", "orc", "text"])
  database       = metastore_database.db.name
  name           = each.key
  format         = each.key
  comment        = %q
  columns        = [{ name = "Id", type = "BIGINT", comment = "The ride" }, { name = "stops", type = "array<struct<city:string>>" }%s]
  partition_keys = [{ name = "day", type = "date" }, { name = "zone", type = "string" }]
}
resource "metastore_table" "bucketed" {
  database = metastore_database.db.name
  name     = "bucketed"
  format   = "orc"
  columns  = [{ name = "id", type = "bigint" }]
  bucketing = { columns = ["id"], count = 2 }
}
resource "metastore_function" "mask" {
  database = metastore_database.db.name
  name     = "mask"
  class    = "com.example.Mask"
}
resource "metastore_view" "hive" {
  database = metastore_database.db.name
  name     = "in_hive"
  sql      = "SELECT id, zone FROM ${metastore_table.t["parquet"].id}"
}
resource "metastore_view" "trino" {
  database        = metastore_database.db.name
  name            = "in_trino"
  dialect         = "trino"
  comment         = %[1]q
  default_catalog = "$CATALOG"
  sql             = "SELECT max(id) AS \"The last\" FROM ${metastore_table.t["orc"].id}"
}`, comment, moreColumns)
	}
	formats := []string{"parquet", "orc", "text"}
	l.applies(databaseOnS3, tables("First", ""))
	for _, format := range formats {
		l.inTrino("INSERT INTO $HIVE." + format + " VALUES (1, ARRAY[CAST(ROW('Oslo') AS ROW(city varchar))], DATE '2026-01-01', 'a/b: 5%'), (2, NULL, DATE '2026-01-02', NULL)")
	}
	l.inTrino("INSERT INTO $HIVE.bucketed VALUES 1, 2, 3", "ANALYZE $HIVE.orc")
	l.trinoAnswers("SELECT * FROM $HIVE.bucketed WHERE id = 2", "2")
	l.trinoAnswers("SELECT * FROM $HIVE.in_hive", "1|a/b: 5%", "2|NULL")
	l.trinoAnswers("SELECT * FROM $HIVE.in_trino", "2")
	// Trino sends these filters to Glue as expressions.
	l.trinoAnswers("SELECT id FROM $HIVE.text WHERE zone IN ('a/b: 5%', 'c')", "1")
	l.trinoAnswers("SELECT id FROM $HIVE.text WHERE zone > 'b' OR zone IS NULL", "2")
	providertest.WantNoDrift(l.w)

	// Glue has no cascade, and Trino reads a partition by the partition's own columns.
	statistics := l.inTrino("SHOW STATS FOR (SELECT id FROM $HIVE.orc)")
	changed := tables("Second", `, { name = "tip", type = "int" }`)
	l.applies(databaseOnS3, changed)
	l.Want("the statistics after a change", l.inTrino("SHOW STATS FOR (SELECT id FROM $HIVE.orc)"), statistics)
	for _, format := range formats {
		l.inTrino("INSERT INTO $HIVE." + format + " VALUES (3, NULL, 5, DATE '2026-01-02', NULL)")
		l.trinoAnswers("SELECT id, stops[1].city, tip, day FROM $HIVE."+format, "1|Oslo|NULL|2026-01-01", "2|NULL|NULL|2026-01-02", "3|NULL|5|2026-01-02")
	}
	l.trinoAnswers("SELECT table_name, comment FROM system.metadata.table_comments WHERE catalog_name = '$CATALOG' AND schema_name = '$DB' AND comment <> ''",
		"in_trino|Second", "orc|Second", "parquet|Second", "text|Second")

	// Trino takes the tables for external ones, so its drop leaves the files. A sync and a list of partitions find them again.
	l.inTrino("DROP TABLE $HIVE.parquet", "DROP TABLE $HIVE.text")
	l.applies(databaseOnS3, changed, `
resource "metastore_partition_sync" "parquet" {
  database = metastore_table.t["parquet"].database
  table    = metastore_table.t["parquet"].name
}
resource "metastore_partitions" "text" {
  database   = metastore_table.t["text"].database
  table      = metastore_table.t["text"].name
  partitions = { "day=2026-03-03/zone=x" = { location = "$S3/text/day=2026-01-02/zone=__HIVE_DEFAULT_PARTITION__" } }
}`)
	l.trinoAnswers("SELECT id, tip, day, zone FROM $HIVE.text", "2|NULL|2026-03-03|x", "3|5|2026-03-03|x")
	l.inTrino("CALL $CATALOG.system.sync_partition_metadata('$DB', 'parquet', 'DROP')")
	l.trinoAnswers("SELECT id, day, zone FROM $HIVE.parquet", "1|2026-01-01|a/b: 5%", "2|2026-01-02|NULL", "3|2026-01-02|NULL")
}

func icebergTable(columns, rest string) string {
	return fmt.Sprintf(`
resource "metastore_iceberg_table" "events" {
  database = metastore_database.db.name
  name     = "events"
  location = "$S3/events"
  columns  = [%s]
  %s
}`, columns, rest)
}

func useIcebergTables(l glueLab) {
	const inAvro = `properties = { "write.format.default" = "avro" }` + "\n"
	l.applies(databaseOnS3, icebergTable(`{ name = "id", type = "int", required = true }, { name = "who", type = "string" }, { name = "spare", type = "string" }`,
		inAvro+`partition_by = ["bucket(2, id)"]`))
	l.inTrino("INSERT INTO $ICEBERG.events VALUES (1, 'Ada', 'x')")
	l.inJava("append", "events", "id=2", "who=Bo", "spare=y")
	l.bothRead("events", "1|Ada|x", "2|Bo|y")
	providertest.WantNoDrift(l.w)

	// Trino keeps a copy of the columns in Glue, and must not go by it after this.
	l.applies(databaseOnS3, icebergTable(
		`{ name = "id", type = "bigint", required = true }, { name = "name", type = "string", comment = "Who rode" }, { name = "tip", type = "int" }`, inAvro+`
  comment                     = "Clicks"
  partition_by                = ["name"]
  renamed_columns             = { who = "name" }
  allow_unsafe_column_changes = true`))
	l.trinoAnswers("SELECT column_name, data_type FROM $CATALOG.information_schema.columns WHERE table_schema = '$DB' AND table_name = 'events'",
		"id|bigint", "name|varchar", "tip|integer")
	l.trinoAnswers("SELECT column_name, type_name, remarks FROM system.jdbc.columns WHERE table_schem = '$DB' AND table_cat = '"+l.catalogs.Iceberg+"'",
		"id|bigint|NULL", "name|varchar|Who rode", "tip|integer|NULL")
	l.trinoAnswers("SELECT comment FROM system.metadata.table_comments WHERE schema_name = '$DB' AND catalog_name = '"+l.catalogs.Iceberg+"'", "Clicks")
	l.inJava("append", "events", "id=3", "name=Cy", "tip=5")
	l.inTrino("INSERT INTO $ICEBERG.events VALUES (4000000000, 'Di', 6)")
	l.bothRead("events", "1|Ada|NULL", "2|Bo|NULL", "3|Cy|5", "4000000000|Di|6")
	providertest.WantNoDrift(l.w)
}

func useWhatSQLFilesMade(l glueLab) {
	l.Must(os.Mkdir(l.w.Dir+"/sql", 0o755))
	migrations := 0
	migrate := func(statements ...string) {
		l.T.Helper()
		migrations++
		l.w.Write(fmt.Sprintf("sql/V%d__step.sql", migrations), l.expand(strings.Join(statements, ";\n")+";\n"))
		l.applies(fmt.Sprintf("resource \"metastore_ddl\" \"lake\" {\n paths = [%q]\n trino_catalogs = [\"$CATALOG\"]\n}", l.w.Dir+"/sql"))
	}
	migrate("CREATE DATABASE $DB LOCATION '$S3'",
		"CREATE EXTERNAL TABLE $DB.trips (id bigint) PARTITIONED BY (day string) STORED AS PARQUET LOCATION '$S3/trips'",
		"CREATE TABLE $DB.events (id int, who string) USING iceberg LOCATION '$S3/events' TBLPROPERTIES ('write.format.default' = 'avro')",
		"CREATE VIEW $DB.in_hive AS SELECT day, count(*) AS n FROM $DB.trips GROUP BY day")
	l.inTrino("INSERT INTO $HIVE.trips VALUES (1, 'mon'), (2, 'tue')", "INSERT INTO $ICEBERG.events VALUES (1, 'Ada')",
		"CALL $CATALOG.system.unregister_partition('$DB', 'trips', ARRAY['day'], ARRAY['tue'])")
	l.inJava("append", "events", "id=2", "who=Bo")
	l.trinoAnswers("SELECT * FROM $HIVE.in_hive", "mon|1")

	migrate("ALTER TABLE $DB.trips ADD COLUMNS (tip int) CASCADE", "MSCK REPAIR TABLE $DB.trips",
		"ALTER TABLE $DB.trips ADD PARTITION (day = 'wed') LOCATION '$S3/elsewhere'",
		"ALTER TABLE $DB.events RENAME COLUMN who TO name")
	migrate("-- dialect: trino\nCREATE VIEW $DB.in_trino AS SELECT e.name, CAST(t.tip AS varchar) \"tip\" FROM $DB.trips t JOIN $DB.events e ON t.id = e.id")
	l.inTrino("INSERT INTO $HIVE.trips VALUES (2, 5, 'wed')")
	l.trinoAnswers(`SELECT id, tip, day, "$path" LIKE '$S3/elsewhere/%' FROM $HIVE.trips`, "1|NULL|mon|false", "2|5|wed|true", "2|NULL|tue|false")
	l.trinoAnswers("SELECT * FROM $HIVE.in_trino", "Ada|NULL", "Bo|5", "Bo|NULL")
	l.bothRead("events", "1|Ada", "2|Bo")
	providertest.WantNoDrift(l.w)
}
