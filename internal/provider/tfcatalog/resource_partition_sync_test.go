package tfcatalog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
)

// syncOf declares metastore_partition_sync.s. table is an expression.
func syncOf(table string, rest ...string) string {
	return fmt.Sprintf("resource \"metastore_partition_sync\" \"s\" {\n database = \"$DB\"\n table = %s\n %s\n}", table, strings.Join(rest, "\n"))
}

const (
	itsTable   = "metastore_table.t.name"
	dropping   = "drop_missing = true"
	inheritAll = `inherit = ["columns", "format", "location"]`
	apply      = "apply -auto-approve"
)

func at(directory string) string { return `location = "file://$DIR/` + directory + `"` }

func remove(l *providertest.Lab, directories ...string) {
	for _, directory := range directories {
		l.Must(os.RemoveAll(filepath.Join(l.Dir, directory)))
	}
}

func wantPartitions(l *providertest.Lab, table string, names ...string) {
	l.T.Helper()
	l.Want("the partitions of "+table, l.PartitionNames(table), names)
}

func wantLocated(l *providertest.Lab, table, day, directory string) {
	l.T.Helper()
	l.Want("the location of partition "+day, l.RawPartition(table, day).Struct(6).Text(2), "file:"+l.Dir+"/"+directory)
}

func wantInStep(w *providertest.Workspace) {
	w.Succeeds("plan -detailed-exitcode", "No changes.")
}

func TestAccCatalogPartitionSync(t *testing.T) {
	providertest.OnEveryHive(t, func(_ *testing.T, l *providertest.Lab) {
		l.CreateDatabase()
		l.Plant("old/d=1", "old/D=2", "old/d=3", "old/d=x", "new/d=1", "new/d=2")
		l.Must(os.Mkdir(l.Dir+"/new/d=5", 0o755))
		sync := syncOf(itsTable, dropping, inheritAll)
		w := l.Workspace(keyedTable("t", `"t"`, at("old")), sync)
		w.Succeeds(apply, `3 to register: "d=1", "d=2", "d=3"`, `not of the key's type`, `"d=x"`)
		wantLocated(l, "t", "2", "old/D=2")

		analyse(l, "1")
		l.AddPartition("t", "4")
		l.Plant("old/d=5")
		remove(l, "old/d=3")
		w.Succeeds(apply, `1 to register: \"d=5\"`, `1 to drop, since their directories are gone: \"d=3\"`)
		wantPartitions(l, "t", "d=1", "d=2", "d=4", "d=5")

		changed := strings.Replace(keyedTable("t", `"renamed"`, at("new"), `serde_parameters = { "field.delim" = ";" }`),
			`type = "int" }]`, `type = "int" }, { name = "note", type = "string" }]`, 1)
		w.Write("main.tf", l.Config(changed, sync))
		w.Fails("plan", "Existing partitions keep their locations", "such as d=4, d=5")
		changed = strings.Replace(changed, "serde_parameters", `warn_only = ["partitions_keep_location", "partitions_keep_format"]`+"\nserde_parameters", 1)
		w.Write("main.tf", l.Config(changed, sync))
		w.Succeeds(apply, "2 to give the table's location", "4 to give the table's columns", `no files for "d=4", "d=5"`, "2 changed")
		wantLocated(l, "renamed", "1", "new/d=1")
		wantLocated(l, "renamed", "5", "old/d=5")
		wantAnalysed(l, "renamed", "1")
		storage := l.RawPartition("renamed", "5").Struct(6)
		l.Want("its columns", providertest.ColumnTexts(storage.List(1)), []string{"id int", "note string"})
		l.Want("the delimiter of its old files", storage.Struct(7).Map(3).Strings()["field.delim"], "")
		l.Want("the delimiter of a copy", l.RawPartition("renamed", "1").Struct(6).Struct(7).Map(3).Strings()["field.delim"], ";")
		l.WantParameters("renamed", map[string]string{"terraform.inherited": "columns,format,location"})
		wantInStep(w)

		w.Write("main.tf", l.Config(changed))
		w.Succeeds(apply, "1 destroyed")
		l.WantParameters("renamed", map[string]string{"terraform.inherited": ""})
		wantPartitions(l, "renamed", "d=1", "d=2", "d=4", "d=5")
		l.WantPlanted("old/d=1", "old/D=2", "old/d=5", "new/d=1")
	})
}

