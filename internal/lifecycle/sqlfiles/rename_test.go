package sqlfiles_test

import (
	"testing"

	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store/memory"
)

func TestARenameKeepsTheObject(t *testing.T) {
	statements := map[string]func(name string) string{
		"table": table, "iceberg": iceberg, "view": func(name string) string { return view(name, "keep") },
	}
	for kind, statement := range statements {
		t.Run(kind+" by the argument", func(t *testing.T) {
			f := applied(t, keep, statement("t"))
			f.write(keep, statement("u"))
			f.Config.Renamed = renames("db.t", "db.u")
			f.wantRenamed("db.t", "db.u")
			f.WantObjects("db.keep", "db.u")
		})
		t.Run(kind+" by a statement", func(t *testing.T) {
			f := applied(t, keep, statement("t"))
			alter := "ALTER TABLE"
			if kind == "view" {
				alter = "ALTER VIEW"
			}
			f.write(keep, statement("t"), alter+" t RENAME TO u")
			f.wantRenamed("db.t", "db.u")
			f.WantObjects("db.keep", "db.u")
		})
	}
}

// wantRenamed applies the files, and checks that this renames an object.
func (f folder) wantRenamed(from, to string, otherWarnings ...problem.Check) {
	f.T.Helper()
	origin := f.Origin(from)
	f.Apply(append(otherWarnings, checks.ObjectsRenamed)...)
	f.WantOrigin(to, origin)
}

func TestASlipInRenamedDropsNothing(t *testing.T) {
	for name, after := range map[string][]string{
		"the new name is not declared": {keep, table("u"), table("other")},
		"it is of another kind":        {keep, table("u"), view("new", "keep")},
	} {
		t.Run(name, func(t *testing.T) {
			f := applied(t, keep, table("t"), table("u"))
			f.write(after...)
			f.Config.Renamed = renames("db.t", "db.new")
			f.Plan().Fails(checks.RenamedEntry)
			f.Config.Renamed = renames("db.t", "db.u")
			f.Plan().Fails(checks.RenamedEntry)
		})
	}
}

func TestARenameNeedsAFreeName(t *testing.T) {
	f := applied(t, table("t"))
	f.MakeTable("db.u")
	f.write(table("t"), "ALTER TABLE t RENAME TO u")
	f.Plan().Fails(checks.AlreadyExists)
}

func TestANameIsUsedAgainWithADirectoryOfItsOwn(t *testing.T) {
	f := applied(t, table("t"))
	f.write(table("t"), "ALTER TABLE t RENAME TO old", table("t"))
	f.Plan().Fails(checks.SharedDirectory)
	f.write(table("t"), "ALTER TABLE t RENAME TO old", table("t")+" LOCATION '$DIR/new'")
	f.wantRenamed("db.t", "db.old")
	f.WantObjects("db.old", "db.t")

	// The statement has done its work, and does not rename the successor once the old table is gone.
	successor := f.Origin("db.t")
	f.Drop("db.old")
	f.Apply(checks.DriftUndone)
	f.WantOrigin("db.t", successor)
}

func TestATableTakesThePlaceOfOneThatTheFilesDrop(t *testing.T) {
	f := applied(t, table("t"), table("next"))
	f.write(table("t"), table("next"), "DROP TABLE t", "ALTER TABLE next RENAME TO t")
	f.wantRenamed("db.next", "db.t", checks.ObjectsReplaced)
	f.WantObjects("db.t")
}

func TestATableMovesOutOfADatabaseThatIsDropped(t *testing.T) {
	f := applied(t, "CREATE DATABASE old", table("old.t"))
	f.write("CREATE DATABASE new", table("new.t"))
	f.Config.Renamed = renames("old.t", "new.t")
	f.wantRenamed("old.t", "new.t", checks.ObjectsDropped)
	f.WantObjects("new", "new.t")
}

func TestAPlannedRenameDoesNotBecomeADrop(t *testing.T) {
	for name, c := range map[string]struct {
		lateEdit bool
		want     problem.Check
	}{
		"before the apply": {false, lt.InconsistentPlan},
		"during the apply": {true, checks.StalePlan},
	} {
		t.Run(name, func(t *testing.T) {
			f := applied(t, table("t"))
			f.write(table("t"), "ALTER TABLE t RENAME TO u")
			p := f.Plan()
			if edit := func() { f.write(table("u")) }; c.lateEdit {
				p.BeforeWrite = edit
			} else {
				edit()
			}
			f.WithoutWrites(func() { p.Apply().Fails(c.want) })
		})
	}
}

func TestAnUnconfirmedRenameIsNotMadeTwice(t *testing.T) {
	for name, c := range map[string]struct {
		fault memory.Fault
		next  []problem.Check
	}{
		"it arrived":        {memory.LoseAnswer, nil},
		"it did not arrive": {memory.LoseRequest, []problem.Check{checks.ObjectsRenamed}},
	} {
		t.Run(name, func(t *testing.T) {
			added := "ALTER TABLE t ADD PARTITION (day='1')"
			f := applied(t, partitioned("t", "day"), added)
			origin := f.Origin("db.t")
			f.write(partitioned("t", "day"), added, "ALTER TABLE t RENAME TO u")
			p := f.Plan()
			f.CutOffAt("PutTable", c.fault)
			p.Apply().Fails(checks.OperationFailed)
			f.Mend()
			f.Apply(c.next...)
			f.WantObjects("db.u")
			f.WantOrigin("db.u", origin)
			f.WantPartitions("db.u", "day=1")
		})
	}
}
