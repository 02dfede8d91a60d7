package sqlfiles_test

import (
	"os"
	"path"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lifecycle"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
)

func (f folder) rehearsed() (exported sqlfiles.Exported) {
	e := sqlfiles.Exporter{Session: f.Session(), Partitions: true}
	f.WithoutWrites(func() {
		found := lt.Findings{T: f.T}
		exported, found.List = e.Rehearse(f.T.Context(), f.Path("exported"), exportTo(f.World, "exported", e, "db"))
		found.Passes()
	})
	return exported
}

func TestAnExportWaivesWhatARebuildOfItsLakeWouldBeRefused(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", keep, twoColumns,
		"CREATE EXTERNAL TABLE csv (a int) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' STORED AS TEXTFILE",
		"CREATE EXTERNAL TABLE misread (a int) STORED AS ORC"+inX)
	f.Config.WarnOnly = lt.Texts("typed_csv")
	f.Apply(checks.TypedCSV)
	f.AddSnapshot("db.t")
	f.WriteFile("data/x/_SUCCESS", "")
	f.Must(parquet.WriteFile(f.Path("data/x/rows"), []struct{ A int32 }{{7}}))
	f.Files.Check = lifecycle.FileCheckError
	exported := f.rehearsed()
	lt.Want(f.World, "warn_only and the notes", append(exported.WarnOnly, exported.Notes...), []string{"file_format:db.misread", "typed_csv:db.csv"})

	empty := lt.NewSerialWorld(t)
	empty.Drop("db")
	empty.Files.Check = lifecycle.FileCheckError
	declareExported(empty, f.Path("exported"), exported, nil)
	applyWithWarnings(empty)
	empty.WantObjects("db.csv", "db.keep", "db.misread", "db.t")
}

func TestAnExportNamesTheMetadataFileThatARebuildWouldMiss(t *testing.T) {
	for name, failedCommits := range map[string]int{"it would take a failed commit": 1, "it could not choose": 2} {
		t.Run(name, func(t *testing.T) {
			f := applied(t, twoColumns)
			file := f.Table("db.t").IcebergMetadataFile()
			for range failedCommits {
				f.commit(file)
			}
			exported := f.rehearsed()
			lt.Want(f.World, "warn_only", exported.WarnOnly, []string(nil))
			f.wantIn(strings.Join(exported.Notes, "\n"), "CALL system.register_table('db.t', '"+file+"');")
		})
	}
}

func TestAnExportSaysWhatNoEntryOfWarnOnlyWouldMend(t *testing.T) {
	f := applied(t, "CREATE DATABASE other", table("other.t"), view("v", "other.t"))
	f.wantIn(strings.Join(f.rehearsed().Notes, "\n"), "A rebuild would fail", "other.t")
}

func TestAnExportNamesAMetadataFileThatLiesAwayFromItsTable(t *testing.T) {
	f := applied(t, twoColumns)
	later := strings.TrimPrefix(f.commit(f.Table("db.t").IcebergMetadataFile()), "file:")
	f.Must(os.Rename(later, f.Path(path.Base(later))))
	file := f.Location(path.Base(later))
	f.AlterTable("db.t", func(table *catalog.StoredTable) { table.Parameters["metadata_location"] = file })
	f.wantIn(strings.Join(f.rehearsed().Notes, "\n"), "CALL system.register_table('db.t', '"+file+"');", `"iceberg_later_metadata:db.t"`)
}
