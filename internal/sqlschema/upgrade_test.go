package sqlschema

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/testenv"
)

// addTable adds rows for a table, with one id for it and for all that it consists of.
func (f fixture) addTable(id int, serde, key, value string) {
	f.t.Helper()
	var statements []template
	for _, format := range []string{
		"INSERT INTO {DBS} ({.DB_ID}, {.NAME}, {.DB_LOCATION_URI}) VALUES (#, 'db#', 's3n://lake/db#')",
		"INSERT INTO {SERDES} ({.SERDE_ID}, {.SLIB}) VALUES (#, '" + serde + "')",
		"INSERT INTO {SDS} ({.SD_ID}, {.SERDE_ID}, {.LOCATION}, {.IS_COMPRESSED}, {.IS_STOREDASSUBDIRECTORIES}, {.NUM_BUCKETS}) " +
			"VALUES (#, #, 's3n://lake/s3n://#', false, false, 0)",
		"INSERT INTO {TBLS} ({.TBL_ID}, {.DB_ID}, {.SD_ID}, {.TBL_NAME}, {.CREATE_TIME}, {.LAST_ACCESS_TIME}, {.RETENTION}, {.IS_REWRITE_ENABLED}) " +
			"VALUES (#, #, #, 't#', 0, 0, 0, false)",
		"INSERT INTO {TABLE_PARAMS} ({.TBL_ID}, {.PARAM_KEY}, {.PARAM_VALUE}) VALUES (#, '" + key + "', '" + value + "')",
	} {
		statements = append(statements, template(strings.ReplaceAll(format, "#", fmt.Sprint(id))))
	}
	f.exec(statements...)
}

// addRowsToMigrate gives a 2.3.0 schema a row for each migration that needs an unusual one.
func (f fixture) addRowsToMigrate() {
	f.t.Helper()
	f.addTable(101, "org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe", "transactional", "true")
	f.addTable(102, "old.Serde", "storage_handler", "org.apache.hadoop.hive.kudu.KuduStorageHandler")
	f.exec(
		"INSERT INTO {SERDE_PARAMS} ({.SERDE_ID}, {.PARAM_KEY}, {.PARAM_VALUE}) VALUES (101, "+misspeltDelimiter+", '|')",
		"INSERT INTO {FUNCS} ({.FUNC_ID}, {.DB_ID}, {.CREATE_TIME}, {.FUNC_TYPE}) VALUES (101, 101, 0, 1)",
		"INSERT INTO {FUNC_RU} ({.FUNC_ID}, {.RESOURCE_TYPE}, {.RESOURCE_URI}, {.INTEGER_IDX}) VALUES (101, 1, 's3n://code/udf.jar', 0)",
		"INSERT INTO {SKEWED_STRING_LIST} VALUES (101)",
		"INSERT INTO {SKEWED_COL_VALUE_LOC_MAP} ({.SD_ID}, {.STRING_LIST_ID_KID}, {.LOCATION}) VALUES (101, 101, 's3n://lake/skew')",
		"INSERT INTO {PARTITION_EVENTS} ({.PART_NAME_ID}, {.DB_NAME}, {.EVENT_TIME}, {.EVENT_TYPE}) VALUES (1, 'db101', 0, 1), (2, NULL, 0, 1)",
		"INSERT INTO {NOTIFICATION_LOG} ({.NL_ID}, {.EVENT_ID}, {.EVENT_TIME}, {.EVENT_TYPE}, {.DB_NAME}) VALUES (1, 1, 0, 'A', 'db101'), (2, 2, 0, 'B', NULL)",
		"INSERT INTO {NOTIFICATION_SEQUENCE} VALUES (1, 3)",
		"INSERT INTO {COMPACTION_QUEUE} ({.CQ_ID}, {.CQ_DATABASE}, {.CQ_TABLE}, {.CQ_STATE}, {.CQ_TYPE}, {.CQ_HIGHEST_TXN_ID}) VALUES (1, 'db101', 't101', 'i', 'a', 2)",
	)
	f.mustApply(managed("2.3.0")) // raises the counters past these ids
}

