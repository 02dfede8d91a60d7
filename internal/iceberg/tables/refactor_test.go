package tables_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

const oneColumn = `columns = [{ name = "id", type = "int" }]`

func block(label, name string, lines ...string) string {
	return fmt.Sprintf("resource \"metastore_iceberg_table\" %q {\n database = \"$DB\"\n name = %q\n%s\n}\n", label, name, strings.Join(lines, "\n"))
}

func TestAccTheExamplesApply(t *testing.T) {
	p := usualProject(t)
	example := func(name string) string {
		text := providertest.Must(os.ReadFile(filepath.Join(testenv.Root(), "examples", name)))
		return strings.NewReplacer("s3://", "file://$DIR/", "sales", "$DB_sales").Replace(string(text))
	}
	table := example("resources/metastore_iceberg_table/resource.tf")
	w := p.Workspace(table)
	if output := w.Succeeds("apply -auto-approve"); strings.Contains(output, "Warning:") {
		t.Error(output)
	}
	w.Succeeds("state rm metastore_iceberg_table.events")
	w.Write("main.tf", p.Config(table, example("resources/metastore_iceberg_table/import-by-identity.tf")))
	w.Succeeds("apply -auto-approve", "1 imported, 0 added, 0 changed")
	w.Succeeds("destroy -auto-approve", "2 destroyed")
}

func TestAccMovedFromATable(t *testing.T) {
	p := usualProject(t)
	spark := p.spark(nil)
	spark.run("CREATE TABLE $DB.t (id int) USING iceberg PARTITIONED BY (id) TBLPROPERTIES (tier = 'gold')", "INSERT INTO $DB.t VALUES (1)")
	p.CreateTable("plain", []string{"id int"})
	table := func(name, body string) string {
		return fmt.Sprintf("resource \"metastore_table\" %[1]q {\n database = \"$DB\"\n name = %[1]q\n%s\n}\n", name, body)
	}
	imported := func(name string) string {
		return fmt.Sprintf("import {\n to = metastore_table.%s\n id = \"$DB.%[1]s\"\n}", name)
	}
	moved := func(name string) string {
		return fmt.Sprintf("moved {\n from = metastore_table.%s\n to = metastore_iceberg_table.%[1]s\n}", name)
	}
	tagged := func(more string) string {
		return p.Config(imported("t"), imported("plain"), table("plain", `parameters = { team = "maps" }`), table("t", `parameters = { team = "maps", tier = "gold" }`+more))
	}
	const waived = `warn_only = ["iceberg_parameters"]`
	w := p.Workspace()
	w.Write("main.tf", tagged(""))
	w.Fails("plan", "The parameter would reach no engine")
	w.Write("main.tf", tagged("\n"+waived))
	w.Succeeds("apply -auto-approve", "Engines ignore these parameters", p.DB+".t is an Iceberg table", "2 changed")
	p.Want("warnings in an empty plan", strings.Count(w.Succeeds("plan -json -detailed-exitcode"), " is an Iceberg table"), 1)
	p.Want("the property that engines see", p.read("t").Metadata.Properties["team"], "")

	w.Write("main.tf", p.Config(table("t", ""), moved("plain"), block("plain", "plain")))
	w.Fails("plan", "A moved block does not convert a table")
	w.Write("main.tf", p.Config(table("plain", `parameters = { team = "maps" }`), moved("t"), block("t", "t", oneColumn, `properties = { tier = "gold" }`, waived)))
	w.Fails("plan -refresh=false", "The move needs a refresh")
	w.Succeeds("plan", "has moved to metastore_iceberg_table.t", "0 to add, 0 to change, 0 to destroy")
	w.Write("main.tf", p.Config(table("plain", `parameters = { team = "maps" }`), moved("t"), block("t", "t", `properties = { team = "maps" }`)))
	w.Succeeds("apply -auto-approve", "0 added, 1 changed, 0 destroyed")
	spark.wantRows("SHOW TBLPROPERTIES $DB.t (team)", "team|maps")
	spark.wantRows("SHOW TBLPROPERTIES $DB.t (tier)", "tier|gold")
	spark.wantRows("SELECT * FROM $DB.t", "1")
	providertest.WantNoDrift(w)
}

