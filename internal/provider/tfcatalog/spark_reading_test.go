package tfcatalog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

func writeData(l *providertest.Lab, dir, content string) {
	l.T.Helper()
	l.Must(os.MkdirAll(filepath.Join(l.Dir, dir), 0o755))
	l.Must(os.WriteFile(filepath.Join(l.Dir, dir, "data"), []byte(content), 0o644))
}

func tableIn(name, body string) string {
	return fmt.Sprintf("\nresource \"metastore_table\" %[1]q {\n database = metastore_database.db.name\n name = %[1]q\n location = \"file:$DIR/%[1]s\"\n%s\n}", name, body)
}

func TestAccSparkRepairIsNoDrift(t *testing.T) {
	l := sparkLab(t)
	config := func(more string) string {
		return providertest.LabDatabase + tableIn("t", `format = "csv"
warn_only = ["typed_csv"]
partition_keys = [{ name = "d", type = "string" }]
columns = [{ name = "id", type = "int", comment = "key" }, { name = "n", type = "string" }`+more+`]`)
	}
	writeData(l, "t/d=1", "7,x\n")
	w := l.Workspace(config(""))
	w.Succeeds("apply -auto-approve")
	l.Spark("MSCK REPAIR TABLE $DB.t")
	l.WantColumns("t", "id string -- from deserializer", "n string -- from deserializer")
	providertest.WantNoDrift(w)

	w.Write("main.tf", l.Config(config(`, { name = "tip", type = "double" }`)))
	w.Succeeds("apply -auto-approve", "1 changed")
	l.WantColumns("t", "id string -- key", "n string", "tip double")
	w.Succeeds("plan -detailed-exitcode")
}

func TestAccSparkViewKeepsItsColumnNames(t *testing.T) {
	l := sparkLab(t)
	l.CreateDatabase()
	const from = " FROM VALUES (1, 2), (-1, 0) AS base (a, b)"
	l.Spark("CREATE VIEW $DB.v (x, y) AS SELECT a, b" + from)
	w := l.Workspace()
	write := func(sql string) {
		w.Write("main.tf", l.Config("import {\n to = metastore_view.v\n id = \"$DB.v\"\n}",
			fmt.Sprintf("resource \"metastore_view\" \"v\" {\n database = \"$DB\"\n name = \"v\"\n sql = %q\n%s}", sql, columnList("x int, y int"))))
	}
	write("SELECT a, b" + from + " WHERE a > 0")
	w.Succeeds("apply -auto-approve", "1 changed")
	l.WantRows("SELECT x, y FROM $DB.v", "1|2")

	write("SELECT a, b + 1" + from)
	w.Fails("plan", "returns nothing named y")
	write("SELECT a, b + 1 AS y" + from + " WHERE a > 0")
	w.Succeeds("apply -auto-approve", "1 changed")
	l.WantRows("SELECT x, y FROM $DB.v", "1|3")
}

func TestAccSparkFindsFilesByLetterCase(t *testing.T) {
	l := sparkLab(t)
	writeData(l, "j", `{"userId":5,"home":{"zipCode":6}}`+"\n")
	writeData(l, "t/eventDay=1", "row\n")
	config := func(columns, partition string) string {
		return providertest.LabDatabase + tableIn("j", `format = "json"`+"\n"+`parameters = { "spark.sql.sources.provider" = "json" }`+"\n"+columnList(columns)) +
			tableIn("t", `format = "text"`+"\n"+`partition_keys = [{ name = "eventDay", type = "int" }]`+"\n"+columnList("line string")) + `
resource "metastore_partitions" "t" {
  database   = metastore_table.t.database
  table      = metastore_table.t.name
  partitions = { "eventDay=1" = { ` + partition + ` } }
}`
	}
	w := l.Workspace(config("userid int, home struct<zipcode:int>", ""))
	w.Succeeds("apply -auto-approve")
	l.WantRows("SELECT * FROM $DB.t", "row|1")
	l.WantRows("SELECT userid, home.zipcode FROM $DB.j", "NULL|NULL")

	w.Write("main.tf", l.Config(config("userId int, home struct<zipCode:int>", `location = "file:$DIR/t/eventDay=1"`)))
	w.Fails("plan", "Letter case decides what is read", "Spark 3.5 and Spark 4")
	recased := config("userId int, home struct<zipCode:int>", `location = "file:$DIR/t/eventDay=1"`)
	w.Write("main.tf", l.Config(strings.Replace(recased, `format = "json"`, `format = "json"`+"\n"+`warn_only = ["column_case"]`, 1)))
	w.Succeeds("apply -auto-approve", "Letter case decides what is read", "2 changed")
	l.Spark("REFRESH TABLE $DB.j")
	l.WantRows("SELECT userid, home.zipcode FROM $DB.j", "5|6")
	l.WantRows("SELECT * FROM $DB.t", "row|1")
	w.Succeeds("plan -detailed-exitcode")
}

