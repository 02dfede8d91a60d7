package provider

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/testenv"
)

func partitionedTable(name, partitions string) string {
	return lakeDatabase + `
resource "metastore_table" "t" {
  database         = metastore_database.db.name
  name             = "` + name + `"
  location         = "file://$DIR/t"
  format           = "orc"
  columns          = [{ name = "id", type = "int" }]
  partition_keys   = [{ name = "day", type = "date" }, { name = "at", type = "string" }]
  serde_parameters = { inherited = "yes" }
  force_destroy    = true
}
resource "metastore_partitions" "p" {
  database   = metastore_table.t.database
  table      = metastore_table.t.name
  partitions = ` + partitions + `
}`
}

func TestAccCatalogPartitions(t *testing.T) {
	onEveryHive(t, func(_ *testing.T, l *lake) {
		const address, noon, cold, job = "metastore_partitions.p", "day=2026-01-01/at=12%3A00", "day=2026-01-02/at=a%2Fb", "day=2026-03-03/at=job"
		first := l.config(partitionedTable("t", `{
    "Day=2026-01-01/at=12:00" = {}
    "day=2026-01-02/at=a%2fb" = { location = "file://$DIR/cold/", parameters = { tier = "cold" } }
  }`))
		wantFirst := then(func() {
			storage := l.rawPartition("t", "2026-01-01", "12:00").Struct(6)
			l.want("storage", []any{storage.Text(2), columnTexts(storage.List(1)), storage.Struct(7).Map(3).Strings()["inherited"]},
				[]any{"file:" + l.dir + "/t/" + noon, []string{"id int"}, "yes"})
			moved := l.rawPartition("t", "2026-01-02", "a/b")
			l.want("moved", []string{moved.Struct(6).Text(2), moved.Map(7).Strings()["tier"]}, []string{"file:" + l.dir + "/cold", "cold"})
		})
		l.plant("t/"+noon, "cold")
		steps := []resource.TestStep{
			refusedPlan(l.config(partitionedTable("t", `{ "day=2026-02-30/at=x" = {} }`)), `Key "day" is of type date`, "2026-01-31"),
			{Config: first, Check: wantFirst},
		}
		l.run(append(append(steps, importSteps(address)...),
			resource.TestStep{
				PreConfig: func() {
					db, table := wire.String(l.db), wire.String("t")
					l.addPartition("t", "2026-03-03", "job")
					l.call("drop_partition", db, table, wire.Strings([]string{"2026-01-01", "12:00"}), wire.Bool(false))
					drifted := setField(wire.String("file:"+l.dir+"/other"), 6, 2)(l.rawPartition("t", "2026-01-02", "a/b"))
					l.call("alter_partition", db, table, drifted.With(7, wire.StringMap(map[string]string{"tier": "hot", "foreign": "kept"})))
				},
				Config: first, ConfigPlanChecks: plansAction(address, plancheck.ResourceActionUpdate), Check: wantFirst,
			},
			refusedPlan(l.config(partitionedTable("t", `{ "`+job+`" = { location = "file://$DIR/mine" } }`)), "exists at another location"),
			resource.TestStep{
				Config:           l.config(partitionedTable("renamed", `{ "`+cold+`" = {} }`)),
				ConfigPlanChecks: plansAction(address, plancheck.ResourceActionUpdate),
				Check: then(func() {
					l.want("partitions", l.partitionNames("renamed"), []string{cold, job})
					parameters := l.rawPartition("renamed", "2026-01-02", "a/b").Map(7).Strings()
					l.want("parameters", []string{parameters["tier"], parameters["foreign"]}, []string{"", "kept"})
				}),
			},
		)...)
		l.wantPlanted("t/"+noon, "cold")
	})
}

