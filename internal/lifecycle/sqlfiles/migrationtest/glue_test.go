package migrationtest_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/glue/gluetest/clients"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles/migrationtest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles/migrationtest/model"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

var glueSequences = flag.Int("glue-sequences", 8, "how many sequences run on the stand-in for Glue; make test runs more")

// One sequence in four is as it was drawn, and mostly ends at a rename. The others rename only before their first apply.
func TestMigrationsOnGlueEndAsTheModelSays(t *testing.T) {
	tally := migrationtest.NewTally()
	t.Cleanup(func() {
		t.Log(tally)
		if ended := tally.EndedAtRenames(); *glueSequences >= 100 && (ended == 0 || ended > *glueSequences/3) {
			t.Errorf("%d of %d sequences ended at a rename", ended, *glueSequences)
		}
	})
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		t.Run(fmt.Sprint("worker ", worker), func(t *testing.T) {
			t.Parallel()
			directory := filepath.Join(t.TempDir(), "site")
			for seed := *firstSeed + worker; seed < *firstSeed+*glueSequences; seed += workers {
				steps := model.Draw(seed)
				if seed/2%4 != 0 {
					steps = migrationtest.WithoutLateRenames(steps)
				}
				var site migrationtest.Site
				tally.Run(t, seed, steps, func() migrationtest.Site {
					site = onGlue(t, seed, directory)
					return site
				})
				wantCascades(t, seed, site.Store)
			}
		})
	}
}

// onGlue empties the directory. The provider meets throttling and stale reads in two sequences of three.
func onGlue(t *testing.T, seed int, directory string) migrationtest.Site {
	if err := os.RemoveAll(directory); err != nil {
		t.Fatal(err)
	}
	server := clients.StoppedStandIn()
	server.SetModes([]gluetest.Modes{{LeavesPartitions: true}, clients.Harsh, {StaleReads: 1}}[seed%3])
	other, provider := clients.Other(server), clients.UnderTest(server)
	return migrationtest.Site{
		Store: other, Directory: directory,
		ForProvider: func() store.Store {
			clients.Settle(server)
			return provider
		},
		NextSecond: func() {
			wantCascades(t, seed, other)
			server.Advance(time.Second)
		},
		AfterCut: func() { removeLeftovers(t, other) },
	}
}

// removeLeftovers stands for Glue's removal of a dropped table's partitions, to which a create that is cut off leaves them.
func removeLeftovers(t *testing.T, client store.Store) {
	for _, found := range allPartitions(t, client) {
		if found.Created < found.table.Origin.Created {
			if err := client.RemovePartitions(t.Context(), found.table.Key(), []string{found.name}); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// wantCascades holds after any apply, a killed one too: each partition has its table's columns, or the table has the mark that says otherwise.
func wantCascades(t *testing.T, seed int, client store.Store) {
	for _, found := range allPartitions(t, client) {
		if table := found.table; !table.IsUnfinished() && !slices.Equal(found.Columns, table.Columns) {
			t.Errorf("seed %d: %s of %s has the columns %v, and not %v", seed, found.name, table.ID(), found.Columns, table.Columns)
		}
	}
}

type foundPartition struct {
	catalog.StoredPartition
	name  string
	table catalog.StoredTable
}

func allPartitions(t *testing.T, client store.Store) (all []foundPartition) {
	ctx, w := t.Context(), writer.New(client)
	must := func(names []string, err error) []string {
		if err != nil {
			t.Fatal(err)
		}
		return names
	}
	for _, database := range must(w.DatabaseNames(ctx)) {
		tables, err := w.Tables(ctx, database, must(w.TableNames(ctx, database)))
		must(nil, err)
		for _, table := range tables {
			must(nil, w.ScanPartitions(ctx, table, must(w.PartitionNames(ctx, table)), func(name string, p catalog.StoredPartition) {
				all = append(all, foundPartition{p, name, table})
			}))
		}
	}
	return all
}
