package sqlfiles_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

func wantRefusal(p *lt.Plan, check problem.Check, phrase string) {
	p.T.Helper()
	p.Fails(check)
	if text := p.List.Err().Error(); !strings.Contains(text, phrase) {
		p.T.Errorf("want %q in %s", phrase, text)
	}
}

func TestAPlanThatWouldBreakAViewOfItsFiles(t *testing.T) {
	const query = "CREATE VIEW v AS SELECT a FROM t WHERE b & 1 = 0 AND db.f(a)"
	columns := func(list string) string { return "CREATE EXTERNAL TABLE t (" + list + ") STORED AS PARQUET" }
	f := applied(t, columns("a int, b int"), function("f"), query)
	f.Config.AllowUnsafe = lt.Texts("*")
	f.write(function("f"), query)
	wantRefusal(f.Plan(), checks.InvalidSQL, "this plan drops or renames db.t")
	f.write(columns("a int"), function("f"), query)
	wantRefusal(f.Plan(), checks.InvalidSQL, "this plan changes an object")
	f.write(columns("a int, b double"), function("f"), query)
	wantRefusal(f.Plan(), checks.ViewQuery, "this plan changes an object")
	f.write(columns("a int, b int"), query)
	wantRefusal(f.Plan(), checks.ViewQuery, "the function db.f")
}

func TestViewsAndTablesOfOtherResourcesInEitherOrder(t *testing.T) {
	w := lt.NewWorld(t)
	own := w.DeclareTable("db.own")
	f := declareFolder(w, "sql", table("t"), view("v", "own"))
	w.DeclareView("db.lone").Config.SQL = plan.Set("SELECT a FROM db.t")
	w.Apply()

	own.Removed = true
	w.Plan().Fails(checks.InvalidSQL)
	w.Reverse()
	w.Plan().Fails(checks.ViewQuery)

	own.Removed = false
	f.write(view("v", "own"))
	wantRefusal(w.Plan(), checks.ViewQuery, "db.lone would fail")
	w.Reverse()
	wantRefusal(w.Plan(), checks.ViewQuery, "this plan drops or renames db.t")

	// Another table takes the name.
	f.write(table("t"), view("v", "own"), table("fresh"), "ALTER TABLE t RENAME TO old", "ALTER TABLE fresh RENAME TO t")
	w.Plan().Succeeds()
	w.Reverse()
	w.Plan().Succeeds()
}

func TestAViewThatAnotherTeamHasBrokenBlocksNoPlan(t *testing.T) {
	w := lt.NewWorld(t)
	w.MakeTable("db.theirs")
	f := declareFolder(w, "sql", view("v", "theirs"))
	f.Apply()
	w.AlterTable("db.theirs", func(t *catalog.StoredTable) { t.Columns[0].Name = "b" })
	f.Plan().WantActions()
	f.write(view("v", "theirs"), table("t"))
	f.Apply(checks.ViewQuery)
	f.write(view("v", "theirs")+" WHERE b > ''", table("t"))
	f.Plan().Fails(checks.InvalidSQL)
}

// storeAsSpark gives a view of the database db the text and the record with which Spark stores one.
func storeAsSpark(w *lt.World, id, sql string, outputs ...string) {
	w.AlterTable(id, func(v *catalog.StoredTable) {
		v.SQL, v.Parameters = sql, map[string]string{"view.catalogAndNamespace.part.1": "db", "view.sqlConfig.spark.sql.ansi.enabled": "true"}
		for i, output := range outputs {
			v.Parameters["view.query.out.col."+string(rune('0'+i))] = output
		}
	})
}

func TestAnExportedViewStandsAlone(t *testing.T) {
	const wide = "CREATE EXTERNAL TABLE t (a string, later int) STORED AS PARQUET"
	made := applied(t, wide, function("shout"), view("star", "t"), "CREATE VIEW listed (x) AS SELECT a FROM t", view("both", "t"), view("calls", "t"),
		"CREATE VIEW turned AS SELECT a, later AS x FROM t")
	made.Forget()
	storeAsSpark(made.World, "db.star", "select t.* from t", "a")
	storeAsSpark(made.World, "db.listed", "select * from t", "a")
	storeAsSpark(made.World, "db.both", "select * from t union all select * from t", "a")
	storeAsSpark(made.World, "db.calls", "select shout(a) a from t", "a")
	storeAsSpark(made.World, "db.turned", "select * from t pivot (sum(later) for later in (1 as x))", "a", "x")

	objects, ps := sqlfiles.Export(t.Context(), made.Session(), []string{"db"})
	lt.Findings{T: t, List: ps}.Passes()
	var scripts []string
	for _, o := range objects[1:] { // Every world has the database.
		scripts = append(scripts, strings.TrimSuffix(o.Script(), ";\n"))
	}
	exported := strings.Join(scripts, ";\n")
	for _, want := range []string{"SELECT\n  t.a\nFROM db.t", "`a` /* string */", "db.shout(a)", "`x` /* int */"} {
		if !strings.Contains(exported, want) {
			t.Fatalf("want %q in\n%s", want, exported)
		}
	}
	imported := declareFolder(made.Elsewhere(), "export", exported)
	imported.WriteFile("export/0.sql", objects[0].Script())
	imported.Import("db").Succeeds()
	imported.Plan().WantActions()
	empty := declareFolder(lt.NewSerialWorld(t), "sql", exported)
	empty.Apply()

	for _, f := range []folder{imported, empty} {
		wider := strings.Replace(exported, "`later` int", "`later` int, `last` int", 1)
		for _, text := range []string{wider, strings.ReplaceAll(wider, "FROM db.t;", "FROM db.t WHERE a > '';"), wider} {
			f.write(text)
			f.Apply()
			lt.Want(f.World, "the columns", f.Table("db.star").Columns, []catalog.Column{{Name: "a", Type: "string"}})
		}
		storeAsSpark(f.World, "db.calls", "select shout(a) a from t where later > 0", "a")
		f.Plan().WantActions(lt.Update)
		f.Apply(checks.DriftUndone)
	}
}

func TestAnExportedViewOfTrinosStandsAlone(t *testing.T) {
	made := applied(t, table("t"))
	made.Forget()
	made.makeInTrino("star", "SELECT * FROM hive.db.t", catalog.Column{Name: "a", Type: "varchar"})
	made.makeInTrino("far", "SELECT n FROM postgres.shop.orders", catalog.Column{Name: "n", Type: "bigint"})
	objects, ps := sqlfiles.Export(t.Context(), made.Session(), []string{"db"})
	lt.Findings{T: t, List: ps}.Passes()
	imported, empty := declareFolder(made.Elsewhere(), "export", objects[0].Script()), declareFolder(lt.NewSerialWorld(t), "export", keep)
	for _, o := range objects[1:] {
		for _, f := range []folder{imported, empty} {
			f.WriteFile("export/"+o.ID()+".sql", o.Script())
		}
	}
	imported.Import("db").Succeeds()
	imported.Plan().WantActions()
	empty.Apply()
	lt.Want(empty.World, "the columns", empty.Table("db.far").AsDeclared().Columns, []catalog.Column{{Name: "n", Type: "bigint"}})

	imported.WriteFile("export/wider.sql", "ALTER TABLE t ADD COLUMNS (b int)")
	imported.Apply()
	lt.Want(imported.World, "the query", imported.Table("db.star").AsDeclared().SQL, empty.Table("db.star").AsDeclared().SQL)
}