func TestAccWhatIsNotDeclaredStaysTheEngines(t *testing.T) {
	p := usualProject(t)
	spark := p.spark(nil)
	declare := func(id string, more ...string) string {
		return block("t", "t", append(more, `columns = [{ name = "`+id+`", type = "int", required = true }, { name = "note", type = "string" }]`)...)
	}
	w := p.Workspace(declare("id", `properties = { team = "maps", tier = "gold" }`))
	w.Succeeds("apply -auto-approve")
	spark.run("ALTER TABLE $DB.t WRITE ORDERED BY note, id", "ALTER TABLE $DB.t SET IDENTIFIER FIELDS id", "ALTER TABLE $DB.t ADD PARTITION FIELD bucket(2, id)",
		"ALTER TABLE $DB.t SET TBLPROPERTIES (comment = 'Theirs', theirs = 'yes')", "INSERT INTO $DB.t VALUES (1, 'x')", "ALTER TABLE $DB.t CREATE TAG first")
	w.Succeeds("plan -detailed-exitcode")

	w.Write("main.tf", p.Config(block("t", "t", oneColumn, "allow_unsafe_column_changes = true")))
	w.Fails("plan", "The table is sorted by note", "id is an identifier column")
	w.Write("main.tf", p.Config(declare("key", `properties = { team = "maps" }`)))
	w.Fails("plan", `add "id" = "key" to renamed_columns`)
	w.Write("main.tf", p.Config(declare("key", `properties = { team = "maps" }`, `renamed_columns = { id = "key" }`)))
	w.Succeeds("apply -auto-approve", "1 changed")
	stored := p.read("t").Describe()
	p.Want("what the engine set", []any{stored.PartitionBy, stored.SortBy, stored.IdentifierColumns, stored.Comment, stored.Properties["theirs"], stored.Properties["tier"]},
		[]any{[]string{"bucket(2, key)"}, []string{"note", "key"}, []string{"key"}, "Theirs", "yes", ""})
	spark.wantRows("SELECT * FROM $DB.t VERSION AS OF 'first'", "1|x")
	providertest.WantNoDrift(w)

	spark.run("ALTER TABLE $DB.t SET TBLPROPERTIES (team = 'other')")
	w.Write("main.tf", p.Config(declare("key", `properties = { team = "maps" }`, "sort_by = []", `comment = ""`)))
	w.Succeeds("apply -auto-approve", `"other" -> "maps"`, `- "note",`, "1 changed")
	stored = p.read("t").Describe()
	p.Want("what is now declared", []any{stored.SortBy, stored.Comment, stored.Properties["team"]}, []any{[]string(nil), "", "maps"})
}

