package sqlfiles_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/glue"
	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/lifecycle"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/store/memory"
)

func (f folder) wantUndeclared(ids ...string) {
	f.T.Helper()
	lt.Want(f.World, "whether undeclared is set", f.State.Value.Undeclared.IsSet(), true)
	lt.Want(f.World, "undeclared", strings.Join(plan.Texts(f.State.Value.Undeclared), " "), strings.Join(ids, " "))
}

func TestOtherObjectsInTheDatabasesAreReportedAndAreNoChange(t *testing.T) {
	f := fenced(t)
	f.wantUndeclared()
	declareFolder(f.Elsewhere(), "theirs", table("t"), view("v", "t"), function("t"), iceberg("i")).Apply()
	p := f.Plan()
	p.WantActions()
	p.Passes(checks.UndeclaredObjects)
	p.Says(checks.UndeclaredObjects, "(4 in all): db.i, db.t, db.t(), db.v.", "metastore export -update")
	lt.Want(f.World, "the number of warnings", len(p.List), 1)
	p.Apply().Passes()
	f.wantUndeclared("db.i", "db.t", "db.t()", "db.v")

	f.Config.Databases = plan.List[string]{}
	f.WithoutWrites(func() { f.Apply() })
	lt.Want(f.World, "undeclared", f.State.Value.Undeclared, plan.List[string]{})
}

func TestThePlanThatSetsTheDatabasesReportsTheirOtherObjects(t *testing.T) {
	f := applied(t, keep)
	f.MakeDatabase("sales_eu")
	f.MakeTable("sales_eu.t")
	f.Config.Databases = lt.Texts("db", "sales_*", "missing")
	p := f.Plan()
	p.Says(checks.UndeclaredObjects, "sales_eu.t")
	f.MakeTable("db.later")
	f.WithoutWrites(func() { p.Apply().Passes() })
	f.wantUndeclared("db.later", "sales_eu.t")
	f.Plan().WantActions()
}

func TestATableThatAJobMakesAfterThePlanDoesNotStopItsApply(t *testing.T) {
	f := fenced(t)
	f.MakeTable("db.early")
	f.write(keep, table("new"))
	p := f.Plan()
	f.MakeTable("db.late")
	f.Drop("db.early")
	p.Apply().Passes()
	f.wantUndeclared("db.early")
	f.Apply(checks.UndeclaredObjects)
	f.wantUndeclared("db.late")
}

func TestUndeclaredFollowsWhatAnApplyTakesOverAndForgets(t *testing.T) {
	f := fenced(t)
	f.MakeTable("db.a")
	f.MakeTable("db.old")
	f.write(keep, table("a"), table("old"), "ALTER TABLE old RENAME TO b")
	p := f.Plan()
	p.Passes(checks.ObjectsTakenOver, checks.ObjectsRenamed)
	p.Apply().Succeeds()
	f.wantUndeclared()

	f.write(keep)
	f.Config.Forget = lt.Texts("db.a")
	f.Plan().Apply().Succeeds()
	f.wantUndeclared("db.a")
}

func TestWhatAnotherResourceHoldsIsNotUndeclared(t *testing.T) {
	w := lt.NewWorld(t)
	w.DeclareTable("db.t")
	w.DeclareFunction("db.f()")
	declareFolder(w, "other", table("u"))
	f := declareFolder(w, "sql", keep)
	f.Config.Databases = lt.Texts("db")
	f.Apply()
	f.wantUndeclared()
	f.Apply()
	f.wantUndeclared()
}

func TestARefreshWaitsForTheResourceOfAnotherObject(t *testing.T) {
	f := fenced(t)
	f.MakeTable("db.t")
	session := f.Session()
	session.WaitForResources(time.Minute)
	var other sync.WaitGroup
	f.Store.Hook(func(call memory.Call) memory.Fault {
		if call.Method == "FunctionNames" {
			other.Go(func() {
				time.Sleep(30 * time.Millisecond)
				session.NoteHeld(catalog.TableKey("db", "t"))
			})
		}
		return memory.Fault{}
	})
	found, ps := sqlfiles.New(session).Refresh(t.Context(), *f.State)
	other.Wait()
	lt.Findings{T: t, List: ps}.Passes()
	f.State = found
	f.wantUndeclared()
}

func TestAListingThatIsRefusedOnlyWarns(t *testing.T) {
	f := fenced(t)
	f.MakeTable("db.t")
	f.Apply(checks.UndeclaredObjects)
	f.Refuse("FunctionNames")
	f.write(keep, table("new"))
	p := f.Plan()
	p.Says(checks.UndeclaredObjects, "Cannot list")
	p.Apply().Succeeds()
	f.wantUndeclared("db.t")
}

func TestTheListingTakesTwoCallsForADatabaseAndOneMore(t *testing.T) {
	f := applied(t, numbered(20, table)...)
	callsOfPlan := func() int64 {
		var calls atomic.Int64
		f.Store.Hook(func(memory.Call) memory.Fault {
			calls.Add(1)
			return memory.Fault{}
		})
		f.Plan().WantActions()
		return calls.Load()
	}
	without := callsOfPlan()
	f.MakeTable("db.other")
	f.Config.Databases = lt.Texts("db")
	f.Apply(checks.UndeclaredObjects)
	lt.Want(f.World, "the added calls", callsOfPlan()-without, 3)
}

func TestAHugeDatabaseIsReportedInPart(t *testing.T) {
	f := fenced(t)
	for i := range 5001 {
		f.Must(f.Other.Store().AddTable(t.Context(), catalog.Table{Database: "theirs", Name: fmt.Sprint("v", i), Type: catalog.VirtualView, SQL: "SELECT 1"}.New()))
	}
	f.Config.Databases = lt.Texts("*")
	f.write(table("other"))
	p := f.Plan()
	p.Says(checks.OtherViews, "Views of other databases were not checked")
	p.Apply().Succeeds()
	f.Plan().Says(checks.UndeclaredObjects, "(5000 or more in all)")
}

// sessionsOn returns the way to start the provider on the stand-in for Glue.
func (f folder) sessionsOn(server *gluetest.Server) func() *lifecycle.Session {
	config := glue.Config{AWS: server.Config(), CatalogID: gluetest.Account, User: "terraform", FirstPause: time.Microsecond}
	return func() *lifecycle.Session { return lifecycle.NewSessionOn(glue.New(config), f.Files) }
}

func TestOnGlueTheListingReadsNoTableASecondTime(t *testing.T) {
	server := gluetest.New()
	f := declareFolder(lt.NewWorld(t), "sql", append(numbered(20, table), "CREATE DATABASE db LOCATION '$DIR'")...)
	session := f.sessionsOn(server)
	callsOfEmptyPlan := func() map[string]int {
		f.PlanIn(session()).ApplyIn(session()).Succeeds()
		server.ResetCounts()
		f.PlanIn(session()).WantActions()
		return server.Counts()
	}
	want := callsOfEmptyPlan()
	want["GetDatabases"]++
	want["GetUserDefinedFunctions"]++
	f.Config.Databases = lt.Texts("db")
	lt.Want(f.World, "the calls", callsOfEmptyPlan(), want)
}
