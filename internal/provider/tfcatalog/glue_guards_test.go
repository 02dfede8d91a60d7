package tfcatalog_test

import (
	"testing"

	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/provider/providertest"
)

// Only Terraform itself can show that it takes the update which finishes a cascade, though no argument differs.
func TestAccOnGlueACascadeIsFinishedAndADatabaseNeedsForce(t *testing.T) {
	t.Parallel()
	l := providertest.NewGlueLab(t)
	lake := func(force, moreColumns string) string {
		return `
resource "metastore_database" "d" {
  name          = "sales"
  location      = "file:$DIR"
  force_destroy = ` + force + `
}
resource "metastore_table" "t" {
  database       = metastore_database.d.name
  name           = "trips"
  format         = "parquet"
  columns        = [{ name = "a", type = "int" }` + moreColumns + `]
  partition_keys = [{ name = "day", type = "string" }]
}
resource "metastore_partitions" "p" {
  database   = metastore_table.t.database
  table      = metastore_table.t.name
  partitions = { "day=1" = {} }
}`
	}
	const apply, destroy, added = "apply -auto-approve", "destroy -auto-approve", `, { name = "b", type = "int" }`
	w := l.Workspace(lake("null", ""))
	w.Succeeds(apply)

	w.Write("main.tf", l.Config(lake("null", added)))
	l.Glue.FailNext("BatchUpdatePartition", 1, gluetest.Fault{Code: gluetest.Denied})
	w.Fails(apply, "until the next apply")
	w.Succeeds(apply, "partitions_unfinished", "0 added, 1 changed")
	providertest.WantNoDrift(w)

	w.Fails(destroy, "apply force_destroy = true first")
	w.Write("main.tf", l.Config(lake("true", added)))
	w.Succeeds(apply, "0 added, 1 changed")
	w.Succeeds(destroy, "3 destroyed")
}
