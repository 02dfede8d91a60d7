package standin

import (
	"math/rand/v2"
	"slices"
)

// A task is some calls about one resource.
type task struct {
	run   func() Diagnostics
	after []*task
}

// waitFor passes over a task that is nil, on either side.
func (t *task) waitFor(other *task) {
	if t != nil && other != nil && t != other {
		t.after = append(t.after, other)
	}
}

type graph []*task

func (g *graph) add(run func() Diagnostics) *task {
	t := &task{run: run}
	*g = append(*g, t)
	return t
}

// order draws one of the orders in which each task comes after those that it waits for. Any of them can be drawn.
func (g graph) order(random *rand.Rand) ([]*task, Diagnostics) {
	waiting := slices.Clone(g)
	random.Shuffle(len(waiting), func(i, j int) { waiting[i], waiting[j] = waiting[j], waiting[i] })
	placed := make(map[*task]bool, len(g))
	isReady := func(t *task) bool {
		return !slices.ContainsFunc(t.after, func(other *task) bool { return !placed[other] })
	}
	var ordered []*task
	for len(waiting) > 0 {
		at := slices.IndexFunc(waiting, isReady)
		if at < 0 {
			return nil, failure("", "Cycle", "Some resources wait for each other.")
		}
		placed[waiting[at]] = true
		ordered, waiting = append(ordered, waiting[at]), slices.Delete(waiting, at, at+1)
	}
	return ordered, nil
}

// walk runs the tasks. An error keeps only those from running that wait for the failed one, directly or not.
func (g graph) walk(random *rand.Rand) Diagnostics {
	ordered, ds := g.order(random)
	stopped := map[*task]bool{}
	for _, t := range ordered {
		if slices.ContainsFunc(t.after, func(other *task) bool { return stopped[other] }) {
			stopped[t] = true
			continue
		}
		found := t.run()
		ds, stopped[t] = append(ds, found...), found.HasError()
	}
	return ds
}
