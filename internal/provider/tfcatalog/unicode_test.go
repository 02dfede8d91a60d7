package tfcatalog_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// Terraform reads the first as the second.
const decomposed, composed = "cafe\u0301", "caf\u00e9"

func TestAccDecomposedTextKeepsItsBytes(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive23)
	l.CreateDatabase()
	l.CreateTable("t", []string{decomposed + " int -- " + decomposed, "b string -- " + composed},
		providertest.SetField(providertest.RawColumns("d string"), 8), providertest.SetField(wire.String("file:"+l.Dir+"/"+decomposed), 7, 2),
		providertest.SetParameters(map[string]string{decomposed: decomposed, "comment": decomposed}))
	l.AddPartition("t", decomposed)
	l.AddPartition("t", decomposed+"2")
	location := l.RawPartition("t", decomposed).Struct(6).Text(2)

	w := l.Workspace()
	write := func(column, value, partitions string) {
		w.Write("main.tf", l.Config(strings.ReplaceAll(importedTable("t", `
  comment       = "@"
  format        = "text"
  location      = "file:$DIR/@"
  columns       = [{ name = "@", type = "int", comment = "@" }, { name = "b", type = "string", comment = "@" }`+column+`]
  parameters    = { "@" = "`+value+`" }`)+`
import {
  to = metastore_partitions.t
  id = "$DB.t"
}
resource "metastore_partitions" "t" {
  database   = metastore_table.t.database
  table      = metastore_table.t.name
  partitions = { `+partitions+` }
}`, "@", decomposed)))
	}
	write("", "@", `"d=@" = {}, "d=@2" = {}`)
	w.Succeeds("apply -auto-approve", "2 imported, 0 added, 0 changed")

	write(`, { name = "c", type = "int" }`, "new", `"d=@" = { parameters = { k = "v" } }, "d=@2" = {}`)
	w.Succeeds("apply -auto-approve", "2 changed")
	l.WantColumns("t", decomposed+" int -- "+decomposed, "b string -- "+composed, "c int")
	l.WantParameters("t", map[string]string{decomposed: "new", composed: "", "comment": decomposed})
	l.Want("location", l.RawTable("t").Struct(7).Text(2), "file:"+l.Dir+"/"+decomposed)
	partition := l.RawPartition("t", decomposed)
	l.Want("partition", []string{partition.Struct(6).Text(2), partition.Map(7).Strings()["k"]}, []string{location, "v"})

	write(`, { name = "c", type = "int" }`, "new", `"d=@" = { parameters = { k = "v" } }`)
	w.Succeeds("apply -auto-approve", "1 changed")
	l.Want("partitions", l.PartitionNames("t"), []string{"d=" + decomposed})
	w.Fails("plan -replace=metastore_table.t", "Unicode's composed form")
}
