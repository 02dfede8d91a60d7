package lifecycle_test

import (
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
)

func TestATablesPlanSaysWhichOutsideChangesItUndoes(t *testing.T) {
	w := lt.NewWorld(t)
	table := w.DeclareTable("db.t")
	table.Config.AllowUnsafe = plan.Set(true)
	w.Apply()
	w.AlterTable("db.t", func(stored *catalog.StoredTable) {
		stored.Columns = append(stored.Columns, catalog.Column{Name: "tip", Type: "double"})
	})
	table.Config.Comment = plan.Set("An edit of the configuration")
	table.Blur = func(config *plan.Table) { config.Owner = plan.Unknown[string]() }
	w.Plan().Says(checks.DriftUndone, "The plan undoes changes to db.t\n", "  db.t: removes the column tip\n")

	table.Blur = nil
	w.Refuse("PutTable")
	w.Plan().Apply().Fails(checks.OperationFailed)
	w.Mend()
	w.Apply(checks.DriftUndone)
	lt.Want(w, "what is remembered", len(table.State.Memory.OutsideChanges), 0)
}

func TestAnIcebergTablesPlanSaysWhichOutsideChangesItUndoes(t *testing.T) {
	w := lt.NewWorld(t)
	table := w.DeclareIcebergTable("db.t")
	w.Apply()
	theirs := w.Elsewhere()
	job := theirs.DeclareIcebergTable("db.t")
	job.Import("db.t").Passes()
	job.Config.Columns = lt.IcebergColumns("a", "tip")
	theirs.Apply()
	w.Plan().Says(checks.DriftUndone, "  db.t: removes the column tip\n")

	table.Config.Columns = job.Config.Columns
	w.Apply() // It is empty, and so only saves the refreshed state.
	table.Config.Columns = lt.IcebergColumns("a")
	w.Plan().Says(checks.DriftUndone, "  db.t: removes the column tip\n")
}

func TestATablesPlanNamesTheViewsOfOthersThatItWouldBreak(t *testing.T) {
	w := lt.NewWorld(t)
	table := w.DeclareTable("db.t")
	table.Config.Columns, table.Config.AllowUnsafe = lt.Columns("a", "b"), plan.Set(true)
	w.Apply()
	theirs := w.Elsewhere()
	theirs.DeclareView("db.v").Config.SQL = plan.Set("SELECT b AS a FROM db.t")
	theirs.Apply()

	table.Config.Columns = lt.Columns("a")
	w.Plan().Says(checks.OtherViews, "The plan may break db.v\n")
	w.PlanDestroy().Says(checks.OtherViews, "  db.v: this plan drops or renames db.t")
}