func (f fixture) addTransaction(id int) {
	f.t.Helper()
	f.exec(template(fmt.Sprintf("INSERT INTO {TXNS} ({.TXN_ID}, {.TXN_STATE}, {.TXN_STARTED}, {.TXN_LAST_HEARTBEAT}, {.TXN_USER}, {.TXN_HOST}) "+
		"VALUES (%d, 'a', 0, 0, 'u', 'h')", id)))
}

var errInterrupted = errors.New("interrupted")

// interruptEverywhere applies until done, dropping the connection after each statement the first
// time that it runs. So every point of the plan is one that an apply stops at and resumes from.
func (f fixture) interruptEverywhere(request Request) {
	f.t.Helper()
	planned := slices.DeleteFunc(f.mustPlan(request).Statements, func(statement string) bool {
		return strings.HasPrefix(statement, "SET ") // lasts only as long as the connection
	})
	var seen []string
	f.afterStatement = func(statement string) error {
		if slices.Contains(seen, statement) || !slices.Contains(planned, statement) {
			return nil
		}
		seen = append(seen, statement)
		return errInterrupted
	}
	for {
		_, err := f.Apply(f.t.Context(), request)
		if err == nil {
			break
		}
		if !errors.Is(err, errInterrupted) {
			f.t.Fatalf("resuming after %q: %v", seen[max(0, len(seen)-1):], err)
		}
	}
	wantEqual(f.t, "statements interrupted", slices.Sorted(slices.Values(seen)), slices.Compact(slices.Sorted(slices.Values(planned))))
	f.t.Logf("%s: interrupted %d times", request.Version, len(seen))
}

func TestAccSlowMySQLResumesAfterEveryStatement(t *testing.T) {
	t.Parallel()
	server := testenv.SharedSQL(t, "mysql")
	wantSame := func(interrupted, straight fixture, request Request) {
		interrupted.interruptEverywhere(request)
		straight.mustApply(request)
		wantEqual(t, "structure", interrupted.describe(), straight.describe())
		wantEqual(t, "rows", interrupted.dump(), straight.dump())
		interrupted.wantFindings(request.Version)
	}

	wantSame(emptyFixture(t, server), emptyFixture(t, server), Request{Version: "4.0.0"})

	f := fixtureAt(t, server, "2.3.0")
	f.addTransaction(7)
	f.exec(
		"INSERT INTO {TXN_COMPONENTS} VALUES (7, 'db101', 't101', NULL, 'i')",
		"INSERT INTO {COMPLETED_TXN_COMPONENTS} VALUES (9, 'db101', 't101', NULL)",
	)
	f.addRowsToMigrate()
	f.exec("INSERT INTO {TAB_COL_STATS} ({.CS_ID}, {.TBL_ID}, {.DB_NAME}, {.TABLE_NAME}, {.COLUMN_NAME}, {.COLUMN_TYPE}, {.NUM_NULLS}, {.LAST_ANALYZED}) " +
		"VALUES (1, 101, 'db101', 't101', 'c', 'int', 0, 0)")
	wantSame(f, f.copy(), Request{Version: "4.2.0", Managed: "2.3.0"})

	f = fixtureAt(t, server, "1.2.0")
	f.fillEveryTable()
	wantSame(f, f.copy(), Request{Version: "2.3.0", Managed: "1.2.0"})
}

// failAt makes an apply fail after the first statement that contains the text.
func (f fixture) failAt(text string, request Request) error {
	f.afterStatement = func(statement string) error {
		if strings.Contains(statement, text) {
			return errInterrupted
		}
		return nil
	}
	_, err := f.Apply(f.t.Context(), request)
	return err
}

func TestAccFailedUpgrade(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		f := fixtureAt(t, server, "3.1.0")
		structure, rows := f.describe(), f.dump()
		err := f.failAt("DROP TABLE", Request{Version: "4.0.0", Managed: "3.1.0"})
		if f.Engine == Postgres {
			wantError(t, err, "rolled back")
			wantEqual(t, "structure", f.describe(), structure)
			wantEqual(t, "rows", f.dump(), rows)
			return
		}
		wantError(t, err, "apply again")
		f.wantFindings("3.1.0", "interrupted_upgrade:4.0.0")
		wantEqual(t, "statements that would undo it", f.mustPlan(managed("3.1.0")).Statements, []string(nil))
	})
}

