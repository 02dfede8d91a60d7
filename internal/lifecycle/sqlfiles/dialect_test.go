package sqlfiles_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/lifecycle"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/store/memory"
)

func inDialect(t *testing.T, dialect string, statements ...string) folder {
	t.Helper()
	f := declareFolder(lt.NewWorld(t), "sql", statements...)
	f.Config.Dialect = plan.Set(dialect)
	return f
}

func TestTheDefaultDialectRefusesOnlyWhatIsNew(t *testing.T) {
	const formatless = "CREATE TABLE t (a string) LOCATION '$DIR/t'"
	f := declareFolder(lt.NewWorld(t), "sql", formatless)
	f.Plan().Fails(checks.Dialect)
	f.Engines = engines.List(engines.Spark3 | engines.Trino)
	f.Plan().Passes()
	f.Engines, f.Config.Dialect = engines.Listed{}, plan.Set("postgres")
	f.Plan().Fails(checks.ArgumentValue)
	f.Config.Dialect = plan.Set("Hive")
	f.Apply()

	f.Config.Dialect = plan.Text{}
	f.Plan().WantActions()
	f.write(formatless + " COMMENT 'x'")
	f.Apply()
	other := declareFolder(f.Elsewhere(), "other", formatless+" COMMENT 'x'")
	other.Plan().Passes(checks.ObjectsTakenOver)

	f.write(formatless, "ALTER TABLE t SET SERDEPROPERTIES ('serialization.null.format'='n''a')")
	f.Config.AllowUnsafe = lt.Texts("db.t")
	f.Plan().Fails(checks.Dialect)
	f.Config.WarnOnly = lt.Texts("dialect:db.t")
	f.Apply(checks.Dialect)
	f.Config.WarnOnly = plan.List[string]{}
	f.Plan().Passes(checks.Dialect)
}

func TestSparksCopyHasTheCaseAndTheDefaults(t *testing.T) {
	statements := []string{
		"CREATE TABLE t (userId int, st string DEFAULT 'new', eventDay string) PARTITIONED BY (eventDay)",
		"ALTER TABLE t ADD PARTITION (eventDay='d1')",
		"CREATE TABLE h (userId int) STORED AS ORC",
		"CREATE VIEW v AS SELECT userId AS myId FROM h",
	}
	f := inDialect(t, "spark", statements...)
	f.Apply()
	stored := f.Table("db.t")
	lt.Want(f.World, "the path", stored.SerdeParameters[catalog.PathParameter], stored.Location)
	lt.Want(f.World, "the partition", f.Partition("db.t", "eventday=d1").Location, stored.Location+"/eventDay=d1")
	lt.Want(f.World, "the names", f.Table("db.h").AsDeclared().Columns[0].Name+f.Table("db.v").AsDeclared().Columns[0].Name, "userIdmyId")

	wantDefaults := func(metadata ...string) {
		t.Helper()
		for _, want := range metadata {
			if schema := f.Table("db.t").Parameters["spark.sql.sources.schema"]; !strings.Contains(schema, want) {
				t.Errorf("%s lacks %s", schema, want)
			}
		}
	}
	wantDefaults(`{"CURRENT_DEFAULT":"'new'","EXISTS_DEFAULT":"'new'"}`)
	statements = append(statements, "ALTER TABLE t ALTER COLUMN st DROP DEFAULT", "ALTER TABLE t ADD COLUMN n int DEFAULT 1", "ALTER TABLE t ALTER n SET DEFAULT 2")
	f.write(statements...)
	f.Apply()
	wantDefaults(`{"EXISTS_DEFAULT":"'new'"}`, `{"CURRENT_DEFAULT":"2","EXISTS_DEFAULT":"1"}`)

	f.AlterTable("db.t", func(t *catalog.StoredTable) {
		t.Parameters["spark.sql.sources.schema"] = strings.Replace(t.Parameters["spark.sql.sources.schema"], `"2"`, `"3"`, 1)
	})
	f.Plan().WantActions(lt.Update)
	f.Apply(checks.DriftUndone)
	wantDefaults(`{"CURRENT_DEFAULT":"2","EXISTS_DEFAULT":"1"}`)

	imported := declareFolder(f.Elsewhere(), "other", slices.Delete(statements, 1, 2)...)
	imported.Config.Dialect = f.Config.Dialect
	imported.Import("db").Succeeds()
	imported.Plan().Succeeds()
}

