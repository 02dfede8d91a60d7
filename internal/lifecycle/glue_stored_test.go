package lifecycle_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/glue/gluetest"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
)

// These tests are about what others leave in Glue, and what a run leaves that is cut short.

func (w glueWorld) createTable(name string, fields gluetest.Object) {
	w.T.Helper()
	input := gluetest.Object{"Name": name}
	maps.Copy(input, fields)
	w.do("CreateTable", gluetest.Object{"DatabaseName": "db", "TableInput": input})
}

func TestOnGlueALinkToATableIsOnlyRead(t *testing.T) {
	w := onGlue(t)
	w.MakeTable("db.real", "day")
	w.createTable("link", gluetest.Object{"TargetTable": gluetest.Object{"CatalogId": gluetest.Account, "DatabaseName": "db", "Name": "real"}})
	link := w.DeclareTable("db.link", "day")
	link.Import("db.link").Succeeds()
	w.Plan().WantActions()
	link.Config.ForceDestroy = plan.Set(true)
	w.WithoutWrites(func() { w.Apply() })

	link.Config.Comment = plan.Set("new")
	w.refusedWith(checks.ReadOnlyObject, catalog.ResourceLink)
	link.Config.Comment, link.Replace = plan.Text{}, true
	w.refusedWith(checks.ReadOnlyObject)
	w.PlanDestroy().Fails(checks.ReadOnlyObject)
	link.Forget()
	w.DeclarePartitions("db.link", "day=1")
	w.refusedWith(checks.ReadOnlyObject)
}

func TestOnGlueNothingIsWrittenThroughALinkToADatabase(t *testing.T) {
	w := onGlue(t)
	w.MakeTable("db.t")
	target := gluetest.Object{"CatalogId": gluetest.Account, "DatabaseName": "db"}
	w.do("CreateDatabase", gluetest.Object{"DatabaseInput": gluetest.Object{"Name": "link", "TargetDatabase": target}})

	table := w.DeclareTable("link.t")
	table.Import("link.t").Succeeds()
	w.Plan().WantActions()
	table.Config.Comment = plan.Set("new")
	w.refusedWith(checks.ReadOnlyObject, "would reach the database that it stands for")
	w.PlanDestroy().Fails(checks.ReadOnlyObject)
	lt.Findings{T: t, List: w.Session().Tables().Delete(t.Context(), *table.State)}.Fails(checks.ReadOnlyObject)
	table.Forget()

	database := w.DeclareDatabase("link")
	database.Config.ForceDestroy = plan.Set(true)
	database.Import("link").Succeeds()
	w.Apply()
	w.PlanDestroy().Fails(checks.ReadOnlyObject)
	for _, declare := range []func() (forget func()){
		func() func() { return w.DeclareView("link.v").Forget },
		func() func() { return w.DeclareIcebergTable("link.i").Forget },
		func() func() { return w.DeclareFunction("link.f()").Forget },
		func() func() { return w.declareSQL("CREATE TABLE link.s (a int) STORED AS PARQUET").Forget },
	} {
		forget := declare()
		w.refusedWith(checks.ReadOnlyObject)
		forget()
	}
	lt.Want(w.World, "the writes", w.glue.Writes(), 0)
}

func TestOnGlueFederatedTablesAndLakeFormationsViewsAreOnlyRead(t *testing.T) {
	w := onGlue(t)
	w.createTable("t", gluetest.Object{"FederatedTable": gluetest.Object{"Identifier": "t"}})
	w.createTable("v", gluetest.Object{
		"TableType": catalog.VirtualView, "ViewOriginalText": "SELECT 'x' AS a", "ViewDefinition": gluetest.Object{"IsProtected": true},
		"StorageDescriptor": gluetest.Object{"Columns": []gluetest.Object{{"Name": "a", "Type": "string"}}},
	})
	for id, r := range map[string]*lt.Resource[plan.Table]{"db.t": w.DeclareTable("db.t"), "db.v": w.DeclareView("db.v")} {
		r.Import(id).Succeeds()
		r.Config.Comment = plan.Set("new")
	}
	for _, p := range []*lt.Plan{w.Plan(), w.PlanDestroy()} {
		p.Fails(checks.ReadOnlyObject)
		p.Says(checks.ReadOnlyObject, catalog.FederatedObject, catalog.LakeFormationView)
	}
}

