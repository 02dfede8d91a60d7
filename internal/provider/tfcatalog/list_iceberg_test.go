package tfcatalog_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

func TestAccAListOfTablesHasIcebergsUnlessItExcludesThem(t *testing.T) {
	l := providertest.LakeOn(t, testenv.Hive23)
	w := l.Workspace(providertest.LakeDatabase, `resource "metastore_iceberg_table" "t" {
		database   = metastore_database.db.name
		name       = "events"
		columns    = [{ name = "id", type = "int" }]
		properties = { "engine.hive.lock-enabled" = "false" }
	}`)
	w.Succeeds("apply -auto-approve")
	l.CreateTable("plain", []string{"id int"})
	query := func(setting string, wanted ...string) string {
		w.Write("main.tfquery.hcl", l.Expand("list \"metastore_table\" \"all\" {\n provider = metastore\n config {\n database = \"$DB\"\n"+setting+"\n}\n}"))
		return w.Succeeds("query", append(wanted, l.DB+".plain")...)
	}
	query("", l.DB+".events", "Iceberg tables are listed as metastore_table")
	l.Want("an excluded table is listed", strings.Contains(query("exclude_iceberg = true"), l.DB+".events"), false)
}