func TestAccSyncDropsOnlyWhatIsCertainAndShown(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive31)
	createKeyedTable(l, "t", "1", "2", "3", "4", "5", "6", "7", "8")
	l.Plant("elsewhere")
	l.Call("alter_partition", wire.String(l.DB), wire.String("t"), providertest.SetField(wire.String("file:"+l.Dir+"/elsewhere"), 6, 2)(l.RawPartition("t", "8")))
	remove(l, "t/d=1", "t/d=8")
	w := l.Workspace(syncOf(`"T"`))
	set := func(settings ...string) { w.Write("main.tf", l.Config(syncOf(`"T"`, settings...))) }
	w.Succeeds(apply)
	wantInStep(w)

	set(dropping)
	w.Succeeds(apply, `1 to drop, since their directories are gone: "d=1"`)
	wantPartitions(l, "t", "d=2", "d=3", "d=4", "d=5", "d=6", "d=7", "d=8")

	// One more goes between the plan and its apply.
	remove(l, "t/d=2")
	w.Succeeds("plan -out=saved")
	remove(l, "t/d=3")
	w.Fails("apply saved", "Too many partitions to drop", "The plan no longer holds")
	w.Fails("plan", "2 of the 7 partitions", "set max_drop = 2")
	set(dropping, "max_drop = 3")
	w.Succeeds("plan -out=saved")
	remove(l, "t/d=4")
	l.Plant("t/d=3")
	w.Succeeds("apply saved")
	wantPartitions(l, "t", "d=3", "d=4", "d=5", "d=6", "d=7", "d=8")

	// A new resource has no refresh behind it.
	w.Succeeds("state rm metastore_partition_sync.s")
	w.Succeeds(apply, "Partitions are dropped by the next apply")
	w.Succeeds("plan -out=saved", `\"d=4\"`)
	l.Must(os.Rename(l.Dir+"/t", l.Dir+"/unmounted"))
	w.Succeeds("apply saved", "No partition is dropped")
	w.Succeeds("plan -detailed-exitcode", "No partition is dropped")
	l.Must(os.WriteFile(l.Dir+"/t", []byte("a file"), 0o644))
	w.Fails("plan", "Cannot compare the partitions", l.DB+"/t: it is a file")
	w.Succeeds("destroy -auto-approve -refresh=false", "1 destroyed")
	wantPartitions(l, "t", "d=3", "d=4", "d=5", "d=6", "d=7", "d=8")
}

func TestAccSyncLeavesListedPartitionsAlone(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive31)
	createKeyedTable(l, "t", "1", "2", "3")
	listed, after := partitionsOf("p", `"t"`, 1), "depends_on = [metastore_partitions.p]"
	w := l.Workspace(listed, syncOf(`"t"`, dropping, after))
	w.Succeeds(apply)
	remove(l, "t/d=1", "t/d=2")
	w.Succeeds(apply, `1 to drop, since their directories are gone: \"d=2\"`)
	wantPartitions(l, "t", "d=1", "d=3")
	wantInStep(w)

	syncFirst := strings.Replace(listed, "\n}", "\n depends_on = [metastore_partition_sync.s]\n}", 1)
	w.Write("main.tf", l.Config(syncFirst, syncOf(`"t"`, dropping)))
	w.Fails("plan", "A partition sync would change listed partitions", "depends_on")
	located := strings.Replace(partitionsOf("p", `"t"`, 3), "{}", "{ "+at("elsewhere")+" }", 1)
	w.Write("main.tf", l.Config(located, syncOf(`"t"`, inheritAll)))
	failsInAnyOrder(w, "Two locations for one partition")
}

