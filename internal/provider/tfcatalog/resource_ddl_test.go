package tfcatalog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// A sqlLab is a workspace with one metastore_ddl over the folder sql.
type sqlLab struct {
	*providertest.Lab
	*providertest.Workspace
}

func newSQLLab(l *providertest.Lab) sqlLab {
	s := sqlLab{l, providertest.NewWorkspace(l.T, providertest.Factories)}
	l.Must(os.Mkdir(filepath.Join(s.Dir, "sql"), 0o755))
	s.configure("")
	return s
}

// ddlBlock has a whole path, since the provider of a test does not run in the workspace.
func (s sqlLab) ddlBlock(arguments string) string {
	return fmt.Sprintf("resource \"metastore_ddl\" \"lake\" {\n paths = [%q]\n database = \"$DB\"\n%s\n}\n", filepath.Join(s.Dir, "sql"), arguments)
}

func (s sqlLab) configure(arguments string, others ...string) {
	s.Write("main.tf", s.Config(append(others, s.ddlBlock(arguments))...))
}

func (s sqlLab) file(name string, statements ...string) {
	s.Write("sql/"+name, s.Expand(strings.Join(statements, ";\n")))
}

func (s sqlLab) expanded(texts []string) []string {
	for i, text := range texts {
		texts[i] = s.Expand(text)
	}
	return texts
}

func (s sqlLab) applies(wanted ...string) string {
	s.T.Helper()
	return s.Succeeds("apply -auto-approve", s.expanded(wanted)...)
}

func (s sqlLab) refuses(wanted ...string) {
	s.T.Helper()
	s.Fails("plan", s.expanded(wanted)...)
}

func (s sqlLab) wantEmptyPlan() {
	s.T.Helper()
	s.Succeeds("plan -detailed-exitcode", "No changes.")
}

func (s sqlLab) wantTables(names ...string) {
	s.T.Helper()
	s.Want("tables", s.TableNames(), names)
}

// markedLines returns the lines of statements that a plan marks as added or removed.
func (s sqlLab) markedLines() (marked []string) {
	output, err := s.Command("plan").CombinedOutput()
	s.Must(err)
	for _, match := range regexp.MustCompile(`(?m)^ {14}([-+] .*)$`).FindAllSubmatch(output, -1) {
		marked = append(marked, strings.Join(strings.Fields(string(match[1])), " "))
	}
	return marked
}

const (
	sqlDatabase = "CREATE DATABASE $DB COMMENT 'Trips' LOCATION 'file://$DIR'"
	sqlTrips    = "CREATE EXTERNAL TABLE trips (id bigint, fare decimal(10, 2) COMMENT 'gross', zone int) PARTITIONED BY (day string) STORED AS PARQUET"
	sqlZones    = "CREATE TABLE zones (id int, name string) STORED AS ORC LOCATION 'file://$DIR/zones/' TBLPROPERTIES ('team' = 'maps')"
	sqlFares    = "CREATE VIEW fares (zone, total) AS SELECT z.name, CAST(sum(fare) AS double) AS amount FROM trips t JOIN zones z ON t.zone = z.id GROUP BY z.name"
	sqlShout    = "CREATE FUNCTION shout AS 'com.example.Shout' USING JAR 's3://code/udfs.jar'"
)

func TestAccCatalogDDL(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	s.file("lake.sql", sqlFares, sqlDatabase, sqlTrips, sqlZones, sqlShout, "ALTER TABLE trips ADD PARTITION (day = 'monday')")
	s.applies("1 added")
	s.Plant("trips/day=monday", "zones")
	s.WantColumns("fares", "zone string", "total double")
	s.Want("the text that engines run", strings.HasPrefix(s.RawTable("fares").Text(11), "SELECT `name` AS `zone`, `amount` AS `total` FROM ("), true)
	s.Want("partitions", s.PartitionNames("trips"), []string{"day=monday"})
	s.Want("the function's class", wire.As[wire.Struct](s.Call("get_function", wire.String(s.DB), wire.String("shout"))).Text(3), "com.example.Shout")

	// What jobs write is no drift, and how the files are spelt and split is no change.
	s.AddPartition("trips", "tuesday")
	s.AlterTable("zones", providertest.SetParameters(map[string]string{"numRows": "7", "theirs": "kept"}))
	s.file("lake.sql", "\ufeff-- a note\r\n"+strings.ToLower(sqlTrips), "alter table TRIPS add partition (DAY='monday')", sqlDatabase)
	s.file("more.hql", sqlShout, strings.ReplaceAll(sqlFares, " FROM ", "\r\nfrom /* all */ "), sqlZones)
	providertest.WantNoDrift(s.Workspace)

	s.file("more.hql", sqlShout, sqlFares, strings.Replace(sqlZones, "id int,", "id int, area double,", 1))
	s.refuses("more.hql:3:", "list the table in allow_unsafe_column_changes")
	s.file("more.hql", sqlShout, sqlFares, strings.Replace(sqlZones, "name string", "name string, area string", 1))
	s.Want("the diff of a new column", s.markedLines(), []string{"+ `area` string,"})
	s.applies("1 changed")
	s.WantColumns("zones", "id int", "name string", "area string")

	s.AlterTable("zones", providertest.SetParameters(map[string]string{"team": "other"}))
	s.Want("the diff of drift", s.markedLines(), []string{"- 'team' = 'other',", "+ 'team' = 'maps',"})
	s.DropTable("fares")
	s.applies("1 changed")
	s.WantParameters("zones", map[string]string{"team": "maps", "theirs": "kept"})

	s.Fails("plan -destroy", "Table has partitions", "list it in force_destroy")
	s.configure(`force_destroy = ["$DB.trips"]`)
	s.applies("1 changed")
	s.Succeeds("destroy -auto-approve", "1 destroyed")
	s.WantNoDatabase()
	s.WantPlanted("trips/day=monday", "zones")
}

