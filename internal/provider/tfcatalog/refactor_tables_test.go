package tfcatalog_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

func TestAccCatalogANewAddressNeedsMoved(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	keyed := func(key string) string { return keyedTable("t", `"t"`, `for_each = toset(["`+key+`"])`) }
	w := l.Workspace(keyed("x"))
	w.Succeeds("apply -auto-approve")
	l.AlterTable("t", providertest.SetParameters(map[string]string{"numRows": "7"}))

	w.Write("main.tf", l.Config(keyed("y")))
	failsInAnyOrder(w, "moved {")
	w.Write("main.tf", l.Config(keyed("y"), importing(`metastore_table.t["y"]`, "$DB.t")))
	failsInAnyOrder(w, "One resource drops what another declares", "moved {")

	w.Write("main.tf", l.Config(keyed("y"), "moved {\n from = metastore_table.t[\"x\"]\n to = metastore_table.t[\"y\"]\n}"))
	w.Succeeds("apply -auto-approve", "0 added, 0 changed, 0 destroyed")
	w.Write("main.tf", l.Config(keyedTable("other", `"t"`), forgetting("metastore_table.t"), importing("metastore_table.other", "$DB.t")))
	w.Succeeds("apply -auto-approve", "1 imported, 0 added, 0 changed, 0 destroyed")
	l.WantParameters("t", map[string]string{"numRows": "7"})
}

func TestAccCatalogOneNameIsDeclaredOnce(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	w := l.Workspace(keyedTable("lower", `"two"`), keyedTable("upper", `"Two"`))
	failsInAnyOrder(w, "Declared twice")

	const createFirst = "lifecycle { create_before_destroy = true }"
	w.Write("main.tf", l.Config(keyedTable("t", `"t"`, createFirst)))
	w.Succeeds("apply -auto-approve")
	w.Write("main.tf", l.Config(strings.Replace(keyedTable("t", `"t"`, createFirst), `name = "d"`, `name = "day"`, 1)))
	w.Fails("apply -auto-approve", "remove create_before_destroy")
	l.Want("keys", providertest.ColumnTexts(l.RawTable("t").List(8)), []string{"d int"})

	w.Write("main.tf", l.Config(keyedTable("t", `"t"`)))
	w.Succeeds("state rm metastore_table.t")
	w.Succeeds("import metastore_table.t " + l.DB + ".t")
	w.Succeeds("apply -auto-approve", "0 added", "0 destroyed")
}

func TestAccCatalogANameIsUsedAgainByTheRecipe(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	w := l.Workspace(keyedTable("first", `"trips"`))
	w.Succeeds("apply -auto-approve")
	archived, located := keyedTable("first", `"archive"`), keyedTable("second", `"trips"`, `location = "file://$DIR/trips_v2"`)
	w.Write("main.tf", l.Config(archived, located))
	w.Fails("plan -parallelism=1", "A name is given up and used again", l.DB+".trips")
	w.Fails("plan -parallelism=10", "A name is given up and used again", l.DB+".trips")

	w.Write("main.tf", l.Config(archived))
	w.Succeeds("apply -auto-approve")
	// The archive is found on the server, whether or not it is still managed.
	for _, other := range []string{archived, forgetting("metastore_table.first")} {
		w.Write("main.tf", l.Config(other, keyedTable("second", `"trips"`)))
		w.Fails("plan", "Two tables would share a directory", l.DB+".archive")
	}
	w.Write("main.tf", l.Config(archived, located))
	w.Succeeds("apply -auto-approve", "1 added")

	swapped := func(first, second string) string {
		return l.Config(strings.Replace(archived, "archive", first, 1), strings.Replace(located, `"trips"`, `"`+second+`"`, 1))
	}
	w.Write("main.tf", swapped("trips", "archive"))
	w.Fails("plan", "The new name is taken", "use a third name")
	for _, names := range [][2]string{{"third", "trips"}, {"third", "archive"}, {"trips", "archive"}} {
		w.Write("main.tf", swapped(names[0], names[1]))
		w.Succeeds("apply -auto-approve", "1 changed")
	}
	l.Want("location", l.RawTable("archive").Struct(7).Text(2), "file:"+l.Dir+"/trips_v2")
}

func TestAccCatalogAReplacementKeepsItsDirectory(t *testing.T) {
	l := labWithDatabase(t, testenv.Hive23)
	l.CreateTable("t", []string{"id int"}, providertest.SetField(providertest.RawColumns("d int"), 8), providertest.SetField(wire.String("file:"+l.Dir+"/data"), 7, 2))
	w := l.Workspace(keyedTable("t", `"t"`), importing("metastore_table.t", "$DB.t"),
		"resource \"metastore_database\" \"db\" { name = \"$DB\" }", importing("metastore_database.db", "$DB"))
	w.Succeeds("apply -auto-approve", "2 imported")
	w.Fails("plan -replace=metastore_table.t", "would leave its files behind", l.Dir+"/data")
	w.Fails("plan -replace=metastore_database.db", "would leave its directory behind")

	w.Write("main.tf", l.Config(keyedTable("t", `"t"`, `location = "file://$DIR/data"`), forgetting("metastore_database.db")))
	w.Succeeds("apply -auto-approve -replace=metastore_table.t", "1 added, 0 changed, 1 destroyed")
	l.Want("location", l.RawTable("t").Struct(7).Text(2), "file:"+l.Dir+"/data")
}

const wholeLab = providertest.LabDatabase + `
resource "metastore_table" "t" {
  database       = metastore_database.db.name
  name           = "t"
  format         = "text"
  columns        = [{ name = "id", type = "int" }]
  partition_keys = [{ name = "d", type = "int" }]
}
resource "metastore_partitions" "p" {
  database   = metastore_table.t.database
  table      = metastore_table.t.name
  partitions = { "d=1" = {} }
}`

func TestAccCatalogADestroyIsCheckedBeforeItsFirstDrop(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive23)
	w := l.Workspace(wholeLab)
	w.Succeeds("apply -auto-approve")
	db := wire.String(l.DB)
	l.CreateTable("theirs", []string{"id int"})
	l.Call("create_function", wire.Args(wire.String("mask"), db, wire.String("com.example.Mask"), wire.String("etl"), wire.I32(1), wire.I32(0), wire.I32(1)))
	w.Fails("plan -destroy", "Database is not empty", "still holds theirs, the function mask")
	w.Write("main.tf", l.Config())
	w.Succeeds("plan", "the apply will stop here", "theirs, the function mask")
	w.Write("main.tf", l.Config(wholeLab))

	l.DropTable("theirs")
	l.Call("drop_function", db, wire.String("mask"))
	l.AddPartition("t", "2")
	w.Fails("plan -destroy", "Error: Table has partitions")

	l.Call("drop_partition", db, wire.String("t"), wire.Strings([]string{"2"}), wire.Bool(false))
	l.Want("a successful destroy warns", strings.Contains(w.Succeeds("destroy -auto-approve", "3 destroyed"), "Warning"), false)
}

// Terraform plans the instances that leave a for_each in the order of their creation, the database first.
func TestAccCatalogAWholeDatabaseLeavesAForEach(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive23)
	counted := strings.NewReplacer(`" {`+"\n", `" {`+"\n count = local.copies\n", ".db.", ".db[0].", ".t.", ".t[0].").Replace(wholeLab)
	w := l.Workspace(counted, "locals { copies = 1 }")
	w.Succeeds("apply -auto-approve")
	w.Write("main.tf", l.Config(counted, "locals { copies = 0 }"))
	w.Succeeds("apply -auto-approve", "3 destroyed")
	l.WantNoDatabase()
}
