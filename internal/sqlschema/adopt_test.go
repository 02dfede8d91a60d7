package sqlschema

import (
	"testing"

	"terraform-provider-metastore/internal/testenv"
)

func (f fixture) wantCondition(want Condition) {
	f.t.Helper()
	state, err := f.Inspect(f.t.Context(), Request{})
	if err != nil {
		f.t.Fatal(err)
	}
	wantEqual(f.t, "condition", state.Condition, want)
}

func TestAccSlowAutoCreatedSchema(t *testing.T) {
	onSampledEngines(t, func(t *testing.T, server *testenv.SQLServer) {
		for _, recordsVersion := range []bool{false, true} {
			f := emptyFixture(t, server)
			f.build(&loadReference(t, f.Engine, "2.3.0-autocreated").catalog)
			f.addTable(1, "a.Serde", "k", "v")
			if recordsVersion {
				f.exec("INSERT INTO {VERSION} ({.VER_ID}, {.SCHEMA_VERSION}, {.VERSION_COMMENT}) VALUES (6, '2.3.0', 'Set by MetaStore spark@10.0.0.1')")
			}

			f.wantCondition(AutoCreated)
			f.wantRefusal(Request{Version: "2.3.0"}, "28 of the 57 tables", "DataNucleus", "complete_existing = true")
			f.wantRefusal(Request{Version: "3.1.0", Complete: true}, `version = "2.3.0"`)
			f.mustApply(Request{Version: "2.3.0", Complete: true})
			f.wantFindings("2.3.0")
			f.mustApply(Request{Version: "4.1.0", Managed: "2.3.0"})
			f.wantFindings("4.1.0")
			wantEqual(t, "parameters", f.rows("SELECT {TABLE_PARAMS.PARAM_VALUE} FROM {TABLE_PARAMS}"), []string{"v"})
		}
	})
}

func TestAccHalfBuiltSchema(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		// Apache's script for PostgreSQL makes the tables first, and their keys later.
		for _, tables := range testenv.FewOrAll([]int{46}, []int{1, 46, 74}) {
			f := emptyFixture(t, server)
			half := &catalog{Tables: loadReference(t, f.Engine, "3.1.0").Tables[:tables]}
			for _, table := range half.Tables {
				if table.ForeignKeys = nil; f.Engine == Postgres {
					table.Keys = nil
				}
			}
			f.build(half)

			f.wantCondition(HalfBuilt)
			f.wantRefusal(Request{Version: "3.1.0"}, "no recorded version", "complete_existing = true")
			f.mustApply(Request{Version: "3.1.0", Complete: true})
			f.wantFindings("3.1.0")
			wantEqual(t, "rows", f.dump(), loadReference(t, f.Engine, "3.1.0").dump())
		}
	})
}

func TestAccInterruptedCreationKeepsItsVersion(t *testing.T) {
	t.Parallel()
	f := emptyFixture(t, testenv.SharedSQL(t, "mysql"))
	wantError(t, f.failAt("`TBLS`", Request{Version: "3.1.0"}), "apply again")
	f.wantCondition(Creating)
	f.wantRefusal(Request{Version: "4.0.0"}, "creation of schema 3.1.0 was interrupted")
}

func TestAccOtherPeoplesVersionsAreOnlyRecorded(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		f := fixtureAt(t, server, "3.1.0")
		f.exec(f.dropIndex("PART_COL_STATS", "PCS_STATS_IDX"))
		check := func(label string, condition Condition, explanation string) {
			f.exec(template("UPDATE {VERSION} SET {.SCHEMA_VERSION} = '" + label + "', {.VERSION_COMMENT} = 'Hive release version " + label + "'"))
			f.wantCondition(condition)
			f.wantRefusal(Request{Version: "4.0.0", Managed: label, Complete: true}, explanation, label)
			wantEqual(t, label, f.mustPlan(managed(label)), &Plan{State: State{Condition: condition, Version: label, Identity: *f.identity()}})
		}
		check("3.1.3000", Vendor, "vendor's tools")
		check("1.1.0-cdh5.12.0", Vendor, "vendor's tools")
		check("3.0.0", Unmodelled, "schematool")
		check("4.3.0", Unmodelled, "schematool")
		f.exec(f.on(`CREATE TABLE "CDH_VERSION" (id int)`, "CREATE TABLE CDH_VERSION (id int)"))
		check("3.1.0", Vendor, "vendor's tools")

		f.exec("DELETE FROM {VERSION}")
		f.wantRefusal(Request{Version: "3.1.0", Complete: true}, "CDH_VERSION", "vendor's tools")
		f.wantRefusal(Request{Version: "4.0.0", Managed: "3.1.0"}, "CDH_VERSION", "vendor's tools")
	})
}

func TestAReleaseInVersionStandsForItsSchema(t *testing.T) {
	found := &inspection{dialect: mysqlDialect{}, catalog: mysqlModels()["2.3.0"], labels: []label{{id: 1, version: "2.3.9"}}}
	condition, version := found.recognise("")
	wantEqual(t, "condition", condition, Installed)
	wantEqual(t, "version", version, "2.3.0")
	wantEqual(t, "findings about the row", len(found.diffLabels(version)), 1)
}

func TestAccTablesInTheWrongCaseAreNotDoubled(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		f := emptyFixture(t, server)
		f.exec("CREATE TABLE dbs (db_id int)", "CREATE TABLE tbls (tbl_id int)", "CREATE TABLE txns (txn_id int)")
		f.wantRefusal(Request{Version: "3.1.0", Complete: true}, "in lower case")
	})
}

func TestSchemaOfRelease(t *testing.T) {
	for release, want := range map[string]string{
		"2.3.10": "2.3.0", "3.1.3": "3.1.0", "4.0.1": "4.0.0", "4.1.0": "4.1.0", "3.1.3000": "", "4.0.0-beta-1": "", "3.10.0": "", "3.1": "",
	} {
		got, _ := SchemaOfRelease(release)
		wantEqual(t, release, got, want)
	}
}
