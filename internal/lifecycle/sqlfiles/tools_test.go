package sqlfiles_test

import (
	"testing"

	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
)

func TestMigrationsWithRollbackParts(t *testing.T) {
	f := applied(t, table("t"))
	origin := f.Origin("db.t")
	f.WriteFile("sql/2.sql", "-- +goose Up\n"+table("refunds")+";\n-- +goose Down\nDROP TABLE refunds;\n")
	f.WriteFile("sql/3_note.up.sql", "ALTER TABLE t ADD COLUMNS (note string);")
	f.WriteFile("sql/3_note.down.sql", "ALTER TABLE t REPLACE COLUMNS (a string);")
	f.Apply()
	f.WantColumns("db.t", "a", "note")

	f.WriteFile("sql/4.sql", "-- migrate:up\nALTER TABLE t RENAME TO orders;\n-- migrate:down\nALTER TABLE orders RENAME TO t;\n")
	f.Apply(checks.ObjectsRenamed)
	f.WantObjects("db.orders", "db.refunds")
	f.WantOrigin("db.orders", origin)
}

// Earlier releases ran the rollback part too, and so kept what the forward part drops.
func TestATableThatOnlyAnEarlierReadingKeptIsNotDroppedUnasked(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"a part of a file": {"2.sql": "-- +goose Up\nDROP TABLE t;\n-- +goose Down\n" + table("t") + ";\n"},
		"an order":         {"a/V3__drop.sql": "DROP TABLE IF EXISTS t;", "b/V2__nothing.sql": "DROP TABLE IF EXISTS u;"},
		"a semicolon":      {"2.sql": "SELECT 1\nDROP TABLE t;"},
		"a file":           {"2.up.sql": "DROP TABLE t;", "2.down.sql": table("t")},
	} {
		t.Run(name, func(t *testing.T) {
			f := applied(t, keep, table("t"))
			for file, text := range files {
				f.WriteFile("sql/"+file, text)
			}
			f.Plan().Passes(checks.ObjectsDropped) // This release has seen the files without the DROP.

			f.State.Memory.Folders = nil
			f.Plan().Fails(checks.MissingFiles)
			f.Config.Forget = lt.Texts("db.t")
			f.Plan().Apply().Succeeds()
			f.WantObjects("db.keep", "db.t")
		})
	}
}

func TestABaselineLosesNoRename(t *testing.T) {
	w := lt.NewWorld(t)
	f := declareFolder(w, "sql", keep)
	f.WriteFile("sql/V1__t.sql", table("t"))
	f.Apply()
	origin := f.Origin("db.t")

	f.WriteFile("sql/V2__rename.sql", "ALTER TABLE t RENAME TO u")
	f.WriteFile("sql/B2__all.sql", table("other"))
	f.Plan().Fails(checks.MigrationOrder)
	f.WriteFile("sql/B2__all.sql", table("u"))
	f.Apply(checks.ObjectsRenamed)
	f.WantOrigin("db.u", origin)
}

func TestAMigrationThatSortsBeforeItsTables(t *testing.T) {
	f := applied(t, partitioned("t", "day"))
	f.AddPartitions("db.t", "day=1")
	f.WriteFile("sql/0/1.sql", "ALTER TABLE t RENAME TO u;")
	f.WriteFile("sql/0/2.sql", "ALTER TABLE u ADD COLUMNS (b string);")
	f.Plan().Apply().Succeeds()
	f.WantColumns("db.u", "a", "b")
	f.WantPartitions("db.u", "day=1")
	f.Plan().WantActions()
}

func TestStatementsOnData(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", table("t"), "INSERT INTO t VALUES ('x')")
	f.Plan().Fails(checks.DataStatement)
	f.Config.WarnOnly = lt.Texts("data_statement")
	f.Plan().Passes(checks.DataStatement)

	f.write(table("t"), "INSERT INTO t VALUES ('x')", "GRANT ALL ON t TO r")
	f.Plan().Fails(checks.NeedsEngine)
}

func TestATableThatAnEngineReplacesIsNotDropped(t *testing.T) {
	f := applied(t, keep, table("t"))
	f.Config.SkipUnsupported = plan.Set(true)
	f.WriteFile("sql/2.sql", "CREATE TABLE t_new AS SELECT * FROM t; DROP TABLE t; ALTER TABLE t_new RENAME TO t;")
	f.Plan().Apply().Succeeds()
	f.WantObjects("db.keep", "db.t")
}

func TestFileVariables(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", table("${table}")+" TBLPROPERTIES ('team' = '<team>')")
	f.WriteFile("sql/2.sql", table("${table}"))
	given := func(path string, team plan.Text) plan.Map[map[string]plan.Text] {
		return plan.Set(map[string]plan.Map[string]{path: plan.Set(map[string]plan.Text{"table": plan.Set("first"), "<team>": team})})
	}
	f.Config.Variables = plan.TextMap(map[string]string{"table": "second"})
	f.Config.FileVariables = given("3.sql", plan.Set("rides"))
	f.Plan().Fails(checks.ArgumentValue)

	f.Config.FileVariables = given("1.sql", plan.Set("rides"))
	f.Blur = func(config *plan.DDL) { config.FileVariables = given("1.sql", plan.Unknown[string]()) }
	f.Plan().Apply().Succeeds()
	f.WantObjects("db.first", "db.second")
	lt.Want(f.World, "the team", f.Table("db.first").Parameters["team"], "rides")

	f.Blur = func(config *plan.DDL) {
		config.FileVariables = plan.Set(map[string]plan.Map[string]{"1.sql": plan.Unknown[map[string]plan.Text]()})
	}
	f.Plan().Fails(checks.DropsUnknown)
	f.Blur = nil
	f.Plan().WantActions()
}

func TestRepeatableFilesFollowEachNewVersion(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", keep)
	f.WriteFile("sql/V1__t.sql", table("t")+"; CREATE VIEW recent AS SELECT a FROM t")
	f.Apply()
	origin := f.Origin("db.t")

	f.WriteFile("sql/R__recent.sql", "CREATE OR REPLACE VIEW recent AS SELECT a, a AS b FROM t")
	f.Plan().Apply().Succeeds()
	f.WantColumns("db.recent", "a", "b")

	f.WriteFile("sql/V2__rename.sql", "ALTER TABLE t RENAME TO u; ALTER TABLE u ADD COLUMNS (c string)")
	f.WriteFile("sql/R__recent.sql", "CREATE OR REPLACE VIEW recent AS SELECT a, c FROM u")
	f.Plan().Apply().Succeeds()
	f.WantColumns("db.recent", "a", "c")
	f.WantOrigin("db.u", origin)
	f.Plan().WantActions()
}