func TestOnGlueATableThatIsExternalByTypeAloneIsMarkedByItsNextUpdate(t *testing.T) {
	w := onGlue(t)
	w.MakeTable("db.t", "day")
	w.AlterTable("db.t", func(stored *catalog.StoredTable) { delete(stored.Parameters, catalog.ExternalParameter) })
	table := w.DeclareTable("db.t", "day")
	table.Import("db.t").Passes(checks.NotMarkedExternal)
	w.WithoutWrites(func() { w.Apply(checks.NotMarkedExternal) })
	table.Config.Location = plan.Set(w.Location("elsewhere"))
	w.Apply(checks.NotMarkedExternal)
	lt.Want(w.World, "the mark", w.Table("db.t").Parameters[catalog.ExternalParameter], "TRUE")
	w.Plan().Passes()
}

func TestOnGlueAViewInHivesFormNeedsAnOwner(t *testing.T) {
	w := onGlue(t)
	view := w.DeclareView("db.v")
	w.Apply()
	lt.Want(w.World, "the owner of a new view", w.Table("db.v").Owner, "terraform")
	w.AlterTable("db.v", func(stored *catalog.StoredTable) { stored.Owner = "" })
	view.Config.Comment = plan.Set("new")
	w.Apply(checks.ViewOwner)

	view.Config.Dialect, view.Config.RunAsInvoker = plan.Set("trino"), plan.Set(true)
	w.Plan().Apply().Succeeds()
	view.Config.Dialect, view.Config.RunAsInvoker = plan.Set("hive"), plan.Flag{}
	w.refusedWith(checks.ViewOwner, "owner: ")
	view.Config.Owner = plan.Set("etl")
	w.Apply(checks.ViewReaders)
}

func TestOnGlueWhatAPartitionIndexForbidsFailsThePlan(t *testing.T) {
	w := onGlue(t)
	table := w.DeclareTable("db.t", "day")
	table.Config.PartitionKeys.Content[0].Content.Type, table.Config.ForceDestroy = plan.Set("int"), plan.Set(true)
	w.Apply()
	partitions := w.DeclarePartitions("db.t", "day=__HIVE_DEFAULT_PARTITION__")
	w.Plan().WantActions(lt.Create)

	w.glue.SetModes(gluetest.Modes{IndexReads: 1})
	index := gluetest.Object{"IndexName": "by_day", "Keys": []string{"day"}}
	w.do("CreatePartitionIndex", gluetest.Object{"DatabaseName": "db", "TableName": "t", "PartitionIndex": index})
	w.PlanDestroy().Fails(checks.ServerSupport)
	w.refusedWith(checks.ServerSupport, "by_day takes only values of the type int")
	partitions.Config.Entries, table.Config.Columns = lt.Entries("day=1"), lt.Columns("a", "b")
	w.Apply()

	partitions.Forget()
	table.Config.PartitionKeys = lt.Columns("month")
	w.refusedWith(checks.LostPartitionIndex, "by_day")
	w.PlanDestroy().Apply().Succeeds()
	w.WantObjects()
}

func TestOnGlueTheNextPlanFinishesACascade(t *testing.T) {
	const create = "CREATE TABLE db.t (a string) PARTITIONED BY (day string) STORED AS PARQUET;"
	// Each returns what adds the column, and what puts the state back as a kill would leave it.
	for name, declare := range map[string]func(glueWorld) (addColumn, kill func()){
		"a resource": func(w glueWorld) (func(), func()) {
			r := w.DeclareTable("db.t", "day")
			w.Apply()
			before := r.State
			return func() { r.Config.Columns = lt.Columns("a", "b") }, func() { r.State = before }
		},
		"SQL files": func(w glueWorld) (func(), func()) {
			w.declareSQL(create)
			w.Apply()
			return func() { w.WriteFile("lake.sql", create+"ALTER TABLE db.t ADD COLUMNS (b string)") }, func() {}
		},
		"SQL files that lose their state": func(w glueWorld) (func(), func()) {
			r := w.declareSQL(create)
			w.Apply()
			return func() { w.WriteFile("lake.sql", create+"ALTER TABLE db.t ADD COLUMNS (b string)") }, func() { r.State = nil }
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := onGlue(t)
			addColumn, kill := declare(w)
			w.AddPartitions("db.t", "day=1", "day=2")
			addColumn()
			w.glue.SetModes(gluetest.Modes{FailEntry: func(_ string, values []string) string { return map[string]string{"2": gluetest.Denied}[values[0]] }})
			w.Plan().Apply().Fails(checks.OperationFailed)
			w.glue.SetModes(gluetest.Modes{})
			kill()
			lt.Want(w.World, "the columns that day=2 is left with", len(w.Partition("db.t", "day=2").Columns), 1)

			p := w.Plan()
			lt.Want(w.World, "the warnings of the cascade", len(p.List.Of(checks.PartitionsUnfinished)), 1)
			p.Apply().Succeeds()
			lt.Want(w.World, "the columns of day=2", w.Partition("db.t", "day=2").Columns, w.Table("db.t").Columns)
			lt.Want(w.World, "whether the mark is left", w.Table("db.t").IsUnfinished(), false)
			w.Plan().WantActions()
		})
	}
}

