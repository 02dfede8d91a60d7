package tfcatalog_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

const tableT = "metastore_table.t.name"

func TestAccCatalogPartitionsAreSplitAndMergedByTheRecipe(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	table := keyedTable("t", `"t"`)
	w := l.Workspace(table, partitionsOf("all", tableT, 1, 2))
	w.Succeeds("apply -auto-approve")
	analyse(l, "1", "2")

	w.Write("main.tf", l.Config(table, partitionsOf("all", tableT, 1), partitionsOf("late", tableT, 2)))
	failsInAnyOrder(w, "drops partitions that another lists", "d=2", "removed block")

	w.Write("main.tf", l.Config(table, forgetting("metastore_partitions.all"), partitionsOf("early", tableT, 1), partitionsOf("late", tableT, 2)))
	w.Succeeds("apply -auto-approve", "2 added, 0 changed, 0 destroyed")
	wantAnalysed(l, "t", "1", "2")

	w.Write("main.tf", l.Config(table, partitionsOf("early", tableT, 1, 2)))
	failsInAnyOrder(w, "drops partitions that another lists")

	w.Write("main.tf", l.Config(table, forgetting("metastore_partitions.late"), partitionsOf("early", tableT, 1, 2)))
	w.Succeeds("apply -auto-approve", "0 added, 1 changed, 0 destroyed")
	wantAnalysed(l, "t", "1", "2")
	providertest.WantNoDrift(w)
}

func TestAccPartitionsThatMayStillBeListedAreNotDropped(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	createKeyedTable(l, "t")
	w := l.Workspace(partitionsOf("early", `"t"`, 1, 2), partitionsOf("late", `"t"`, 2))
	w.Succeeds("apply -auto-approve", "Partitions listed twice")

	unknownMap := `resource "metastore_partitions" "late" {
	  database   = "$DB"
	  table      = "t"
	  partitions = { (terraform_data.late.output) = {} }
	}`
	w.Write("main.tf", l.Config(unknownUntilApply("late", "d=2"), unknownMap))
	failsInAnyOrder(w, "drops partitions that another lists", "d=2")
	w.Write("main.tf", l.Config(unknownUntilApply("late", "t"), partitionsOf("late", "terraform_data.late.output", 2)))
	failsInAnyOrder(w, "drops partitions that another lists", "d=2")
}

func TestAccCatalogPartitionsOfAMistypedTableStay(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	createKeyedTable(l, "trips")
	createKeyedTable(l, "rides")
	w := l.Workspace(partitionsOf("p", `"trips"`, 1, 2))
	w.Succeeds("apply -auto-approve")
	w.Write("main.tf", l.Config(partitionsOf("p", `"tirps"`, 1, 2)))
	w.Fails("plan", "No such table", "tirps")

	w.Write("main.tf", l.Config(unknownUntilApply("name", "tirps"), partitionsOf("p", "terraform_data.name.output", 1, 2)))
	w.Fails("apply -auto-approve", "No such table")
	l.Want("partitions", l.PartitionNames("trips"), []string{"d=1", "d=2"})

	w.Write("main.tf", l.Config(partitionsOf("p", `"rides"`, 1, 2)))
	w.Succeeds("plan -out=saved", "Partitions are dropped from their old table")
	w.Succeeds("apply saved")
	l.Want("partitions", [][]string{l.PartitionNames("trips"), l.PartitionNames("rides")}, [][]string{nil, {"d=1", "d=2"}})
}

func TestAccCatalogImportedPartitionsOutliveADestroy(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	createKeyedTable(l, "t", "1", "2")
	w := l.Workspace(partitionsOf("p", `"t"`, 1))
	w.Succeeds("import metastore_partitions.p " + l.DB + ".t")
	w.Succeeds("destroy -auto-approve", "Imported partitions stay on the server")
	l.Want("partitions", l.PartitionNames("t"), []string{"d=1", "d=2"})

	w.Succeeds("import metastore_partitions.p " + l.DB + ".t")
	w.Succeeds("taint metastore_partitions.p")
	w.Succeeds("apply -auto-approve -refresh=false")
	l.Want("partitions", l.PartitionNames("t"), []string{"d=1", "d=2"})
	w.Succeeds("destroy -auto-approve")
	l.Want("partitions", l.PartitionNames("t"), []string{"d=2"})
}

