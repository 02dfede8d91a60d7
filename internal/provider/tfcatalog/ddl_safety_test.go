package tfcatalog_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
)

func mark(l *providertest.Lab, tables ...string) {
	for _, table := range tables {
		l.AlterTable(table, providertest.SetParameters(map[string]string{"mark": table}))
	}
}

func wantMarked(l *providertest.Lab, tables ...string) {
	l.T.Helper()
	for _, table := range tables {
		l.WantParameters(table, map[string]string{"mark": table})
	}
}

func TestAccDDLIsNeverDroppedAsAWholeByAccident(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	faulty := proxy.New(t, s.Hive)
	faulty.Intercept(func(call proxy.Call) proxy.Fault {
		if strings.HasPrefix(call.Method, "add_partitions") {
			return proxy.DropRequest
		}
		return proxy.None
	})
	s.file("a.sql", sqlDatabase, sqlTrips, sqlZones, sqlFares, "ALTER TABLE trips ADD PARTITION (day = 'monday')")
	s.Write("main.tf", fmt.Sprintf("provider \"metastore\" {\n uris = [%q]\n retries = 0\n max_connections = 1\n}\n", faulty.URI())+s.Expand(s.ddlBlock("")))
	s.Fails("apply -auto-approve", "a.sql:2:23: ", "Created objects stay")
	s.wantTables("trips")
	mark(s.Lab, "trips")

	s.configure("")
	s.applies("already has $DB, $DB.trips, as the files have it", "1 added, 0 changed, 0 destroyed")
	s.Want("partitions", s.PartitionNames("trips"), []string{"day=monday"})
	mark(s.Lab, "zones", "fares")

	s.Fails("plan -replace=metastore_ddl.lake", "The resource is not replaced as a whole")
	s.Succeeds("taint metastore_ddl.lake")
	s.applies("1 added, 0 changed, 1 destroyed")
	s.Write("main.tf", s.Config(strings.Replace(s.ddlBlock(""), `"lake"`, `"other"`, 1)))
	s.refuses("One resource drops what another declares")
	s.configure("")

	// The apply of a saved plan drops neither what has left the files since, nor what was made anew.
	s.file("a.sql", sqlDatabase, sqlTrips, sqlZones, "ALTER TABLE trips ADD PARTITION (day = 'monday')")
	s.Succeeds("plan -out=saved")
	s.file("a.sql", sqlDatabase, sqlTrips, "ALTER TABLE trips ADD PARTITION (day = 'monday')")
	s.Fails("apply saved", "inconsistent final plan")
	wantMarked(s.Lab, "trips", "zones", "fares")
	s.Succeeds("plan -out=saved", "no longer declare "+s.Expand("$DB.fares, $DB.zones"))
	s.DropTable("zones")
	providertest.AwaitNextSecond()
	s.CreateTable("zones", []string{"theirs int"})
	s.Fails("apply saved", "The plan is stale")
	s.WantColumns("zones", "theirs int")

	// A statement that comes to need an engine lets go of its table.
	s.file("a.sql", sqlDatabase, "CREATE TABLE trips AS SELECT 1 AS id", "CREATE TABLE zones AS SELECT 1 AS id")
	s.configure("skip_unsupported = true")
	s.applies("Skipped statements", "a.sql:2:20: ", "Objects stay in the metastore")
	s.wantTables("trips", "zones")
	s.wantEmptyPlan()
}