func TestATableThatOnlySparkReadsIsRefusedForTheOthers(t *testing.T) {
	const create = "CREATE TABLE t (at timestamp_ntz, s struct<`zip-code`:int>) USING json LOCATION '$DIR/t/*.json'"
	f := inDialect(t, "spark", create)
	f.Plan().Fails(checks.SparkOnly)
	f.Engines = engines.List(engines.Spark)
	f.Apply()
	f.WantColumns("db.t", "col")
	f.write(create, "ALTER TABLE t ADD COLUMN v variant")
	f.Plan().Fails(checks.SparkOnly)
	f.Engines = engines.List(engines.Spark4)
	f.Apply()
	lt.Want(f.World, "the new type", f.Table("db.t").AsDeclared().Columns[2].Type, "variant")
	f.write(strings.Replace(create, "timestamp_ntz", "timestamp", 1), "ALTER TABLE t ADD COLUMN v variant")
	f.Plan().Fails(checks.MisreadFiles)
}

func TestAResourceTakesWhatOnlySparkReads(t *testing.T) {
	w := lt.NewWorld(t)
	made := w.DeclareTable("db.t")
	made.Config.Columns.Content[0].Content.Type = plan.Set("timestamp_ntz")
	made.Config.Parameters = plan.TextMap(map[string]string{catalog.SparkProviderParameter: "parquet"})
	w.Plan().Fails(checks.SparkOnly)
	made.Config.WarnOnly = lt.Texts("spark_only")
	w.Apply(checks.SparkOnly)

	other := w.Elsewhere()
	imported := other.DeclareTable("db.t")
	imported.Import("db.t").Succeeds()
	other.Plan().Fails(checks.MisreadFiles)
	imported.Config.Columns, imported.Config.Format, imported.Config.Comment = plan.List[plan.Column]{}, plan.Text{}, plan.Set("Ours")
	other.Plan().Apply().Succeeds()
	stored := w.Table("db.t").AsDeclared()
	lt.Want(w, "the comment and the type", stored.Comment+" "+stored.Columns[0].Type, "Ours timestamp_ntz")
}

func TestTheSerdeOfACSVTableFollowsItsOptions(t *testing.T) {
	const create = "CREATE TABLE t (a string) USING csv OPTIONS (header true, sep ';') LOCATION '$DIR/t'"
	f := applied(t, create)
	lt.Want(f.World, "the settings", f.Table("db.t").SerdeParameters["separatorChar"]+f.Table("db.t").Parameters["skip.header.line.count"], ";1")
	f.Config.AllowUnsafe = lt.Texts("db.t")
	f.write(strings.Replace(create, "';'", "'|'", 1))
	f.Apply()
	lt.Want(f.World, "the separator", f.Table("db.t").SerdeParameters["separatorChar"], "|")
	f.write(strings.Replace(create, "';'", "'|', multiLine true", 1))
	f.Plan().Fails(checks.SerdeSetting)

	// To lose the settings is drift. A table that is found without them, as Spark makes one, stays as it is.
	f.AlterTable("db.t", func(t *catalog.StoredTable) {
		delete(t.SerdeParameters, "separatorChar")
		delete(t.Parameters, "skip.header.line.count")
	})
	f.write(strings.Replace(create, "';'", "'|'", 1))
	f.Plan().WantActions(lt.Update)
	other := declareFolder(f.Elsewhere(), "other", strings.Replace(create, "';'", "'|'", 1))
	other.Apply(checks.ObjectsTakenOver, checks.SerdeSetting)
	lt.Want(f.World, "the separator", f.Table("db.t").SerdeParameters["separatorChar"], "")
}

