package ontrino_test

import (
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-metastore/internal/provider/providertest"
)

func haveTheirOwnObjectsImported(l glueLab) {
	_, err := l.java.Do(l.T.Context(), "create database", l.DB, l.expand("location=$S3"), "comment=Rides", "team=maps")
	l.Must(err)
	l.inJava("create", "by_java", `{"type": "struct", "fields": [
		{"id": 1, "name": "id", "type": "long", "required": true, "doc": "The ride"},
		{"id": 2, "name": "Who", "type": "string", "required": false},
		{"id": 3, "name": "spare", "type": "string", "required": false}]}`, "write.format.default=avro", "comment=By Java")
	l.inJava("append", "by_java", "id=1", "Who=Ada", "spare=x")
	l.inJava("drop column", "by_java", "spare")
	l.inTrino(
		"CREATE TABLE $HIVE.parted (id bigint COMMENT 'The ride', day date) COMMENT 'By Trino' "+
			"WITH (format = 'PARQUET', partitioned_by = ARRAY['day'], external_location = '$S3/parted')",
		"INSERT INTO $HIVE.parted VALUES (1, DATE '2026-01-01'), (2, NULL)",
		"ALTER TABLE $HIVE.parted ADD COLUMN tip int",
		"CREATE TABLE $HIVE.sorted WITH (bucketed_by = ARRAY['id'], bucket_count = 2, sorted_by = ARRAY['id DESC']) AS SELECT 1 id",
		"CREATE TABLE $HIVE.csv (a varchar) WITH (format = 'CSV', csv_separator = ';', skip_header_line_count = 1, external_location = '$S3/csv')",
		"CREATE VIEW $HIVE.rides COMMENT 'A view' AS SELECT id FROM $HIVE.parted",
		"CREATE FUNCTION $HIVE.twice(n bigint) RETURNS bigint RETURN 2 * n",
		"CREATE TABLE $ICEBERG.by_trino (id bigint NOT NULL, seen timestamp(6)) COMMENT 'By Trino' WITH (partitioning = ARRAY['day(seen)'])",
		"INSERT INTO $ICEBERG.by_trino VALUES (1, TIMESTAMP '2026-01-01 10:00:00')",
	)

	var query strings.Builder
	for _, kind := range []string{"table", "iceberg_table", "view", "function"} {
		fmt.Fprintf(&query, "list \"metastore_%s\" \"all\" {\n provider = metastore\n config {\n database = %q\n}\n}\n", kind, l.DB)
	}
	fmt.Fprintf(&query, "list \"metastore_database\" \"all\" {\n provider = metastore\n config {\n name_regex = \"^%s$\"\n}\n}\n", l.DB)
	l.w.Write("main.tfquery.hcl", query.String())
	l.write(`
resource "metastore_partitions" "parted" {
  database   = "$DB"
  table      = "parted"
  partitions = { "day=2026-01-01" = {}, "day=__HIVE_DEFAULT_PARTITION__" = {} }
}
import {
  to = metastore_partitions.parted
  id = "$DB.parted"
}`)
	l.glue.ResetCounts()
	l.w.Succeeds("query -generate-config-out=found.tf")
	// Trino's routine is no function of Hive's, and is passed over.
	l.w.Succeeds(apply, "8 imported, 0 added, 0 changed, 0 destroyed")
	providertest.WantNoDrift(l.w)
	l.Want("the writes of an import", l.glue.Writes(), 0)

	l.Want("Trino's marks in the state", strings.Contains(l.w.Read("terraform.tfstate"), "trino_query_id"), false)
	found := l.w.Read("found.tf")
	l.Want("the engines' own marks in "+found, regexp.MustCompile(`trino_\w+|iceberg\.field|metadata_location|numRows`).FindAllString(found, -1), []string(nil))
	l.w.Write("found.tf", strings.NewReplacer("By Trino", "Ours", "By Java", "Ours", "A view", "Ours").Replace(found))
	l.w.Succeeds(apply, "0 added, 4 changed, 0 destroyed")
	l.trinoAnswers("SELECT table_name FROM system.metadata.table_comments WHERE catalog_name = '$CATALOG' AND schema_name = '$DB' AND comment = 'Ours'",
		"by_java", "by_trino", "parted", "rides")
	l.inTrino("INSERT INTO $HIVE.parted (id, day) VALUES (3, NULL)", "INSERT INTO $ICEBERG.by_trino VALUES (2, NULL)")
	l.inJava("append", "by_java", "id=2", "Who=Bo")
	l.trinoAnswers("SELECT $HIVE.twice(id) FROM $HIVE.rides", "2", "4", "6")
	l.trinoAnswers("SELECT id FROM $ICEBERG.by_trino", "1", "2")
	l.bothRead("by_java", "1|Ada", "2|Bo")
	providertest.WantNoDrift(l.w)
}
