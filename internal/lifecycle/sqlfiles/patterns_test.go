package sqlfiles_test

import (
	"testing"

	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
)

func TestEachFormOfPatternWorksInEveryList(t *testing.T) {
	for _, pattern := range []string{"*", "*.*", "DB.*", "*.trips", "d*.*ip*"} {
		t.Run(pattern, func(t *testing.T) {
			ids := lt.Texts(pattern)
			trips := func(columns string) string {
				return "CREATE EXTERNAL TABLE trips (" + columns + ") PARTITIONED BY (day string) STORED AS PARQUET LOCATION '$DIR/trips'"
			}
			f := declareFolder(lt.NewWorld(t), "sql", trips("a string, b string"))
			f.WriteFile("data/trips/day=1/part-0", "x")
			f.Config.SyncPartitions = ids
			f.Plan().Apply().Succeeds()
			f.WantPartitions("db.trips", "day=1")

			f.write(trips("a string"))
			f.Plan().Fails(checks.ColumnRemoval)
			f.Config.WarnOnly = lt.Texts("column_removal:" + pattern)
			f.Plan().Succeeds()
			f.Config.WarnOnly, f.Config.AllowUnsafe = plan.List[string]{}, ids
			f.Plan().Apply().Succeeds()

			f.write(keep)
			f.Plan().Fails(checks.TableHasData)
			f.Config.Forget = ids
			f.Plan().Passes(checks.SyncIdle)
			f.Config.Forget, f.Config.ForceDestroy = plan.List[string]{}, ids
			f.Plan().Apply().Succeeds()
			f.WantObjects("db.keep")
		})
	}
}

func TestAStarLetsAWholeLakeBeDestroyed(t *testing.T) {
	f := applied(t, append([]string{partitioned("sales.p", "day")}, everyKind...)...)
	f.AddPartitions("sales.p", "day=1")
	f.AddSnapshot("sales.i")
	f.PlanDestroy().Fails(checks.TableHasData)
	f.Config.ForceDestroy = lt.Texts("*")
	f.Apply()
	f.PlanDestroy().Apply().Succeeds()
	f.WantObjects()
}

func TestAnIDMayHaveTheHyphenOfANameOnGlue(t *testing.T) {
	ids := lt.Texts("my-db.my-*")
	config := plan.DDL{
		Databases: lt.Texts("my-*"), Forget: ids, ForceDestroy: ids, AllowUnsafe: ids, SyncPartitions: ids, RegisterExisting: ids,
		WarnOnly: lt.Texts("typed_csv:my-db.*"), Renamed: renames("my-db.a-1", "my-db.a-2"),
	}
	lt.Findings{T: t, List: config.Validate()}.Passes()
}
