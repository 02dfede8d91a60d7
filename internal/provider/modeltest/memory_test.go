package modeltest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-metastore/internal/hiverelease"
	"terraform-provider-metastore/internal/provider"
	"terraform-provider-metastore/internal/provider/providertest/standin"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/store/memory"
)

const usualSequences = 500

var (
	sequences = flag.Int("sequences", usualSequences, "how many sequences run on the store in memory")
	firstSeed = flag.Int("first-sequence", 1, "the seed of the first sequence")
)

func TestRefactorsKeepThePromises(t *testing.T) {
	counted, benches := newTally(), newBenches(t)
	t.Cleanup(func() {
		t.Log(counted)
		// Fewer sequences are for a look at one that fails, and prove nothing by their tally.
		if counted.sequences < usualSequences {
			return
		}
		for _, err := range []error{counted.checkApplied(45), counted.checkEveryEdit()} {
			if err != nil {
				t.Error(err)
			}
		}
	})
	for seed := *firstSeed; seed < *firstSeed+*sequences; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			kind := benchKind{start: startOf(seed), release: serverOf(seed).release, stoppedClock: seed/2%2 == 0, hasLocks: seed%3 > 0}
			runSeed(t, seed, counted, func(steps []step) ([]result, error) { return benches.run(kind, seed, steps) })
		})
	}
}

// A bench is a catalog in memory, or in the stand-in for Glue, to which a starting configuration has been applied. That costs as much as
// several steps, so a bench is put back to that point for each sequence.
type bench struct {
	mu    sync.Mutex
	begun *sequence
	state *standin.Terraform
	// checkpoint returns what puts the catalog back, and restore is its result.
	checkpoint func() func()
	restore    func()
	// drive returns what a sequence plans and applies with.
	drive func(*standin.Terraform) terraform
	// copied has the files as they were.
	copied string
}

type benchKind struct {
	start   *start
	release hiverelease.Release
	// With stoppedClock, all that one apply makes has one time of creation.
	stoppedClock bool
	hasLocks     bool
	// glue, unless it is 0, takes the place of the release and says which of the glueModes hold.
	glue int
}

// benches makes each kind when it is first used.
type benches struct {
	t    *testing.T
	mu   sync.Mutex
	made map[benchKind]*bench
}

func newBenches(t *testing.T) *benches {
	return &benches{t: t, made: map[benchKind]*bench{}}
}

func (all *benches) of(kind benchKind) (_ *bench, err error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.made[kind] == nil {
		all.made[kind], err = newBench(all.t.Context(), all.t.TempDir(), kind)
	}
	return all.made[kind], err
}

func newBench(ctx context.Context, root string, kind benchKind) (*bench, error) {
	if kind.glue != 0 {
		return newGlueBench(ctx, root, kind)
	}
	options := []memory.Option{memory.Like(kind.release), memory.OnDisk(root)}
	if kind.stoppedClock {
		options = append(options, memory.StoppedClock())
	}
	if !kind.hasLocks {
		options = append(options, memory.WithoutLocks())
	}
	catalog := memory.New(options...)
	b := &bench{
		checkpoint: func() func() {
			restore := catalog.Checkpoint()
			return func() {
				restore()
				catalog.ForgetCalls()
			}
		},
		drive: func(t *standin.Terraform) terraform { return &standIn{Terraform: t, ctx: ctx} },
	}
	at := place{
		store: catalog, database: "sales", directory: filepath.Join(root, "sales"), hasLocks: kind.hasLocks,
		nextSecond: func() { catalog.Advance(time.Second) },
	}
	return b, b.begin(ctx, root, at, catalog, kind.start)
}

// begin applies the starting configuration, with a provider that has this client of the place's catalog.
func (b *bench) begin(ctx context.Context, root string, at place, client store.Store, from *start) (err error) {
	// As when Terraform attaches to a test binary, one server is configured anew for each plan and each apply.
	// That starts a session of its own, and leaves the server only its schemas.
	server := provider.NewServerOn(client)
	b.state = standin.New(schemas().With(func() tfprotov6.ProviderServer { return server }), 0)
	at.terraform = b.drive(b.state)
	if b.begun, err = begin(ctx, at, from.config); err != nil {
		return err
	}
	b.restore, b.copied = b.checkpoint(), filepath.Join(root, "copy")
	return os.CopyFS(b.copied, os.DirFS(at.directory))
}

// run takes steps on a bench. orders is the seed of what Terraform leaves free.
func (all *benches) run(kind benchKind, orders int, steps []step) ([]result, error) {
	b, err := all.of(kind)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.reset(orders).run(steps)
}

// reset returns a sequence that has taken no step yet.
func (b *bench) reset(orders int) *sequence {
	other := *b.begun.other
	b.restore()
	check(os.RemoveAll(other.directory))
	check(os.CopyFS(other.directory, os.DirFS(b.copied)))
	s := &sequence{
		terraform: b.drive(b.state.Fork(uint64(orders))),
		other:     &other, config: b.begun.config, listed: map[string]map[string]bool{},
	}
	s.noteListed(s.config)
	return s
}

var schemas = sync.OnceValue(func() *standin.Provider {
	return must(standin.NewProvider(context.Background(), func() tfprotov6.ProviderServer { return provider.NewServer("test") }))
})

// standIn gives each block a file of its own, so that one which stays as it is need not be parsed again.
type standIn struct {
	*standin.Terraform
	ctx    context.Context
	blocks []string
	saved  *standin.Plan
}

func (s *standIn) configure(blocks []string, _ int) { s.blocks = blocks }

func (s *standIn) plan(options standin.Options) (report planReport) {
	s.saved, report.diagnostics = s.Plan(s.ctx, options, s.blocks...)
	if s.saved != nil {
		report.changes = s.saved.Changes
	}
	return report
}

func (s *standIn) apply() standin.Diagnostics { return s.Apply(s.ctx, s.saved) }

func (s *standIn) taint(address string) { s.Taint(address) }

func (s *standIn) state() map[string]cty.Value { return s.State() }
