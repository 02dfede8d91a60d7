package ontrino_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/testenv"
)

// A job commits one row at a time, each with an id of its own, and remembers which commits were acknowledged.
type job struct {
	table  string
	commit func(id string) error

	mu           sync.Mutex
	acknowledged []string
	lastErr      error
}

var lastRowID atomic.Int64

// commitOne reports success. An engine may give up on a commit, which loses nothing as long as it says so.
func (j *job) commitOne() bool {
	id := strconv.FormatInt(lastRowID.Add(1), 10)
	err := j.commit(id)
	j.mu.Lock()
	defer j.mu.Unlock()
	if err != nil {
		j.lastErr = err
		return false
	}
	j.acknowledged = append(j.acknowledged, id)
	return true
}

// commitWithRetry tries once more after a commit that the engine gave up.
func (j *job) commitWithRetry() bool {
	if j.commitOne() {
		return true
	}
	return j.commitOne()
}

// run commits until ctx ends. The pause leaves Terraform some of the processor.
func (j *job) run(ctx context.Context) {
	for ctx.Err() == nil {
		j.commitOne()
		time.Sleep(time.Second)
	}
}

// changedTables declares an Iceberg table and a Hive table after some changes, each of which adds a column and a property to both.
func changedTables(changes int) string {
	columns, properties := `{ name = "id", type = "bigint" }`, ""
	for n := range changes {
		columns += fmt.Sprintf(`, { name = "c%d", type = "string" }`, n)
		properties += fmt.Sprintf(`p%d = "set", `, n)
	}
	return icebergTable(columns, `properties = { `+properties+`"write.format.default" = "avro" }`) + fmt.Sprintf(`
resource "metastore_table" "trips" {
  database       = metastore_database.db.name
  name           = "trips"
  format         = "orc"
  columns        = [%s]
  partition_keys = [{ name = "batch", type = "int" }]
  parameters     = { %s }
}`, columns, properties)
}

func loseNoRow(l glueLab) {
	changes := testenv.FewOrAll(2, 50)
	l.applies(databaseOnS3, changedTables(0))
	inTrino := func(statement string) func(string) error {
		return func(id string) error {
			_, err := l.trino.Query(l.T.Context(), strings.ReplaceAll(l.expand(statement), "?", id))
			return err
		}
	}
	jobs := []*job{
		{table: "events", commit: inTrino("INSERT INTO $ICEBERG.events (id) VALUES (?)")},
		{table: "events", commit: func(id string) error {
			_, err := l.java.Do(l.T.Context(), "append", l.DB+".events", "id="+id)
			return err
		}},
		{table: "trips", commit: inTrino("INSERT INTO $HIVE.trips (id, batch) VALUES (?, ? / 20)")},
	}

	// Chance alone might never put a commit between the provider's read and its write. So each change meets one there.
	var intruder atomic.Pointer[job]
	var intrusions atomic.Int64
	l.glue.Intercept(func(call gluetest.Call) gluetest.Fault {
		if input, _ := call.Request["TableInput"].(gluetest.Object); call.Operation == "UpdateTable" && input["Name"] == "events" {
			if j := intruder.Swap(nil); j != nil && j.commitWithRetry() {
				intrusions.Add(1)
			}
		}
		return gluetest.Fault{}
	})
	defer l.glue.Intercept(nil)

	ctx, cancel := context.WithCancel(l.T.Context())
	var running sync.WaitGroup
	stop := func() { cancel(); running.Wait() }
	defer stop()
	for _, j := range jobs {
		running.Go(func() { j.run(ctx) })
	}
	for n := range changes {
		intruder.Store(jobs[n%2])
		l.write(databaseOnS3, changedTables(n+1))
		l.w.Succeeds(apply, "0 added, 2 changed, 0 destroyed")
	}
	stop()

	want := map[string][]string{}
	for _, j := range jobs {
		l.T.Logf("%d commits to %s; the last refusal: %.200v", len(j.acknowledged), j.table, j.lastErr)
		l.Want("a job on "+j.table+" has committed", j.commitOne(), true)
		want[j.table] = slices.Sorted(slices.Values(append(want[j.table], j.acknowledged...)))
	}
	l.Want("the changes that met a commit", intrusions.Load(), int64(changes))
	l.trinoAnswers("SELECT id FROM $ICEBERG.events", want["events"]...)
	l.trinoAnswers("SELECT id FROM $HIVE.trips", want["trips"]...)
	l.Want("the number of rows in Iceberg's client", len(l.inJava("rows", "events")), len(want["events"]))

	// Nor has any commit undone a change.
	l.Want("the number of columns in Iceberg's client", len(l.inJava("columns", "events")), changes+1)
	l.Want("the first property in Iceberg's client", l.inJava("properties", "events", "p0"), []string{"set"})
	l.w.Succeeds("plan -detailed-exitcode")
}
