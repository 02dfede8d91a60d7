package sqlschema

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/testenv"
)

var recordWith = flag.String("record-with", "", "a folder with Apache's upgrade scripts to 4.1.0 and later, to record the rows that they leave")

// newestScript is the last version that a distribution in Maven's repository has a script for.
const newestScript = "4.0.0"

// sampleValue is the same for all numbers and for all texts of a name, so every foreign key finds its row.
func sampleValue(engine Engine, c column) string {
	held := capacityOf(engine, c.Type)
	switch family := held.family; {
	case family == "text":
		return "'" + strings.ToLower(c.Name[:min(int64(len(c.Name)), held.size, 5)]) + "'"
	case family == "boolean", family == "bit(1)":
		return "true"
	case strings.HasPrefix(family, "timestamp"):
		return "'2020-01-02 03:04:05'"
	case family == "binary", family == "bytea", strings.HasPrefix(family, "char"):
		return "'x'"
	}
	return "1"
}

// fillEveryTable gives each empty table one row with a value in every column.
func (f fixture) fillEveryTable(except ...string) {
	f.t.Helper()
	d, rows := f.Engine.dialect(), f.dump()
	statements := []string{string(f.on("SET session_replication_role = replica", "SET foreign_key_checks = 0"))} // some keys form a cycle
	for _, t := range f.catalog().Tables {
		if len(rows[t.Name]) > 0 || isListed(except, t.Name) {
			continue
		}
		var values []string
		for _, c := range t.Columns {
			if c.Name == "CTLG_NAME" {
				values = append(values, "'hive'")
			} else {
				values = append(values, sampleValue(f.Engine, c))
			}
		}
		statements = append(statements, fmt.Sprintf("INSERT INTO %s VALUES (%s)", d.quote(t.Name), strings.Join(values, ", ")))
	}
	f.runAll(statements)
}

// rowsAfterApachesScripts upgrades a copy. Where the scripts cannot be downloaded, it returns a recording of that.
func (f fixture) rowsAfterApachesScripts(u upgrade) (rows map[string][]string) {
	f.t.Helper()
	if !isOlder(newestScript, u.to) {
		apache := f.copy()
		apache.upgradeWithApacheScripts(u.from, u.to)
		return apache.dump()
	}

	recording := filepath.Join("testdata", "rows", fmt.Sprintf("%s-%s.json", f.Engine, u.to))
	if *recordWith != "" {
		apache := f.copy()
		apache.runScript(filepath.Join(*recordWith, string(f.Engine), fmt.Sprintf("upgrade-%s-to-%s.%s.sql", u.from, u.to, f.Engine)))
		apache.wantFindings(u.to)
		data, _ := json.MarshalIndent(apache.dump(), "", " ")
		if err := os.WriteFile(recording, append(data, '\n'), 0o644); err != nil {
			f.t.Fatal(err)
		}
	}
	data, err := os.ReadFile(recording)
	if err == nil {
		err = json.Unmarshal(data, &rows)
	}
	if err != nil {
		f.t.Fatal(err)
	}
	return rows
}

func TestAccSlowEveryUpgradeLeavesTheRowsThatApachesScriptsDo(t *testing.T) {
	leftEmpty := map[string][]string{"2.3.0": {"TXN_COMPONENTS"}} // Apache's script has no value for the column that it adds
	onSampledEngines(t, func(t *testing.T, server *testenv.SQLServer) {
		for _, u := range upgrades {
			f := fixtureAt(t, server, u.from)
			f.fillEveryTable(leftEmpty[u.to]...)
			if u.to == "4.0.0" { // ids as a metastore leaves them; where they clash, the results differ on purpose
				f.exec("UPDATE {COMPLETED_TXN_COMPONENTS} SET {.CTC_TXNID} = 5", "UPDATE {NOTIFICATION_SEQUENCE} SET {.NEXT_EVENT_ID} = 2")
			}
			f.mustApply(managed(u.from)) // raises the counters past these rows
			for name, rows := range f.dump() {
				if len(rows) == 0 && !slices.Contains(leftEmpty[u.to], strings.ToUpper(name)) {
					t.Errorf("%s has no row at %s", name, u.from)
				}
			}

			want := f.rowsAfterApachesScripts(u)
			f.mustApply(Request{Version: u.to, Managed: u.from, Discard: []string{"IDXS", "INDEX_PARAMS"}})
			wantEqual(t, "rows at "+u.to, f.dump(), want)
		}
	})
}

func TestAccUpgradeRaisesACounterThatOnlyItsNewKeyShowsBehind(t *testing.T) {
	t.Parallel()
	f := fixtureAt(t, testenv.SharedSQL(t, "postgres"), "3.1.0")
	f.exec("INSERT INTO {NOTIFICATION_LOG} ({.NL_ID}, {.EVENT_ID}, {.EVENT_TIME}, {.EVENT_TYPE}) VALUES (1, 7, 0, 'A')")
	f.mustApply(Request{Version: "4.0.0", Managed: "3.1.0"})
	wantEqual(t, "next event", f.rows("SELECT * FROM {NOTIFICATION_SEQUENCE}"), []string{"1 8"})
}