func TestAStatementMayNotReachBeyondTheFilesInSilence(t *testing.T) {
	create := partitioned("t", "p")
	f := applied(t, create)
	f.AddPartitions("db.t", "p=a", "p=c")
	f.AlterTable("db.t", func(t *catalog.StoredTable) { t.Parameters["team"] = "maps" })
	f.MakeTable("db.theirs", "p")
	for _, statement := range []string{
		"ALTER TABLE t DROP PARTITION (p='a')", "ALTER TABLE t DROP IF EXISTS PARTITION (p < 'b')", "ALTER TABLE t UNSET TBLPROPERTIES ('team')",
		"ALTER TABLE theirs DROP PARTITION (p='a')", "ALTER TABLE IF EXISTS theirs RENAME TO ours", "ALTER TABLE IF EXISTS theirs RECOVER PARTITIONS",
	} {
		f.write(create, statement)
		f.Plan().Fails(checks.UndeclaredTarget)
	}
	f.write(create, "ALTER TABLE t DROP IF EXISTS PARTITION (p > 'c')", "ALTER TABLE t UNSET TBLPROPERTIES IF EXISTS ('k')", "ALTER TABLE IF EXISTS nowhere RENAME TO u",
		"ALTER TABLE t DROP IF EXISTS PARTITION (p='a')", "ALTER TABLE t ADD PARTITION (p='a')", "ALTER TABLE t SET TBLPROPERTIES ('team'='maps')")
	f.Apply()
	f.write(create, "ALTER TABLE t DROP PARTITION (p <= 'b')", "ALTER TABLE t UNSET TBLPROPERTIES ('team')")
	f.Apply()
	f.WantPartitions("db.t", "p=c")
}

func TestAnAppliedRemovalDoesNotFailForWhatOthersAddLater(t *testing.T) {
	statements := []string{partitioned("t", "p"), "ALTER TABLE t DROP IF EXISTS PARTITION (p < 'b')", "ALTER TABLE t UNSET TBLPROPERTIES IF EXISTS ('team')"}
	f := applied(t, statements...)
	f.AddPartitions("db.t", "p=a", "p=c")
	f.AlterTable("db.t", func(t *catalog.StoredTable) { t.Parameters["team"] = "maps" })
	f.Plan().Passes(checks.UndeclaredTarget)
	f.Plan().WantActions()

	f.write(append(statements, "COMMENT ON TABLE t IS 'rides'")...)
	f.Plan().Apply().Succeeds()
	f.WantPartitions("db.t", "p=a", "p=c")
	f.write(append(statements, "ALTER TABLE t DROP PARTITION (p = 'c')")...)
	f.Plan().Fails(checks.UndeclaredTarget)
}

func TestAnOrderSetsTheDistributionMode(t *testing.T) {
	const create = "CREATE TABLE t (a int, b int) USING iceberg"
	f := applied(t, create, "ALTER TABLE t WRITE LOCALLY ORDERED BY a")
	mode := func() string { return f.Table("db.t").Parameters["write.distribution-mode"] }
	f.write(create, "ALTER TABLE t WRITE ORDERED BY a") // Without a mode, Spark writes that table by ranges already.
	f.Plan().WantActions()
	lt.Want(f.World, "the mode", mode(), "")

	for _, c := range [][2]string{{"ORDERED BY b", "range"}, {"DISTRIBUTED BY PARTITION ORDERED BY b", "hash"}, {"ORDERED BY b", "range"}, {"UNORDERED", "none"}} {
		f.write(create, "ALTER TABLE t WRITE "+c[0])
		f.Apply()
		lt.Want(f.World, "the mode after "+c[0], mode(), c[1])
	}
}

func TestAPartitionStaysInItsDirectory(t *testing.T) {
	statements := []string{partitioned("t", "p") + " LOCATION '$DIR/t'", "ALTER TABLE t ADD PARTITION (p='a') PARTITION (p='b')"}
	f := applied(t, statements...)
	f.write(append(statements, "ALTER TABLE t PARTITION (p='a') RENAME TO PARTITION (p='c')")...)
	f.Apply()
	f.WantPartitions("db.t", "p=b", "p=c")
	lt.Want(f.World, "the location", f.Partition("db.t", "p=c").Location, f.Location("data/t/p=a"))
}