func TestAccDDLReportsEveryMistakeAtItsPlace(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	s.refuses("holds no .sql")
	s.file("a.sql", sqlDatabase, sqlTrips, sqlZones, sqlFares)
	s.applies("1 added")
	s.CreateTable("theirs", []string{"id int", "note string"})

	s.file("a.sql", sqlDatabase, strings.Replace(sqlTrips, ", zone int", "", 1), sqlZones, sqlFares)
	s.file("b.sql",
		"CREATE TABLE typo (id strng)",
		"CREATE TABLE unfilled (id int) LOCATION '${root}/x'",
		"CREATE VIEW untyped AS SELECT ours(id) AS next FROM zones",
		"CREATE VIEW orphan AS SELECT id FROM nowhere",
		"CREATE TABLE copy AS SELECT * FROM zones",
		"CREATE TABLE theirs (id bigint, note string)",
		"CREATE TABLE $DB_other.t (id int)",
		"CREATE TABLE twice (id int, ID int)",
		"CREATE TABLE child (zone int REFERENCES zones (id))")
	s.refuses("a.sql:4:", "b.sql:1:23: ", "b.sql:2:42: ", "b.sql:3:31: ", "CAST", "b.sql:4:38: ", "b.sql:5:19: ", "set skip_unsupported",
		"b.sql:6:14: $DB.theirs exists, and has `id` int where the files have `id` bigint", `b.sql:7:14: The metastore has no database "$DB_other"`,
		"b.sql:8:29: ", "b.sql:9:30: A metastore keeps a foreign key only if")

	s.file("a.sql", "-- CREATE TABLE trips ...")
	s.file("b.sql", "SELECT 1")
	s.refuses("holds no statement")
	s.file("a.sql", sqlTrips, sqlZones, sqlFares)
	s.refuses("drops the database $DB, while", "list the database in forget")
	s.file("a.sql", sqlDatabase, sqlTrips, sqlZones, sqlFares)
	s.configure(`
  renamed         = { old = "$DB.new" }
  sync_partitions = ["trips"]
  variables       = { a = null }`)
	s.Fails("validate", `unlike "old"`, `unlike "trips"`, `variables["a"] is null`)
	s.wantTables("fares", "theirs", "trips", "zones")
}

