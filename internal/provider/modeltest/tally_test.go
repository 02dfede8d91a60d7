package modeltest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A tally counts how the steps of a run ended. A provider that refused every plan would break no promise, so a run
// must also show that it got somewhere.
type tally struct {
	mu               sync.Mutex
	sequences, steps int
	outcomes         map[outcome]int
	// fulfilled has the edits that were applied or, if they are harmful, stopped.
	fulfilled map[string]bool
}

func newTally() *tally {
	return &tally{outcomes: map[outcome]int{}, fulfilled: map[string]bool{}}
}

func (t *tally) add(steps []step, results []result) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sequences++
	for i, r := range results {
		t.steps++
		t.outcomes[r.outcome]++
		stopped := r.outcome == refused || r.outcome == stoppedAtCreatesFirst
		if e := steps[i].edit; e.nature == harmful && stopped || e.nature != harmful && r.outcome == applied {
			t.fulfilled[e.name] = true
		}
	}
}

func (t *tally) String() string {
	var counts []string
	for _, ended := range slices.Sorted(maps.Keys(t.outcomes)) {
		counts = append(counts, fmt.Sprintf("%d %s", t.outcomes[ended], ended))
	}
	return fmt.Sprintf("%d sequences with %d steps: %s", t.sequences, t.steps, strings.Join(counts, "; "))
}

func (t *tally) checkApplied(leastPercent int) error {
	if t.steps == 0 || 100*t.outcomes[applied] < leastPercent*t.steps {
		return fmt.Errorf("less than %d%% were applied, of %v", leastPercent, t)
	}
	return nil
}

func (t *tally) checkEveryEdit() (err error) {
	for _, e := range allEdits {
		switch {
		case t.fulfilled[e.name]:
		case e.nature == harmful:
			err = errors.Join(err, fmt.Errorf("%q was never stopped", e.name))
		default:
			err = errors.Join(err, fmt.Errorf("%q was never applied", e.name))
		}
	}
	return err
}

func TestARunThatGetsNowhereFails(t *testing.T) {
	tallyOf := func(outcomeFor func(edit) outcome) *tally {
		counted := newTally()
		for _, e := range allEdits {
			counted.add([]step{{edit: &e}}, []result{{outcome: outcomeFor(e)}})
		}
		return counted
	}
	asMeant := func(e edit) outcome {
		if e.nature == harmful {
			return refused
		}
		return applied
	}
	if good := tallyOf(asMeant); good.checkApplied(45) != nil || good.checkEveryEdit() != nil {
		t.Errorf("a good run failed: %v", good)
	}
	for _, idle := range []*tally{newTally(), tallyOf(func(edit) outcome { return refused }), tallyOf(func(edit) outcome { return nothingToDo })} {
		if idle.checkApplied(45) == nil {
			t.Errorf("an idle run passed: %v", idle)
		}
	}
	err := tallyOf(func(e edit) outcome {
		if e.name == "rename" {
			return refused
		}
		return asMeant(e)
	}).checkEveryEdit()
	if err == nil || err.Error() != `"rename" was never applied` {
		t.Errorf("a run without a rename: %v", err)
	}
}
