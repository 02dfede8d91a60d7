package tfcatalog_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// recipe returns the block of Terraform in a page of the docs that has the text.
func recipe(l *providertest.Lab, page, text string) string {
	l.T.Helper()
	for _, block := range providertest.CodeBlocks("templates/" + page + ".md.tmpl") {
		if block.Language == "terraform" && strings.Contains(block.Text, text) {
			return block.Text
		}
	}
	l.T.Fatalf("%s has no block with %q", page, text)
	return ""
}

func TestAccCatalogGeneratedResourcesAreNamedAsTheirTables(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	l.CreateDatabase()
	l.CreateTable("trips", []string{"id int"})
	imports := strings.NewReplacer(`"^(sales|maps)$"`, `"^$DB$"`, `output "imports"`, `output "result"`).Replace(recipe(l, "guides/adopting", `output "imports"`))
	w := l.Workspace(imports)
	w.Succeeds("apply -auto-approve")
	w.Write("imports.tf", providertest.Result[string](w))
	w.Succeeds("plan -generate-config-out=lake.tf")
	w.Succeeds("apply -auto-approve", "2 imported, 0 added, 0 changed", "metastore_database."+l.DB+":", "metastore_table."+l.DB+"_trips:")
}

// Columns are typed, so Terraform drops the key before the provider sees it, and only the configuration can catch it.
func TestAccCatalogMisspeltColumnKey(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	l.CreateDatabase()
	guarded := strings.ReplaceAll(recipe(l, "resources/table", "precondition"), `"sales"`, `"$DB"`)
	w := l.Workspace(guarded)
	w.Succeeds("plan", "1 to add")
	w.Write("main.tf", l.Config(strings.Replace(guarded, "comment =", "coment =", 1)))
	w.Fails("plan", "A column has a key other than")
	w.Write("main.tf", l.Config(providertest.LabDatabase, tableIn("t", `columns = [{ name = "id", type = "int", coment = "lost" }]`)))
	w.Succeeds("validate", "The configuration is valid.")
}

func TestAccIcebergViewIsNotManaged(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	l.CreateDatabase()
	l.CreateTable("v", []string{"one int"}, providertest.SetField(wire.String("VIRTUAL_VIEW"), 12), providertest.SetField(wire.String("SELECT 1 AS one"), 10),
		providertest.SetParameters(map[string]string{"EXTERNAL": ""}))
	w := l.Workspace("import {\n to = metastore_view.v\n id = \"$DB.v\"\n}",
		"resource \"metastore_view\" \"v\" {\n database = \"$DB\"\n name = \"v\"\n sql = \"SELECT 1 AS one\"\n"+columnList("one int")+"}")
	w.Succeeds("apply -auto-approve", "1 imported")
	l.AlterTable("v", providertest.SetParameters(map[string]string{"table_type": "ICEBERG-VIEW", "metadata_location": "file:" + l.Dir + "/v/1.json"}))
	w.Fails("destroy -auto-approve -refresh=false", "Not a plain view")
	w.Succeeds("state rm metastore_view.v")
	w.Fails("plan", "Not a plain view", "Iceberg")
	l.Want("tables", l.TableNames(), []string{"v"})
}

func TestAccAzureLocationWithAPort(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	l.CreateDatabase()
	l.Workspace(`
resource "metastore_table" "t" {
  database = "$DB"
  name     = "t"
  format   = "orc"
  location = "abfss://c@a.dfs.core.windows.net:443/p"
  columns  = [{ name = "id", type = "int" }]
}`).Succeeds("plan", "1 to add")
}
