package tables_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
)

func TestAccChangesBesideSparksCommits(t *testing.T) {
	tables.OnEachHive(t, func(t *testing.T, hive *testenv.Hive) {
		t.Run("lock", func(t *testing.T) { raceSpark(newProject(t, hive), "true") })
		if hive.Version() == testenv.Hive23 || hive.Version() >= testenv.Hive4 {
			t.Run("compare-and-set", func(t *testing.T) { raceSpark(newProject(t, hive), "false") })
		}
	})
}

func raceSpark(p *project, locks string) {
	changes := testenv.FewOrAll(20, 50)
	leastCommits := changes / 2
	t, spark, session := p.T, p.spark(nil), p.sparkSession()
	declared := func(step int) iceberg.Table {
		table := p.table("t", "id int", fmt.Sprintf("c%d string", step/2))
		table.Properties = map[string]string{
			iceberg.LockProperty: locks, "commit.retry.num-retries": "1000", "commit.retry.min-wait-ms": "1", "commit.retry.max-wait-ms": "30",
			"commit.manifest-merge.enabled": "false",
		}
		for earlier := range step {
			table.Properties["change."+strconv.Itoa(earlier)] = "made"
		}
		return table
	}
	p.Must(p.apply(declared(0)))

	var commits atomic.Int64
	var stop atomic.Bool
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop.Store(true)
	writer.Go(func() {
		for !stop.Load() {
			if _, err := session.Query(t.Context(), spark.expand(fmt.Sprintf("INSERT INTO $DB.t (id) VALUES (%d)", commits.Load()))); err != nil {
				t.Errorf("Spark: %v", err)
				return
			}
			commits.Add(1)
		}
	})
	for step := range changes {
		for commits.Load() <= int64(step*leastCommits/changes) && !t.Failed() { // It spreads the changes over Spark's commits.
			time.Sleep(5 * time.Millisecond)
		}
		// The next apply would make up for a change that Spark has undone, and so hide it.
		p.Want("drift", p.read("t").Describe().Differences(declared(step)), []string(nil))
		p.Must(p.apply(declared(step + 1)))
	}
	stop.Store(true)
	writer.Wait()

	count := fmt.Sprint(commits.Load())
	spark.wantRows("SELECT count(*), count(DISTINCT id) FROM $DB.t", count+"|"+count)
	spark.wantRows("SELECT count(*) FROM $DB.t.history WHERE is_current_ancestor", count)
	p.wantEmptyPlan(declared(changes))
	p.wantNoLock("t")
	files, err := filepath.Glob(p.Dir + "/t/metadata/*.metadata.json")
	p.Must(err)
	t.Logf("Spark made %s commits. The provider lost %d races, and asked %d times whether Spark still held the lock",
		count, len(files)-1-changes-int(commits.Load()), p.proxy.TakeTraffic().Calls["check_lock"])
}

// isCommit tells the alter of a commit from the one that probes the server, which adds a partition key.
func isCommit(call proxy.Call) bool {
	return strings.HasPrefix(call.Method, "alter_table") && len(call.Args.Struct(3).List(8).Items) == 0
}

// Spark here commits by compare-and-set because of its own settings, which the table does not show.
func TestAccEngineCommitsFirst(t *testing.T) {
	p := usualProject(t)
	spark, session := p.spark(map[string]string{"iceberg." + iceberg.LockProperty: "false"}), p.sparkSession()
	beforeTheCommit := func(statement string) {
		var once sync.Once
		p.proxy.Intercept(func(call proxy.Call) proxy.Fault {
			if isCommit(call) {
				once.Do(func() {
					if _, err := session.Query(t.Context(), spark.expand(statement)); err != nil {
						t.Error(err)
					}
				})
			}
			return proxy.None
		})
	}
	first, second := p.table("t", "a int"), p.table("t", "a int", "b int")
	p.Must(p.apply(first))
	beforeTheCommit("INSERT INTO $DB.t VALUES (1)")
	p.Must(p.apply(second))
	spark.wantRows("SELECT * FROM $DB.t", "1|NULL")

	beforeTheCommit("ALTER TABLE $DB.t ADD COLUMN theirs int")
	if err := p.apply(first); err == nil || !strings.Contains(err.Error(), "Someone else changed the columns") {
		t.Errorf("a change to columns that Spark has changed: %v", err)
	}
	p.Want("columns", p.read("t").Describe().Columns, tables.Columns("a int", "b int", "theirs int"))

	// What the configuration leaves to the engines is no conflict.
	first.Columns, first.Comment = nil, "Ours"
	beforeTheCommit("ALTER TABLE $DB.t DROP COLUMN theirs")
	p.Must(p.apply(first))
	second.Comment = first.Comment
	p.Want("differences", p.read("t").Describe().Differences(second), []string(nil))
	p.wantNoLock("t")
}

// Each change renames the table and swaps its columns, which takes the metastore two writes.
func TestAccEachCallOfACommitIsCut(t *testing.T) {
	t.Parallel()
	for locks, fault := range map[string]proxy.Fault{"true": proxy.DropReply, "false": proxy.DropRequest} {
		p := newProject(t, tables.LockingHive(t, testenv.Hive23))
		p.settings["retries"] = 0
		spark := p.spark(nil)
		declared := func(step int) iceberg.Table {
			table := p.table(fmt.Sprint("t", step), "id int", "other struct<x:int>")
			table.Columns[0], table.Columns[step%2] = table.Columns[step%2], table.Columns[0]
			table.Properties = map[string]string{iceberg.LockProperty: locks}
			return table
		}
		p.Must(p.apply(declared(0)))
		spark.run("INSERT INTO $DB.t0 (id) VALUES (7)")

		var cuts []string
		for step := 1; ; step++ {
			var calls atomic.Int64
			var cut atomic.Value
			p.proxy.Intercept(func(call proxy.Call) proxy.Fault {
				if (call.Method == "lock" || calls.Load() > 0) && calls.Add(1) == int64(step) {
					cut.Store(call.Method)
					return fault
				}
				return proxy.None
			})
			err := p.apply(declared(step))
			p.proxy.Intercept(nil)
			if cut.Load() == nil {
				p.Must(err)
				break
			}
			cuts = append(cuts, fmt.Sprint(cut.Load(), " ", map[bool]string{true: "(overcome)", false: "(failed)"}[err == nil]))
			p.wantNoLock(declared(step-1).Name, declared(step).Name)
			spark.wantRows("SELECT id FROM $DB."+p.TableNames()[0], "7")

			p.Must(p.apply(declared(step)))
			p.wantEmptyPlan(declared(step))
			p.Want("tables", p.TableNames(), []string{declared(step).Name})
			p.Want("columns in the entry", len(p.read(declared(step).Name).Entry.Columns), 2)
		}
		if t.Logf("%s: %s", fault, strings.Join(cuts, ", ")); !strings.Contains(strings.Join(cuts, " "), "alter_table") {
			t.Error("no write was cut")
		}
	}
}