func TestAccCatalogPartitionsAreReplacedWithTheirTable(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	table := keyedTable("t", `"t"`, "force_destroy = true")
	w := l.Workspace(table, partitionsOf("p", tableT, 1, 2))
	w.Succeeds("apply -auto-approve")
	w.Succeeds("apply -auto-approve -replace=metastore_table.t", "Partitions are replaced with their table", "2 added, 0 changed, 2 destroyed")
	l.Want("partitions", l.PartitionNames("t"), []string{"d=1", "d=2"})
	providertest.WantNoDrift(w)

	w.Write("main.tf", l.Config(partitionsOf("p", `"t"`, 1, 2)))
	failsInAnyOrder(w, "The partitions' table goes away")
}

func TestAccCatalogPartitionsCreatedBeforeTheirDestroyStay(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	createKeyedTable(l, "t")
	w := l.Workspace(withLifecycle(partitionsOf("p", `"t"`, 1), "create_before_destroy = true"))
	w.Succeeds("apply -auto-approve")
	analyse(l, "1")
	w.Succeeds("apply -auto-approve -replace=metastore_partitions.p")
	wantAnalysed(l, "t", "1")
}

func TestAccCatalogPartitionsFollowTheirTableAndNotItsName(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	w := l.Workspace(keyedTable("t", `"old"`), partitionsOf("p", tableT, 1))
	w.Succeeds("apply -auto-approve")
	w.Write("main.tf", l.Config(keyedTable("t", `"new"`), partitionsOf("p", tableT, 1)))
	w.Succeeds("apply -auto-approve -target=metastore_table.t")
	providertest.AwaitNextSecond()
	createKeyedTable(l, "old", "1", "2")
	w.Succeeds("apply -auto-approve")
	l.Want("partitions", [][]string{l.PartitionNames("old"), l.PartitionNames("new")}, [][]string{{"d=1", "d=2"}, {"d=1"}})
	providertest.WantNoDrift(w)
}

func TestAccCatalogPartitionsOfATableMadeAnewAreNotDropped(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	createKeyedTable(l, "t")
	w := l.Workspace(partitionsOf("p", `"t"`, 1))
	w.Succeeds("apply -auto-approve")
	l.DropTable("t")
	providertest.AwaitNextSecond()
	createKeyedTable(l, "t", "1")
	w.Succeeds("plan", "No changes.")
	w.Succeeds("destroy -auto-approve", "only stops managing them")
	l.Want("partitions", l.PartitionNames("t"), []string{"d=1"})
}

func withLifecycle(block, setting string) string {
	return strings.TrimSuffix(block, "}") + " lifecycle { " + setting + " }\n}"
}

func TestAccPartitionsKeepWhatIgnoreChangesHides(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	const ignore = "ignore_changes = [partitions]"
	w := l.Workspace(keyedTable("t", `"t"`), withLifecycle(partitionsOf("p", tableT, 1, 2), ignore))
	w.Succeeds("apply -auto-approve")
	w.Write("main.tf", l.Config(keyedTable("t", `"renamed"`), withLifecycle(partitionsOf("p", tableT, 1), ignore)))
	w.Succeeds("apply -auto-approve", "2 changed")
	l.Want("partitions", l.PartitionNames("renamed"), []string{"d=1", "d=2"})
}

// Tables of one apply are mostly made in one second, and before Hive 4 nothing else tells them apart.
func TestAccPartitionsStayWithATableThatTakesAnothersFormerName(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	config := func(other, own string) string {
		return l.Config(keyedTable("other", other), keyedTable("t", own, "depends_on = [metastore_table.other]"), partitionsOf("p", tableT, 1))
	}
	w := l.Workspace()
	for _, names := range [][2]string{{`"a"`, `"b"`}, {`"c"`, `"b"`}, {`"c"`, `"a"`}} {
		w.Write("main.tf", config(names[0], names[1]))
		w.Succeeds("apply -auto-approve")
	}
	providertest.WantNoDrift(w)
	l.Want("partitions", l.PartitionNames("a"), []string{"d=1"})
}