func TestAccDDLRenamesAndReplaces(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	s.file("V1__start.sql", sqlDatabase, sqlTrips, sqlZones, "CREATE TABLE notes (text string) PARTITIONED BY (day string)", "ALTER TABLE trips ADD PARTITION (day = 'monday')")
	s.applies("1 added")
	s.AddPartition("trips", "tuesday")
	s.AlterTable("zones", providertest.SetParameters(map[string]string{"mark": "first"}))

	// A migration renames a table, and puts a view under its name.
	s.file("V2__rides.sql", "ALTER TABLE trips RENAME TO rides", "CREATE VIEW trips AS SELECT * FROM rides")
	s.applies("renames $DB.trips to $DB.rides")
	s.Want("partitions", s.PartitionNames("rides"), []string{"day=monday", "day=tuesday"})
	s.WantColumns("trips", "id bigint", "fare decimal(10,2)", "zone int", "day string")

	s.file("V10__notes.sql", "ALTER TABLE notes RENAME TO old_notes", "CREATE TABLE notes (text string)")
	s.refuses("Two tables would share a directory")
	s.file("V10__notes.sql", "ALTER TABLE notes RENAME TO old_notes", "CREATE TABLE notes (text string) STORED AS TEXTFILE LOCATION 'file://$DIR/notes2'")
	s.applies("1 changed")
	s.wantEmptyPlan()
	// The new table is not taken for the old one, once that is gone.
	s.DropTable("old_notes")
	s.Want("a rename", strings.Contains(s.applies("1 changed"), "renames"), false)

	s.file("V11__swap.sql", "DROP TABLE old_notes", "ALTER TABLE zones RENAME TO old_notes")
	s.applies("drops $DB.old_notes from the metastore", "renames $DB.zones to $DB.old_notes")
	s.WantParameters("old_notes", map[string]string{"mark": "first"})

	const swap = "ALTER TABLE notes RENAME TO x; ALTER TABLE old_notes RENAME TO notes; ALTER TABLE x RENAME TO old_notes"
	s.file("V12__swap.sql", swap)
	s.applies("renames $DB.notes to $DB.old_notes, $DB.old_notes to $DB.notes")
	s.WantParameters("notes", map[string]string{"mark": "first"})
	s.file("V13__swap.sql", swap)
	s.applies("1 changed")

	s.Must(os.RemoveAll(filepath.Join(s.Dir, "sql")))
	s.Must(os.Mkdir(filepath.Join(s.Dir, "sql"), 0o755))
	tidy := func(rides string) {
		s.file("all.sql", sqlDatabase, sqlZones, rides, "CREATE TABLE trips (id int) STORED AS TEXTFILE LOCATION 'file://$DIR/trips2'")
	}
	tidy("CREATE TABLE rides (id bigint) PARTITIONED BY (month string) STORED AS TEXTFILE LOCATION 'file://$DIR/rides'")
	s.configure(`renamed = { "$DB.old_notes" = "$DB.zonse" }`)
	s.refuses("$DB.old_notes cannot become $DB.zonse", "all.sql:3:", "in force_destroy")
	s.configure(`
  renamed         = { "$DB.OLD_NOTES" = "$DB.zones" }
  applied_through = "all.sql"
  force_destroy   = ["$DB.rides"]
  warn_only       = ["column_removal:$DB.rides"]`)
	s.applies("no longer declare $DB.notes", "drops $DB.rides, $DB.trips from the metastore")
	s.wantTables("rides", "trips", "zones")
	s.WantParameters("zones", map[string]string{"mark": "first"})
	s.Want("keys", providertest.ColumnTexts(s.RawTable("rides").List(8)), []string{"month string"})
	s.Want("the type of trips", s.RawTable("trips").Text(12), "EXTERNAL_TABLE")
	s.wantEmptyPlan()
}

func TestAccDDLDropsOnlyThePartitionsThatItAdded(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	s.file("a.sql", sqlDatabase, sqlTrips, "ALTER TABLE trips ADD PARTITION (day = 'a') PARTITION (day = 'b') LOCATION 'file://$DIR/b'")
	s.applies("1 added")
	s.AddPartition("trips", "job")
	s.file("b.sql", "ALTER TABLE trips DROP PARTITION (day = 'a')", "ALTER TABLE trips ADD PARTITION (day = 'c')")
	s.applies("1 changed")
	s.Want("partitions", s.PartitionNames("trips"), []string{"day=b", "day=c", "day=job"})

	dropPartition := func(day string) {
		s.Call("drop_partition", wire.String(s.DB), wire.String("trips"), wire.Strings([]string{day}), wire.Bool(false))
	}
	dropPartition("b")
	s.Want("the diff", s.markedLines(), []string{s.Expand("+ PARTITION (`day` = 'b') LOCATION 'file:$DIR/b'")})
	s.file("c.sql", "DROP TABLE trips")
	s.refuses("Table has partitions", "c.sql:1:1: ")
	dropPartition("job")
	s.Succeeds("plan -out=saved", "Objects are dropped")
	s.AddPartition("trips", "late")
	s.Fails("apply saved", "Table has partitions")
	s.Want("partitions", s.PartitionNames("trips"), []string{"day=c", "day=late"})
	dropPartition("late")
	s.applies("1 changed")
	s.wantTables()
}

