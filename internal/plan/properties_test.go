package plan_test

import (
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// TestMain seeds the property tests. The flags -rapid.seed and -rapid.checks override it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "250", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A world is a state and what a server holds for it. The server is the catalog package's own account of one.
type world[V any] interface {
	// plan gives all that validation and planning find.
	plan(config V) (V, plan.Action, problem.List)
	// state is nil before the first apply.
	state() *V
	// apply takes a known configuration that plans without an error, and refreshes afterwards.
	apply(config V) world[V]
	// useByEngines makes the changes that jobs do, and refreshes.
	useByEngines() world[V]
	reimport() world[V]
}

// A subject is one type of resource.
type subject[V any] struct {
	empty func(*rapid.T) world[V]
	// valid draws a configuration that can be created.
	valid func(*rapid.T) V
	// edit changes some attributes, for better or worse.
	edit func(*rapid.T, V) V
	// respell writes a configuration in another way that means the same.
	respell func(*rapid.T, V) V
	// generate writes the configuration of an imported state.
	generate func(V) V
	// mistakes are made in the configuration base, once that has been applied.
	base     V
	mistakes []mistake[V]
}

// A mistake is an edit whose error the values at some paths prove.
type mistake[V any] struct {
	summary string
	make    func(*V)
	proof   []problem.Path
	// onCreate is set if the mistake is one only in a new object.
	onCreate bool
}

type properties interface {
	plansAgree(*rapid.T)
	noErrorIsAGuess(*rapid.T)
	provenErrorsAreReported(*rapid.T)
	emptyAfterApply(*rapid.T)
	emptyAfterImport(*rapid.T)
}

func holdsForAll(t *testing.T, property func(properties, *rapid.T)) {
	for name, s := range map[string]properties{"table": tables, "view": views, "database": databases, "partitions": partitions, "sync": partitionSyncs, "function": functions, "iceberg": icebergTables} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rapid.Check(t, func(t *rapid.T) { property(s, t) })
		})
	}
}

func TestAPlanWithUnknownsAgreesWithTheFinalPlan(t *testing.T) { holdsForAll(t, properties.plansAgree) }
func TestNoErrorRestsOnAnUnknown(t *testing.T)                 { holdsForAll(t, properties.noErrorIsAGuess) }
func TestAnErrorThatKnownPartsProveIsReported(t *testing.T) {
	holdsForAll(t, properties.provenErrorsAreReported)
}
func TestThePlanAfterAnApplyIsEmpty(t *testing.T)  { holdsForAll(t, properties.emptyAfterApply) }
func TestThePlanAfterAnImportIsEmpty(t *testing.T) { holdsForAll(t, properties.emptyAfterImport) }

// history draws a world that has been through some applies and imports, and the next configuration for it.
func (s subject[V]) history(t *rapid.T) (world[V], V) {
	w, config := s.empty(t), s.valid(t)
	for range rapid.IntRange(0, 3).Draw(t, "applies") {
		if _, _, ps := w.plan(config); !ps.HasError() {
			w = w.apply(config).useByEngines()
		}
		if w.state() != nil && rapid.Bool().Draw(t, "imported") {
			w = w.reimport()
		}
		config = s.respell(t, s.edit(t, config))
	}
	return w, config
}

func (s subject[V]) plansAgree(t *rapid.T) {
	w, config := s.history(t)
	final, finalAction, ps := w.plan(config)
	if ps.HasError() {
		return
	}
	partlyUnknown := blurred(t, config, nil)
	first, action, warnings := w.plan(partlyUnknown)
	for _, pair := range [][2]V{{config, final}, {partlyUnknown, first}} {
		if at := invalidPart(pair[0], w.state(), pair[1]); at != "" {
			t.Fatalf("the plan for %s is neither configured nor recorded:\n%+v", at, pair[1])
		}
	}
	switch {
	case action == plan.Replace:
		// The apply plans the create by itself. Only a database may be replaced on a guess.
		if _, isDatabase := any(config).(plan.Database); finalAction != plan.Replace && !isDatabase {
			t.Fatalf("a replacement was planned on a guess")
		}
	case finalAction == plan.Replace:
		if !says(warnings, "Partition keys are not known yet") {
			t.Fatalf("an update turned into a replacement with no warning")
		}
	case action != finalAction && (action != plan.Update || finalAction != plan.Nothing):
		t.Fatalf("the action changed from %v to %v", action, finalAction)
	default:
		if at := disagreement(first, final); at != "" {
			t.Fatalf("%s changed between the plans (-first +final):\n%s", at, cmp.Diff(first, final))
		}
	}
}

// The known configuration is one way for the unknown values to turn out.
func (s subject[V]) noErrorIsAGuess(t *rapid.T) {
	w, config := s.history(t)
	_, finalAction, ps := w.plan(config)
	if ps.HasError() {
		return
	}
	// An update that turns into a replacement cannot be applied, so that is no way to turn out right.
	for _, partlyUnknown := range vagueForms(t, config) {
		if _, action, ps := w.plan(partlyUnknown); ps.HasError() && (action == finalAction || finalAction != plan.Replace) {
			t.Fatalf("a configuration that can turn out right was refused: %v", ps.Err())
		}
	}
}

func (s subject[V]) provenErrorsAreReported(t *rapid.T) {
	w, m := s.empty(t), s.mistakes[rapid.IntRange(0, len(s.mistakes)-1).Draw(t, "mistake")]
	if !m.onCreate {
		w = w.apply(s.base).useByEngines()
	}
	config := copied(s.base)
	m.make(&config)
	if _, _, ps := w.plan(blurred(t, config, m.proof)); !ps.HasError() || !says(ps, m.summary) {
		t.Fatalf("%q was not reported, though %v prove it: %v", m.summary, m.proof, ps)
	}
}

func (s subject[V]) emptyAfterApply(t *rapid.T) {
	w, config := s.history(t)
	if _, _, ps := w.plan(config); ps.HasError() {
		return
	}
	w = w.apply(config)
	wantEmptyPlan(t, w, config)
	wantEmptyPlan(t, w.useByEngines(), s.respell(t, config))
}

func (s subject[V]) emptyAfterImport(t *rapid.T) {
	config := s.valid(t)
	w := s.empty(t).apply(config).useByEngines().reimport()
	wantEmptyPlan(t, w, s.respell(t, config))
	wantEmptyPlan(t, w, s.generate(*w.state()))
}

func wantEmptyPlan[V any](t *rapid.T, w world[V], config V) {
	t.Helper()
	if planned, action, ps := w.plan(config); action != plan.Nothing || ps.HasError() {
		t.Fatalf("the plan is not empty: %v (-state +plan):\n%s", ps.Err(), cmp.Diff(*w.state(), planned))
	}
}

func says(ps problem.List, summary string) bool {
	return slices.ContainsFunc(ps, func(p problem.Problem) bool { return p.Summary == summary })
}
