package sqlfiles_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
)

func numbered(count int, statement func(name string) string) (statements []string) {
	for i := range count {
		statements = append(statements, statement(fmt.Sprint("t", i)))
	}
	return statements
}

func TestMaxDropCountsTheDropsThatNoStatementAsksFor(t *testing.T) {
	six := numbered(6, table)
	for name, c := range map[string]struct {
		statements []string
		configure  func(*plan.DDL)
		refused    bool
	}{
		"six leave":              {nil, func(*plan.DDL) {}, true},
		"five leave":             {six[:1], func(*plan.DDL) {}, false},
		"six are allowed":        {nil, func(config *plan.DDL) { config.MaxDrop = plan.Set[int64](6) }, false},
		"none is allowed":        {six[:5], func(config *plan.DDL) { config.MaxDrop = plan.Set[int64](0) }, true},
		"one of six is kept":     {nil, func(config *plan.DDL) { config.Forget = lt.Texts("*.t0") }, false},
		"statements drop all":    {append(six, numbered(6, func(name string) string { return "DROP TABLE " + name })...), func(*plan.DDL) {}, false},
		"a DROP takes the place": {[]string{"DROP TABLE IF EXISTS t0"}, func(*plan.DDL) {}, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := applied(t, append([]string{keep}, six...)...)
			f.write(append([]string{keep}, c.statements...)...)
			if c.configure(&f.Config); c.refused {
				f.Plan().Fails(checks.MaxDrop)
			} else {
				f.Apply(checks.ObjectsDropped)
			}
		})
	}
}

func TestMaxDropIsNoChangeAndDoesNotLimitADestroy(t *testing.T) {
	f := applied(t, numbered(6, table)...)
	f.Config.MaxDrop = plan.Set[int64](0)
	f.Plan().WantActions()
	f.PlanDestroy().Apply().Passes()
	f.WantObjects()
}

var twoTables = table("a") + ";\n-- The second table.\n" + table("b") + "; -- The end.\n"

// withSubfolder returns a folder whose sub-folder has the tables a and b in one file, and c in another.
func withSubfolder(t *testing.T) folder {
	t.Helper()
	f := declareFolder(lt.NewWorld(t), "sql", keep)
	f.WriteFile("sql/sub/ab.sql", twoTables)
	f.WriteFile("sql/sub/c.sql", table("c"))
	f.Apply()
	return f
}

