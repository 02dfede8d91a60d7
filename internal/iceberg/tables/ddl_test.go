package tables_test

import (
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/command"
	"terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/provider/providertest"
)

// bothKinds has an Iceberg table in each dialect.
const bothKinds = `
CREATE EXTERNAL TABLE plain (id int) STORED AS PARQUET;
CREATE TABLE events (id int NOT NULL, ts timestamp, who struct<Label: string COMMENT 'It\'s; a Timestamp'>)
  USING iceberg PARTITIONED BY (days(ts), bucket(4, id)) TBLPROPERTIES ('team' = 'maps');
CREATE EXTERNAL TABLE by_hive (id int, ts timestamp) PARTITIONED BY SPEC (month(ts)) STORED BY ICEBERG STORED AS ORC;
CREATE TABLE by_athena (id int, area string) PARTITIONED BY (truncate(2, area)) TBLPROPERTIES ('table_type' = 'ICEBERG', 'format' = 'parquet');
CREATE VIEW labels AS SELECT who.label FROM events;
`

func TestAccOneFolderHoldsBothKinds(t *testing.T) {
	p := usualProject(t)
	spark, w := p.spark(nil), p.Workspace()
	declare := func(sql string, arguments ...string) {
		w.Write("lake.sql", p.Expand(sql))
		w.Write("main.tf", p.Config("resource \"metastore_ddl\" \"lake\" {\n paths = [\""+w.Dir+"/lake.sql\"]\n database = \"$DB\"\n"+strings.Join(arguments, "\n")+"\n}"))
	}
	declare(bothKinds)
	w.Succeeds("apply -auto-approve")
	p.Want("tables", p.TableNames(), []string{"by_athena", "by_hive", "events", "labels", "plain"})
	p.Want("Hive's table", []any{p.read("by_hive").Describe().Columns, p.read("by_hive").Describe().PartitionBy},
		[]any{tables.Columns("id int", "ts timestamp_ntz"), []string{"month(ts)"}})
	p.Want("Athena's table", p.read("by_athena").Describe().PartitionBy, []string{"truncate(2, area)"})
	p.Want("a field's comment", p.read("events").Describe().Columns[2].Type, `struct<Label:string COMMENT 'It\'s; a Timestamp'>`)
	spark.run("INSERT INTO $DB.events VALUES (1, now(), named_struct('Label', 'x'))", "INSERT INTO $DB.by_hive (id) VALUES (1)", "INSERT INTO $DB.by_athena VALUES (1, 'north')")
	providertest.WantNoDrift(w)

	declare(strings.NewReplacer("(id int NOT NULL", "(key int NOT NULL", "4, id", "4, key").Replace(bothKinds))
	w.Fails("plan", "lake.sql:3", "add an ALTER TABLE ... RENAME COLUMN", "list the table in allow_unsafe_column_changes")
	declare(bothKinds + "ALTER TABLE events ADD PARTITION FIELD hours(id);")
	w.Fails("plan", "lake.sql:8", "hour takes only")

	// Each migration stays in the files. The second must not take the new id for the old one, and the third swaps the two.
	migrations := []string{
		"ALTER TABLE by_athena RENAME COLUMN id TO key; ALTER TABLE by_athena ADD COLUMN id string; ALTER TABLE events WRITE ORDERED BY id DESC;",
		"ALTER TABLE by_athena RENAME COLUMN key TO code; ALTER TABLE by_athena RENAME TO areas; ALTER TABLE events SET IDENTIFIER FIELDS id;",
		"ALTER TABLE areas RENAME COLUMN code TO x; ALTER TABLE areas RENAME COLUMN id TO code; ALTER TABLE areas RENAME COLUMN x TO id;" +
			"ALTER TABLE by_hive ADD COLUMN s struct<a:int>; ALTER TABLE by_hive ADD COLUMN s.b string FIRST;",
	}
	var migrated string
	for i := range migrations {
		migrated = bothKinds + strings.Join(migrations[:i+1], "\n")
		declare(migrated)
		w.Succeeds("apply -auto-approve", "1 changed")
	}
	spark.wantRows("SELECT code, id FROM $DB.areas", "NULL|1")
	spark.run("INSERT INTO $DB.by_hive VALUES (2, NULL, named_struct('b', 'two', 'a', 2))", "INSERT INTO $DB.areas (id) VALUES (2)")
	migrated += "ALTER TABLE by_hive RENAME COLUMN s.a TO x; ALTER TABLE by_hive RENAME COLUMN s.b TO a; ALTER TABLE by_hive RENAME COLUMN s.x TO b;"
	declare(migrated)
	w.Succeeds("apply -auto-approve", "Columns are renamed", "1 changed")
	spark.wantRows("SELECT s.a, s.b FROM $DB.by_hive WHERE id = 2", "two|2")
	p.Want("a mark after Spark's commit", p.read("areas").Entry.Mark() != "", true)
	spark.run("ALTER TABLE $DB.events ADD COLUMN theirs int")
	w.Fails("plan", "theirs would be dropped")
	declare(migrated, `allow_unsafe_column_changes = ["$DB.events"]`)
	w.Succeeds("apply -auto-approve", "1 changed")
	providertest.WantNoDrift(w)

	// What Spark prints for a table is that table.
	printed := spark.run("SHOW CREATE TABLE $DB.events")[0]
	other := p.Workspace()
	other.Write("events.sql", strings.Replace(printed, spark.catalog+".", "", 1))
	other.Write("main.tf", p.Config(`resource "metastore_ddl" "lake" { paths = ["`+other.Dir+`/events.sql"] }`))
	other.Succeeds("plan", "Objects are adopted")

	exported := providertest.NewWorkspace(t, providertest.Factories)
	var config, messages strings.Builder
	command.Run(t.Context(), "test", []string{"export", "-uris", p.Hive.URI(), filepath.Join(exported.Dir, "sql"), p.DB}, &config, &messages)
	firstMessage, _, _ := strings.Cut(messages.String(), "\n")
	p.Want("the export's first message", firstMessage, "Wrote 6 files to "+filepath.Join(exported.Dir, "sql")+".")
	exported.Write("main.tf", p.Config(config.String()))
	exported.Succeeds("apply -auto-approve", "1 imported, 0 added, 0 changed, 0 destroyed")
	providertest.WantNoDrift(exported)

	w.Fails("plan -destroy", p.DB+".events has snapshots", "list it in force_destroy")
	declare(migrated, `force_destroy = ["$DB.events", "$DB.areas", "$DB.by_hive"]`)
	w.Succeeds("apply -auto-approve")
	last := p.read("events").MetadataFile()
	w.Succeeds("destroy -auto-approve", last)
	p.Want("tables", p.TableNames(), []string(nil))
}
