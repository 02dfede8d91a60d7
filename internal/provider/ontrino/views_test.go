package ontrino_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

const baseTable = `
resource "metastore_table" "t" {
  database = metastore_database.db.name
  name     = "t"
  format   = "parquet"
  columns  = [{ name = "a", type = "int" }]
}`

const oneColumn = `columns = [{ name = "a", type = "int" }]`

func view(label, name, sql string, rest ...string) string {
	return fmt.Sprintf("resource \"metastore_view\" %q {\n database = metastore_database.db.name\n name = %q\n sql = %q\n%s\n}\n", label, name, sql, strings.Join(rest, "\n"))
}

func readsAViewThroughItsChanges(t *testing.T, s stack) {
	l := s.newLab(t)
	const inTrino = `dialect = "trino"`
	first := view("v", "v", "SELECT a, 'é\\' AS \"The b\" FROM lake.$DB.t; -- done", inTrino, `comment = "Ours"`, `parameters = { team = "rides" }`,
		`columns = [{ name = "a", type = "INT", comment = "First" }, { name = "The b", type = "string" }]`)
	w := l.applied(baseTable, first)
	l.inSpark("INSERT INTO $DB.t VALUES (7)")
	wantFirst := func() {
		t.Helper()
		l.trinoAnswers("SELECT * FROM lake.$DB.v", `7|é\`)
		l.trinoAnswers("DESCRIBE lake.$DB.v", "a|integer||First", "the b|varchar||")
		l.trinoAnswers("SELECT comment FROM system.metadata.table_comments WHERE catalog_name = 'lake' AND schema_name = '$DB' AND table_name = 'v'", "Ours")
		l.WantParameters("v", map[string]string{"team": "rides"})
		l.Want("the expanded text", l.RawTable("v").Text(11), "/* Presto View */")
	}
	wantFirst()
	providertest.WantNoDrift(w)
	reach := func(config string, printed ...string) {
		t.Helper()
		w.Write("main.tf", l.config(baseTable, config))
		w.Succeeds(apply, append(printed, "0 added, 1 changed, 0 destroyed")...)
		w.Succeeds("plan", "No changes.")
	}

	l.inTrino("CREATE OR REPLACE VIEW lake.$DB.v SECURITY INVOKER AS SELECT 8 z")
	reach(first, "SELECT 8 z", "run_as_invoker = true -> null")
	wantFirst()

	reach(view("v", "renamed", "SELECT a + 1 AS a FROM t", inTrino, oneColumn, `default_catalog = "lake"`, `default_schema = "$DB"`, "run_as_invoker = true"))
	l.trinoAnswers("SELECT * FROM lake.$DB.renamed", "8")
	l.Want("its security", strings.Contains(s.trino.SQL(t, l.Expand("SHOW CREATE VIEW lake.$DB.renamed"))[0][0], "SECURITY INVOKER"), true)

	reach(view("v", "renamed", "SELECT a FROM $DB.t", oneColumn), "Trino may lose the view")
	l.Want("Spark's rows", s.spark.SQL(t, l.Expand("SELECT * FROM $DB.renamed")), [][]string{{"7"}})
	l.WantParameters("renamed", map[string]string{"presto_view": "", "trino_version": "", "comment": ""})
	reach(first, "Other engines lose the view")
	wantFirst()

	// A saved plan does not undo what it never showed.
	w.Write("main.tf", l.config(baseTable, strings.Replace(first, "Ours", "Later", 1)))
	w.Succeeds("plan -out=saved")
	l.AlterTable("v", providertest.SetParameters(map[string]string{"presto_view": ""}))
	w.Fails("apply saved", "Dialect changed since the plan")
	w.Succeeds("destroy -auto-approve")
	l.WantNoDatabase()
}

func hasItsOwnViewsImported(t *testing.T, s stack) {
	l := s.newLab(t)
	const sql = `SELECT 1 a, '\' b, CAST(null AS ROW(x int, "Y z" array(varchar))) c, CAST(null AS map(char, decimal)) d, ` +
		`CAST(null AS timestamp with time zone) e, CAST(null AS real) f, INTERVAL '1' DAY g`
	columns := "columns = [for name, type in { a = \"int\", b = \"varchar(1)\", c = \"struct<x:int,`Y z`:array<string>>\", d = \"map(char, decimal)\", " +
		`e = "timestamp with time zone", f = "float", g = "interval day to second" } : { name = name, type = type }]`
	w := l.applied(view("ours", "ours", sql, `dialect = "trino"`, columns))
	l.inTrino("CREATE VIEW lake.$DB.theirs COMMENT 'Theirs' AS " + sql)
	l.inTrino("CREATE VIEW lake.$DB.invoked SECURITY INVOKER AS SELECT a FROM lake.$DB.theirs")
	l.inTrino("COMMENT ON COLUMN lake.$DB.invoked.a IS 'First'")
	for _, statement := range []string{"SELECT * FROM lake.$DB.", "DESCRIBE lake.$DB."} {
		l.Want(statement, s.trino.SQL(t, l.Expand(statement+"ours")), s.trino.SQL(t, l.Expand(statement+"theirs")))
	}

	// Written by hand, in other spellings than Trino has stored.
	const imported = "import {\n to = metastore_view.invoked\n id = \"$DB.invoked\"\n}"
	invoked := func(rest ...string) string {
		return view("invoked", "invoked", "SELECT a FROM lake.$DB.theirs;", append(rest, `columns = [{ name = "A", type = "int", comment = "First" }]`)...)
	}
	w.Write("invoked.tf", l.Expand(invoked()+imported))
	w.Fails("plan", "The view is Trino's")
	w.Write("invoked.tf", l.Expand(invoked(`dialect = "trino"`)+imported))
	w.Succeeds(apply, "1 imported, 0 added, 0 changed")
	w.Write("invoked.tf", l.Expand(invoked(`dialect = "trino"`, `comment = "Ours now"`)))
	w.Succeeds(apply, "1 changed")
	created := s.trino.SQL(t, l.Expand("SHOW CREATE VIEW lake.$DB.invoked"))[0][0]
	l.Want("the new comment and the old security in "+created, strings.Contains(created, "COMMENT 'Ours now' SECURITY INVOKER"), true)

	w.Write("main.tfquery.hcl", l.Expand("list \"metastore_view\" \"all\" {\n provider = metastore\n config {\n database = \"$DB\"\n name_regex = \"theirs\"\n}\n}"))
	w.Succeeds("query -generate-config-out=found.tf", l.DB+".theirs")
	l.Want("Trino's marks in the configuration", strings.Contains(w.Read("found.tf"), "trino_"), false)
	w.Write("data.tf", l.Expand(`
data "metastore_table" "v" {
  database = "$DB"
  name     = "invoked"
}
output "result" { value = "${data.metastore_table.v.dialect} ${data.metastore_table.v.columns[0].type} ${data.metastore_table.v.comment}" }`))
	w.Succeeds(apply, "1 imported, 0 added, 0 changed", "trino integer Ours now")
	providertest.WantNoDrift(w)
	for _, file := range []string{"invoked.tf", "found.tf", "data.tf"} {
		w.Write(file, "")
	}
	w.Succeeds(apply, "2 destroyed")
	l.Want("views", l.TableNames(), []string{"ours"})
}

func readsTheViewsThatTheDocsSay(t *testing.T, s stack) {
	l := s.newLab(t)
	l.applied(baseTable,
		view("hive", "hive", "SELECT a FROM $DB.t", oneColumn),
		view("sparks_function", "sparks_function", "SELECT try_add(a, 0) AS a FROM $DB.t", oneColumn),
		view("trino", "trino", "SELECT a FROM lake.$DB.t", oneColumn, `dialect = "trino"`))
	l.inSpark("INSERT INTO $DB.t VALUES (7)")
	l.inSpark("CREATE VIEW $DB.by_spark AS SELECT a FROM $DB.t")
	l.inTrino("CREATE VIEW lake.$DB.by_trino AS SELECT a FROM lake.$DB.t")

	var table strings.Builder
	table.WriteString("| View | Spark | Trino | Trino with `hive.hive-views.enabled=true` |\n|---|---|---|---|\n")
	for _, kind := range [][2]string{
		{"hive", "`dialect = \"hive\"`"},
		{"sparks_function", "`dialect = \"hive\"`, with a function that only Spark has"},
		{"by_spark", "Created by Spark"},
		{"trino", "`dialect = \"trino\"`"},
		{"by_trino", "Created by Trino"},
	} {
		reads := func(rows [][]string, err error) string {
			if err != nil {
				t.Logf("%s: %.150s", kind[0], err)
				return "No"
			}
			l.Want("rows of "+kind[0], rows, [][]string{{"7"}})
			return "Yes"
		}
		name := l.DB + "." + kind[0]
		fmt.Fprintf(&table, "| %s | %s | %s | %s |\n", kind[1], reads(s.spark.Query(t.Context(), "SELECT a FROM "+name)),
			reads(s.trino.Query(t.Context(), "SELECT a FROM lake."+name)), reads(s.trino.Query(t.Context(), "SELECT a FROM translating."+name)))
	}
	if docs := providertest.Must(os.ReadFile(filepath.Join(testenv.Root(), "templates", "resources", "view.md.tmpl"))); !strings.Contains(string(docs), "\n"+table.String()+"\n") {
		t.Errorf("the docs of metastore_view lack the table that the engines give:\n%s", &table)
	}
}
