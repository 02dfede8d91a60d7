package tfcatalog_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// secondFolder declares a metastore_ddl over one file beside the folder.
func (s sqlLab) secondFolder(arguments string, statements ...string) string {
	s.Write("second.sql", s.Expand(strings.Join(statements, ";\n")))
	return fmt.Sprintf("resource \"metastore_ddl\" \"second\" {\n paths = [%q]\n database = \"$DB\"\n%s\n}\n", filepath.Join(s.Dir, "second.sql"), arguments)
}

func TestAccDDLKeepsToItsSavedPlan(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	const old, stays = "CREATE TABLE old (id int)", "CREATE TABLE stays (id int)"
	s.configure("skip_unsupported = true")
	s.file("a.sql", sqlDatabase, old, stays)
	s.applies("1 added")
	mark(s.Lab, "old", "stays")
	stops := func() { s.Fails("apply saved", "inconsistent final plan", "last_changes") }

	s.file("a.sql", sqlDatabase, old, stays, "ALTER TABLE old RENAME TO moved")
	s.Succeeds("plan -out=saved", "Objects are renamed")
	s.file("a.sql", sqlDatabase, "CREATE TABLE moved (id int)", stays)
	stops()

	s.file("a.sql", sqlDatabase, "CREATE TABLE old AS SELECT 1 AS id", stays)
	s.Succeeds("plan -out=saved", "Objects stay in the metastore", s.Expand(`forgotten = { + "$DB.old" = "table" }`))
	s.file("a.sql", sqlDatabase, stays)
	stops()
	wantMarked(s.Lab, "old", "stays")

	s.file("a.sql", sqlDatabase, old, stays, "CREATE TABLE theirs (id int)")
	s.Succeeds("plan -out=saved")
	other := newSQLLab(s.Lab)
	other.file("a.sql", "CREATE TABLE theirs (id int)")
	other.applies("1 added")
	stops()
	s.applies("already has $DB.theirs", `taken_over = { + "$DB.theirs" = "table" }`)
	s.wantEmptyPlan()

	s.file("b.sql", "ALTER TABLE stays ADD COLUMNS (note string)")
	s.Want("the diff of a new column", s.markedLines(), []string{"+ `note` string,"})
}

func TestAccDDLPrintsNoSecret(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	s.configure("variables = { pw = var.pw }", "variable \"pw\" {\n sensitive = true\n}")
	s.Write("terraform.tfvars", `pw = "hunter2"`)
	s.file("a.sql", "CREATE DATABASE $DB WITH DBPROPERTIES ('db.password' = '${pw}')",
		"CREATE TABLE t (a int) TBLPROPERTIES ('hive.sql.dbcp.password' = '${pw}')",
		"CREATE TABLE u (a int) ROW FORMAT SERDE 'com.example.Serde' WITH SERDEPROPERTIES ('url' = 'jdbc:x://h/d?password=${pw}')",
		"CREATE VIEW v TBLPROPERTIES ('token' = '${pw}') AS SELECT CAST(1 AS int) AS a",
		"CREATE TABLE w (a int) USING iceberg TBLPROPERTIES ('s3.secret-access-key' = '${pw}')")
	output := s.Workspace.Run("plan", false, s.expanded([]string{"Secret in a statement", "a.sql:2:", "of $DB seems", "of $DB.t ", "of $DB.u ", "of $DB.v ", "of $DB.w "}))
	s.Want("the secret is printed", strings.Contains(output, "hunter2"), false)
}

func TestAccDDLGuardsForgetAndIsDestroyedWithoutItsFiles(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	s.file("a.sql", sqlDatabase, sqlZones, sqlTrips, sqlShout)
	s.applies("1 added")

	s.file("a.sql", sqlDatabase, sqlZones)
	s.configure(`forget = ["$DB.shout", "$DB.trips()"]`)
	s.refuses("Cannot forget", `write "$DB.shout()"`, `write "$DB.trips"`)
	s.file("a.sql", sqlZones)
	s.configure(`forget = ["$DB", "$DB.shout()", "$DB.trps"]`)
	s.Succeeds("plan", s.expanded([]string{"This resource manages no $DB.trps", "does not cover the objects in the database, so this plan drops $DB.trips."})...)

	s.configure("")
	s.Must(os.RemoveAll(filepath.Join(s.Dir, "sql")))
	s.Fails("destroy -auto-approve", "terraform destroy -refresh=false")
	s.Succeeds("destroy -auto-approve -refresh=false", "1 destroyed")
	s.WantNoDatabase()
}