func TestAccRefactorsLoseNoTable(t *testing.T) {
	p := usualProject(t)
	spark := p.spark(nil)
	w := p.Workspace(block("a", "a", oneColumn))
	w.Succeeds("apply -auto-approve")
	spark.run("INSERT INTO $DB.a VALUES (1)")
	first := p.read("a")
	refused := func(command, message string, blocks ...string) {
		t.Helper()
		w.Write("main.tf", p.Config(blocks...))
		w.Fails(command, message)
	}
	refused("plan -replace=metastore_iceberg_table.a", "To replace the table, set force_destroy = true", block("a", "a", oneColumn))
	refused("plan", "moved block", block("readdressed", "a", oneColumn))
	refused("plan", "Declared twice", block("a", "a", oneColumn), block("b", "b", oneColumn), "resource \"metastore_table\" \"b\" {\n database = \"$DB\"\n name = \"B\"\n format = \"orc\"\n}")
	refused("plan", "A name is given up and used again", block("a", "b", oneColumn), block("again", "a", oneColumn))
	refused("plan", "The table is registered already", block("a", "a", oneColumn), block("b", "b", fmt.Sprintf("register_from = %q", first.MetadataFile())))

	w.Write("main.tf", p.Config(block("a", "b", oneColumn)))
	w.Succeeds("apply -auto-approve", "1 changed")
	refused("plan", "Two tables would share a directory", block("a", "b", oneColumn), block("again", "a", oneColumn))

	// A saved plan spares a table that was made anew, whether it changes it or drops it.
	w.Write("main.tf", p.Config(block("a", "b", oneColumn, "force_destroy = true"), block("c", "c", oneColumn)))
	w.Succeeds("apply -auto-approve")
	w.Write("main.tf", p.Config(block("c", "c", oneColumn, `comment = "Ours"`)))
	w.Succeeds("plan -out=saved", "1 to change, 1 to destroy")
	last := p.read("b").MetadataFile()
	for _, name := range []string{"b", "c"} {
		p.DropTable(name)
		spark.run("CREATE TABLE $DB." + name + " (id int) USING iceberg")
	}
	w.Fails("apply saved", p.DB+".b was recreated", p.DB+".c was recreated")
	p.Want("the comment", p.read("c").Describe().Comment, "")

	// Both an empty table in its directory and an earlier file are refused, with the file that has the row.
	refused("plan", last, block("c", "c", oneColumn), block("back", "a", oneColumn))
	refused("plan", last, block("c", "c", oneColumn), block("back", "back", fmt.Sprintf("register_from = %q", first.MetadataFile())))
	w.Write("main.tf", p.Config(block("c", "c", oneColumn), block("back", "back", fmt.Sprintf("register_from = %q", last))))
	w.Succeeds("apply -auto-approve", "Recreated by another client", "1 added, 0 changed, 1 destroyed")
	spark.wantRows("SELECT * FROM $DB.back", "1")
	providertest.WantNoDrift(w)
}

func TestAccValuesThatAreKnownOnlyAtApply(t *testing.T) {
	p := usualProject(t)
	declare := func(name, columnType string) string {
		return p.Config(fmt.Sprintf(`
		resource "terraform_data" "late" { input = { name = %q, type = %q, lock = "true" } }
		resource "metastore_iceberg_table" "t" {
		  database           = "$DB"
		  name               = "t_${terraform_data.late.output.name}"
		  columns            = [{ name = terraform_data.late.output.name, type = terraform_data.late.output.type, required = true }]
		  renamed_columns    = { id = terraform_data.late.output.name }
		  partition_by       = ["bucket(4, ${terraform_data.late.output.name})"]
		  identifier_columns = [terraform_data.late.output.name]
		  properties         = { "engine.hive.lock-enabled" = terraform_data.late.output.lock }
		}`, name, columnType))
	}
	w := p.Workspace()
	for _, step := range [][2]string{{"id", "int"}, {"id", "INTEGER"}, {"key", "bigint"}} {
		w.Write("main.tf", declare(step[0], step[1]))
		w.Succeeds("apply -auto-approve")
	}
	providertest.WantNoDrift(w)
	w.Write("main.tf", declare("key", "string"))
	w.Fails("apply -auto-approve", "cannot go from bigint to string")
	p.Want("columns", p.read("t_key").Describe().Columns, tables.Columns("key! bigint"))
}

func TestAccATableWhoseMetadataIsLost(t *testing.T) {
	p := usualProject(t)
	w := p.Workspace(block("t", "t", oneColumn))
	w.Succeeds("apply -auto-approve")
	p.Must(os.RemoveAll(filepath.Join(p.Dir, "t")))
	w.Fails("plan", "Cannot read the metadata of "+p.DB+".t", "both with -refresh=false")
	w.Write("main.tf", p.Config(block("t", "t", oneColumn, "force_destroy = true")))
	w.Succeeds("apply -auto-approve -refresh=false")
	w.Succeeds("destroy -auto-approve -refresh=false", "1 destroyed")
	p.Want("tables", p.TableNames(), []string(nil))
}
