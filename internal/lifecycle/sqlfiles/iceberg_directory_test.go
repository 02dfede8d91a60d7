package sqlfiles_test

import (
	"os"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
)

const inX = " LOCATION '$DIR/x'"

func TestFilesGiveNoTableTheDirectoryOfAnIcebergTable(t *testing.T) {
	for name, c := range map[string]struct{ before, added []string }{
		"two new ones":           {nil, []string{iceberg("a") + inX, iceberg("b") + inX}},
		"a Hive table within":    {[]string{iceberg("a") + inX}, []string{table("b") + " LOCATION '$DIR/x/data'"}},
		"over a Hive table":      {[]string{table("a") + inX}, []string{iceberg("b") + inX}},
		"a move":                 {[]string{iceberg("a") + inX, table("b")}, []string{"ALTER TABLE b SET" + inX}},
		"a path for data":        {[]string{table("a") + inX, iceberg("b")}, []string{"ALTER TABLE b SET TBLPROPERTIES ('write.data.path'='$DIR/x')"}},
		"a name that is used on": {[]string{iceberg("a") + inX}, []string{"ALTER TABLE a RENAME TO old", iceberg("a") + inX}},
	} {
		t.Run(name, func(t *testing.T) {
			f := applied(t, append([]string{keep}, c.before...)...)
			f.write(append(append([]string{keep}, c.before...), c.added...)...)
			f.Plan().Fails(checks.IcebergSharedDirectory)
		})
	}
}

func TestAnIcebergTablesNameIsUsedAgainWithADirectoryOfItsOwn(t *testing.T) {
	f := applied(t, iceberg("t"))
	f.write(iceberg("t"), "ALTER TABLE t RENAME TO old", iceberg("t")+inX)
	f.wantRenamed("db.t", "db.old")
}

func TestFilesWhoseTablesShareADirectoryPlanEmpty(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", iceberg("a"))
	f.Apply()
	location := " LOCATION '" + f.Table("db.a").Location + "'"
	f.write(iceberg("a"), table("b")+location)
	f.Config.WarnOnly = lt.Texts("iceberg_shared_directory:db.b")
	f.Apply(checks.IcebergSharedDirectory)

	f.Config.WarnOnly = lt.Texts()
	f.Apply(checks.IcebergSharedDirectory)
	f.write(iceberg("a")+location, table("b")+location+" TBLPROPERTIES ('team'='rides')")
	f.Apply(checks.IcebergSharedDirectory)
}

func TestFilesMakeNoIcebergTableEmptyOverItsOwnRows(t *testing.T) {
	statements := []string{"CREATE DATABASE sales", iceberg("sales.t")}
	f := applied(t, statements...)
	f.AddSnapshot("sales.t")
	newest := f.Table("sales.t").IcebergMetadataFile()
	wantRefusal := func(found lt.Findings) {
		t.Helper()
		found.Fails(checks.IcebergOtherMetadata)
		if text := found.List.Err().Error(); !strings.Contains(text, newest) {
			t.Error(text)
		}
	}
	f.Drop("sales.t")
	wantRefusal(f.Plan().Findings)

	f.Drop("sales")
	wantRefusal(f.Plan().Findings)

	f.Must(os.Rename(f.Path("warehouse"), f.Path("aside")))
	p := f.Plan()
	p.BeforeWrite = func() { f.Must(os.Rename(f.Path("aside"), f.Path("warehouse"))) }
	wantRefusal(p.Apply())
	f.WantObjects("sales")

	f.Config.WarnOnly = lt.Texts("iceberg_other_metadata:sales.t")
	f.Apply(checks.IcebergOtherMetadata, checks.DriftUndone)
}

func TestAStatementThatNamesMetadataMakesNoEmptyTable(t *testing.T) {
	naming := iceberg("t") + " TBLPROPERTIES ('metadata_location'='$DIR/x/metadata/00007-a.metadata.json')"
	f := declareFolder(lt.NewWorld(t), "sql", naming)
	f.Plan().Fails(checks.IcebergOtherMetadata)
	f.write(iceberg("t"))
	f.Apply()
	f.write(naming)
	f.Plan().WantActions()
}

func TestATableThatAnEngineHasConvertedIsTakenOver(t *testing.T) {
	f := applied(t, table("t"))
	f.Drop("db.t")
	declareFolder(f.Elsewhere(), "theirs", iceberg("t")).Apply()
	f.AddSnapshot("db.t")
	f.write(iceberg("t"))
	f.WithoutWrites(func() { f.Apply(checks.MadeAnew, checks.ObjectsTakenOver) })
}

func TestLostMetadataStopsNoOtherChangeInTheFiles(t *testing.T) {
	f := applied(t, keep, iceberg("t"), iceberg("u"))
	f.Must(os.Remove(f.MetadataPath("db.t")))
	f.Must(os.WriteFile(f.MetadataPath("db.u"), []byte("{"), 0o600))
	f.Plan().WantActions()
	f.write(keep, iceberg("t"), iceberg("u"), table("new"))
	f.Apply(checks.IcebergMetadata)
	f.write(keep, iceberg("t")+" COMMENT 'Trips'", iceberg("u"))
	f.Plan().Fails(checks.OperationFailed)

	f.write(keep, table("new"))
	f.Config.Forget, f.Config.ForceDestroy = lt.Texts("db.t"), lt.Texts("db.u")
	f.Apply(checks.IcebergMetadata, checks.ObjectsDropped)
	f.WantObjects("db.keep", "db.new", "db.t")
}

func TestMetadataOutOfReachStopsThePlanWhileTheFilesDeclareItsTable(t *testing.T) {
	f := applied(t, keep, iceberg("t"))
	f.AlterTable("db.t", func(table *catalog.StoredTable) {
		table.Parameters["metadata_location"] = "unknown:/t/metadata/00001-a.metadata.json"
	})
	f.Plan().Fails(checks.IcebergMetadata)
	f.write(keep)
	f.Config.Forget = lt.Texts("db.t")
	f.Apply(checks.IcebergMetadata)
}

func TestFilesFinishAMigrationOfAnIcebergTableThatWasKilled(t *testing.T) {
	f := applied(t, iceberg("t"))
	before := f.State
	f.write("CREATE TABLE t (n binary, a string) USING iceberg", "ALTER TABLE t RENAME TO u", iceberg("t")+inX)
	f.wantRenamed("db.t", "db.u")
	origin := f.Origin("db.u")
	f.AlterTable("db.u", func(table *catalog.StoredTable) { table.Columns = nil })
	f.State = before
	f.Apply(checks.IcebergUnfinished, checks.ObjectsTakenOver)
	f.WantColumns("db.u", "n", "a")
	f.WantOrigin("db.u", origin)
}

func TestFilesTakeOverTablesThatShareADirectory(t *testing.T) {
	statements := []string{iceberg("a") + inX, table("b") + inX}
	f := declareFolder(lt.NewWorld(t), "sql", statements...)
	f.Config.WarnOnly = lt.Texts("iceberg_shared_directory")
	f.Apply(checks.IcebergSharedDirectory)
	f.AddSnapshot("db.a")
	other := declareFolder(f.Elsewhere(), "other", statements...)
	other.WithoutWrites(func() { other.Apply(checks.IcebergSharedDirectory, checks.ObjectsTakenOver) })
}