func TestAccCatalogPartitionsPartialFailure(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	const many = `{ for i in range(1000, 1400) : "day=2026-01-01/at=${i}" => {} }`
	w := l.workspace(partitionedTable("t", "{}"))
	w.succeeds("apply -auto-approve")

	// A file where a directory of the second batch belongs.
	obstacle := filepath.Join(l.dir, "t", "day=2026-01-01", "at=1350")
	l.plant("t/day=2026-01-01")
	l.must(os.WriteFile(obstacle, nil, 0o644))
	w.write("main.tf", l.config(partitionedTable("t", many), `
data "metastore_partitions" "some" {
  database   = metastore_partitions.p.database
  table      = metastore_partitions.p.table
  name_regex = "=139[89]$"
}
output "found" {
  value = join(",", [for name in data.metastore_partitions.some.names : data.metastore_partitions.some.partitions[name].values.at])
}`))
	w.fails("apply -auto-approve", "could not make the location's directory")
	l.want("partitions", len(l.partitionNames("t")), 300)
	w.succeeds("plan -refresh=false", "(300 unchanged elements hidden)")

	l.must(os.Remove(obstacle))
	w.succeeds("apply -auto-approve", `found = "1398,1399"`)
	l.want("partitions", len(l.partitionNames("t")), 400)
}

func TestAccCatalogPartitionsImportLeadsToNoDrop(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	l.createDatabase()
	l.createTable("t", []string{"id int"}, setField(rawColumns("n int"), 8))
	l.addPartition("t", "1")
	l.addPartition("t", "2")
	partitions := func(entries string) string {
		return "resource \"metastore_partitions\" \"p\" {\n database = \"$DB\"\n table = \"t\"\n partitions = { " + entries + " }\n}"
	}
	w := l.workspace(partitions(`"n=1" = {}`))
	w.succeeds("import metastore_partitions.p " + l.db + ".t")
	w.succeeds("apply -auto-approve", "Imported partitions stay on the server")
	l.want("partitions", l.partitionNames("t"), []string{"n=1", "n=2"})

	w.write("main.tf", l.config(partitions(`"n=one" = {}`)))
	w.fails("plan", `Key "n" is of type int`)
	w.write("main.tf", l.config(partitions(`"n=1" = {}`)))
	w.succeeds("destroy -auto-approve")
	l.want("partitions", l.partitionNames("t"), []string{"n=2"})
}

func TestAccCatalogPartitionsFoundInPlaceOutliveAFailedCreate(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	l.createDatabase()
	l.createTable("t", []string{"id int"}, setField(rawColumns("n int"), 8))
	l.addPartition("t", "1000")
	elsewhere := "file:" + l.dir + "/elsewhere"
	l.call("alter_partition", wire.String(l.db), wire.String("t"), setField(wire.String(elsewhere), 6, 2)(l.rawPartition("t", "1000")))

	obstacle := filepath.Join(strings.TrimPrefix(l.rawTable("t").Struct(7).Text(2), "file:"), "n=1350")
	l.must(os.WriteFile(obstacle, nil, 0o644))
	w := l.workspace(`
resource "metastore_partitions" "p" {
  database   = "$DB"
  table      = "t"
  partitions = { for n in range(1000, 1400) : "n=${n}" => {} }
}`)
	w.fails("apply -auto-approve", "could not make the location's directory")
	l.must(os.Remove(obstacle))
	w.succeeds("apply -auto-approve", "is tainted")
	l.want("partitions", len(l.partitionNames("t")), 400)
	l.want("the location of the one that was there", l.rawPartition("t", "1000").Struct(6).Text(2), elsewhere)
}

func TestAccCatalogPartitionsFollowATableRenamedWithoutThem(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	const first, second = "day=2026-01-01/at=a", "day=2026-01-02/at=a"
	w := l.workspace(partitionedTable("t", `{ "`+first+`" = {}, "`+second+`" = {} }`))
	w.succeeds("apply -auto-approve")
	w.write("main.tf", l.config(partitionedTable("renamed", `{ "`+second+`" = {} }`)))
	w.succeeds("apply -auto-approve -target=metastore_table.t") // As if the apply had ended there.
	w.succeeds("apply -auto-approve", "0 added, 1 changed")
	l.want("partitions", l.partitionNames("renamed"), []string{second})
	wantNoDrift(w)
}