func TestAccDDLImportTouchesOnlyWhatTheFilesDeclare(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	s.CreateDatabase()
	s.CreateTable("ours", []string{"id int"}, providertest.SetParameters(map[string]string{"theirs": "kept", "comment": "Theirs"}))
	s.CreateTable("malformed", []string{"a array<int"})
	s.CreateTable("undeclared", []string{"id int"})
	s.file("a.sql", "CREATE TABLE ours (id int, note string)", "CREATE TABLE malformed (a array<int>)")
	s.configure(`allow_unsafe_column_changes = ["$DB.malformed"]`)
	s.refuses("$DB.ours exists, and", "to = metastore_ddl.<name>")
	s.Fails("import metastore_ddl.lake "+s.DB+",typo", `no database "typo"`)

	s.Succeeds("import metastore_ddl.lake " + strings.ToUpper(s.DB))
	s.Succeeds("plan -destroy", "Objects stay in the metastore")
	s.file("b.sql", "CREATE VIEW undeclared AS SELECT id FROM ours")
	s.refuses("b.sql:1:13: The metastore has $DB.undeclared as a table")
	s.file("b.sql")
	s.applies("+ `note` string", "Objects stay in the metastore", "$DB, $DB.undeclared leaving the state")
	s.WantColumns("ours", "id int", "note string")
	s.WantParameters("ours", map[string]string{"theirs": "kept", "comment": "Theirs"})
	s.WantColumns("malformed", "a array<int>")
	providertest.WantNoDrift(s.Workspace)

	// Drift that no statement can say is shown, and repaired, all the same. Files may have been written with the other serde.
	s.AlterTable("ours", providertest.SetField(wire.String("not a class"), 7, 7, 2))
	s.refuses("not a class", "Check: misread_files")
	s.configure(`allow_unsafe_column_changes = ["$DB.ours"]`)
	s.applies("not a class")
	s.Succeeds("destroy -auto-approve")
	s.wantTables("undeclared")
}

func TestAccDDLHandsATableToItsOwnResourceAndBack(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	const table = `
resource "metastore_table" "t" {
  database = "$DB"
  name     = "t"
  format   = "orc"
  columns  = [{ name = "id", type = "int" }]
}`
	const imported = "import {\n to = metastore_table.t\n id = \"$DB.t\"\n}"
	const statement = "CREATE TABLE t (id int) STORED AS ORC"
	s.file("a.sql", sqlDatabase, statement)
	s.applies("1 added")
	mark(s.Lab, "t")

	s.file("a.sql", sqlDatabase)
	s.configure("", table, imported)
	s.refuses("One resource drops what another declares", "list it in forget")
	s.configure(`forget = ["$DB.t"]`, table, imported)
	s.applies("1 imported, 0 added, 1 changed, 0 destroyed")

	s.file("a.sql", sqlDatabase, statement)
	s.refuses("Declared twice")
	s.configure("")
	s.refuses("One resource drops what another declares")
	s.configure("", "removed {\n from = metastore_table.t\n lifecycle { destroy = false }\n}")
	s.applies("already has $DB.t", "0 added, 1 changed, 0 destroyed")
	wantMarked(s.Lab, "t")
	s.wantEmptyPlan()
}

// This is the guide's way from a resource for each table.
func TestAccDDLTakesOverFromResources(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	s.file("a.sql", "USE $DB", sqlTrips, sqlZones, `CREATE TABLE logs (line string) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'`)
	const versions = "terraform {\n required_providers {\n metastore = { source = \"hashicorp/metastore\" }\n }\n}\n"
	s.Write("main.tf", versions+s.Config(providertest.LabDatabase, `resource "metastore_table" "this" {
		for_each         = { for table in provider::metastore::parse_ddl(file("sql/a.sql")) : table.name => table }
		database         = metastore_database.db.name
		name             = each.key
		comment          = each.value.comment
		location         = each.value.location
		format           = each.value.format
		columns          = each.value.columns
		partition_keys   = each.value.partition_keys
		parameters       = merge({ tier = "gold" }, each.value.parameters)
		serde_parameters = each.value.serde_parameters
	}`))
	s.Succeeds("init")
	s.applies("4 added")
	mark(s.Lab, "trips", "zones", "logs")

	s.file("databases.sql", "CREATE DATABASE $DB")
	s.Write("main.tf", versions+s.Config(s.ddlBlock(""),
		"removed {\n from = metastore_table.this\n lifecycle { destroy = false }\n}",
		"removed {\n from = metastore_database.db\n lifecycle { destroy = false }\n}"))
	s.applies("Objects are adopted", "1 added, 0 changed, 0 destroyed")
	wantMarked(s.Lab, "trips", "zones", "logs")
	s.WantParameters("trips", map[string]string{"tier": "gold"})
	s.wantEmptyPlan()
}

