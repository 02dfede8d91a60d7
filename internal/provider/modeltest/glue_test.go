package modeltest

import (
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/glue/gluetest/clients"
	"terraform-provider-metastore/internal/provider/providertest/standin"
	"terraform-provider-metastore/internal/testenv"
)

var glueSequences = flag.Int("glue-sequences", testenv.FewOrAll(33, 1000), "how many sequences run on the stand-in for Glue")

// glueModes are taken in turn. Each is named by its place, from 1, in [benchKind.glue].
var glueModes = []gluetest.Modes{{LeavesPartitions: true}, clients.Harsh, {StaleReads: 1}}

func TestRefactorsOnGlueKeepThePromises(t *testing.T) {
	counted, benches := newTally(), newBenches(t)
	t.Cleanup(func() {
		t.Log(counted)
		if err := counted.checkApplied(35); err != nil && counted.sequences >= 30 {
			t.Error(err)
		}
	})
	for seed := *firstSeed; seed < *firstSeed+*glueSequences; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			kind := benchKind{start: startOf(seed), glue: 1 + seed%len(glueModes)}
			runSeed(t, seed, counted, func(steps []step) ([]result, error) { return benches.run(kind, seed, steps) })
		})
	}
}

func newGlueBench(ctx context.Context, root string, kind benchKind) (*bench, error) {
	server := clients.StoppedStandIn()
	server.SetModes(glueModes[kind.glue-1])
	b := &bench{
		checkpoint: server.Checkpoint,
		drive:      func(t *standin.Terraform) terraform { return settling{&standIn{Terraform: t, ctx: ctx}, server} },
	}
	at := place{
		store: clients.Other(server), database: "sales", directory: filepath.Join(root, "sales"), lacksRenames: true,
		nextSecond: func() { server.Advance(time.Second) },
	}
	return b, b.begin(ctx, root, at, clients.UnderTest(server), kind.start)
}

// settling lets reads lag only behind the writes of the same command. Nothing can guard a drop against a table that
// another client has made anew, for as long as every read shows the old one.
type settling struct {
	terraform
	server *gluetest.Server
}

func (s settling) plan(options standin.Options) planReport {
	clients.Settle(s.server)
	return s.terraform.plan(options)
}

func (s settling) apply() standin.Diagnostics {
	s.server.Advance(time.Second) // Only their times of creation tell a new table's partitions from those of a dropped one.
	clients.Settle(s.server)
	return s.terraform.apply()
}