func TestAccSyncFollowsItsTable(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive31)
	l.MakeDirectories("t/d=1")
	table := keyedTable("t", `"t"`, "force_destroy = true")
	w := l.Workspace(table, syncOf(itsTable))
	w.Succeeds(apply)
	wantPartitions(l, "t", "d=1")

	w.Write("main.tf", l.Config(keyedTable("t", `"t"`, "force_destroy = true", `comment = "new"`), syncOf(itsTable)))
	w.Succeeds("plan", "0 to add, 1 to change")
	l.Plant("t/d=1/h=1", "t/d=1/h=2", "u/d=7/h=1")
	table = strings.Replace(table, `"d", type = "int" }`, `"d", type = "int" }, { name = "h", type = "int" }`, 1)
	w.Write("main.tf", l.Config(table, syncOf(itsTable)))
	w.Succeeds(apply, "1 added, 1 changed, 1 destroyed")
	wantPartitions(l, "t", "d=1/h=1", "d=1/h=2")

	late := strings.Replace(table, "force_destroy", "location = terraform_data.late.output\n warn_only = [\"partitions_keep_location\"]\n force_destroy", 1)
	w.Write("main.tf", l.Config(unknownUntilApply("late", "file://$DIR/u"), late, syncOf(itsTable)))
	w.Succeeds(apply)
	wantPartitions(l, "t", "d=1/h=1", "d=1/h=2", "d=7/h=1")

	l.Plant("u/d=8/h=1")
	w.Succeeds("plan -out=saved")
	providertest.AwaitNextSecond()
	l.DropTable("t")
	createKeyedTable(l, "t")
	w.Fails("apply saved", "The plan is stale")
	wantPartitions(l, "t")
}

func TestAccSyncRefusesWhatCannotWork(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive31)
	l.CreateTable("flat", []string{"id int"})
	l.CreateTable("delta", []string{"id int"}, providertest.SetParameters(map[string]string{"table_type": "delta"}))
	w := l.Workspace()
	for wanted, config := range map[string]string{
		"has no partition keys":      syncOf(`"flat"`),
		"in its own Delta metadata":  syncOf(`"delta"`),
		`"owner" is not one of`:      syncOf(`"flat"`, `inherit = ["owner"]`),
		"cannot be -1":               syncOf(`"flat"`, "max_drop = -1"),
		"gs://lake/t: not checked: ": keyedTable("t", `"t"`, `location = "gs://lake/t"`) + "\n" + syncOf(itsTable),
	} {
		w.Write("main.tf", l.Config(config))
		w.Fails("plan", wanted)
	}
}

func TestAccSyncRegistersAwkwardValuesAtTheirDirectories(t *testing.T) {
	t.Parallel()
	l := providertest.NewLab(t, hiveOnPostgreSQL(t, testenv.Hive4))
	l.CreateDatabase()
	values := map[string]string{
		"a": "a", "a%20": "a ", "a%3db": "a=b", "a:b": "a:b", "a%2Fb": "a/b", "100%": "100%", "a#b?": "a#b?", `'"`: `'"`, "a%0Ab": "a\nb",
		"\u00e9": "\u00e9", "e\u0301": "e\u0301", "😀": "😀", "__HIVE_DEFAULT_PARTITION__": "__HIVE_DEFAULT_PARTITION__",
	}
	for directory := range values {
		l.Plant("t/D=" + directory)
	}
	w := l.Workspace(strings.Replace(keyedTable("t", `"t"`), `"d", type = "int"`, `"d", type = "string"`, 1), syncOf(itsTable, dropping, inheritAll))
	w.Succeeds(apply)
	for directory, value := range values {
		wantLocated(l, "t", value, "t/D="+directory)
	}
	wantInStep(w)
}