func TestFilesThatGoByAccidentDropNothing(t *testing.T) {
	for name, accident := range map[string]func(folder){
		"the folder is missing":              func(f folder) { f.Must(os.RemoveAll(f.Path("sql/sub"))) },
		"the folder is emptied":              func(f folder) { f.Must(os.RemoveAll(f.Path("sql/sub"))); f.WriteFile("sql/sub/.git", "") },
		"a file is emptied":                  func(f folder) { f.WriteFile("sql/sub/c.sql", "") },
		"a file is cut off in a statement":   func(f folder) { f.WriteFile("sql/sub/ab.sql", table("a")) },
		"a file is cut off in a comment":     func(f folder) { f.WriteFile("sql/sub/ab.sql", table("a")+";\n-- The sec") },
		"a list of files lacks the folder's": func(f folder) { f.Config.Paths = lt.Texts(f.Path(f.file)) },
		"a checkout elsewhere lacks the folder": func(f folder) {
			f.Must(os.RemoveAll(f.Path("sql")))
			f.WriteFile("elsewhere/1.sql", keep+";")
			f.Config.Paths = lt.Texts(f.Path("elsewhere"))
		},
		"the folder goes after a table has moved there": func(f folder) {
			f.Must(os.Mkdir(f.Path("sql/new"), 0o750))
			f.Must(os.Rename(f.Path("sql/sub/c.sql"), f.Path("sql/new/c.sql")))
			f.Apply()
			f.Must(os.RemoveAll(f.Path("sql/new")))
		},
		"the state does not say where a table was": func(f folder) {
			f.State.Memory.Folders = nil
			f.Must(os.Remove(f.Path("sql/sub/c.sql")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := withSubfolder(t)
			accident(f)
			f.Plan().Fails(checks.MissingFiles)
			f.PlanWithoutRefresh().Fails(checks.MissingFiles)
			f.Config.WarnOnly = lt.Texts("missing_files:db.*")
			f.Apply(checks.MissingFiles, checks.ObjectsDropped)
		})
	}
}

func TestAStatementThatIsDeletedOnPurposeDropsItsObject(t *testing.T) {
	for name, edit := range map[string]func(folder){
		"a file's first statement":      func(f folder) { f.WriteFile("sql/sub/ab.sql", table("b")+";") },
		"its last, but not the comment": func(f folder) { f.WriteFile("sql/sub/ab.sql", table("a")+";\n-- The second table.\n") },
		"its last, in a block comment":  func(f folder) { f.WriteFile("sql/sub/ab.sql", table("a")+";\n/* "+table("b")+"; */\n") },
		"a file among others":           func(f folder) { f.Must(os.Remove(f.Path("sql/sub/c.sql"))) },
		"a file, in a checkout elsewhere": func(f folder) {
			f.Must(os.Remove(f.Path("sql/sub/c.sql")))
			f.Must(os.Rename(f.Path("sql"), f.Path("elsewhere")))
			f.Config.Paths = lt.Texts(f.Path("elsewhere"))
		},
		"a folder, with a DROP for each table": func(f folder) {
			f.Must(os.RemoveAll(f.Path("sql/sub")))
			f.write(keep, "DROP TABLE a", "DROP TABLE b", "DROP TABLE c")
		},
		"a file, once an empty plan of an earlier release's state is applied": func(f folder) {
			f.State.Memory.Folders = nil
			f.Apply()
			f.Must(os.Remove(f.Path("sql/sub/c.sql")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := withSubfolder(t)
			edit(f)
			f.Apply(checks.ObjectsDropped)
		})
	}
}

func TestAScriptThatClearsTheWayDoesNotAskForTheDropOfAMissingFolder(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", "DROP TABLE IF EXISTS a", keep)
	f.WriteFile("sql/sub/a.sql", table("a"))
	f.Apply()
	f.Must(os.RemoveAll(f.Path("sql/sub")))
	f.Plan().Fails(checks.MissingFiles)
}

func TestAScriptThatClearsTheWayIsNotedByAnEmptyPlan(t *testing.T) {
	f := withSubfolder(t)
	f.write("DROP TABLE IF EXISTS a", "DROP TABLE IF EXISTS b", "DROP TABLE IF EXISTS c", keep)
	f.Plan().WantActions()
	f.Apply()
	f.Must(os.RemoveAll(f.Path("sql/sub")))
	f.Plan().Fails(checks.MissingFiles)
}

func addDay(day string) string { return "ALTER TABLE t ADD PARTITION (day='" + day + "');\n" }

// withAmendments returns a folder whose sub-folders only change what its own file creates.
func withAmendments(t *testing.T) folder {
	t.Helper()
	f := declareFolder(lt.NewWorld(t), "sql", partitioned("t", "day"), table("old"), view("v", "t"), "CREATE DATABASE d")
	f.WriteFile("sql/2025/days.sql", addDay("1")+addDay("2"))
	f.WriteFile("sql/2026/days.sql", addDay("3"))
	f.WriteFile("sql/team/1.sql", "ALTER TABLE t SET TBLPROPERTIES ('team' = 'maps');")
	f.WriteFile("sql/names/1.sql", "ALTER TABLE old RENAME TO new;")
	f.WriteFile("sql/views/1.sql", "CREATE OR REPLACE VIEW v AS SELECT a FROM t WHERE a > 'x';")
	f.WriteFile("sql/owners/1.sql", "ALTER DATABASE d SET DBPROPERTIES ('team' = 'maps');")
	f.Apply()
	return f
}

func TestFilesThatGoByAccidentUndoNothing(t *testing.T) {
	lose := func(name string) func(folder) { return func(f folder) { f.Must(os.RemoveAll(f.Path("sql/" + name))) } }
	for name, accident := range map[string]func(folder){
		"partitions are missing":      lose("2025"),
		"a property is missing":       lose("team"),
		"a rename is missing":         lose("names"),
		"a view's query is missing":   lose("views"),
		"a database's one is missing": lose("owners"),
		"a file is emptied":           func(f folder) { f.WriteFile("sql/2026/days.sql", "") },
		"a file is cut off":           func(f folder) { f.WriteFile("sql/2025/days.sql", "ALTER TABLE t ADD PARTITION (day='1')") },
		"a checkout elsewhere lacks a folder": func(f folder) {
			lose("2025")(f)
			f.Must(os.Rename(f.Path("sql"), f.Path("elsewhere")))
			f.Config.Paths = lt.Texts(f.Path("elsewhere"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := withAmendments(t)
			accident(f)
			f.Plan().Fails(checks.MissingFiles)
			f.PlanWithoutRefresh().Fails(checks.MissingFiles)
			f.Config.WarnOnly = lt.Texts("missing_files")
			f.Plan().Apply().Succeeds()

			f.Config.WarnOnly = plan.List[string]{}
			f.WriteFile(strings.TrimPrefix(f.Config.Paths.Content[0].Content, f.Path(""))+"/z.sql", addDay("9")+"ALTER VIEW v AS SELECT a FROM t WHERE a > 'y'")
			f.Apply()
		})
	}
}

func TestAmendmentsThatAreMovedOrDeletedOnPurpose(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(folder)
		days []string
	}{
		"a statement is deleted": {func(f folder) { f.WriteFile("sql/2025/days.sql", addDay("1")) }, []string{"day=1", "day=3"}},
		"a DROP lacks its semicolon": {
			func(f folder) { f.WriteFile("sql/2026/days.sql", addDay("3")+"ALTER TABLE t DROP PARTITION (day='1')") }, []string{"day=2", "day=3"},
		},
		"a folder is renamed, and its file edited": {func(f folder) {
			f.Must(os.RemoveAll(f.Path("sql/2025")))
			f.WriteFile("sql/archive/days.sql", addDay("1"))
		}, []string{"day=1", "day=3"}},
		"a folder is merged into a file, which is edited later": {func(f folder) {
			f.Must(os.RemoveAll(f.Path("sql/2025")))
			f.WriteFile("sql/2026/days.sql", addDay("1")+addDay("2")+addDay("3"))
			f.Apply()
			f.WriteFile("sql/2026/days.sql", addDay("3"))
		}, []string{"day=3"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := withAmendments(t)
			c.edit(f)
			f.Apply()
			f.WantPartitions("db.t", c.days...)
		})
	}
}

func TestLastChangesTellsOfOnePlan(t *testing.T) {
	f := applied(t, keep, table("t"))
	f.write(keep)
	f.Plan().Apply().Succeeds()
	lt.Want(f.World, "the drops", plan.Entries(f.State.Value.LastChanges.Content.Dropped), map[string]string{"db.t": "table"})
	f.PlanWithoutRefresh().WantActions()
	f.write(keep + " TBLPROPERTIES ('team' = 'maps')")
	f.Apply()
	lt.Want(f.World, "the changes", f.State.Value.LastChanges, plan.NoChanges())
}

func TestEveryListOfIDsTakesPatterns(t *testing.T) {
	f := applied(t, append([]string{partitioned("t", "day"), "CREATE TABLE wide (a string, b string) STORED AS PARQUET"}, everyKind...)...)
	f.AddPartitions("db.t", "day=1")
	f.write(table("wide"))
	f.Config.ForceDestroy, f.Config.AllowUnsafe, f.Config.Forget = lt.Texts("*"), lt.Texts("DB.w*"), lt.Texts("sal*", "sales.*")
	f.Plan().Apply().Succeeds()
	f.WantObjects(append([]string{"db.wide"}, everyKindsIDs...)...)
	f.WantColumns("db.wide", "a")
	f.Config.ForceDestroy = lt.Texts("db.*()")
	f.Plan().Fails(checks.ArgumentValue)
}

// withDrops returns a folder whose tables a and b are dropped by the two files of a sub-folder.
func withDrops(t *testing.T) folder {
	t.Helper()
	f := applied(t, keep, table("a"), table("b"))
	f.WriteFile("sql/later/a.sql", "DROP TABLE a;")
	f.WriteFile("sql/later/b.sql", "DROP TABLE b;")
	f.Apply(checks.ObjectsDropped)
	return f
}

func TestDropsThatGoByAccidentBringNothingBack(t *testing.T) {
	for name, accident := range map[string]func(folder){
		"the folder is missing": func(f folder) { f.Must(os.RemoveAll(f.Path("sql/later"))) },
		"a file is emptied":     func(f folder) { f.WriteFile("sql/later/a.sql", "") },
	} {
		t.Run(name, func(t *testing.T) {
			f := withDrops(t)
			accident(f)
			f.Plan().Says(checks.MissingFiles, "would undo the DROP of db.a")
			f.PlanWithoutRefresh().Fails(checks.MissingFiles)
			f.Config.WarnOnly = lt.Texts("missing_files:db.*")
			f.Apply(checks.MissingFiles)
		})
	}
}

func TestADropThatIsRevertedOnPurposeBringsItsTableBack(t *testing.T) {
	f := withDrops(t)
	f.Must(os.Remove(f.Path("sql/later/a.sql")))
	f.Must(os.Rename(f.Path("sql"), f.Path("elsewhere")))
	f.Config.Paths = lt.Texts(f.Path("elsewhere"))
	f.Apply()
	f.WantObjects("db.a", "db.keep")
}

func TestMissingFoldersAreReportedInOrder(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", keep)
	names := []string{"a", "b", "c", "d", "e"}
	for _, name := range names {
		f.WriteFile("sql/"+name+"/t.sql", table(name))
	}
	f.Apply()
	for _, name := range names {
		f.Must(os.RemoveAll(f.Path("sql/" + name)))
	}
	lt.Want(f.World, "the order", regexp.MustCompile(`db\.\w\.`).FindAllString(f.Plan().Text(checks.MissingFiles), -1),
		[]string{"db.a.", "db.b.", "db.c.", "db.d.", "db.e."})
}
