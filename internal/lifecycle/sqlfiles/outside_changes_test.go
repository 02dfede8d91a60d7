package sqlfiles_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
)

func addTip(stored *catalog.StoredTable) {
	stored.Columns = append(stored.Columns, catalog.Column{Name: "tip", Type: "double"})
}

// colleague has another configuration, which has taken over a folder's objects, apply other statements.
func (f folder) colleague(before []string, after ...string) {
	f.T.Helper()
	theirs := declareFolder(f.Elsewhere(), "colleague", before...)
	theirs.Plan().Apply().Succeeds()
	theirs.Config.AllowUnsafe = lt.Texts("*")
	theirs.write(after...)
	theirs.Plan().Apply().Succeeds()
}

func TestOneWarningHasALineForEachObjectWhoseDriftIsUndone(t *testing.T) {
	owning := "CREATE EXTERNAL TABLE t (a string, n int) STORED AS PARQUET LOCATION '$DIR/t' TBLPROPERTIES ('team' = 'a', 'tier' = '1')"
	statements := []string{keep, owning, view("v", "keep"), function("f"), iceberg("i"), table("gone"), "CREATE DATABASE sales WITH DBPROPERTIES ('k' = '1')"}
	f := applied(t, statements...)
	f.colleague(statements, keep, owning, view("v", "keep")+" WHERE a > ''", "CREATE FUNCTION f AS 'com.example.Other'",
		iceberg("i"), "ALTER TABLE i ADD COLUMN tip double", "CREATE DATABASE sales WITH DBPROPERTIES ('k' = '2')")
	f.AlterTable("db.t", func(stored *catalog.StoredTable) {
		stored.Columns[1].Type, stored.Location = "bigint", f.Location("elsewhere")
		addTip(stored)
		stored.Parameters["team"], stored.Parameters["not_owned"] = "b", "x"
		delete(stored.Parameters, "tier")
	})
	p := f.Plan()
	lt.Want(f.World, "the warnings", len(p.List.Of(checks.DriftUndone)), 1)
	p.Says(checks.DriftUndone, "metastore export -update", strings.Join([]string{
		"  db.f(): resets the class",
		"  db.gone: creates it again",
		"  db.i: removes the column tip",
		"  db.t: removes the column tip; puts back the property tier; resets the type of n, the location, the property team",
		"  db.v: resets the query",
		"  sales: resets the property k\n",
	}, "\n"))
}

func TestAnEditOfTheFilesIsNotTakenForDrift(t *testing.T) {
	f := applied(t, "CREATE EXTERNAL TABLE t (a string, b int) COMMENT 'old' STORED AS PARQUET")
	f.AlterTable("db.t", addTip)
	f.write("CREATE EXTERNAL TABLE t (a string, b int, tip double) COMMENT 'new' STORED AS PARQUET", "ALTER TABLE t DROP COLUMN b")
	f.Apply()
}

func TestDriftIsRememberedUntilItIsUndone(t *testing.T) {
	f := applied(t, table("t")+" TBLPROPERTIES ('team' = 'a')")
	f.AlterTable("db.t", func(stored *catalog.StoredTable) { stored.Parameters["team"] = "b" })
	f.Refuse("PutTable")
	f.Plan().Apply().Fails(checks.OperationFailed)
	f.Mend()
	f.PlanWithoutRefresh().Passes(checks.DriftUndone)
	f.Apply(checks.DriftUndone)

	f.write(table("t") + " TBLPROPERTIES ('team' = 'c')")
	f.Apply()
}

func TestDriftThatTheFilesHaveTakenInIsForgotten(t *testing.T) {
	statements := []string{table("t"), view("v", "t")}
	f := applied(t, statements...)
	accepted := []string{table("t"), "ALTER TABLE t ADD COLUMNS (tip double)", view("v", "t") + " WHERE tip > 0"}
	f.colleague(statements, accepted...)
	f.write(accepted...)
	p := f.Plan()
	p.WantActions()
	p.Apply().Passes()

	f.write(append(accepted[:2:2], "ALTER TABLE t DROP COLUMN tip", view("v", "t"))...)
	f.Apply()
}

func TestTheWarningOfDriftQuotesNoValue(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", table("t")+" TBLPROPERTIES ('endpoint' = '${endpoint}')")
	f.Config.Variables = plan.TextMap(map[string]string{"endpoint": "first-value"})
	f.Apply()
	f.AlterTable("db.t", func(stored *catalog.StoredTable) { stored.Parameters["endpoint"] = "second-value" })
	p := f.Plan()
	p.Says(checks.DriftUndone, "db.t: resets the property endpoint\n")
	lt.Want(f.World, "whether it has a value", strings.Contains(p.Text(checks.DriftUndone), "-value"), false)
}