func TestPurgeIsRefusedWhereItWouldDeleteFiles(t *testing.T) {
	f := applied(t, keep, table("t"), iceberg("i"))
	f.write(keep, table("t"), iceberg("i"), "DROP TABLE i PURGE")
	f.Plan().Fails(checks.IgnoredClause)
	f.write(keep, table("t"), "DROP TABLE IF EXISTS i PURGE", iceberg("i"), "DROP TABLE t PURGE")
	f.Apply(checks.ObjectsDropped)
}

// narrowStore says that a column's comment holds 256 characters. The store behind it holds more, but is given at most room.
type narrowStore struct {
	*memory.Store
	room int
}

func (s narrowStore) Server(ctx context.Context) (catalog.Server, error) {
	server, err := s.Store.Server(ctx)
	server.Limits.ColumnComment = 256
	return server, err
}

func (s narrowStore) AddTable(ctx context.Context, table catalog.StoredTable) error {
	table.Columns = slices.Clone(table.Columns)
	table.Columns[0].Comment = table.Columns[0].Comment[:min(s.room, len(table.Columns[0].Comment))]
	return s.Store.AddTable(ctx, table)
}

func TestAnIcebergTableTakesALongCommentThatIsWaived(t *testing.T) {
	create := "CREATE TABLE t (a string COMMENT '" + strings.Repeat("x", 300) + "') USING iceberg"
	f := declareFolder(lt.NewWorld(t), "sql", create)
	apply := func() {
		f.Plan().ApplyIn(lifecycle.NewSessionOn(narrowStore{f.Store, 4000}, f.Files)).Succeeds()
		f.Plan().WantActions()
	}
	f.Config.WarnOnly = lt.Texts("comment_length")
	apply()
	f.write(create, "ALTER TABLE t ADD COLUMN b int COMMENT '"+strings.Repeat("y", 400)+"'")
	apply()
	f.Config.WarnOnly = plan.List[string]{}
	f.write(create, "ALTER TABLE t ADD COLUMN b int COMMENT '"+strings.Repeat("y", 400)+"'", "ALTER TABLE t ADD COLUMN c int")
	apply()
	f.WantColumns("db.t", "a", "b", "c")
}

func TestALongCommentIsLetThroughOnlyIfTheServerHoldsIt(t *testing.T) {
	comment := strings.Repeat("x", 300)
	for name, declare := range map[string]func(*lt.World) (waive func()){
		"statement": func(w *lt.World) func() {
			f := declareFolder(w, "sql", "CREATE TABLE t (a string COMMENT '"+comment+"') STORED AS PARQUET")
			return func() { f.Config.WarnOnly = lt.Texts("comment_length") }
		},
		"resource": func(w *lt.World) func() {
			r := w.DeclareTable("db.t")
			r.Config.Columns.Content[0].Content.Comment = plan.Set(comment)
			return func() { r.Config.WarnOnly = lt.Texts("comment_length") }
		},
	} {
		t.Run(name+" that is refused", func(t *testing.T) {
			w := lt.NewWorld(t, memory.Like(memory.Hive31))
			waive := declare(w)
			w.Plan().Fails(checks.CommentLength)
			waive()
			w.Plan().Apply().Fails(checks.OperationFailed)
		})
		for outcome, room := range map[string]int{"held": 4000, "cut": 256} {
			t.Run(name+" that is "+outcome, func(t *testing.T) {
				w := lt.NewWorld(t)
				declare(w)()
				found := w.Plan().ApplyIn(lifecycle.NewSessionOn(narrowStore{w.Store, room}, w.Files))
				lt.Want(w, "the failure", found.List.HasError(), w.Table("db.t").Columns[0].Comment != comment)
				lt.Want(w, "the length", len(w.Table("db.t").Columns[0].Comment), min(room, len(comment)))
			})
		}
	}
}
