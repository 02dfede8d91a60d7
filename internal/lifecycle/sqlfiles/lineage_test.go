package sqlfiles_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

func TestARotationIsRepeated(t *testing.T) {
	everyForm(t, func(t *testing.T, create func(string, string) string) {
		h := newHistory(t, create("t", "g1"))
		for _, directory := range []string{"g2", "g3", "g4"} {
			h.migrate(create("t_new", directory))
			h.add(rotation...)
			h.wantMoves("t", "t_old", "t_new", "t")
			h.WantObjects("db.t", "db.t_old")
		}
	})
}

func TestARotationDropsTheBackupAndKeepsThePartitions(t *testing.T) {
	h := newHistory(t, located("t_old", "g0"), located("t", "g1"), located("t_new", "g2"),
		"ALTER TABLE t_old ADD PARTITION (day='all')", "ALTER TABLE t ADD PARTITION (day='all')", "ALTER TABLE t_new ADD PARTITION (day='all')")
	h.Config.ForceDestroy = lt.Texts()
	h.AddPartitions("db.t", "day=1")
	h.AddPartitions("db.t_new", "day=2")
	h.add(rotation...)
	h.Apply(checks.ObjectsReplaced, checks.ObjectsRenamed)
	h.WantPartitions("db.t_old", "day=1", "day=all")
	h.WantPartitions("db.t", "day=2", "day=all")
}

func TestAnEnvironmentCatchesUpOnTwoRotations(t *testing.T) {
	h := newHistory(t, located("t", "g1"))
	h.migrate(located("t_new", "g2"))
	h.AddPartitions("db.t", "day=1") // It is dropped as t_old, which force_destroy lists.
	h.add(rotation...)
	h.add(located("t_new", "g3"))
	h.add(rotation...)
	h.wantMoves("t_new", "t_old")
	lt.Want(h.World, "the location of t", h.Table("db.t").Location, h.Location("data/g3"))
}

func TestTablesSwapNames(t *testing.T) {
	for name, create := range map[string]func(string) string{
		"in default directories": table, "Iceberg": iceberg, "views": func(name string) string { return view(name, "keep") },
		"with locations": func(name string) string {
			return located(name, name) + "; ALTER TABLE " + name + " ADD PARTITION (day='1')"
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory(t, keep, create("live"), create("next"))
			for range 3 {
				h.add(swap...)
				h.Plan().Passes(checks.ObjectsRenamed)
				h.wantMoves("live", "next", "next", "live")
				lt.Want(h.World, "the renames", plan.Entries(h.State.Value.LastChanges.Content.Renamed), map[string]string{"db.live": "db.next", "db.next": "db.live"})
			}
			h.add(slices.Concat(swap, swap)...)
			h.Plan().WantActions()
		})
	}
}

func TestRenamedSwapsNamesOnce(t *testing.T) {
	h := newHistory(t, table("live"), table("next"))
	entries := plan.TextMap(map[string]string{"db.live": "db.next", "db.next": "db.live"})
	for range 2 {
		h.Config.Renamed = entries
		h.wantMoves("live", "next", "next", "live")
		h.Config.Renamed = plan.Map[string]{}
		h.WithoutWrites(h.apply)
	}
	h.Config.Renamed = entries
	h.apply()
	h.reimport()
	h.Plan().WantActions()
	h.importUnmarked()
	h.Plan().Fails(checks.LineageUnknown)
}

func TestAReplacementAndAnArchiveAreRepeated(t *testing.T) {
	everyForm(t, func(t *testing.T, create func(string, string) string) {
		h := newHistory(t, create("t", "g0"))
		for _, round := range []string{"1", "2"} {
			h.migrate(create("t_new", "g"+round))
			h.add("DROP TABLE t", rename("t_new", "t"))
			h.wantMoves("t_new", "t")
			h.WantObjects("db.t")
		}
		for _, round := range []string{"3", "4"} {
			h.add("DROP TABLE IF EXISTS t_old", rename("t", "t_old"), create("t", "g"+round))
			h.wantMoves("t", "t_old")
			lt.Want(h.World, "the location of t", h.Table("db.t").Location, h.Location("data/g"+round))
		}
	})
}

func TestATableThatIsMadeAndRenamedAtOnceDoesNotGetTheOldOnesDirectory(t *testing.T) {
	for form, create := range map[string]func(string) string{"Hive": table, "Iceberg": iceberg} {
		t.Run(form, func(t *testing.T) {
			h := newHistory(t, create("t"))
			old := h.Table("db.t").Location
			h.migrate(create("t_new"), "DROP TABLE t", rename("t_new", "t"))
			lt.Want(h.World, "the location", h.Table("db.t").Location, old+"_new")
		})
	}
}

