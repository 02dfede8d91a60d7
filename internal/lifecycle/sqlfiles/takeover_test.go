package sqlfiles_test

import (
	"os"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/problem"
)

// madeElsewhere returns a folder without a state, whose objects another configuration has made.
func madeElsewhere(t *testing.T, statements ...string) folder {
	t.Helper()
	w := lt.NewWorld(t)
	declareFolder(w.Elsewhere(), "theirs", statements...).Apply()
	return declareFolder(w, "sql", statements...)
}

func TestMatchingObjectsAreTakenOver(t *testing.T) {
	f := madeElsewhere(t, everyKind...)
	f.WithoutWrites(func() { f.Apply(checks.ObjectsTakenOver) })
	f.PlanDestroy().Apply().Passes()
	f.WantObjects()
}

func TestAnObjectThatDiffersIsNotTakenOver(t *testing.T) {
	for name, c := range map[string]struct {
		stored, declared string
		want             problem.Check
	}{
		"another type":     {table("t"), "CREATE EXTERNAL TABLE t (a int) STORED AS PARQUET", checks.AlreadyExists},
		"a column less":    {table("t"), "CREATE EXTERNAL TABLE t (a string, b int) STORED AS PARQUET", checks.AlreadyExists},
		"a partition key":  {partitioned("t", "day"), table("t"), checks.AlreadyExists},
		"another class":    {function("f"), "CREATE FUNCTION f AS 'com.example.Other'", checks.AlreadyExists},
		"a view":           {view("t", "keep"), table("t"), checks.ObjectKind},
		"an Iceberg table": {iceberg("t"), table("t"), checks.ObjectKind},
	} {
		t.Run(name, func(t *testing.T) {
			f := madeElsewhere(t, keep, c.stored)
			f.write(keep, c.declared)
			f.Plan().Fails(c.want)
		})
	}
}

func TestWhatAFailedCreateMadeIsTakenOverNext(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", everyKind...)
	f.Refuse("AddTable", "sales.v")
	found := f.Plan().Apply()
	found.Fails(checks.OperationFailed)
	lt.Want(f.World, "the warnings of what stays", len(found.List.Of(checks.PartlyCreated)), 1)
	lt.Want(f.World, "the state", f.State, nil)
	origin := f.Origin("sales.t")

	f.Mend()
	f.Apply(checks.ObjectsTakenOver)
	f.WantObjects(everyKindsIDs...)
	f.WantOrigin("sales.t", origin)
}

func TestAnImportedObjectIsDroppedOnlyAfterTheFilesHaveListedIt(t *testing.T) {
	f := madeElsewhere(t, everyKind...)
	f.Import("sales").Passes()
	destroy := f.PlanDestroy()
	destroy.Passes(checks.ObjectsStay)
	f.WithoutWrites(func() { destroy.Apply().Passes() })

	f.Import("sales").Passes()
	f.write("CREATE DATABASE sales", table("sales.t"), "ALTER TABLE sales.t ADD COLUMNS (b int)", function("sales.f"))
	f.Apply(checks.ObjectsStay)
	f.WantObjects(everyKindsIDs...)
	f.WantColumns("sales.t", "a", "b")

	f.write("CREATE DATABASE sales", table("sales.t"), "ALTER TABLE sales.t ADD COLUMNS (b int)")
	f.Apply(checks.ObjectsDropped)
	f.WantObjects("sales", "sales.i", "sales.t", "sales.v")
}

func TestAnImportNeedsTheNamesOfDatabases(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", keep)
	f.Import("db,,").Fails(checks.ArgumentValue)
	f.Import("db,missing").Fails(checks.NoSuchDatabase)
}

func TestAnExportImportsWithAnEmptyPlan(t *testing.T) {
	keyed := "CREATE EXTERNAL TABLE sales.k (a string, CONSTRAINT pk PRIMARY KEY (a) DISABLE NOVALIDATE) STORED AS ORC"
	f := madeElsewhere(t, append([]string{keyed, iceberg("sales.lost")}, everyKind...)...)
	f.Must(os.Remove(f.MetadataPath("sales.lost")))
	f.MakeTable("sales.acid")
	f.AlterTable("sales.acid", func(table *catalog.StoredTable) { table.Parameters["transactional"] = "true" })

	objects, ps := sqlfiles.Export(t.Context(), f.Session(), []string{"sales"})
	lt.Findings{T: t, List: ps}.Passes(checks.LeftOut)
	var ids, scripts []string
	for _, o := range objects {
		ids, scripts = append(ids, o.ID()), append(scripts, o.Script())
	}
	lt.Want(f.World, "the exported objects", ids, []string{"sales", "sales.f()", "sales.i", "sales.k", "sales.t", "sales.v"})

	f.write(scripts...)
	f.Import("sales").Passes()
	p := f.Plan()
	p.Passes()
	p.WantActions()
}
