package lifecycle_test

import (
	"testing"

	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/store/memory"
)

func TestADatabaseIsDroppedOnlyOnceItIsEmpty(t *testing.T) {
	w := lt.NewWorld(t)
	database := w.DeclareDatabase("sales")
	table := w.DeclareTable("sales.t")
	function := w.DeclareFunction("sales.f()")
	w.Apply()
	w.PlanDestroy().Passes()

	database.Removed = true
	w.Plan().Fails(checks.ParentDropped)
	table.Removed, function.Removed = true, true
	w.MakeTable("sales.theirs")
	w.PlanDestroy().Fails(checks.DatabaseInUse)
	p := w.Plan()
	p.Passes(checks.NotEmptyYet)
	p.Apply().Fails(checks.DatabaseInUse)
	w.WantObjects("sales", "sales.theirs")

	w.Drop("sales.theirs")
	w.Apply()
	w.WantObjects()
}

func TestTheDefaultDatabaseIsNeverDropped(t *testing.T) {
	w := lt.NewWorld(t)
	database := w.DeclareDatabase("default")
	database.Import("default").Passes()
	w.PlanDestroy().Fails(checks.DatabaseInUse)
	database.Config.Name = plan.Set("other")
	w.Plan().Fails(checks.DatabaseInUse)
}

func TestANewNameReplacesADatabaseButNotItsContents(t *testing.T) {
	w := lt.NewWorld(t)
	database := w.DeclareDatabase("sales")
	w.Apply()
	w.MakeTable("sales.theirs")
	database.Config.Name = plan.Set("trade")
	p := w.Plan()
	p.Passes(checks.DatabaseInUse)
	p.WantActions(lt.Replace)
	p.Apply().Fails(checks.DatabaseInUse)
	w.WantObjects("sales", "sales.theirs")

	w.Drop("sales.theirs")
	w.Apply()
	w.WantObjects("trade")
}

func TestAReplacedDatabaseKeepsItsDirectory(t *testing.T) {
	w := lt.NewWorld(t)
	database := w.DeclareDatabase("sales")
	database.Config.Location = plan.Set(w.Location("elsewhere"))
	w.Apply()
	database.Config.Location, database.Replace = plan.Text{}, true
	w.Plan().Fails(checks.LeftBehind)
}

func TestAChangeThatTheServerWouldIgnoreFailsInThePlan(t *testing.T) {
	w := lt.NewWorld(t, memory.Like(memory.Hive12))
	database := w.DeclareDatabase("sales")
	w.Apply()
	database.Config.Comment = plan.Set("Takings")
	w.Plan().Fails(checks.ServerSupport)
}
