package tfcatalog_test

import (
	"testing"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

func TestAccDDLKeepsToItsDatabasesAndReportsTheirOtherObjects(t *testing.T) {
	s := newSQLLab(providertest.LabOn(t, testenv.Hive31))
	const trips, zones = "CREATE TABLE trips (id int, fare double)", "CREATE TABLE zones (id int)"
	const result = "output \"result\" {\n value = metastore_ddl.lake.undeclared\n}"
	const neighbour = "resource \"metastore_table\" \"t\" {\n database = \"$DB\"\n name = \"neighbour\"\n format = \"orc\"\n columns = [{ name = \"a\", type = \"int\" }]\n}"
	wantUndeclared := func(ids ...string) {
		t.Helper()
		s.Want("undeclared", providertest.Result[[]string](s.Workspace), s.expanded(ids))
	}
	theirs := newSQLLab(s.Lab)
	theirs.file("a.sql", sqlDatabase)
	theirs.applies("1 added")
	s.CreateTable("by_hand", []string{"id int"})

	s.configure(`databases = ["$DB"]`, result)
	s.file("a.sql", trips, "CREATE TABLE IF NOT EXISTS default.theirs (id int)")
	s.refuses("A statement is outside the databases", "a.sql:2:1: This statement writes to default.theirs")
	s.file("a.sql", trips)
	s.applies("1 added", "Warning: Undeclared objects in $DB", "(1 in all): $DB.by_hand.")
	wantUndeclared("$DB.by_hand")

	// A job makes a table between a saved plan and its apply.
	s.configure(`databases = ["$DB"]`, result, neighbour)
	s.file("a.sql", trips, zones)
	s.Succeeds("plan -out=saved")
	theirs.file("a.sql", sqlDatabase, "CREATE VIEW fares AS SELECT fare FROM trips")
	theirs.applies("1 changed")
	s.Succeeds("apply saved", "1 added, 1 changed")
	wantUndeclared("$DB.by_hand")

	s.configure(`databases = ["$DB"]`, neighbour)
	s.applies("0 added, 0 changed", "(2 in all): $DB.by_hand, $DB.fares.")
	s.DropTable("by_hand")
	s.wantEmptyPlan()

	s.DropTable("zones")
	s.file("a.sql", trips, zones, "ALTER TABLE trips DROP COLUMN fare")
	s.Succeeds("plan", s.expanded([]string{"Warning: The plan may break $DB.fares", "Warning: The plan undoes changes to $DB.zones", "$DB.zones: creates it again"})...)
}