func TestOnGlueNoLaterPlanDropsWhatAKilledCreateHasLeft(t *testing.T) {
	w := onGlue(t)
	w.glue.SetModes(gluetest.Modes{LeavesPartitions: true})
	w.MakeTable("db.t", "day")
	w.AddPartitions("db.t", "day=old")
	w.Drop("db.t")
	w.glue.Advance(time.Second)
	lake := w.declareSQL("CREATE TABLE db.t (a string) PARTITIONED BY (day string) STORED AS PARQUET")
	p := w.Plan()
	w.glue.FailNext("GetPartitions", 1, gluetest.Fault{Code: gluetest.Denied})
	p.Apply().Fails(checks.OperationFailed)
	lake.State = nil
	w.AddPartitions("db.t", "day=new")
	w.Apply(checks.ObjectsTakenOver)
	w.WantPartitions("db.t", "day=new", "day=old")
}

func TestOnGlueACascadeIsNotFinishedWithColumnsThatAnEngineHasMoved(t *testing.T) {
	for columns, want := range map[string]string{"a b c d": "a b c d", "a c": "a b"} {
		t.Run(columns, func(t *testing.T) {
			w := onGlue(t)
			table := w.DeclareTable("db.t", "day")
			table.Config.Format, table.Config.Columns = plan.Set("text"), lt.Columns("a", "b")
			w.Apply()
			w.AddPartitions("db.t", "day=1")
			table.Config.Columns = lt.Columns("a", "b", "c")
			w.glue.FailNext("BatchUpdatePartition", 1, gluetest.Fault{Code: gluetest.Denied})
			w.Plan().Apply().Fails(checks.OperationFailed)

			w.AlterTable("db.t", func(stored *catalog.StoredTable) {
				stored.Columns = nil
				for name := range strings.FieldsSeq(columns) {
					stored.Columns = append(stored.Columns, catalog.Column{Name: name, Type: "STRING"})
				}
			})
			table.Config.Columns = lt.Columns(strings.Fields(columns)...)
			w.Plan().Apply().Succeeds()
			w.Plan().WantActions()
			var got []string
			for _, column := range w.Partition("db.t", "day=1").Columns {
				got = append(got, column.Name)
			}
			lt.Want(w.World, "the columns of the partition", strings.Join(got, " "), want)
		})
	}
}

func TestOnGlueASyncPassesOverWhatAPartitionIndexForbids(t *testing.T) {
	const null = "day=__HIVE_DEFAULT_PARTITION__"
	w := onGlue(t)
	create := "CREATE EXTERNAL TABLE db.t (a string) PARTITIONED BY (day int) STORED AS TEXTFILE LOCATION '" + w.Location("t") + "';"
	w.declareSQL(create)
	w.Apply()
	index := gluetest.Object{"IndexName": "by_day", "Keys": []string{"day"}}
	w.do("CreatePartitionIndex", gluetest.Object{"DatabaseName": "db", "TableName": "t", "PartitionIndex": index})
	w.WriteFile("t/day=1/part-0", "x\n")
	w.WriteFile("t/"+null+"/part-0", "x\n")
	w.WriteFile("lake.sql", create+"MSCK REPAIR TABLE db.t")
	w.Apply(checks.SyncPreview, checks.SyncOddDirectories)
	w.WantPartitions("db.t", "day=1")
	w.Plan().Says(checks.SyncOddDirectories, null, "Delete the index")

	w.do("DeletePartitionIndex", gluetest.Object{"DatabaseName": "db", "TableName": "t", "IndexName": "by_day"})
	w.Plan().Apply().Succeeds()
	w.WantPartitions("db.t", "day=1", null)
}