func TestAccDDLConstraints(t *testing.T) {
	providertest.OnEveryHive(t, func(_ *testing.T, l *providertest.Lab) {
		s := newSQLLab(l)
		const zones = "CREATE TABLE zones (id int NOT NULL, name string DEFAULT 'none', PRIMARY KEY (id) DISABLE NOVALIDATE RELY)"
		stored := func(table string) (kinds []string) {
			for _, c := range providertest.Must(l.Client().Constraints(l.T.Context(), tableKey(l, table))) {
				kinds = append(kinds, string(c.Kind)+" "+strings.Join(c.Columns, ","))
			}
			return kinds
		}
		wantStored := func(table string, onHive2, onHive3 []string) {
			l.T.Helper()
			switch {
			case l.AtLeast(testenv.Hive31):
				l.Want("constraints of "+table, stored(table), onHive3)
			case l.AtLeast(testenv.Hive23):
				l.Want("constraints of "+table, stored(table), onHive2)
			}
		}
		s.file("a.sql", sqlDatabase, "CREATE TABLE trips (zone int, tip int NOT NULL, CHECK (zone>0), FOREIGN KEY (zone) REFERENCES zones (id))", zones)
		const unstored = `warn_only = ["constraint_not_stored"]`
		s.configure(unstored)
		l.Want("a warning", strings.Contains(s.applies("1 added"), "Constraints are not stored"), !l.AtLeast(testenv.Hive31))
		wantStored("zones", []string{"PRIMARY KEY id"}, []string{"PRIMARY KEY id", "NOT NULL id", "DEFAULT name"})
		s.wantEmptyPlan()

		// A constraint goes before its column does, and the others outlast the change.
		s.configure(unstored + "\n" + `allow_unsafe_column_changes = ["$DB.trips"]`)
		s.file("a.sql", sqlDatabase, "CREATE TABLE trips (zone int, FOREIGN KEY (zone) REFERENCES zones (id))", strings.Replace(zones, "none", "other", 1))
		s.applies("1 changed")
		wantStored("trips", []string{"FOREIGN KEY zone"}, []string{"FOREIGN KEY zone"})
		s.wantEmptyPlan()

		if l.AtLeast(testenv.Hive23) {
			trips := tableKey(l, "trips")
			l.Must(l.Client().DropConstraints(l.T.Context(), trips, providertest.Must(l.Client().Constraints(l.T.Context(), trips))))
			s.applies("+ FOREIGN KEY (`zone`)")
			wantStored("trips", []string{"FOREIGN KEY zone"}, []string{"FOREIGN KEY zone"})
		}
		exportAndImport(l, l.Hive.URI())
		s.Succeeds("destroy -auto-approve")
		l.WantNoDatabase()
	})
}

func TestAccDDLWithUnknownValues(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	late := func(generation int) string {
		return fmt.Sprintf("resource \"terraform_data\" \"late\" {\n input = \"file://$DIR/%d\"\n triggers_replace = %[1]d\n}", generation)
	}
	const root = "variables = { root = terraform_data.late.output }"
	const events = "CREATE TABLE events (id int) STORED AS TEXTFILE LOCATION '${root}/events'"
	outside := `
resource "metastore_table" "outside" {
  database = metastore_database.db.name
  name     = "outside"
  format   = "orc"
  columns  = [{ name = "id", type = "BIGINT" }]
}`
	configure := func(arguments string, generation int) {
		s.configure(arguments+"\n depends_on = [metastore_table.outside]", late(generation), providertest.LabDatabase, outside)
	}
	s.file("a.sql", sqlZones, events, "CREATE VIEW both AS SELECT o.*, e.id AS event FROM outside o, events e")
	configure(root, 1)
	s.applies(`"$DB.events" = (known after apply)`, "`id` /* bigint */", "4 added")

	// The view follows a table that another resource changes in the same apply.
	outside = strings.Replace(outside, "}]", `}, { name = "note", type = "string" }]`, 1)
	s.MakeDirectories("2/events")
	configure(root, 2)
	s.applies("+ `note` /* string */")
	s.WantColumns("both", "id bigint", "note string", "event int")
	s.Want("location", s.RawTable("events").Struct(7).Text(2), s.Expand("file:$DIR/2/events"))
	s.wantEmptyPlan()

	configure(root, 3)
	s.file("a.sql", sqlZones, "CREATE TABLE events (id int) PARTITIONED BY (day string) STORED AS TEXTFILE LOCATION '${root}/events'")
	s.refuses("the statement of $DB.events, which may replace it")
	s.file("a.sql", sqlZones, events, "CREATE TABLE t_${root} (id int)")
	s.refuses("the names of some objects are not known until apply")
	configure(root+"\n forget = [terraform_data.late.output]", 3)
	s.refuses("forget is not known until apply")

	s.file("a.sql", sqlZones, "CREATE VIEW both AS SELECT id FROM outside")
	s.configure("", providertest.LabDatabase)
	s.Succeeds("apply -auto-approve -target=metastore_table.outside")
	s.refuses("a.sql:2:36: ")
}