func TestAccDDLReadsInBulk(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	link, statements := proxy.New(t, s.Hive), []string{sqlFares, sqlTrips, sqlZones}
	for i := range 30 {
		statements = append(statements, fmt.Sprintf("CREATE TABLE t%d (id int)", i))
	}
	s.CreateDatabase()
	s.file("a.sql", statements...)
	s.Write("main.tf", fmt.Sprintf("provider \"metastore\" {\n uris = [%q]\n max_connections = 1\n}\n", link.URI())+s.Expand(s.ddlBlock("")))
	readsOfTables := func() []int {
		calls := link.TakeTraffic().Calls
		return []int{calls["get_table_req"], calls["get_table_objects_by_name_req"]}
	}
	s.Succeeds("plan -out=saved")
	s.Want("single and bulk reads to plan the creates", readsOfTables(), []int{0, 0})
	s.Succeeds("apply saved")
	readsOfTables()
	s.wantEmptyPlan()
	s.Want("single and bulk reads of an empty plan", readsOfTables(), []int{0, 1})
}

func TestAccSlowDDLDropsTablesWithKeysInTurn(t *testing.T) {
	t.Parallel()
	// On a shared server, the keys of other tests could deadlock with these.
	s := newSQLLab(providertest.NewLab(t, testenv.NewHive(t, testenv.HiveOptions{Version: testenv.Hive41})))
	link, statements := proxy.New(t, s.Hive), []string{sqlDatabase}
	for i := range 4 {
		statements = append(statements,
			fmt.Sprintf("CREATE TABLE parent%d (id int NOT NULL, PRIMARY KEY (id) DISABLE NOVALIDATE)", i),
			fmt.Sprintf("CREATE TABLE child%[1]d (id int, FOREIGN KEY (id) REFERENCES parent%[1]d (id))", i))
	}
	s.file("a.sql", statements...)
	s.Write("main.tf", fmt.Sprintf("provider \"metastore\" { uris = [%q] }\n", link.URI())+s.Expand(s.ddlBlock("")))
	s.applies("1 added")
	var waiting atomic.Int64
	link.Intercept(func(call proxy.Call) proxy.Fault {
		if call.Method == "drop_table" {
			if waiting.Add(1) > 1 {
				t.Error("two tables with keys were dropped at once")
			}
			time.Sleep(50 * time.Millisecond)
			waiting.Add(-1)
		}
		return proxy.None
	})
	s.Succeeds("destroy -auto-approve")
	s.WantNoDatabase()
}

func TestAccDDLIsHeldAgainstTheDataFiles(t *testing.T) {
	s := newSQLLab(labWithDatabase(t, testenv.Hive31))
	plantParquet(s.Lab, "t", newTrip{2, "Oslo"})
	plantParquet(s.Lab, "odd", oddTrip{"3"})
	s.Write("main.tf", configWith(s.Lab, "storage = {}", s.ddlBlock("")))
	s.file("a.sql", "CREATE TABLE t (\n  id int,\n  city int\n) STORED AS PARQUET")
	s.refuses("Column does not match the files", "a.sql:3:3: ", "/t/part-0")
	s.file("a.sql", "CREATE TABLE t (id int, city string) STORED AS PARQUET")
	s.applies("1 added")
	s.file("b.sql", "ALTER TABLE t SET LOCATION 'file://$DIR/odd'")
	s.refuses("a.sql:1:17: ", "/odd/part-0")
}
