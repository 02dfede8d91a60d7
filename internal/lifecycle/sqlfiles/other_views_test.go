package sqlfiles_test

import (
	"slices"
	"testing"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/glue/gluetest"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/store/memory"
)

var shared = []string{keep, "CREATE EXTERNAL TABLE t (a string, n int, unread int) STORED AS PARQUET", function("f"), iceberg("i")}

// readByOthers returns a folder with the shared statements, whose objects the views of another team's database read.
func readByOthers(t *testing.T) folder {
	t.Helper()
	f := applied(t, shared...)
	theirs := declareFolder(f.Elsewhere(), "theirs", "CREATE DATABASE web",
		"CREATE VIEW web.numbers AS SELECT n FROM db.t", "CREATE VIEW web.masked AS SELECT CAST(db.f(a) AS string) AS a FROM db.keep", view("web.ice", "db.i"))
	theirs.WriteFile("theirs/2.sql", "-- dialect: trino\nCREATE VIEW web.trinos AS SELECT a FROM db.t;")
	theirs.Plan().Apply().Succeeds()
	return f
}

func TestAPlanNamesTheViewsOfOthersThatItWouldBreak(t *testing.T) {
	for name, c := range map[string]struct {
		statement, summary, line string
	}{
		"a column goes":       {"ALTER TABLE t DROP COLUMN n", "web.numbers\n", "  web.numbers: "},
		"a column is renamed": {"ALTER TABLE t CHANGE a b string", "web.trinos\n", "  web.trinos: "},
		"a type widens":       {"ALTER TABLE t CHANGE n n bigint", "web.numbers\n", "  web.numbers: its query would no longer give"},
		"a table goes":        {"DROP TABLE t", "web.numbers, web.trinos\n", "  web.numbers: this plan drops or renames db.t"},
		"a table is renamed":  {"ALTER TABLE t RENAME TO u", "web.numbers, web.trinos\n", "  web.trinos: this plan drops or renames db.t"},
		"a function goes":     {"DROP FUNCTION f", "web.masked\n", "  web.masked: this plan drops or renames the function db.f"},
		"a field is renamed":  {"ALTER TABLE i RENAME COLUMN a TO b", "web.ice\n", "  web.ice: "},
	} {
		t.Run(name, func(t *testing.T) {
			f := readByOthers(t)
			f.Config.AllowUnsafe = lt.Texts("*")
			f.write(append(slices.Clone(shared), c.statement)...)
			p := f.Plan()
			p.Succeeds()
			p.Says(checks.OtherViews, "The plan may break "+c.summary, c.line)
			p.Apply().Succeeds()
			f.Plan().Passes()
		})
	}
}

func TestOnGlueAPlanNamesTheViewsOfOthers(t *testing.T) {
	const database = "CREATE DATABASE db LOCATION '$DIR'"
	f := declareFolder(lt.NewWorld(t), "sql", database, table("t"))
	theirs, session := declareFolder(f.Elsewhere(), "theirs", "CREATE DATABASE web", view("web.v", "db.t")), f.sessionsOn(gluetest.New())
	f.PlanIn(session()).ApplyIn(session()).Succeeds()
	theirs.PlanIn(session()).ApplyIn(session()).Succeeds()
	f.write(database)
	f.PlanIn(session()).Says(checks.OtherViews, "  web.v: this plan drops or renames db.t")
}

func TestADestroyNamesTheViewsOfOthers(t *testing.T) {
	readByOthers(t).PlanDestroy().Says(checks.OtherViews, "web.ice, web.masked, web.numbers, web.trinos\n")
}

func TestAChangeThatNoViewFeelsGivesNoWarning(t *testing.T) {
	f := readByOthers(t)
	f.write(append(slices.Clone(shared), "ALTER TABLE t DROP COLUMN unread")...)
	f.Apply()
}

func TestOnlyAPlanThatTakesSomethingAwayLooksForViews(t *testing.T) {
	f := readByOthers(t)
	f.Store.Hook(func(call memory.Call) memory.Fault {
		if call.Key.Database == "web" {
			t.Errorf("the plan has called %s", call.Method)
		}
		return memory.Fault{}
	})
	f.write(append(slices.Clone(shared), "ALTER TABLE t ADD COLUMNS (more int)", "ALTER TABLE keep SET TBLPROPERTIES ('k' = 'v')")...)
	f.Apply()
}

func TestADatabaseThatIsClosedToThePlanDoesNotStopIt(t *testing.T) {
	f := readByOthers(t)
	f.Refuse("TableNames", "web")
	f.write(append(slices.Clone(shared), "DROP TABLE t")...)
	f.Apply(checks.ObjectsDropped)
}

func TestAViewThatIsForgottenCountsAsAnothers(t *testing.T) {
	f := applied(t, keep, table("t"), view("v", "t"))
	f.write(keep)
	f.Config.Forget = lt.Texts("db.v")
	f.Plan().Says(checks.OtherViews, "  db.v: this plan drops or renames db.t")
}

func TestViewsFormNoCircleThroughOneOutsideTheFiles(t *testing.T) {
	f := applied(t, keep, view("first", "keep"), view("second", "first"))
	declareFolder(f.Elsewhere(), "theirs", view("theirs", "second"), view("top", "theirs")).Apply()
	f.write(keep, view("first", "top"), view("second", "first"))
	p := f.Plan()
	p.Fails(checks.ViewQuery)
	p.Says(checks.ViewQuery, "1.sql:2:", "db.first would read db.top, which reads db.theirs, which reads db.second, which reads db.first")

	f.write(keep, view("first", "keep"), view("second", "first"), view("third", "top"))
	f.Apply()
}

func TestTwoResourcesOfViewsFormNoCircle(t *testing.T) {
	w := lt.NewWorld(t)
	first, second := w.DeclareView("db.first"), w.DeclareView("db.second")
	second.Config.SQL = plan.Set("SELECT a FROM db.first")
	w.Apply()
	first.Config.SQL = plan.Set("SELECT a FROM db.second")
	for range 2 {
		w.Plan().Says(checks.ViewQuery, "db.first would read db.second, which reads db.first")
		w.Reverse()
	}

	second.Config.SQL = plan.Set("SELECT 'y' AS a")
	w.Reverse()
	w.Apply()
}