func TestANewTableDoesNotGetTheDirectoryOfOneThatWasMadeAndRenamedAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		statements []string
		directory  string
	}{
		"to a new name":         {[]string{table("a"), rename("a", "t")}, "a"},
		"from a name used anew": {[]string{table("a"), rename("a", "t"), table("a")}, "db-a-1"},
		"from another database": {[]string{"CREATE DATABASE other", table("other.t"), rename("other.t", "db.t")}, "other-t-1"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory(t, keep)
			h.migrate(c.statements...)
			lt.Want(h.World, "the first directory", path.Base(h.Table("db.t").Location), c.directory)
			h.migrate("DROP TABLE t", table("t"))
			lt.Want(h.World, "the second directory", path.Base(h.Table("db.t").Location), "t")
		})
	}
}

func TestANewTableIsRefusedTheDirectoryInWhichAnOldReleaseMadeARenamedOne(t *testing.T) {
	h := newHistory(t, table("t"))
	h.asOldRelease()
	h.squash(table("a"), rename("a", "t"))
	h.Config.ForceDestroy = lt.Texts("db.t")
	h.apply()
	h.add("DROP TABLE t", table("t"))
	h.Plan().Fails(checks.SharedDirectory)
	h.write("DROP TABLE t", table("t")+" LOCATION '$DIR/second'")
	h.apply()
}

func TestARenamedTableKeepsItsDirectoryWhereANewOneWouldBeRefused(t *testing.T) {
	h := newHistory(t, table("t"), table("t_new"))
	h.asOldRelease()
	h.squash(table("a"), rename("a", "t"), table("t_new"))
	h.Config.ForceDestroy = lt.Texts("db.t")
	h.apply()
	h.migrate("DROP TABLE t", rename("t_new", "t"))
	lt.Want(h.World, "the directory", path.Base(h.Table("db.t").Location), "t_new")
}

func TestAnEditedCreateDoesNotPassAnImportedTableOffAsItsReplacement(t *testing.T) {
	for name, c := range map[string]struct{ first, edited string }{
		"a property":      {table("t"), table("t") + " TBLPROPERTIES ('k'='v')"},
		"a column":        {table("t"), "CREATE EXTERNAL TABLE t (a string, b int) STORED AS PARQUET"},
		"a renamed table": {table("a") + ";" + rename("a", "t"), table("a") + " TBLPROPERTIES ('k'='v');" + rename("a", "t")},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory(t, c.first)
			h.importUnmarked()
			h.write(c.edited)
			h.add(table("t_new"), "DROP TABLE t", rename("t_new", "t"))
			h.Plan().Fails(checks.LineageUnknown)
			h.Config.AppliedThrough = plan.Set("1.sql")
			h.apply()
			lt.Want(h.World, "the directory", path.Base(h.Table("db.t").Location), "t_new")
		})
	}
}

func TestADropAndACreateMakeANewTableUnlessTheyClearTheWay(t *testing.T) {
	create := partitioned("t", "day")
	for name, c := range map[string]struct {
		statements []string
		isEdit     bool
	}{
		"at the head of a script": {[]string{"DROP TABLE IF EXISTS t", create}, true},
		"OR REPLACE":              {[]string{strings.Replace(create, "CREATE", "CREATE OR REPLACE", 1)}, true},
		"without IF EXISTS":       {[]string{"DROP TABLE t", create}, false},
		"after a rename":          {[]string{rename("t", "u"), rename("u", "t"), "DROP TABLE IF EXISTS t", create}, false},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory(t, "DROP TABLE IF EXISTS t", create)
			h.AddPartitions("db.t", "day=1")
			h.add(c.statements...)
			if c.isEdit {
				h.wantMoves("t", "t")
				return
			}
			h.Plan().Fails(checks.TableHasData)
			h.Config.ForceDestroy = lt.Texts("db.t")
			h.Apply(checks.ObjectsReplaced)
			h.WantPartitions("db.t")
		})
	}
}

