package sqlfiles_test

import (
	"slices"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/store/memory"
)

func withConstraint(name, constraint string) string {
	return "CREATE EXTERNAL TABLE " + name + " (a string, b string, CONSTRAINT " + constraint + " DISABLE NOVALIDATE) STORED AS PARQUET"
}

func withoutConstraint(name string) string {
	return "CREATE EXTERNAL TABLE " + name + " (a string, b string) STORED AS PARQUET"
}

var (
	parent = withConstraint("parent", "pk PRIMARY KEY (a)")
	child  = withConstraint("child", "fk FOREIGN KEY (a) REFERENCES parent (a)")
)

func (f folder) wantConstraints(table string, names ...string) {
	f.T.Helper()
	stored, err := f.Other.Constraints(f.T.Context(), ddl.KeyOf(table))
	f.Must(err)
	var found []string
	for _, c := range stored {
		found = append(found, c.Name)
	}
	slices.Sort(found)
	lt.Want(f.World, "the constraints of "+table, found, names)
}

func TestKeysAreAddedRepairedAndDroppedInOrder(t *testing.T) {
	f := applied(t, child, parent)
	f.wantConstraints("db.parent", "pk")
	f.wantConstraints("db.child", "fk")

	f.Must(f.Other.DropConstraints(t.Context(), ddl.KeyOf("db.child"), []catalog.Constraint{{Name: "fk", Kind: catalog.ForeignKey}}))
	f.wantConstraints("db.child")
	f.Apply(checks.DriftUndone)
	f.wantConstraints("db.child", "fk")

	f.write(withoutConstraint("parent"), withoutConstraint("child"))
	f.Apply()
	f.wantConstraints("db.parent")
	f.wantConstraints("db.child")
}

func TestTablesWithKeysAreDestroyed(t *testing.T) {
	f := applied(t, parent, child)
	f.PlanDestroy().Apply().Passes()
	f.WantObjects()
}

func TestAnotherClientsConstraintStays(t *testing.T) {
	f := applied(t, withConstraint("t", "ours UNIQUE (b)"))
	theirs := catalog.Constraint{Name: "theirs", Kind: catalog.PrimaryKey, Columns: []string{"a"}}
	f.Must(f.Other.AddConstraints(t.Context(), ddl.KeyOf("db.t"), []catalog.Constraint{theirs}))
	f.write(withConstraint("t", "pk PRIMARY KEY (b)"))
	f.Plan().Fails(checks.AlreadyExists)
	f.write(withoutConstraint("t"))
	f.Apply()
	f.wantConstraints("db.t", "theirs")
}

func TestAConstraintOfATableThatWasMadeAnewStays(t *testing.T) {
	f := applied(t, parent)
	f.write(withoutConstraint("parent"))
	p := f.Plan()
	f.Drop("db.parent")
	declareFolder(f.Elsewhere(), "theirs", parent).Apply()
	p.Apply().Fails(checks.StalePlan)
	f.wantConstraints("db.parent", "pk")
}

func TestAForeignKeyNeedsAPrimaryKey(t *testing.T) {
	w := lt.NewWorld(t)
	w.MakeTable("db.parent")
	declareFolder(w, "sql", child).Plan().Fails(checks.Constraint)
}

func TestAServerWithoutConstraintsPlansEmpty(t *testing.T) {
	f := declareFolder(lt.NewWorld(t, memory.Like(memory.Hive12)), "sql", parent, child)
	f.Plan().Fails(checks.ConstraintNotStored)
	f.Config.WarnOnly = lt.Texts(checks.ConstraintNotStored.Name)
	f.Apply(checks.ConstraintNotStored)
	f.WantObjects("db.child", "db.parent")

	// Neither the tables that the state holds nor those that are taken over need the waiver.
	f.Config.WarnOnly = lt.Texts()
	f.Plan().Passes()
	declareFolder(f.Elsewhere(), "other", parent, child).Apply(checks.ConstraintNotStored, checks.ObjectsTakenOver)
}
