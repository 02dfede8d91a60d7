package modeltest

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// A moment is when the other client acts.
type moment int

const (
	never moment = iota
	beforePlan
	beforeApply
)

// A step is one edit, planned, saved and applied.
type step struct {
	edit                *edit
	choice, otherChoice choice
	parallelism         int
	unknown             bool
	interferes          moment
}

func (s step) String() string {
	text := fmt.Sprintf("%s %v", s.edit.name, s.choice)
	if s.unknown {
		text += ", with an unknown value"
	}
	if when := map[moment]string{beforePlan: "plan", beforeApply: "apply"}[s.interferes]; when != "" {
		text += fmt.Sprintf("; before the %s another client %s %v", when, pick(interferences, s.otherChoice[0]).name, s.otherChoice)
	}
	return text
}

func drawSteps(seed int) []step {
	random, edits := rand.New(rand.NewPCG(uint64(seed), 0)), startOf(seed).edits
	drawChoice := func() choice { return choice{random.IntN(10000), random.IntN(10000), random.IntN(10000)} }
	steps := make([]step, 2+random.IntN(2))
	for i := range steps {
		steps[i] = step{
			edit: &edits[random.IntN(len(edits))], choice: drawChoice(), otherChoice: drawChoice(),
			parallelism: []int{1, 10}[random.IntN(2)], unknown: random.IntN(5) == 0,
			interferes: []moment{never, never, never, beforePlan, beforeApply, beforeApply}[random.IntN(6)],
		}
	}
	return steps
}

// run returns how each step ended, up to the first that breaks a promise.
func (s *sequence) run(steps []step) (results []result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if err != nil {
			err = fmt.Errorf("%w\n%s\nThe catalog:\n%v", err, &s.log, s.other.seen)
		}
	}()
	for _, step := range steps {
		ended, err := s.take(step)
		if err != nil {
			return results, err
		}
		results = append(results, ended)
	}
	return results, nil
}

// runSeed fails the test, with the shortest sequence that it can find, if the steps of a seed break a promise.
func runSeed(t *testing.T, seed int, counted *tally, run func([]step) ([]result, error)) []result {
	t.Helper()
	steps := drawSteps(seed)
	results, err := run(steps)
	counted.add(steps, results)
	if err == nil {
		return results
	}
	shortest, err := shrink(steps[:len(results)+1], err, func(steps []step) error {
		_, err := run(steps)
		return err
	})
	var listing strings.Builder
	for _, step := range shortest {
		fmt.Fprintf(&listing, "- %v\n", step)
	}
	t.Fatalf("seed %d breaks a promise. The shortest steps that do, from the start with %s:\n%s%v", seed, startOf(seed).name, &listing, err)
	return nil
}

// shrink takes out steps, and the complications within each, for as long as the sequence still fails.
func shrink(steps []step, failure error, run func([]step) error) ([]step, error) {
	for i, whole := range steps {
		known, alone := whole, whole
		known.unknown, alone.interferes = false, never
		for _, simpler := range [][]step{nil, {known}, {alone}} {
			candidate := slices.Concat(steps[:i], simpler, steps[i+1:])
			if len(candidate) == 0 || slices.Equal(candidate, steps) {
				continue
			}
			if err := run(candidate); err != nil {
				return shrink(candidate, err, run)
			}
		}
	}
	return steps, failure
}

func TestAFailingSequenceShrinksToItsCause(t *testing.T) {
	cause, trigger, other := &edit{name: "cause"}, &edit{name: "trigger"}, &edit{name: "other"}
	steps := []step{{edit: other}, {edit: cause, unknown: true, interferes: beforePlan}, {edit: other}, {edit: trigger, unknown: true}}
	run := func(steps []step) error {
		first := slices.IndexFunc(steps, func(s step) bool { return s.edit == cause && s.unknown })
		if first >= 0 && steps[len(steps)-1].edit == trigger {
			return fmt.Errorf("after %d steps", len(steps))
		}
		return nil
	}
	shortest, err := shrink(steps, run(steps), run)
	if want := []step{{edit: cause, unknown: true}, {edit: trigger}}; !slices.Equal(shortest, want) || err.Error() != "after 2 steps" {
		t.Errorf("got %v, %v", shortest, err)
	}
}