func TestTheFirstMigrationAfterAnImportOrAnUpgrade(t *testing.T) {
	for start, forget := range map[string]func(*history){
		"an import":     (*history).importUnmarked,
		"a lost state":  func(h *history) { h.unmark(); h.State = nil; h.Plan().Apply().Succeeds() },
		"an old state":  func(h *history) { h.asOldRelease("db.t", "db.t_old", "db.t_new", "db.t") },
		"a kept record": (*history).reimport,
	} {
		for name, c := range map[string]struct{ statements, moves []string }{
			"a rotation":    {rotation, []string{"t", "t_old", "t_new", "t"}},
			"a replacement": {[]string{"DROP TABLE t", rename("t_new", "t")}, []string{"t_new", "t", "t_old", "t_old"}},
			"a swap":        {swap, []string{"live", "next", "next", "live"}},
		} {
			t.Run(name+" after "+start, func(t *testing.T) {
				h := newHistory(t, located("t", "g1"), located("t_new", "g2"), table("live"), table("next"))
				h.migrate(append(slices.Clone(rotation), located("t_new", "g3"))...)
				forget(h)
				h.Plan().WantActions()
				h.add(c.statements...)
				h.wantMoves(c.moves...)
			})
		}
	}
}

func TestAnOldRenameIsNotRunAgainAfterAnImport(t *testing.T) {
	for name, entries := range map[string]plan.Map[string]{"a statement": {}, "an entry": renames("db.a", "db.b")} {
		t.Run(name, func(t *testing.T) {
			h := newHistory(t, located("a", "first"))
			if h.Config.Renamed = entries; entries.IsNull() {
				h.add(rename("a", "b"), located("a", "second"))
			} else {
				h.squash(located("b", "first"), located("a", "second"))
			}
			h.apply()
			h.importUnmarked()
			h.Drop("db.b")
			h.wantMoves("a", "a")
			h.WantObjects("db.a", "db.b")
		})
	}
}

func TestAnImportedNamesakeOfADroppedTableStays(t *testing.T) {
	h := newHistory(t, keep, "CREATE EXTERNAL TABLE t (b int) STORED AS ORC", "DROP TABLE t")
	h.MakeTable("db.t")
	h.Import("db").Succeeds()
	h.Apply(checks.ObjectsStay)
	h.WantObjects("db.keep", "db.t")
}

func TestAppliedThroughDecidesWhatTheTablesCannot(t *testing.T) {
	for through, isReplaced := range map[string]bool{"1.sql": true, "sql/2.sql": false, "2.sql:2": false} {
		t.Run(through, func(t *testing.T) {
			h := newHistory(t, table("t"))
			h.importUnmarked()
			h.add("DROP TABLE t", table("t"))
			h.Plan().Fails(checks.LineageUnknown)
			h.Config.AppliedThrough = plan.Set("3.sql")
			h.Plan().Fails(checks.ArgumentValue)

			origin := h.Origin("db.t")
			h.Config.AppliedThrough = plan.Set(through)
			h.apply()
			h.Config.AppliedThrough = plan.Text{}
			h.WithoutWrites(h.apply)
			lt.Want(h.World, "whether the table is another", h.Origin("db.t") != origin, isReplaced)
		})
	}
}

func TestWhatAnOldReleaseTookForAnEditPlansEmpty(t *testing.T) {
	for name, c := range map[string]struct {
		second   string
		warnings []problem.Check
	}{
		"the same table":   {table("t"), []problem.Check{checks.LineageUnknown}},
		"one of two kinds": {"CREATE EXTERNAL TABLE t (a string, b int) STORED AS PARQUET", nil},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory(t, c.second)
			h.Config.ForceDestroy = lt.Texts()
			h.asOldRelease()
			h.squash(table("t"), "DROP TABLE t", c.second)
			p := h.Plan()
			p.Passes(c.warnings...)
			p.WantActions()
		})
	}
}

func TestMigrationsThatAnEngineHasRunAreNotRunAgain(t *testing.T) {
	h := newHistory(t, located("t_old", "g0"), located("t", "g1"), located("t_new", "g2"))
	h.Drop("db.t_old")
	h.AlterTable("db.t", func(table *catalog.StoredTable) { table.Name = "t_old" })
	h.AlterTable("db.t_new", func(table *catalog.StoredTable) { table.Name = "t" })
	h.add(rotation...)
	h.WithoutWrites(h.apply)
}

func TestARevertTakesTablesBack(t *testing.T) {
	everyForm(t, func(t *testing.T, create func(string, string) string) {
		h := newHistory(t, create("t", "g1"), create("t_new", "g2"), create("live", "blue"), create("next", "green"))
		h.migrate(slices.Concat(rotation, swap)...)
		h.revert()
		h.wantMoves("t_old", "t", "t", "t_new", "live", "next", "next", "live")
	})
}

