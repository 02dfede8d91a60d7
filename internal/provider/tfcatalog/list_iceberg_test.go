package tfcatalog_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

func TestAccAListOfTablesLeavesIcebergTablesOut(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive23)
	w := l.Workspace(providertest.LabDatabase, `resource "metastore_iceberg_table" "t" {
		database   = metastore_database.db.name
		name       = "events"
		columns    = [{ name = "id", type = "int" }]
		properties = { "engine.hive.lock-enabled" = "false" }
	}`)
	w.Succeeds("apply -auto-approve")
	l.CreateTable("plain", []string{"id int"})
	for kind, want := range map[string][]bool{"metastore_table": {true, false}, "metastore_iceberg_table": {false, true}} {
		w.Write("main.tfquery.hcl", l.Expand(`list "`+kind+`" "all" {
			provider = metastore
			config { database = "$DB" }
		}`))
		found := w.Succeeds("query")
		l.Want("whether "+kind+" lists each table", []bool{strings.Contains(found, l.DB+".plain"), strings.Contains(found, l.DB+".events")}, want)
	}
}
