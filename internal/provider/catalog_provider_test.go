package provider

import (
	"fmt"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/testenv"
)

const smallTable = `
resource "metastore_table" "t" {
  database = metastore_database.db.name
  name     = "t"
  format   = "parquet"
  columns  = [{ name = "id", type = "int" }]
}`

func TestAccCatalogUnknownProviderConfiguration(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	config := func(generation int, rest string) string {
		return fmt.Sprintf(`
resource "terraform_data" "server" {
  input            = %q
  triggers_replace = %d
}
provider "metastore" {
  uris = [terraform_data.server.output]
}`, l.hive.URI(), generation) + l.expand(lakeDatabase+rest)
	}
	w := l.workspace()
	w.write("main.tf", config(1, smallTable))
	w.succeeds("apply -auto-approve", "3 added")

	w.write("main.tf", config(2, smallTable))
	w.succeeds("apply -auto-approve", "Not refreshed", "1 added, 0 changed, 1 destroyed")
	l.wantColumns("t", "id int")

	// The checks that the plan could not make are made by the apply.
	l.createTable("theirs", []string{"id int"})
	w.write("main.tf", config(3, smallTable+`
resource "metastore_table" "theirs" {
  database = "$DB"
  name     = "theirs"
  format   = "orc"
}`))
	w.succeeds("plan")
	w.fails("apply -auto-approve", "The table already exists")
	l.wantColumns("theirs", "id int")
}

func TestAccCatalogUnknownValues(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	config := func(generation int, comment string) string {
		return lakeDatabase + fmt.Sprintf(`
resource "terraform_data" "late" {
  triggers_replace = %d
  input            = { name = "t", type = "INT", format = "orc", column = "id", count = 2, comment = %q, keys = [{ name = "day", type = "date" }] }
}
locals {
  late = terraform_data.late.output
}
resource "metastore_table" "t" {
  database       = metastore_database.db.name
  name           = local.late.name
  format         = local.late.format
  location       = "file://$DIR/${local.late.name}"
  columns        = [{ name = local.late.column, type = local.late.type, comment = local.late.comment }, { name = "b", type = "STRING" }]
  partition_keys = local.late.keys
  parameters     = { note = local.late.comment }
  bucketing      = { count = local.late.count, columns = ["id"] }
}
resource "metastore_partitions" "p" {
  database   = metastore_table.t.database
  table      = metastore_table.t.name
  partitions = { "day=2026-01-01" = { location = "file://$DIR/${local.late.comment}" } }
}`, generation, comment)
	}
	w := l.workspace(config(1, "first"))
	w.succeeds("apply -auto-approve", "4 added")
	w.write("main.tf", l.config(config(2, "second")))
	w.succeeds("apply -auto-approve", "1 added, 2 changed, 1 destroyed")
	l.wantColumns("t", "id int -- second", "b string")
	w.write("main.tf", l.config(config(3, "second")))
	w.succeeds("apply -auto-approve", "1 added, 0 changed, 1 destroyed")

	// Terraform plans the replacement of a tainted table as it would a create over someone else's.
	w.succeeds("taint metastore_table.t")
	tainted := "is tainted, so must be replaced"
	if testenv.OpenTofu() {
		tainted = "is tainted, so it must be replaced"
	}
	w.succeeds("plan", tainted, "Warning: Table has partitions")
}

func TestAccCatalogPlanWithoutAServer(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	port, err := testenv.FreePort()
	l.must(err)
	provider := fmt.Sprintf("provider \"metastore\" {\n uris = [\"thrift://%s\"]\n retries = 0\n}", testenv.LoopbackAddress(port))
	w := l.workspace()
	w.write("main.tf", provider+l.expand(lakeDatabase+smallTable))
	w.succeeds("plan", "Plan not checked against the metastore", "2 to add")

	w.write("main.tf", provider+`
resource "metastore_table" "t" {
  database   = "sales"
  name       = "t"
  format     = "parquet"
  serde      = "com.example.Serde"
  location   = ""
  parameters = { nothing = null }
  columns = [
    { name = "id", type = "int" },
    { name = "city", type = "strng" },
  ]
}`)
	w.fails("validate", "did you mean string?", "Format and class clash", "location is an empty string", `parameters["nothing"] is null`)
}

func TestAccCatalogNamedCatalogs(t *testing.T) {
	t.Parallel()
	for _, version := range []testenv.HiveVersion{testenv.Hive23, testenv.Hive31, testenv.Hive4} {
		t.Run(string(version), func(t *testing.T) {
			l := newLake(t, testenv.SharedHive(t, version))
			config := func(body string) string {
				return fmt.Sprintf("provider \"metastore\" {\n uris = [%q]\n catalog = \"Spark\"\n}", l.hive.URI()) + l.expand(body)
			}
			w := l.workspace()
			w.write("main.tf", config(partitionedTable("t", `{ "day=2026-01-01/at=x" = {} }`)))
			if version == testenv.Hive23 {
				w.fails("plan", "catalogs need Hive 3")
				return
			}
			w.fails("plan", `has no catalog "spark"; it has hive`)

			l.call("create_catalog", wire.Args(wire.Args(wire.String("spark"), nil, wire.String("file:"+l.dir+"_catalog"))))
			l.createDatabase()
			l.createTable("t", []string{"twin string"})
			w.succeeds("apply -auto-approve", "3 added")
			w.write("main.tf", config(partitionedTable("renamed", `{ "day=2026-01-02/at=x" = { parameters = { a = "b" } } }`)+`
data "metastore_databases" "all" {}
output "names" { value = join(",", data.metastore_databases.all.names) }`))
			w.succeeds("apply -auto-approve", "2 changed", `names = "default,`+l.db+`"`)
			inCatalog := l.call("get_partition_names", wire.String("@spark#"+l.db), wire.String("renamed"), wire.I16(-1))
			l.want("partitions", wire.As[wire.List](inCatalog).Strings(), []string{"day=2026-01-02/at=x"})
			wantNoDrift(w)
			w.succeeds("destroy -auto-approve", "3 destroyed")
			l.wantColumns("t", "twin string")
		})
	}
}
