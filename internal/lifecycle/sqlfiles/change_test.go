package sqlfiles_test

import (
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lifecycle"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

func TestDriftIsRepairedAndWhatEnginesAddStays(t *testing.T) {
	f := applied(t, table("t")+" TBLPROPERTIES ('team'='rides')", view("v", "t"), function("f"))
	f.AlterTable("db.t", func(table *catalog.StoredTable) { table.Parameters["numRows"] = "7" })
	f.Plan().WantActions()

	f.AlterTable("db.t", func(table *catalog.StoredTable) { table.Parameters["team"] = "other" })
	f.Drop("db.v")
	f.Drop("db.f()")
	f.Apply(checks.DriftUndone)
	f.WantObjects("db.f()", "db.t", "db.v")
	parameters := f.Table("db.t").Parameters
	lt.Want(f.World, "the parameters", []string{parameters["team"], parameters["numRows"]}, []string{"rides", "7"})
}

func TestAnUpdateIsNotMadeToATableThatWasMadeAnew(t *testing.T) {
	f := applied(t, table("t"))
	f.write(table("t"), "ALTER TABLE t ADD COLUMNS (b int)")
	p := f.Plan()
	f.MakeAnew("db.t")
	f.WithoutWrites(func() { p.Apply().Fails(checks.StalePlan) })
	f.Apply(checks.MadeAnew)
	f.WantColumns("db.t", "a", "b")
}

func TestAStatementIsChecked(t *testing.T) {
	for statement, want := range map[string]problem.Check{
		table("missing.t"): checks.NoSuchDatabase,
		table("t") + " TBLPROPERTIES ('password'='hunter2')": checks.SecretInStatement,
		view("v", "missing"): checks.InvalidSQL,
	} {
		t.Run(want.Name, func(t *testing.T) { declareFolder(lt.NewWorld(t), "sql", statement).Plan().Fails(want) })
	}
}

func TestAViewIsTypedFromItsTableWhereverThatIsDeclared(t *testing.T) {
	for name, declare := range map[string]func(*lt.World){
		"by another client": func(w *lt.World) { w.MakeTable("db.t") },
		"by a resource":     func(w *lt.World) { w.DeclareTable("db.t") },
		"by other files":    func(w *lt.World) { declareFolder(w, "other", table("t")) },
	} {
		t.Run(name, func(t *testing.T) {
			w := lt.NewWorld(t)
			declare(w)
			declareFolder(w, "sql", "CREATE VIEW v AS SELECT * FROM t").Apply()
			lt.Want(w, "the view's columns", w.Table("db.v").Columns, w.Table("db.t").Columns)
		})
	}
}

func TestAViewKeepsTheCommentsThatAnEngineGaveIt(t *testing.T) {
	f := applied(t, keep, view("v", "keep"))
	f.AlterTable("db.v", func(view *catalog.StoredTable) { view.Columns[0].Comment = "Theirs" })
	f.Plan().WantActions()
	f.write(keep, view("v", "keep")+" WHERE a > ''")
	f.Apply()
	lt.Want(f.World, "the comment", f.Table("db.v").Columns[0].Comment, "Theirs")

	f.write(keep, "CREATE VIEW v (a COMMENT 'Ours') AS SELECT a FROM keep")
	f.Apply()
	f.write(keep, view("v", "keep"))
	f.Apply()
	lt.Want(f.World, "the comment", f.Table("db.v").Columns[0].Comment, "")
}

func TestAStatementThatIsNotKnownYetIsAppliedInPlace(t *testing.T) {
	f := applied(t, table("t"))
	origin := f.Origin("db.t")
	f.write(table("t")+" TBLPROPERTIES ('team'='${team}')", view("v", "t"))
	f.Config.Variables = plan.TextMap(map[string]string{"team": "rides"})
	f.Blur = func(config *plan.DDL) {
		config.Variables = plan.Set(map[string]plan.Text{"team": plan.Unknown[string]()})
	}
	f.Apply()
	f.WantOrigin("db.t", origin)
	lt.Want(f.World, "the parameter", f.Table("db.t").Parameters["team"], "rides")
}

func TestFilesArePlannedWithoutAServer(t *testing.T) {
	w := lt.NewWorld(t)
	w.MakeTable("db.theirs")
	f := declareFolder(w, "sql", table("t"), view("v", "theirs"))
	f.Unresolved = true
	p := f.Plan()
	p.Passes()
	f.Unresolved = false
	p.Apply().Passes()
	f.WantObjects("db.t", "db.theirs", "db.v")
}

func TestOnlyThePartitionsOfTheFilesAreDropped(t *testing.T) {
	create := partitioned("t", "day")
	f := applied(t, keep, create, "ALTER TABLE t ADD PARTITION (day='1') PARTITION (day='2')")
	f.AddPartitions("db.t", "day=9")
	f.DropPartitions("db.t", "day=2")
	f.write(keep, create, "ALTER TABLE t ADD PARTITION (day='2') PARTITION (day='3')")
	f.Apply(checks.DriftUndone)
	f.WantPartitions("db.t", "day=2", "day=3", "day=9")

	f.DropPartitions("db.t", "day=9")
	f.write(keep)
	f.Apply(checks.ObjectsDropped)
	f.WantObjects("db.keep")
}

func TestAnIcebergColumnIsRenamedOnce(t *testing.T) {
	create := "CREATE TABLE t (a string, b string) USING iceberg"
	f := applied(t, create)
	f.AddSnapshot("db.t")
	f.write("CREATE TABLE t (a string, c string) USING iceberg")
	f.Plan().Fails(checks.IcebergColumnDrop)

	f.write(create, "ALTER TABLE t RENAME COLUMN b TO c")
	f.Apply(checks.ColumnsRenamed)
	f.write(create, "ALTER TABLE t RENAME COLUMN b TO c", "ALTER TABLE t ADD COLUMN b int")
	f.Apply()
	f.WantColumns("db.t", "a", "c", "b")
}

func TestAPlanShowsNoSecretWhileItsWaiverIsUnknown(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", table("t")+" TBLPROPERTIES ('password'='hunter2')", keep)
	f.Config.WarnOnly = lt.Texts("secret_in_statement")
	f.Blur = func(config *plan.DDL) { config.WarnOnly = plan.Unknown[[]plan.Text]() }

	blurred := f.Config
	f.Blur(&blurred)
	planned, ps := sqlfiles.New(f.Session()).Plan(t.Context(), lifecycle.Proposal[plan.DDL]{Config: blurred})
	if objects := planned.Value.Objects.Content; ps.HasError() || !objects["db.t"].IsUnknown() || !objects["db.keep"].IsSet() {
		t.Errorf("got %+v, %v", objects, ps)
	}

	f.Plan().Apply().Passes(checks.SecretInStatement)
	lt.Want(f.World, "the parameter", f.Table("db.t").Parameters["password"], "hunter2")
}
