package sqlfiles_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store/memory"
)

func TestEveryKindIsCreatedAndDestroyed(t *testing.T) {
	for version, release := range memory.Releases {
		t.Run(version, func(t *testing.T) {
			f := declareFolder(lt.NewWorld(t, memory.Like(release)), "sql", everyKind...)
			f.Apply()
			f.WantObjects(everyKindsIDs...)
			f.PlanDestroy().Apply().Passes()
			f.WantObjects()
		})
	}
}

func TestOnlyWhatLeavesTheFilesIsDropped(t *testing.T) {
	f := applied(t, append([]string{keep}, everyKind...)...)
	f.MakeTable("db.theirs")
	f.write(keep)
	f.Apply(checks.ObjectsDropped)
	f.WantObjects("db.keep", "db.theirs")
	lt.Want(f.World, "the drops", slices.Sorted(maps.Keys(f.State.Value.LastChanges.Content.Dropped.Content)), everyKindsIDs)
}

func TestAPlanThatWouldLoseSomethingIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		before, after []string
		meanwhile     func(folder)
		want          problem.Check
	}{
		"a database with another's table": {
			[]string{keep, "CREATE DATABASE sales"}, []string{keep},
			func(f folder) { f.MakeTable("sales.theirs") }, checks.DatabaseInUse,
		},
		"a table with another's partition": {
			[]string{keep, partitioned("t", "day"), "ALTER TABLE t ADD PARTITION (day='1')"}, []string{keep},
			func(f folder) { f.AddPartitions("db.t", "day=2") }, checks.TableHasData,
		},
		"other partition keys": {
			[]string{partitioned("t", "day")}, []string{partitioned("t", "month")},
			func(f folder) { f.AddPartitions("db.t", "day=2") }, checks.TableHasData,
		},
		"an Iceberg table with snapshots": {
			[]string{keep, iceberg("t")}, []string{keep}, func(f folder) { f.AddSnapshot("db.t") }, checks.TableHasData,
		},
		"a slip in the files": {
			[]string{keep, table("t")}, []string{keep, "CRAETE TABLE t (a string)"}, func(folder) {}, checks.InvalidSQL,
		},
		"files that are gone": {
			[]string{keep}, nil, func(f folder) { f.Config.Paths = lt.Texts(f.Path("gone")) }, checks.SQLFiles,
		},
		"-replace": {[]string{keep}, []string{keep}, func(f folder) { f.Replace = true }, checks.ReplaceAll},
		"a damaged state": {
			[]string{keep}, []string{keep},
			func(f folder) { f.State.Value.Objects.Content["db.keep"] = plan.Set("CREATE") }, checks.UnreadableState,
		},
		"another catalog": {[]string{keep}, []string{keep}, func(f folder) { f.Catalog = "spark" }, checks.OtherCatalog},
		"a failing read":  {[]string{keep}, []string{keep}, func(f folder) { f.CutOffAt("Tables", memory.Unreachable) }, checks.OperationFailed},
		"a table that another resource declares": {
			[]string{keep, table("t")}, []string{keep}, func(f folder) { f.DeclareTable("db.t") }, checks.DropsDeclared,
		},
		"a table that moves to other files": {
			[]string{keep, table("t")}, []string{keep}, func(f folder) { declareFolder(f.World, "other", table("t")) }, checks.DropsDeclared,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := applied(t, c.before...)
			f.write(c.after...)
			c.meanwhile(f)
			f.Plan().Fails(c.want)
		})
	}
}

func TestForceDestroyNamesTheTablesThatMayLosePartitions(t *testing.T) {
	f := applied(t, keep, partitioned("t", "day"), "ALTER TABLE t ADD PARTITION (day='1')", partitioned("u", "day"))
	f.AddPartitions("db.t", "day=2")
	f.AddPartitions("db.u", "day=2")
	f.write(keep, partitioned("u", "month"))
	f.Config.ForceDestroy = lt.Texts("db.t")
	f.Plan().Fails(checks.TableHasData)
	f.Config.ForceDestroy = lt.Texts("db.t", "DB.U")
	f.Apply(checks.ObjectsDropped, checks.ObjectsReplaced)
	f.WantObjects("db.keep", "db.u")
	f.WantPartitions("db.u")
}

func TestForgetKeepsAnObject(t *testing.T) {
	for name, c := range map[string]struct {
		forget   []string
		warnings []problem.Check
		want     []string
	}{
		"everything":      {everyKindsIDs, nil, everyKindsIDs},
		"a database only": {[]string{"sales"}, []problem.Check{checks.ObjectsDropped, checks.ForgetContents}, []string{"sales"}},
		"a misspelt id":   {[]string{"sales.x"}, []problem.Check{checks.ObjectsDropped, checks.ForgetIdle}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := applied(t, append([]string{keep}, everyKind...)...)
			f.write(keep)
			f.Config.Forget = lt.Texts(c.forget...)
			f.Apply(c.warnings...)
			f.PlanDestroy().Apply().Passes()
			f.WantObjects(c.want...)
		})
	}
}

