package sqlfiles_test

import (
	"testing"

	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
)

// fenced returns an applied folder that is kept to the database db, beside another team's table theirs.t.
func fenced(t *testing.T) folder {
	t.Helper()
	f := declareFolder(lt.NewWorld(t), "sql", keep)
	f.MakeDatabase("theirs")
	f.MakeTable("theirs.t")
	f.Config.Databases = lt.Texts("DB")
	f.Apply()
	return f
}

func TestNoStatementWritesOutsideTheDatabases(t *testing.T) {
	for name, c := range map[string]struct {
		statements []string
		says       string
	}{
		"a table":                {[]string{table("theirs.new")}, "1.sql:2:1: This statement writes to theirs.new"},
		"a takeover":             {[]string{table("IF NOT EXISTS theirs.t")}, "1.sql:2:1: This statement writes to theirs.t"},
		"a table that differs":   {[]string{partitioned("theirs.t", "day")}, "writes to theirs.t"},
		"an Iceberg table":       {[]string{iceberg("theirs.i")}, "writes to theirs.i"},
		"a view":                 {[]string{view("theirs.v", "keep")}, "writes to theirs.v"},
		"a function":             {[]string{function("theirs.f")}, "writes to theirs.f()"},
		"a registration":         {[]string{"CALL system.register_table('theirs.i', '$DIR/i/metadata/00000-a.metadata.json')"}, "writes to theirs.i"},
		"a database":             {[]string{"CREATE DATABASE other"}, "writes to other,"},
		"a name after USE":       {[]string{"USE theirs", table("new")}, "1.sql:3:1: This statement writes to theirs.new"},
		"a rename into one":      {[]string{table("a"), "ALTER TABLE a RENAME TO theirs.a"}, "1.sql:3:1: This statement writes to theirs.a"},
		"a rename out of one":    {[]string{table("theirs.t"), "ALTER TABLE theirs.t RENAME TO db.mine"}, "1.sql:2:1: This statement writes to theirs.t"},
		"a drop":                 {[]string{"DROP TABLE IF EXISTS theirs.t"}, "writes to theirs.t"},
		"the drop of a function": {[]string{"DROP FUNCTION IF EXISTS theirs.f"}, "writes to theirs.f()"},
		"the drop of a database": {[]string{"DROP DATABASE IF EXISTS theirs CASCADE"}, "writes to theirs,"},
		"an ALTER that may idle": {[]string{"ALTER TABLE IF EXISTS theirs.gone ADD COLUMNS (b int)"}, "writes to theirs.gone"},
	} {
		t.Run(name, func(t *testing.T) {
			f := fenced(t)
			f.write(append([]string{keep}, c.statements...)...)
			p := f.Plan()
			p.Fails(checks.OutsideDatabases)
			p.Says(checks.OutsideDatabases, c.says)
		})
	}
}

func TestAStatementThatWouldBeSkippedIsKeptToTheDatabasesToo(t *testing.T) {
	for _, statement := range []string{"ALTER TABLE theirs.t ADD COLUMNS (b int)", "MSCK REPAIR TABLE theirs.t", "ALTER DATABASE theirs SET OWNER USER ada"} {
		t.Run(statement, func(t *testing.T) {
			f := fenced(t)
			f.Config.SkipUnsupported = plan.Set(true)
			f.write(keep, statement)
			f.Plan().Fails(checks.OutsideDatabases)
		})
	}
}

func TestTheFilesMayReadOutsideTheirDatabases(t *testing.T) {
	f := fenced(t)
	f.Config.Databases = lt.Texts("db", "sales_*")
	f.write(keep, view("v", "theirs.t"), "CREATE DATABASE sales_eu", table("sales_eu.t"), "USE theirs", "CREATE TEMPORARY VIEW scratch AS SELECT 1 AS a", "DROP VIEW scratch")
	p := f.Plan()
	p.Apply().Succeeds()
	f.WantObjects("db.keep", "db.v", "sales_eu", "sales_eu.t", "theirs", "theirs.t")
}

func TestAFenceDropsNothingThatItLeavesOut(t *testing.T) {
	for name, before := range map[string]plan.List[string]{"a new one": {}, "a narrower one": lt.Texts("db", "sales")} {
		t.Run(name, func(t *testing.T) {
			f := declareFolder(lt.NewWorld(t), "sql", append([]string{keep}, everyKind...)...)
			f.Config.Databases = before
			f.Apply()
			f.Config.Databases, f.Config.MaxDrop = lt.Texts("db"), plan.Set[int64](0)
			f.Plan().Fails(checks.OutsideDatabases)

			f.write(keep)
			f.WithoutWrites(func() { f.Apply(checks.ObjectsStay) })
			f.PlanDestroy().Apply().Passes()
			f.WantObjects(everyKindsIDs...)
		})
	}
}

func TestAStatementThatIsLetThroughTheFenceStillDropsNothing(t *testing.T) {
	f := fenced(t)
	f.Config.WarnOnly = lt.Texts("outside_databases:theirs.*")
	f.write(keep, table("theirs.t"))
	f.Apply(checks.OutsideDatabases, checks.ObjectsTakenOver)
	f.write(keep, table("theirs.t"), "DROP TABLE theirs.t")
	f.Plan().Passes(checks.OutsideDatabases, checks.ObjectsStay)
	f.PlanDestroy().Apply().Passes()
	f.WantObjects("theirs", "theirs.t")
}

func TestRenamedTakesNothingFromOutsideTheDatabases(t *testing.T) {
	f := applied(t, "CREATE DATABASE sales", table("sales.t"))
	f.write(table("t"))
	f.Config.Databases, f.Config.Renamed = lt.Texts("db"), renames("sales.t", "db.t")
	f.Plan().Fails(checks.OutsideDatabases)
}

func TestDatabasesThatAreNotKnownYetHoldAtApply(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", everyKind...)
	f.Config.Databases = lt.Texts("db")
	f.Blur = func(config *plan.DDL) { config.Databases = plan.Unknown[[]plan.Text]() }
	f.WithoutWrites(func() { f.Plan().Apply().Fails(checks.OutsideDatabases) })
}

func TestDatabasesTakesOnlyNamesAndPatterns(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", keep)
	for _, databases := range []plan.List[string]{lt.Texts(), lt.Texts(""), lt.Texts("db.*"), lt.Texts("db,sales")} {
		f.Config.Databases = databases
		f.Plan().Fails(checks.ArgumentValue)
	}
}
