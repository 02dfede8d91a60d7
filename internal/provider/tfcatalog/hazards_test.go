package tfcatalog_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/provider/providertest/standin"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/writer"
)

func listing(engines string) string { return "provider \"metastore\" { engines = " + engines + " }\n" }

// staysWith wants a plan that changes nothing, with a warning.
func (r rehearsal) staysWith(config, warning string) {
	r.Helper()
	plan, said := r.plan(config)
	if said.HasError() {
		r.Fatalf("the plan fails:\n%s", said)
	}
	for _, change := range plan.Changes {
		if change.Action != standin.NoOp {
			r.Errorf("the plan is not empty: %+v", change)
		}
	}
	r.wantPhrases(said, []string{"Warning: " + warning})
}

// csvTables declare the CSV table d.t in each way, from its columns and its comment.
var csvTables = map[string]func(r rehearsal, columns, comment string) string{
	"resource": func(_ rehearsal, columns, comment string) string {
		return inDatabase("table", "null", fmt.Sprintf("format = \"csv\"\ncomment = %q\n%s", comment, columnList(columns)))
	},
	"SQL": func(r rehearsal, columns, comment string) string {
		return r.sql("null", fmt.Sprintf("CREATE EXTERNAL TABLE d.t (%s) COMMENT '%s' %s", columns, comment, csvSerde))
	},
}

func TestAHazardRefusesOnlyWhatBringsItAbout(t *testing.T) {
	const summary = "CSV columns are read as strings"
	for way, declare := range csvTables {
		t.Run(way, func(t *testing.T) {
			r := newRehearsal(t)
			r.refuses(declare(r, "id int", "old"), `column "id" to Spark 3.5, Spark 4 and Trino as a string`, "Check: typed_csv.")
			r.applies(listing(`["athena"]`) + declare(r, "id int", "old"))

			r.store.ForgetCalls()
			if _, said := r.plan(listing(`["athena"]`) + declare(r, "id int", "old")); len(said) > 0 {
				t.Errorf("a check speaks for an engine that is not listed:\n%s", said)
			}
			silent := len(r.store.Calls())
			r.store.ForgetCalls()
			r.staysWith(declare(r, "id int", "old"), summary)
			if calls := r.store.Calls(); len(calls) != silent {
				t.Errorf("the warning takes %d calls in place of %d: %v", len(calls), silent, calls)
			}

			r.applies(declare(r, "id int, note string", "new"), "Warning: "+summary)
			r.refuses(declare(r, "id int, note string, n int", "new"), "Error: "+summary, `column "n"`)

			r.terraform = standin.New(r.provider, 1)
			if way == "SQL" {
				r.applies(declare(r, "id int, note string", "new"), "Objects are adopted", "Warning: "+summary)
			} else {
				const imports = "import {\n to = metastore_database.d\n id = \"d\"\n}\nimport {\n to = metastore_table.t\n id = \"d.t\"\n}"
				r.staysWith(declare(r, "id int, note string", "new")+imports, summary)
			}
		})
	}
}

func TestEnginesDecideWhichChecksSpeak(t *testing.T) {
	table := inDatabase("table", "null", `format = "text"`+"\n"+`parameters = { "skip.header.line.count" = "1" }`+"\n"+columnList("a string"))
	r := newRehearsal(t)
	r.refuses(table, "no effect in Spark 3.5 and Spark 4,", "Check: skipped_lines.")
	r.refuses(listing(`["Spark4", "trino"]`)+table, "no effect in Spark 4,")
	r.refuses(listing(`["presto"]`)+table, `"presto"`, "trino")
	r.applies(listing(`["trino", "hive", "athena"]`) + table)
}

func TestAHazardOfAnUnknownValueStopsTheApply(t *testing.T) {
	r := newRehearsal(t)
	plan, said := r.plan(`resource "terraform_data" "d" { input = "||" }` +
		inDatabase("table", "null", `format = "text"`+"\n"+`serde_parameters = { "field.delim" = terraform_data.d.output }`+"\n"+columnList("a string")))
	if said.HasError() {
		t.Fatal(said)
	}
	r.wantPhrases(r.terraform.Apply(t.Context(), plan), []string{"Error: Setting is not read as it looks"})
}