func TestAccSyncResumesAndKeepsItsStateSmall(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive31)
	const partitions = 110 // Two batches.
	createKeyedTable(l, "t")
	for day := range partitions {
		l.Must(os.Mkdir(fmt.Sprintf("%s/t/d=%d", l.Dir, day), 0o755))
	}
	link, adds := proxy.New(t, l.Hive), new(atomic.Int64)
	link.Intercept(func(call proxy.Call) proxy.Fault {
		if call.Method == "add_partitions_req" && adds.Add(1) > 1 {
			return proxy.DropRequest
		}
		return proxy.None
	})
	w := l.Workspace()
	w.Write("main.tf", strings.Replace(l.Config(syncOf(`"t"`)), l.Hive.URI(), link.URI(), 1))
	w.Fails(apply, "Cannot sync the partitions")
	link.Intercept(func(proxy.Call) proxy.Fault { return proxy.None })
	w.Succeeds(apply, "10 to register")
	l.Want("the number of partitions", len(l.PartitionNames("t")), partitions)
	if state := w.Read("terraform.tfstate"); strings.Contains(state, "d=") || len(state) > 2000 {
		t.Errorf("the state is:\n%s", state)
	}
}

func TestAccSyncLogsItsProgress(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive31)
	createKeyedTable(l, "t")
	l.Plant("t/d=1", "t/d=2")
	var log strings.Builder
	driver := providertest.Driver{NewServer: func() tfprotov6.ProviderServer { return provider.NewServer("test") }}
	l.Must(driver.Apply(tflogtest.RootLogger(t.Context(), &log), providertest.Literal{"uris": []string{l.Hive.URI()}},
		[]providertest.Declaration{{Address: "metastore_partition_sync.s", Config: providertest.Literal{"database": l.DB, "table": "t"}}}))
	if !strings.Contains(log.String(), `"`+l.DB+`.t: Registering partitions (2 of 2)"`) {
		t.Errorf("the log is:\n%s", &log)
	}
}

func TestAccSyncSeesNoDriftInWhatSparkWrites(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	for name, format := range map[string]string{
		"hive": "STORED AS PARQUET", "source": "USING parquet", "placeholder": "USING json",
		"csv": "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
	} {
		l.Spark(fmt.Sprintf("CREATE TABLE $DB.%s (id int) %s PARTITIONED BY (Day int) LOCATION 'file:$DIR/%[1]s'", name, format),
			"INSERT INTO $DB."+name+" PARTITION (Day = 1) VALUES (7)", "ANALYZE TABLE $DB."+name+" PARTITION (Day = 1) COMPUTE STATISTICS NOSCAN")
	}
	w := l.Workspace(syncOf("each.key", `for_each = toset(["hive", "source", "placeholder", "csv"])`, dropping, inheritAll))
	if output := w.Succeeds(apply); strings.Contains(output, "Warning") {
		t.Error(output)
	}

	// Spark keeps the real location of this one in a parameter.
	l.Must(os.CopyFS(l.Dir+"/placeholder/Day=2", os.DirFS(l.Dir+"/placeholder/Day=1")))
	w.Succeeds(apply, "1 changed")
	l.Spark("REFRESH TABLE $DB.placeholder", "MSCK REPAIR TABLE $DB.csv")
	l.WantRows("SELECT * FROM $DB.placeholder ORDER BY Day", "7|1", "7|2")
	wantInStep(w)
}

// hiveOnPostgreSQL is for many clients at once, among which Derby deadlocks.
func hiveOnPostgreSQL(t *testing.T, version testenv.HiveVersion) *testenv.Hive {
	postgres := testenv.SharedSQL(t, "postgres")
	return testenv.Shared(t, "Hive on PostgreSQL "+string(version), func() (*testenv.Hive, error) {
		database := testenv.UniqueSQLName()
		w := providertest.NewWorkspace(t, providertest.Factories)
		w.Write("main.tf", fmt.Sprintf("provider \"metastore\" {\n %s\n}\nresource \"metastore_schema\" \"s\" {\n version = \"%.3s.0\"\n create_database = true\n}",
			postgres.ProviderSetting(database), version))
		if err := testenv.Run(w.Command("apply -auto-approve")); err != nil {
			return nil, err
		}
		return testenv.StartHive(t.Context(), testenv.HiveOptions{Version: version, Database: postgres.JDBC(database)})
	})
}