func TestARevertThatCannotBeMadeIsRefused(t *testing.T) {
	for name, c := range map[string]struct{ first, second []string }{
		"a swap that could be a squash": {[]string{table("live"), table("next")}, swap},
		"a replacement":                 {[]string{located("t", "g1")}, []string{located("t_new", "g2"), "DROP TABLE t", rename("t_new", "t")}},
		"a replacement without a comment": {[]string{"CREATE EXTERNAL TABLE t (a int) COMMENT 'First' STORED AS ORC"},
			[]string{"CREATE EXTERNAL TABLE t_new (a int) STORED AS ORC", "DROP TABLE t", rename("t_new", "t")}},
		"a replacement with the first columns": {[]string{points, "ALTER TABLE t RENAME COLUMN x TO y"},
			[]string{strings.Replace(points, "TABLE t", "TABLE t_new", 1), "DROP TABLE t", rename("t_new", "t")}},
		"a new table with other columns": {[]string{table("t")}, []string{"DROP TABLE t", "CREATE EXTERNAL TABLE t (b int) STORED AS ORC"}},
		"a rename with a move":           {[]string{table("t") + " LOCATION '$DIR/1'"}, []string{rename("t", "u"), "ALTER TABLE u SET LOCATION '$DIR/2'"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory(t, c.first...)
			h.migrate(c.second...)
			h.revert()
			h.Plan().Fails(checks.LineageUnknown)
		})
	}
}

func TestASquashChangesNoTableAndMigrationsGoOn(t *testing.T) {
	for name, meanwhile := range map[string]func(*history){
		"applied":   func(h *history) { h.Plan().Passes(checks.LineageRenewed); h.wantMoves("t", "t", "live", "live") },
		"imported":  func(h *history) { h.reimport(); h.Plan().WantActions() },
		"caught up": func(*history) {},
	} {
		t.Run(name, func(t *testing.T) {
			everyForm(t, func(t *testing.T, create func(string, string) string) {
				h := newHistory(t, create("t", "g1"), create("t_new", "g2"), create("live", "blue"), create("next", "green"))
				h.migrate(slices.Concat(rotation, swap)...)
				h.squash(create("t", "g2"), create("t_old", "g1"), create("live", "green"), create("next", "blue"))
				meanwhile(h)
				// A record from before the squash says that these have been run.
				h.add(slices.Concat([]string{create("t_new", "g3")}, rotation, swap)...)
				before := h.identities()
				h.kill(1)
				h.apply()
				h.wantIdentities(before, "t", "t_old", "live", "next", "next", "live")
			})
		})
	}
}

func TestACreateIsEditedInPlaceAfterItsTableWasRenamed(t *testing.T) {
	h := newHistory(t, table("live"), table("next"))
	h.migrate(swap...)
	h.file = "sql/1.sql"
	h.write("CREATE EXTERNAL TABLE live (a string, b int) STORED AS PARQUET", table("next"))
	h.wantMoves("live", "live", "next", "next")
	h.WantColumns("db.next", "a", "b")
}

func TestARebuildIsGivenUpAfterAnEarlierOne(t *testing.T) {
	h := newHistory(t, table("t"), table("t_new"))
	h.migrate("DROP TABLE t", rename("t_new", "t"))
	h.migrate(table("t_new") + " LOCATION '$DIR/third'")
	h.revert()
	h.wantMoves("t", "t")
	h.WantObjects("db.t")
}

func TestFilesThatLoseALocationAreNoSquash(t *testing.T) {
	h := newHistory(t, table("t"))
	h.migrate("DROP TABLE t", table("t")+" LOCATION '$DIR/second'")
	h.revert()
	h.Plan().Fails(checks.LineageUnknown)
}

func TestTheDropOfAPartitionThatNoStateHasHeldIsNotPassedOver(t *testing.T) {
	h := newHistory(t, located("t", "g1"), "ALTER TABLE t ADD PARTITION (day='1')")
	h.reimport()
	const drop = "ALTER TABLE t DROP PARTITION (day='1')"
	h.add(drop)
	h.Plan().Fails(checks.UndeclaredTarget)
	h.revert()
	h.apply()
	h.migrate(drop)
	h.WantPartitions("db.t")
	h.reimport()
	h.Plan().WantActions()
}

func TestTheDropOfAJobsPartitionIsNotPassedOverWhileItsTableGivesUpItsName(t *testing.T) {
	h := newHistory(t, located("t", "g1"), located("t_new", "g2"))
	h.AddPartitions("db.t", "day=1")
	h.add(append(slices.Clone(rotation), "ALTER TABLE t_old DROP PARTITION (day='1')")...)
	h.Plan().Fails(checks.UndeclaredTarget)
}
