package iceberg

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
)

func TestAccChangesBesideSparksCommits(t *testing.T) {
	onEachHive(t, func(t *testing.T, hive *testenv.Hive) {
		t.Run("lock", func(t *testing.T) { raceSpark(t, hive, "true") })
		if comparesAndSets(hive.Version()) {
			t.Run("compare-and-set", func(t *testing.T) { raceSpark(t, hive, "false") })
		}
	})
}

func raceSpark(t *testing.T, hive *testenv.Hive, locks string) {
	const changes, leastCommits = 50, 10
	s := newSandbox(t, hive, hmsclient.DefaultRetries)
	spark, catalogName := sparkOn(t, hive)
	declared := func(step int) Table {
		table := s.table("t", "id int", fmt.Sprintf("c%d string", step/2))
		table.Properties = map[string]string{
			lockProperty: locks, "commit.retry.num-retries": "1000", "commit.retry.min-wait-ms": "1", "commit.retry.max-wait-ms": "30",
			"commit.manifest-merge.enabled": "false",
		}
		for earlier := range step { // Each change leaves a mark that a lost one would lack.
			table.Properties["change."+strconv.Itoa(earlier)] = "made"
		}
		return table
	}
	s.create(t, declared(0))
	name := catalogName + "." + s.db + ".t"

	var commits atomic.Int64
	var stop atomic.Bool
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop.Store(true)
	writer.Go(func() {
		for !stop.Load() {
			if _, err := spark.Query(t.Context(), fmt.Sprintf("INSERT INTO %s (id) VALUES (%d)", name, commits.Load())); err != nil {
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
		change := s.planned(t, declared(step), declared(step+1))
		wantEqual(t, "drift", change.Before.Differences(declared(step)), []string{})
		_, err := s.Update(t.Context(), change)
		must(t, err)
	}
	stop.Store(true)
	writer.Wait()

	count := fmt.Sprint(commits.Load())
	wantEqual(t, "rows", spark.SQL(t, "SELECT count(*), count(DISTINCT id) FROM "+name), [][]string{{count, count}})
	wantEqual(t, "snapshots", spark.SQL(t, "SELECT count(*) FROM "+name+".history WHERE is_current_ancestor"), [][]string{{count}})
	stored := s.read(t, declared(0))
	wantEqual(t, "differences", stored.Describe().Differences(declared(changes)), []string{})
	s.wantNoLock(t, declared(0))
	t.Logf("Spark made %s commits; %d of ours lost a race", count, len(metadataFiles(t, stored))-1-changes-int(commits.Load()))
}

// isCommit tells the alter of a commit from the one that probes the server, which adds a partition key.
func isCommit(call proxy.Call) bool {
	return strings.HasPrefix(call.Method, "alter_table") && len(call.Args.Struct(3).List(8).Items) == 0
}

// The engine here commits by compare-and-set because of its own settings, which the table does not show.
func TestAccEngineCommitsFirst(t *testing.T) {
	t.Parallel()
	hive := lockingHive(t, testenv.Hive23)
	s := newSandbox(t, hive, 0)
	spark, locking := sparkOn(t, hive)
	for key, value := range map[string]string{
		"": "org.apache.iceberg.spark.SparkCatalog", ".uri": hive.URI(), ".cache-enabled": "false", ".hadoop.iceberg.engine.hive.lock-enabled": "false",
	} {
		spark.SQL(t, "SET `spark.sql.catalog.lockless"+key+"`="+value)
	}
	before := func(statement string) {
		var once sync.Once
		s.proxy.Intercept(func(call proxy.Call) proxy.Fault {
			if isCommit(call) {
				once.Do(func() {
					if _, err := spark.Query(t.Context(), fmt.Sprintf(statement, "lockless."+s.db+".t")); err != nil {
						t.Error(err)
					}
				})
			}
			return proxy.None
		})
	}
	first, second := s.table("t", "a int"), s.table("t", "a int", "b int")
	s.create(t, first)
	before("INSERT INTO %s VALUES (1)")
	s.update(t, first, second)
	wantEqual(t, "rows", spark.SQL(t, "SELECT * FROM "+locking+"."+s.db+".t"), [][]string{{"1", "NULL"}})

	before("ALTER TABLE %s ADD COLUMN theirs int")
	_, err := s.Update(t.Context(), s.planned(t, second, first))
	wantError(t, err, "Someone else changed the columns")
	wantEqual(t, "columns", s.read(t, first).Describe().Columns, columns("a int", "b int", "theirs int"))
	s.wantNoLock(t, first)
}

func TestAccLocks(t *testing.T) {
	onEachHive(t, func(t *testing.T, hive *testenv.Hive) {
		s := newSandbox(t, hive, 0)
		table := s.table("t", "a int")
		s.create(t, table)
		change := s.planned(t, table, s.table("t", "a bigint"))

		beats := make(chan wire.Value, 1)
		s.proxy.Intercept(func(call proxy.Call) proxy.Fault {
			if call.Method == "heartbeat" && len(beats) == 0 {
				beats <- call.Args.Struct(1).Get(1)
			}
			return proxy.None
		})
		held, err := s.Metastore.LockTable(t.Context(), table.Key(), hmsclient.LockTimes{Heartbeat: 20 * time.Millisecond})
		must(t, err)
		<-beats
		s.LockTimes.Wait = 50 * time.Millisecond
		_, err = s.Update(t.Context(), change)
		wantError(t, err, "holds lock")
		other := s.table("other", "a int")
		s.create(t, other)
		_, err = s.Update(t.Context(), s.planned(t, other, table))
		wantError(t, err, "holds lock") // A rename needs the new name's lock too.
		s.wantNoLock(t, other)
		must(t, held.Release(t.Context()))
		s.wantNoLock(t, table)

		// A lock that the server has ended must stop the commit.
		s.proxy.Intercept(func(call proxy.Call) proxy.Fault {
			if call.Method == "heartbeat" {
				_, _ = s.direct.Metastore.Call(t.Context(), hmsclient.Method{Name: "unlock"}, wire.Args(wire.Args(call.Args.Struct(1).Get(1))))
			}
			return proxy.None
		})
		_, err = s.Update(t.Context(), change)
		wantError(t, err, "ended the lock")

		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		s.proxy.Intercept(func(call proxy.Call) proxy.Fault {
			if call.Method == "lock" {
				cancel()
			}
			return proxy.None
		})
		if _, err := s.Update(ctx, change); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled update: %v", err)
		}
		s.wantNoLock(t, table)
		wantEqual(t, "differences", s.read(t, table).Describe().Differences(table), []string{})

		s.proxy.Intercept(func(call proxy.Call) proxy.Fault {
			if call.Method == "unlock" {
				return proxy.DropRequest
			}
			return proxy.None
		})
		stored, err := s.Update(t.Context(), change)
		if _, left := errors.AsType[*hmsclient.LockLeftError](err); !left || stored.Describe().Differences(change.After) != nil {
			t.Errorf("an update that cannot unlock: got %+v, %v", stored.Describe(), err)
		}
	})
}
