package ddl

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestIcebergDialects(t *testing.T) {
	want := &IcebergTable{
		Database: "d", Name: "e", Location: "s3://b/e", Comment: "c", FormatVersion: 2, Properties: map[string]string{"write.format.default": "orc"},
		Columns:     []IcebergColumn{{Name: "Id", Type: "bigint", Required: true}, {Name: "at", Type: "timestamp_ntz", Comment: "when"}, {Name: "area", Type: "string"}},
		PartitionBy: []string{"area", "day(at)", "bucket(16, Id)"},
	}
	for _, statement := range []string{
		"CREATE TABLE iceberg.d.e (Id long NOT NULL, at TIMESTAMP_NTZ COMMENT 'when') USING iceberg PARTITIONED BY (area string, days(at), bucket(16, id))" +
			" COMMENT 'c' LOCATION 's3://b/e/' TBLPROPERTIES ('format-version'='2', 'write.format.default'='orc')",
		"CREATE EXTERNAL TABLE d.e (Id bigint NOT NULL, at timestamp COMMENT 'when', area string) COMMENT 'c' PARTITIONED BY SPEC (identity(area), DAY(at), bucket(16, id))" +
			" STORED BY ICEBERG STORED AS ORC LOCATION 's3://b/e' TBLPROPERTIES ('format-version'='2')",
		"CREATE TABLE d.e (Id bigint NOT NULL, at timestamp COMMENT 'when', area string) COMMENT 'c' PARTITIONED BY (area, day(at), bucket(16, id))" +
			" LOCATION 's3://b/e' TBLPROPERTIES ('table_type'='ICEBERG', 'format'='orc', 'format-version'='2')",
		"CREATE TABLE d.e (Id bigint NOT NULL, at timestamp(6) COMMENT 'when', area varchar) COMMENT 'c'" +
			" WITH (format = 'ORC', format_version = 2, location = 's3://b/e', partitioning = ARRAY['area', 'day(at)', 'bucket(id, 16)'])",
	} {
		lake := mustRead(t, statement)
		summary(t, lake)
		if got := lake.Object("d.e").Iceberg; fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) {
			t.Errorf("%s\n got: %+v\nwant: %+v", statement, got, want)
		}
	}
}

func TestIcebergMigrations(t *testing.T) {
	lake := mustRead(t, `CREATE TABLE e (id int NOT NULL, at timestamp, s STRUCT<Tag: STRING NOT NULL>) USING iceberg PARTITIONED BY (months(at), id);
		ALTER TABLE e REPLACE PARTITION FIELD month(at) WITH hours(at); ALTER TABLE e DROP PARTITION FIELD id;
		ALTER TABLE e ADD PARTITION FIELD truncate(s.Tag, 2); ALTER TABLE e WRITE ORDERED BY id DESC, at NULLS LAST;
		ALTER TABLE e SET IDENTIFIER FIELDS id; ALTER TABLE e RENAME COLUMN at TO seen; ALTER TABLE e RENAME COLUMN seen TO seenAt;
		ALTER TABLE e ALTER COLUMN id TYPE bigint; CREATE VIEW v AS SELECT seenat FROM e`)
	const want = "CREATE TABLE e (id bigint NOT NULL, seenAt timestamp, s struct<Tag:string not null>) USING iceberg PARTITIONED BY (hour(seenAt), truncate(2, s.Tag)); " +
		"ALTER TABLE e WRITE ORDERED BY id DESC NULLS LAST, seenAt ASC NULLS LAST; ALTER TABLE e SET IDENTIFIER FIELDS id; " +
		"CREATE VIEW v (seenat /* timestamp */) AS SELECT seenat FROM e"
	if got := summary(t, lake); got != want {
		t.Errorf(" got: %s\nwant: %s", got, want)
	}
	if got := lake.Object("default.e").Iceberg.RenamedColumns; !cmp.Equal(got, map[string]string{"at": "seenAt", "seen": "seenAt"}) {
		t.Errorf("renamed %v", got)
	}
}

func TestIcebergKeepsFieldCommentsAndReadsSparksPrintedOrder(t *testing.T) {
	lake := mustRead(t, `CREATE TABLE e (id int NOT NULL, s STRUCT<Tag: DECIMAL(5, 2) NOT NULL COMMENT 'It\'s; A  timestamp', at: TIMESTAMP COMMENT "">)
		TBLPROPERTIES ('table_type' = 'ICEBERG', 'sort-order' = 'id DESC NULLS LAST, bucket(4, id) ASC NULLS FIRST', 'identifier-fields' = '[id]')`)
	summary(t, lake)
	got := lake.Object("default.e").Iceberg
	if diff := cmp.Diff(
		[]any{`struct<Tag:decimal(5,2) not null comment 'It\'s\073 A  timestamp',at:timestamp_ntz>`, []string{"id DESC NULLS LAST", "bucket(4, id) ASC NULLS FIRST"}, []string{"id"}, 0},
		[]any{got.Columns[1].Type, got.SortBy, got.IdentifierColumns, len(got.Properties)}); diff != "" {
		t.Error(diff)
	}
}