func TestAccDDLSaysHowTwoResourcesShareADatabase(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	const database, table = "CREATE DATABASE IF NOT EXISTS $DB", "CREATE TABLE second (id int)"
	s.file("a.sql", database, sqlZones, sqlTrips)
	s.applies("1 added")
	s.configure("", s.secondFolder("", database, table))
	s.applies("1 added")
	s.Succeeds("plan", "Managed twice", "remove the statement and list the object in forget")
	s.configure("")
	s.refuses("apply that change before you remove the resource itself")

	s.configure("", s.secondFolder(`forget = ["$DB"]`, table))
	s.applies("1 changed")
	s.configure("")
	s.applies("1 destroyed")
	s.wantTables("trips", "zones")

	s.Write("main.tf", s.Config(strings.Replace(s.ddlBlock(""), `"lake"`, `"other"`, 1)))
	output := s.Workspace.Run("plan", false, []string{"say so with a moved block: moved {"})
	s.Want("advice that is cut short", strings.Count(output, "with a moved block:"), strings.Count(output, "with a moved block: moved {"))
}

func TestAccDDLTellsOthersOfATableThatIsNotKnownYet(t *testing.T) {
	s := newSQLLab(labWithDatabase(t, testenv.Hive31))
	for _, c := range []struct{ directory, columns string }{{"old", "id int"}, {"new", "id int, note string"}} {
		plantParquet(s.Lab, c.directory+"/d=1", oldTrip{1})
		s.file("a.sql", "CREATE TABLE t ("+c.columns+") PARTITIONED BY (d int) STORED AS PARQUET LOCATION '${root}'")
		s.Write("main.tf", configWith(s.Lab, "storage = {}", s.ddlBlock("variables = { root = terraform_data.late.output }"),
			fmt.Sprintf("resource \"terraform_data\" \"late\" {\n input = \"file://$DIR/%s\"\n triggers_replace = %[1]q\n}", c.directory),
			syncOf(`"t"`, inheritAll, "depends_on = [metastore_ddl.lake]"),
			s.secondFolder("depends_on = [metastore_ddl.lake]", "CREATE VIEW v AS SELECT * FROM t")))
		s.applies()
		wantLocated(s.Lab, "t", "1", c.directory+"/d=1")
	}
	s.WantColumns("v", "id int", "note string", "d int")
	s.wantEmptyPlan()
}

func TestAccDDLRefusesAViewOverOneOfTrinos(t *testing.T) {
	s := newSQLLab(labWithDatabase(t, testenv.Hive31))
	definition := base64.StdEncoding.EncodeToString([]byte(`{"originalSql":"SELECT 2 a","columns":[{"name":"a","type":"integer"}]}`))
	s.CreateTable("stored", []string{"dummy string"}, providertest.SetField(wire.String("VIRTUAL_VIEW"), 12),
		providertest.SetParameters(map[string]string{"presto_view": "true"}), providertest.SetField(wire.String("/* Presto View: "+definition+" */"), 10))
	s.configure("depends_on = [metastore_view.planned]", `
resource "metastore_view" "planned" {
  database = "$DB"
  name     = "planned"
  dialect  = "trino"
  sql      = "SELECT 2 a"
  columns  = [{ name = "a", type = "integer" }]
}`)
	s.file("a.sql", "CREATE VIEW v AS SELECT a FROM stored", "CREATE VIEW w AS SELECT a FROM planned")
	s.refuses("a.sql:1:32: $DB.v reads $DB.stored, which is a view in Trino's form", "a.sql:2:32: $DB.w reads $DB.planned, which")
}
