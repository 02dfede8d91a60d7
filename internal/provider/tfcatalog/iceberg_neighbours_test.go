package tfcatalog_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

func locklessIcebergTable(name, body string) string {
	return fmt.Sprintf("resource \"metastore_iceberg_table\" %[1]q {\n database = \"$DB\"\n name = %[1]q\n"+
		"properties = { \"engine.hive.lock-enabled\" = \"false\" }\n%s\n}\n", name, body)
}

func TestAccViewsFollowIcebergColumns(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive23))
	s.CreateDatabase()
	// One table is a resource, one is in another metastore_ddl, and one is in the views' own.
	declare := func(columns ...string) {
		var blocks []string
		for _, column := range columns {
			name, columnType, _ := strings.Cut(column, " ")
			blocks = append(blocks, fmt.Sprintf("{ name = %q, type = %q }", name, columnType))
		}
		definition := " (" + strings.Join(columns, ", ") + ") USING iceberg TBLPROPERTIES ('engine.hive.lock-enabled' = 'false')"
		s.Write("other.sql", "CREATE TABLE f"+definition)
		s.file("tables.sql", "CREATE TABLE g"+definition)
		s.configure(`allow_unsafe_column_changes = ["$DB.g"]`+"\ndepends_on = [metastore_iceberg_table.e, metastore_ddl.other]",
			locklessIcebergTable("e", "allow_unsafe_column_changes = true\ncolumns = ["+strings.Join(blocks, ", ")+"]"),
			fmt.Sprintf("resource \"metastore_ddl\" \"other\" {\n paths = [%q]\n database = \"$DB\"\n allow_unsafe_column_changes = [\"$DB.f\"]\n}", s.Dir+"/other.sql"))
	}
	tables := []string{"e", "f", "g"}
	addViews := func(name, selected string) {
		for _, table := range tables {
			s.file(table+name+".sql", fmt.Sprintf("CREATE VIEW %s_%s AS SELECT %s FROM %[1]s", table, name, selected))
		}
	}
	declare("a int", "b int")
	addViews("all", "*")
	addViews("b", "b")
	s.applies()

	declare("a int", "b int", "Seen timestamp_ntz")
	addViews("seen", "seen")
	s.applies()
	for _, table := range tables {
		view := providertest.Must(s.Client().Table(t.Context(), s.DB, table+"_all")).AsDeclared()
		s.Want("the type of a new column", view.Columns[2].Type, "timestamp_ntz")
	}
	s.wantEmptyPlan()

	declare("a int", "Seen timestamp_ntz")
	s.refuses("eb.sql", "fb.sql", "gb.sql", "there is no column b", "Columns are dropped from $DB.e")
}

func TestAccIcebergTablesKeepApart(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive23)
	other := providertest.NewLab(t, l.Hive)
	l.CreateDatabase()
	other.CreateDatabase()
	const columns = `columns = [{ name = "id", type = "int" }]` + "\n"
	l.Plant("full")
	w := l.Workspace(locklessIcebergTable("a", columns+`location = "file://$DIR/same"`), locklessIcebergTable("b", columns+`location = "file://$DIR/same"`),
		locklessIcebergTable("c", columns+`location = "file://$DIR/full"`))
	const synced = "resource \"metastore_partition_sync\" \"c\" {\n database = \"$DB\"\n table = metastore_iceberg_table.c.name\n}"
	w.Fails("plan", "An Iceberg table would share its directory", "The location is not empty")
	w.Write("main.tf", l.Config(locklessIcebergTable("c", columns), synced))
	w.Fails("plan", "keeps its partitions in its own Iceberg metadata")

	w.Write("main.tf", l.Config(locklessIcebergTable("a", columns)))
	w.Succeeds("apply -auto-approve")
	currentFile := func() string {
		return providertest.Must(l.Client().Table(t.Context(), l.DB, "a")).IcebergMetadataFile()
	}
	registered := fmt.Sprintf("register_from = %q\n", currentFile())
	other.Workspace(locklessIcebergTable("copy", registered)).Fails("plan", "from metadata of "+l.DB+".a")

	w.Write("main.tf", l.Config(locklessIcebergTable("a", registered+`comment = "Later"`)))
	w.Succeeds("apply -auto-approve", "1 changed")
	w.Fails("plan -replace=metastore_iceberg_table.a", "The replacement would lose commits")
	registered = fmt.Sprintf("register_from = %q\n", currentFile())
	w.Write("main.tf", l.Config(locklessIcebergTable("a", registered)))
	w.Succeeds("apply -auto-approve -replace=metastore_iceberg_table.a", "1 added, 0 changed, 1 destroyed")

	l.DropTable("a")
	w.Write("main.tf", l.Config(locklessIcebergTable("b", registered), locklessIcebergTable("c", registered)))
	w.Fails("plan", "The table is registered already")
}
