package tfcatalog_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/provider/tfvalue"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
)

// newDurableHive starts a metastore on PostgreSQL, which outlives a restart and does not deadlock
// under concurrent writes as Derby can.
func newDurableHive(t *testing.T) *testenv.Hive {
	t.Helper()
	server := testenv.SharedSQL(t, "postgres")
	database := server.JDBC(server.NewDatabase(t))
	database.CreateSchema = true
	return testenv.NewHive(t, testenv.HiveOptions{Database: database})
}

// TestAccFaults takes labs through their four stages. Each of those applies meets faults
// chosen by its seed, and a second apply must then put everything right.
func TestAccFaults(t *testing.T) {
	const atOnce = 8
	lakes := testenv.FewOrAll(atOnce, 50)
	hive := newDurableHive(t)
	var seen faultTally
	var group errgroup.Group
	group.SetLimit(atOnce) // More than t.Parallel would give, since a run mostly waits for its timeouts.
	for n := range lakes {
		group.Go(func() error {
			t.Run(fmt.Sprint("lake_", n), func(t *testing.T) {
				run := &faultRun{faultLab: newFaultLab(t, hive, fmt.Sprint("lake_", n)), seen: &seen}
				run.driver.NewServer = func() tfprotov6.ProviderServer { return provider.NewServer("test") }
				for i, stage := range labStages {
					run.reach(t, stage, uint64(n*len(labStages)+i))
				}
			})
			return nil
		})
	}
	_ = group.Wait() // The subtests report for themselves.
	t.Log("What the runs met:\n" + seen.String())
	if seen.counts[faultyApplies] < lakes*len(labStages) {
		return // A run has failed, or -run picked only some.
	}
	for _, fault := range proxy.Faults {
		if seen.counts[string(fault)] == 0 {
			t.Errorf("no run met the fault that %s", fault)
		}
	}
}

const faultyApplies = "= first applies that met a fault"

// A faultTally counts what happened, to show in the log how much a pass means.
type faultTally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (f *faultTally) add(event string, times int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.counts == nil {
		f.counts = map[string]int{}
	}
	f.counts[event] += times
}

func (f *faultTally) String() string {
	var text strings.Builder
	for _, event := range slices.Sorted(maps.Keys(f.counts)) {
		fmt.Fprintf(&text, "%5d %s\n", f.counts[event], event)
	}
	return text.String()
}

// A faultRun is one lab's life.
type faultRun struct {
	*faultLab
	driver providertest.Driver
	seen   *faultTally
	// marks are the parameters that another client has set on the table. They also show that it was never made anew.
	marks []string
}

func (r *faultRun) reach(t *testing.T, stage labStage, seed uint64) {
	story, fired := r.applyWithFaults(t, stage, seed)
	defer func() {
		if t.Failed() {
			t.Logf("seed %d, %s:\n%s", seed, stage.name, strings.Join(story, "\n"))
		}
	}()
	if fired == 0 {
		t.Fatal("the apply met no fault, so it shows nothing")
	}
	r.seen.add(faultyApplies, 1)
	direct := providertest.Literal{"uris": []string{r.hive.URI()}}
	r.assertAllInState(t, direct)

	if err := r.driver.Apply(t.Context(), direct, r.declare(stage)); err != nil {
		t.Fatalf("the second apply failed: %v", err)
	}
	r.assertReached(t, stage)
	if changes, err := r.driver.Plan(t.Context(), direct, r.declare(stage)); err != nil || len(changes) > 0 {
		t.Fatalf("after the second apply, the plan has %d changes and the error %v", len(changes), err)
	}
	if stage.table == "" {
		return
	}
	r.assertMarked(t, stage.table, r.marks...)
	r.marks = append(r.marks, "after_"+stage.name)
	if err := r.mark(t, stage.table, "after_"+stage.name); err != nil {
		t.Fatal(err)
	}
}

// applyWithFaults returns what happened, in words, and how many faults the proxy fired.
func (r *faultRun) applyWithFaults(t *testing.T, stage labStage, seed uint64) (story []string, fired int) {
	const mostFaults, fewestWrites = 5, 4
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	random := rand.New(rand.NewPCG(seed, 1))
	// An apply has four to seven writes, so most are not interrupted.
	writesUntilInterrupt, contended, retries := 1+random.IntN(16), random.IntN(2) == 0, random.IntN(3)
	faults := proxy.Seeded(seed, mostFaults, min(fewestWrites, writesUntilInterrupt))

	var mu sync.Mutex
	note := func(event string, call proxy.Call) {
		story = append(story, call.Method+": "+event)
		r.seen.add(event, 1)
	}
	choose := func(call proxy.Call) proxy.Fault {
		mu.Lock()
		defer mu.Unlock()
		if call.Writes() {
			if writesUntilInterrupt--; writesUntilInterrupt == 0 {
				note("the user presses Ctrl-C", call)
				interrupt()
			}
		}
		if contended && strings.HasPrefix(call.Method, "alter_table") && call.Args.Get(2) == wire.String("trips") {
			contended = false
			if key := "during_" + stage.name; r.mark(t, "trips", key) == nil {
				note("another client alters the table between the read and the write", call)
				r.marks = append(r.marks, key)
			}
		}
		fault := faults(call)
		if fault != proxy.None {
			story = append(story, call.Method+": "+string(fault))
		}
		return fault
	}

	// On a busy machine the short timeout also strikes healthy calls. If that ends the apply before
	// its first fault, it is tried again with twice the time.
	for timeout := 600 * time.Millisecond; ; timeout *= 2 {
		link := proxy.New(t, r.hive)
		link.Intercept(choose)
		err := r.driver.Apply(ctx, providertest.Literal{"uris": []string{link.URI()}, "timeout": timeout.String(), "retries": retries}, r.declare(stage))
		link.Stop()
		story = append(story, fmt.Sprint("the first apply gave: ", err))
		for fault, times := range link.TakeTraffic().Faults {
			r.seen.add(string(fault), times)
			fired += times
		}
		switch {
		case err == nil:
			r.seen.add("= first applies that succeeded", 1)
			r.assertReached(t, stage)
			return story, fired
		case fired > 0 || timeout > 30*time.Second:
			r.seen.add("= first applies that failed, in "+stage.name, 1)
			return story, fired
		}
		r.seen.add("= tries that ended before any fault", 1)
		r.assertAllInState(t, providertest.Literal{"uris": []string{r.hive.URI()}})
	}
}

// assertAllInState checks that a refresh finds all that the server holds, so that a destroy would leave nothing behind.
func (r *faultRun) assertAllInState(t *testing.T, settings providertest.Literal) {
	t.Helper()
	run := providertest.Must(r.driver.Start(t.Context(), settings))
	refreshed, err := run.Refresh(t.Context(), r.driver.State)
	if err != nil {
		t.Fatal(err)
	}
	tracked := inventory{}
	for _, resource := range refreshed {
		values := run.Attributes(resource.Address, resource.Value)
		if !values.Has("partitions") {
			tracked[values.Text("id")] = ""
		}
		for name := range tfvalue.ObjectOf(values["partitions"]) {
			tracked[values.Text("id")+"/"+name] = ""
		}
	}
	if diff := cmp.Diff(r.stored(t).ids(), tracked.ids()); diff != "" {
		t.Fatalf("the state differs from the metastore (-stored +in state):\n%s", diff)
	}
}
