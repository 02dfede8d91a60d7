package sqlfiles_test

import (
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lifecycle"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
)

func TestAMissingFolderGetsAdviceThatFits(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", keep)
	f.Must(os.RemoveAll(f.Path("sql")))
	first := f.Plan()
	first.Says(checks.SQLFiles, "create the folder")
	lt.Want(f.World, "whether it speaks of a destroy", strings.Contains(first.Text(checks.SQLFiles), "destroy"), false)

	f.write(keep)
	f.Apply()
	f.Must(os.RemoveAll(f.Path("sql")))
	f.Plan().Says(checks.SQLFiles, "bring the files back", "terraform destroy -refresh=false")
}

func TestAViewIsToldThatThePlanDropsWhatItNeeds(t *testing.T) {
	reader := "CREATE VIEW v AS SELECT CAST(db.f(a) AS string) AS a FROM t"
	f := applied(t, table("t"), function("f"), reader)
	f.write(function("f"), reader)
	f.Plan().Says(checks.InvalidSQL, "this plan drops or renames db.t")
	f.write(table("t"), reader)
	f.Plan().Says(checks.ViewQuery, "this plan drops or renames the function db.f")
}

func TestAnAlterBeforeItsCreateIsNotBlamedOnEngines(t *testing.T) {
	f := declareFolder(lt.NewWorld(t), "sql", "ALTER TABLE t ADD COLUMNS (b int)", table("t"))
	f.Plan().Says(checks.MigrationOrder, "is created only later")

	f.write(keep)
	f.WriteFile("sql/migrations/add.sql", "ALTER TABLE t ADD COLUMNS (b int);")
	f.WriteFile("sql/sales/t.sql", table("t")+";")
	f.Apply()
	f.WantColumns("db.t", "a", "b")
}

func TestTheRenameOfAnIcebergColumnAndItsRevertSayWhatTheyAre(t *testing.T) {
	f := applied(t, iceberg("i"))
	f.AddSnapshot("db.i")
	f.write(iceberg("i"), "ALTER TABLE i RENAME COLUMN a TO b")
	p := f.Plan()
	p.Says(checks.ColumnsRenamed, "db.i.a to b")
	p.Apply().Succeeds()
	f.write(iceberg("i"))
	revert := f.Plan()
	revert.Passes(checks.ColumnsRenamed)
	revert.Says(checks.ColumnsRenamed, "db.i.b to a")
}

func TestALineOfProgressHasNoFieldOfItsRequest(t *testing.T) {
	var log strings.Builder
	ctx := tflog.SetField(tflogtest.RootLogger(t.Context(), &log), "tf_req_id", "1")
	lifecycle.LogProgress(ctx, "Created %s (%d of %d)", "db.t", 1, 2)
	if want := `{"@level":"info","@message":"Created db.t (1 of 2)","@module":"provider.progress"}` + "\n"; log.String() != want {
		t.Errorf("got %s, want %s", &log, want)
	}
}