// A second run of Terraform refreshes and plans before it applies.
func TestAccReadingWaitsForAnUpgrade(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		second := fixtureAt(t, server, "3.1.0")
		first, request := second, Request{Version: "4.0.0", Managed: "3.1.0"}
		var readers errgroup.Group
		var state State
		var plan *Plan
		first.afterStatement = func(statement string) error {
			if strings.HasSuffix(statement, "RENAME TO "+first.Engine.dialect().quote("TXN_LOCK_TBL")) {
				readers.Go(func() (err error) { state, err = second.Inspect(t.Context(), request); return err })
				readers.Go(func() (err error) { plan, err = second.Plan(t.Context(), request); return err })
			}
			return nil
		}
		first.mustApply(request)
		if err := readers.Wait(); err != nil {
			t.Fatal(err)
		}
		upgraded := State{Condition: Installed, Version: "4.0.0", Identity: *second.identity()}
		wantEqual(t, "state", state, upgraded)
		wantEqual(t, "plan", plan, &Plan{State: upgraded})
	})
}

func TestAccRenamedCountersAreNotAddedAgain(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		statements := strings.Join(fixtureAt(t, server, "3.1.0").mustPlan(Request{Version: "4.0.0", Managed: "3.1.0"}).Statements, "\n")
		for _, table := range []string{"NEXT_LOCK_ID", "NEXT_COMPACTION_QUEUE_ID", "TXN_LOCK_TBL"} {
			if strings.Contains(statements, "INSERT INTO "+Engine(server.Engine).dialect().quote(table)) {
				t.Errorf("the plan adds a row to %s, which has one", table)
			}
		}
	})
}

func TestAccUpgradeNeverReusesATransactionID(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		old := fixtureAt(t, server, "3.1.0")
		for name, c := range map[string]struct{ counter, open, completed, want int }{
			"none yet":                         {counter: 1, want: 1},
			"the history was cleaned up":       {counter: 1000, completed: 40, want: 1000},
			"the latest is still in TXNS":      {counter: 41, open: 40, completed: 40, want: 41},
			"the counter is behind the record": {counter: 5, open: 3, completed: 40, want: 41},
		} {
			f := old.copy()
			f.exec(template(fmt.Sprint("UPDATE {NEXT_TXN_ID} SET {.NTXN_NEXT} = ", c.counter)))
			if c.open > 0 {
				f.addTransaction(c.open)
			}
			if c.completed > 0 {
				f.exec(template(fmt.Sprintf("INSERT INTO {COMPLETED_TXN_COMPONENTS} ({.CTC_TXNID}, {.CTC_DATABASE}, {.CTC_UPDATE_DELETE}) "+
					"VALUES (%d, 'd', 'N')", c.completed)))
			}
			f.mustApply(Request{Version: "4.0.0", Managed: "3.1.0"})
			f.exec("INSERT INTO {TXNS} ({.TXN_STATE}, {.TXN_STARTED}, {.TXN_LAST_HEARTBEAT}, {.TXN_USER}, {.TXN_HOST}) VALUES ('o', 1, 1, 'u', 'h')")
			wantEqual(t, name, f.rows("SELECT {TXNS.TXN_ID} FROM {TXNS} WHERE {.TXN_STATE} = 'o'"), []string{fmt.Sprint(c.want)})
		}
	})
}