func TestAccSparkSkipsTheHeaderOfTheExample(t *testing.T) {
	l := sparkLab(t)
	example, err := os.ReadFile(filepath.Join(testenv.Root(), "examples/resources/metastore_table/resource_text.tf"))
	l.Must(err)
	writeData(l, "zones", "id\tborough\n1\tQueens\n")
	moved := strings.NewReplacer("metastore_database.sales", "metastore_database.db", "s3://lake", "file:$DIR").Replace(string(example))
	l.Workspace(providertest.LabDatabase, moved).Succeeds("apply -auto-approve")
	l.WantRows("SELECT * FROM $DB.zones", "1|Queens")
}

func TestAccSparksOwnTypeIsNotRetyped(t *testing.T) {
	l := sparkLab(t)
	l.CreateDatabase()
	l.Spark("CREATE TABLE $DB.t (id int, ts timestamp_ntz) USING parquet")
	w := l.Workspace(importedTable("t", columnList("id int, ts timestamp_ntz")))
	w.Fails("validate", "If the table already has it, leave columns out")
	w.Write("main.tf", l.Config(importedTable("t", columnList("id int, ts timestamp"))))
	w.Fails("plan", "Change would misread existing files", "from timestamp_ntz to timestamp")
	w.Write("main.tf", l.Config(importedTable("t", `comment = "Ours"`)))
	w.Succeeds("apply -auto-approve", "1 changed")
	l.WantRows("DESCRIBE $DB.t", "id|int|NULL", "ts|timestamp_ntz|NULL")
}

func TestAccSparkReadsWhatSerdeSettingsSay(t *testing.T) {
	l := sparkLab(t)
	writeData(l, "logs/d=1", "a b c\n")
	writeData(l, "tabs", "x\ty\n")
	w := l.Workspace()
	write := func(delimiter, columns, regex string, cascade bool) {
		w.Write("main.tf", l.Config(providertest.LabDatabase,
			tableIn("tabs", fmt.Sprintf("format = \"text\"\nserde_parameters = { \"field.delim\" = %q }\n", delimiter)+columnList("a string, b string")),
			tableIn("logs", columnList(columns)+fmt.Sprintf(`
  serde            = "org.apache.hadoop.hive.serde2.RegexSerDe"
  input_format     = "org.apache.hadoop.mapred.TextInputFormat"
  output_format    = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"
  partition_keys   = [{ name = "d", type = "string" }]
  serde_parameters = { "input.regex" = %q }
  warn_only        = ["misread_files"]
  cascade          = %t`, regex, cascade))))
	}
	const two, three = "a string, b string", "a string, b string, c string"
	write(`\t`, three, `(\S+) (\S+).*`, true)
	w.Fails("plan", "has 2 groups and the table 3 columns", "takes only one byte", `write a real tab as "\t"`)
	write("9", two, `(\S+) (\S+).*`, true)
	if output := w.Succeeds("apply -auto-approve"); strings.Contains(output, "Warning") {
		t.Errorf("sound settings gave a warning: %s", output)
	}
	l.AddPartition("logs", "1")

	write("9", three, `(\S+) (\S+) (\S+)`, false)
	w.Fails("plan", "Existing partitions could not be read", "Set cascade")
	write("9", three, `(\S+) (\S+) (\S+)`, true)
	if output := w.Succeeds("apply -auto-approve", "1 changed"); strings.Contains(output, "Check: partitions_keep_") {
		t.Errorf("the partitions do follow: %s", output)
	}
	l.WantRows("SELECT * FROM $DB.logs", "a|b|c|1")
	l.WantRows("SELECT * FROM $DB.tabs", "x|y")
}

// These are the settings of the guide on clients.
func TestAccSlowSparkReadsHive4WithItsClient(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive4)
	l.Plant("t")
	l.CreateDatabase()
	l.CreateTable("t", []string{"line string"})
	options := testenv.SparkOptions{Properties: map[string]string{"spark.hadoop.hive.metastore.uris": l.Hive.URI()}}
	spark := testenv.NewSpark(t, providertest.Must(testenv.WithHive4Client(t.Context(), options)))
	l.Want("rows", spark.SQL(t, l.Expand("SELECT * FROM $DB.t")), [][]string{{"t"}})
}
