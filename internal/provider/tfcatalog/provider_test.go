package tfcatalog_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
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
	l := providertest.LabOn(t, testenv.Hive31)
	config := func(generation int, rest string) string {
		return fmt.Sprintf(`
resource "terraform_data" "server" {
  input            = %q
  triggers_replace = %d
}
provider "metastore" {
  uris = [terraform_data.server.output]
}`, l.Hive.URI(), generation) + l.Expand(providertest.LabDatabase+rest)
	}
	w := l.Workspace()
	w.Write("main.tf", config(1, smallTable))
	w.Succeeds("apply -auto-approve", "3 added")

	w.Write("main.tf", config(2, smallTable))
	w.Succeeds("apply -auto-approve", "Not refreshed", "1 added, 0 changed, 1 destroyed")
	l.WantColumns("t", "id int")

	// The checks that the plan could not make are made by the apply.
	l.CreateTable("theirs", []string{"id int"})
	w.Write("main.tf", config(3, smallTable+`
resource "metastore_table" "theirs" {
  database = "$DB"
  name     = "theirs"
  format   = "orc"
}`))
	w.Succeeds("plan")
	w.Fails("apply -auto-approve", "The table already exists")
	l.WantColumns("theirs", "id int")
}

func TestAccCatalogUnknownValues(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	config := func(generation int, comment string) string {
		return providertest.LabDatabase + fmt.Sprintf(`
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
	w := l.Workspace(config(1, "first"))
	w.Succeeds("apply -auto-approve", "4 added")
	w.Write("main.tf", l.Config(config(2, "second")))
	w.Succeeds("apply -auto-approve", "1 added, 2 changed, 1 destroyed")
	l.WantColumns("t", "id int -- second", "b string")
	w.Write("main.tf", l.Config(config(3, "second")))
	w.Succeeds("apply -auto-approve", "1 added, 0 changed, 1 destroyed")

	// Terraform plans the replacement of a tainted table as it would a create over someone else's.
	w.Succeeds("taint metastore_table.t")
	tainted := "is tainted, so must be replaced"
	if testenv.OpenTofu() {
		tainted = "is tainted, so it must be replaced"
	}
	w.Fails("plan", "Error: Table has partitions", "To replace the table, set force_destroy = true")
	w.Write("main.tf", l.Config(strings.Replace(config(3, "second"), "bucketing ", "force_destroy = true\nbucketing ", 1)))
	w.Succeeds("apply -auto-approve", tainted, "2 added, 0 changed, 2 destroyed")
	l.Want("partitions", l.PartitionNames("t"), []string{"day=2026-01-01"})
}

func TestAccCatalogPlanWithoutAServer(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	port, err := testenv.FreePort()
	l.Must(err)
	provider := fmt.Sprintf("provider \"metastore\" {\n uris = [\"thrift://%s\"]\n retries = 0\n}", testenv.LoopbackAddress(port))
	w := l.Workspace()
	w.Write("main.tf", provider+l.Expand(providertest.LabDatabase+smallTable))
	w.Succeeds("plan", "Plan not checked against the metastore", "2 to add")

	w.Write("main.tf", provider+`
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
	w.Fails("validate", "did you mean string?", "Format and class clash", "location is an empty string", `parameters["nothing"] is null`)
}

func TestAccCatalogNamedCatalogs(t *testing.T) {
	t.Parallel()
	for _, version := range []testenv.HiveVersion{testenv.Hive23, testenv.Hive31, testenv.Hive4} {
		t.Run(string(version), func(t *testing.T) {
			l := providertest.NewLab(t, testenv.SharedHive(t, version))
			config := func(body string) string {
				return fmt.Sprintf("provider \"metastore\" {\n uris = [%q]\n catalog = \"Spark\"\n}", l.Hive.URI()) + l.Expand(body)
			}
			w := l.Workspace()
			w.Write("main.tf", config(partitionedTable("t", `{ "day=2026-01-01/at=x" = {} }`)))
			if version == testenv.Hive23 {
				w.Fails("plan", "catalogs need Hive 3")
				return
			}
			w.Fails("plan", `has no catalog "spark"; it has hive`)

			l.Call("create_catalog", wire.Args(wire.Args(wire.String("spark"), nil, wire.String("file:"+l.Dir+"_catalog"))))
			l.CreateDatabase()
			l.CreateTable("t", []string{"twin string"})
			w.Succeeds("apply -auto-approve", "3 added")
			w.Write("main.tf", config(partitionedTable("renamed", `{ "day=2026-01-02/at=x" = { parameters = { a = "b" } } }`)+`
data "metastore_databases" "all" {}
output "names" { value = join(",", data.metastore_databases.all.names) }`))
			w.Succeeds("apply -auto-approve", "2 changed", `names = "default,`+l.DB+`"`)
			inCatalog := l.Call("get_partition_names", wire.String("@spark#"+l.DB), wire.String("renamed"), wire.I16(-1))
			l.Want("partitions", wire.As[wire.List](inCatalog).Strings(), []string{"day=2026-01-02/at=x"})
			providertest.WantNoDrift(w)
			w.Succeeds("destroy -auto-approve", "3 destroyed")
			l.WantColumns("t", "twin string")
		})
	}
}