func TestANewDelimiterIsRefused(t *testing.T) {
	r := newRehearsal(t)
	table := func(warnOnly, settings string) string {
		return inDatabase("table", warnOnly, `format = "text"`+"\n"+settings+"\n"+columnList("a string"))
	}
	r.applies(table("null", `serde_parameters = { "field.delim" = "," }`))
	r.refuses(table("null", `serde_parameters = { "field.delim" = "|" }`), `with field.delim = "|" in place of field.delim = ","`, "Check: misread_files.")
	r.refuses(table("null", ""), "with no field.delim")
	r.applies(table("null", `parameters = { "field.delim" = "44" }`))
	r.applies(table(`["misread_files"]`, ""))

	r = newRehearsal(t)
	const create = "CREATE EXTERNAL TABLE d.t (a string) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
	r.applies(r.sql("null", create))
	r.refuses(r.sql("null", strings.Replace(create, ",", "|", 1)), "list the table in allow_unsafe_column_changes")
	r.refuses(r.sql("null", create, "ALTER TABLE d.t SET TBLPROPERTIES ('serialization.null.format' = '')"), "Check: misread_files.")
}

func TestAViewNeedsAQueryAndTheDatabasesOfItsNames(t *testing.T) {
	view := func(warnOnly, sql string) string {
		return inDatabase("view", warnOnly, fmt.Sprintf("sql = %q\n%s", sql, columnList("a int")))
	}
	r := newRehearsal(t)
	for _, sql := range []string{"", " ; ", "-- later"} {
		r.refuses(view(`["view_query"]`, sql), "Check: missing_value.")
	}
	const unread = "SELECT TRANSFORM(b) USING 'cat' AS (a int) FROM u" // So it cannot be qualified.
	r.refuses(view("null", unread), "Write u as database.table")
	r.applies(listing(`["trino"]`) + view("null", unread))
	r.staysWith(view("null", unread), "Table without a database")

	r = newRehearsal(t)
	const function, calling = "CREATE FUNCTION d.mask AS 'com.example.Mask'", "USE d; CREATE VIEW v AS SELECT CAST(mask(1) AS int) AS a"
	r.refuses(r.sql("null", function, calling), `add "bare_function:d.v" to warn_only`)
	r.applies(listing(`["trino"]`) + r.sql("null", function, calling))
	r.staysWith(r.sql("null", function, calling), "Function without a database")
	r.applies(r.sql("null", function, strings.Replace(calling, " AS SELECT", " COMMENT 'new' AS SELECT", 1)), "Warning: Function without")
	r.refuses(r.sql("null", function, strings.Replace(calling, "(1)", "(2)", 1)), "Error: Function without")
}

func TestTheFirstPlanOfAReplacementShowsWhatIsWaived(t *testing.T) {
	const orc = `format = "orc"` + "\n" + `columns = [{ name = "a", type = "int" }]` + "\n"
	r := newRehearsal(t)
	r.applies(inDatabase("table", "null", orc+`location = "file:$DIR/elsewhere"`+"\n"+`partition_keys = [{ name = "m", type = "int" }]`))
	r.applies(inDatabase("table", `["left_behind", "misread_files"]`, orc+`partition_keys = [{ name = "n", type = "int" }]`),
		"Check: left_behind, which is in warn_only.")
}

// interrupted lets another client write between the read of an update and its write.
type interrupted struct {
	store.Store
	store.AlterLog
	meanwhile func()
}

func (s interrupted) PutTable(ctx context.Context, was store.Table, now catalog.StoredTable, how store.Put) error {
	s.meanwhile()
	return s.Store.PutTable(ctx, was, now, how)
}

func TestAccSlowTheNotificationLogShowsALostAlter(t *testing.T) {
	l := providertest.NewLab(t, testenv.NewHive(t, testenv.HiveOptions{
		Jars:       append(testenv.Jars(t, "hive-listener"), testenv.Jars(t, "hcatalog")...),
		Properties: map[string]string{"hive.metastore.transactional.event.listeners": "org.apache.hive.hcatalog.listener.DbNotificationListener"},
	}))
	l.CreateDatabase()
	l.CreateTable("t", []string{"a int"})
	update := func(comment string, meanwhile func()) error {
		before := providertest.Must(l.Client().Table(t.Context(), l.DB, "t")).AsDeclared()
		after := before
		after.Comment = comment
		client := l.Client().Store()
		log, _ := client.(store.AlterLog)
		_, err := writer.New(interrupted{client, log, meanwhile}).UpdateTable(t.Context(), catalog.TableChange{Before: before, After: after})
		return err
	}
	l.Must(update("first", func() {}))

	// Like Trino, this client sends transient_lastDdlTime back unchanged.
	err := update("second", func() { l.AlterTable("t", providertest.SetField(providertest.RawColumns("a int", "tip double"), 7, 1)) })
	l.WantColumns("t", "a int")
	if err == nil || !strings.Contains(err.Error(), "undid that client's change to: columns. The table no longer has tip double.") {
		t.Errorf("got %v", err)
	}
}