func TestAccUpgradeChecksTheRowsFirst(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		f := fixtureAt(t, server, "2.3.0")
		f.addTable(1, "a.Serde", "transactional", "TRUE")
		f.addTable(2, "a.Serde", "comment", "Not a KuduStorageHandler table")
		f.exec(
			"INSERT INTO {SERDE_PARAMS} VALUES (1, "+misspeltDelimiter+", 'a'), (1, 'collection.delim', 'b')",
			"INSERT INTO {NOTIFICATION_LOG} ({.NL_ID}, {.EVENT_ID}, {.EVENT_TIME}, {.EVENT_TYPE}) VALUES (1, 5, 0, 'A'), (2, 5, 0, 'B')",
			"INSERT INTO {NOTIFICATION_SEQUENCE} VALUES (2, 6)",
			"INSERT INTO {HIVE_LOCKS} ({.HL_LOCK_EXT_ID}, {.HL_LOCK_INT_ID}, {.HL_DB}, {.HL_LOCK_STATE}, {.HL_LOCK_TYPE}, {.HL_LAST_HEARTBEAT}, "+
				"{.HL_USER}, {.HL_HOST}) VALUES (1, 1, 'd', 'a', 'r', 0, 'u', 'h')",
			"INSERT INTO {IDXS} ({.INDEX_ID}, {.CREATE_TIME}, {.LAST_ACCESS_TIME}, {.DEFERRED_REBUILD}) VALUES (1, 0, 0, false)",
		)
		request := Request{Version: "4.1.0", Managed: "2.3.0"}
		rows := f.dump()
		f.wantRefusal(request, "collection.delim", "NOTIFICATION_LOG must be unique on (EVENT_ID)", "NNI_ID 1", "HIVE_LOCKS.HL_TXNID", "To list them")
		wantEqual(t, "rows after a refusal", f.dump(), rows)

		f.exec("DELETE FROM {SERDE_PARAMS}", "DELETE FROM {NOTIFICATION_LOG} WHERE {.NL_ID} = 2", "DELETE FROM {NOTIFICATION_SEQUENCE}", "DELETE FROM {HIVE_LOCKS}")
		f.wantRefusal(request, `discard_tables = ["IDXS"]`)

		request.Discard = []string{"idxs"}
		request.BeforeUpgrade = func(context.Context, string) error { return errors.New("no snapshot") }
		_, err := f.Apply(t.Context(), request)
		wantError(t, err, "no snapshot")
		wantEqual(t, "tables after a failed snapshot", len(f.catalog().Tables), 57)

		request.BeforeUpgrade = nil
		f.mustApply(request)
		f.wantFindings("4.1.0")
		wantEqual(t, "next event", f.rows("SELECT * FROM {NOTIFICATION_SEQUENCE}"), []string{"1 6"})
		wantEqual(t, "tables with write ids", f.rows("SELECT {NEXT_WRITE_ID.NWI_TABLE} FROM {NEXT_WRITE_ID}"), []string{"t1"})
		wantEqual(t, "serdes", f.rows("SELECT {SERDES.SLIB} FROM {SERDES}"), []string{"a.Serde", "a.Serde"})
	})
}

func TestAccUpgradeOfADriftedSchema(t *testing.T) {
	onEachEngine(t, func(t *testing.T, server *testenv.SQLServer) {
		f := fixtureAt(t, server, "3.1.0")
		f.exec("DROP TABLE {FUNC_RU}", f.dropIndex("PART_COL_STATS", "PCS_STATS_IDX"), f.dropIndex("PARTITION_EVENTS", "PARTITIONEVENTINDEX"))
		request := Request{Version: "4.0.0", Managed: "3.1.0"}
		f.wantRefusal(request, `restore = ["missing_table:FUNC_RU"]`)
		request.Restore = []string{"missing_table:FUNC_RU"}
		ignoring := request
		ignoring.Ignore = request.Restore
		f.wantRefusal(ignoring, "out of ignore_drift")
		f.mustApply(request)
		f.wantFindings("4.0.0")
	})
}

func TestAccVersionChangesThatAreRefused(t *testing.T) {
	t.Parallel()
	server := testenv.SharedSQL(t, "postgres")
	f := fixtureAt(t, server, "3.1.0")
	f.wantRefusal(Request{Version: "2.3.0", Managed: "3.1.0"}, "cannot be downgraded")
	f.wantRefusal(Request{Version: "4.0.0"}, "never upgraded on first contact")
	f.wantRefusal(Request{Version: "4.3.0", Managed: "3.1.0"}, "Unsupported schema version")
	emptyFixture(t, server).wantRefusal(Request{Version: "3.1.3000"}, "Unsupported schema version")
}