func TestADestroyKeepsWhatForgetLists(t *testing.T) {
	f := applied(t, keep, table("t"))
	f.Config.Forget = lt.Texts("db.keep")
	f.Apply()
	f.PlanDestroy().Apply().Passes()
	f.WantObjects("db.keep")
}

func TestAFunctionIsNotDroppedForWantOfItsParentheses(t *testing.T) {
	f := applied(t, keep, function("f"))
	f.write(keep)
	f.Config.Forget = lt.Texts("db.f")
	f.Plan().Fails(checks.ForgetEntry)
}

func TestATableWhoseStatementIsSkippedStays(t *testing.T) {
	f := applied(t, keep, table("t"))
	f.write(keep, "CREATE TABLE t AS SELECT a FROM keep")
	f.Plan().Fails(checks.NeedsEngine)
	f.Config.SkipUnsupported = plan.Set(true)
	f.Apply(checks.NeedsEngine, checks.ObjectsStay)
	f.WantObjects("db.keep", "db.t")
}

func TestATaintedResourceDropsNothing(t *testing.T) {
	f := applied(t, everyKind...)
	f.Tainted = true
	f.WithoutWrites(func() { f.Apply(checks.ObjectsTakenOver) })
}

func TestAnObjectOfAnotherKindMakesRoom(t *testing.T) {
	f := applied(t, keep, table("t"))
	f.write(keep, view("t", "keep"))
	f.Config.Forget = lt.Texts("db.t")
	f.Plan().Fails(checks.ObjectKind)
	f.Config.Forget = lt.Texts()
	f.Apply(checks.ObjectsReplaced)
	lt.Want(f.World, "whether db.t is a view", f.Table("db.t").IsView(), true)
}

func TestAStalePlanDropsNothing(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(folder)
		want      problem.Check
	}{
		"the table is made anew": {func(f folder) { f.MakeAnew("db.t") }, checks.StalePlan},
		"it gets a partition":    {func(f folder) { f.AddPartitions("db.t", "day=2") }, checks.TableHasData},
		"more leaves the files":  {func(f folder) { f.write(keep) }, checks.StalePlan},
		"the files break":        {func(f folder) { f.Must(os.RemoveAll(f.Path("sql"))) }, checks.SQLFiles},
	} {
		t.Run(name, func(t *testing.T) {
			f := applied(t, keep, table("u"), partitioned("t", "day"), "ALTER TABLE t ADD PARTITION (day='1')")
			f.write(keep, table("u"))
			p := f.Plan()
			p.BeforeWrite = func() { c.meanwhile(f) }
			f.WithoutWrites(func() {
				if found := p.Apply().List; !found.Of(c.want).HasError() {
					t.Errorf("got %+v", found)
				}
			})
		})
	}
}

func TestAnApplyThatFailsHasDroppedNothing(t *testing.T) {
	f := applied(t, table("old"))
	f.write(table("new"))
	f.Refuse("AddTable")
	f.Plan().Apply().Fails(checks.OperationFailed)
	f.WantObjects("db.old")
	f.Mend()
	f.Apply(checks.ObjectsDropped)
	f.WantObjects("db.new")
}

func TestUnknownValuesMayNotHideADrop(t *testing.T) {
	unknownVariable := func(config *plan.DDL) { config.Variables = plan.Set(map[string]plan.Text{"x": plan.Unknown[string]()}) }
	for name, c := range map[string]struct {
		statement string
		blur      func(*plan.DDL)
	}{
		"paths":           {keep, func(config *plan.DDL) { config.Paths = plan.Unknown[[]plan.Text]() }},
		"forget":          {keep, func(config *plan.DDL) { config.Forget = plan.Unknown[[]plan.Text]() }},
		"a name":          {table("${x}"), unknownVariable},
		"a partition key": {partitioned("t", "${x}"), unknownVariable},
	} {
		t.Run(name, func(t *testing.T) {
			f := declareFolder(lt.NewWorld(t), "sql", c.statement)
			f.Config.Variables, f.Blur = plan.TextMap(map[string]string{"x": "day"}), c.blur
			f.Apply() // An empty state has nothing to lose.
			f.Blur = c.blur
			f.Plan().Fails(checks.DropsUnknown)
		})
	}
}

func TestEachForcedDropOfAnIcebergTableNamesItsMetadata(t *testing.T) {
	f := applied(t, iceberg("a"), iceberg("b"))
	f.Config.ForceDestroy = lt.Texts("db.a", "db.b")
	f.Apply()
	files := []string{f.MetadataPath("db.a"), f.MetadataPath("db.b")}
	said := fmt.Sprint(f.PlanDestroy().Apply().List)
	for _, file := range files {
		if !strings.Contains(said, filepath.Base(file)) {
			t.Errorf("%s is missing from %s", file, said)
		}
	}
}
