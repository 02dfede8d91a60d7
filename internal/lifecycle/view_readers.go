package lifecycle

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/wait"
)

// Terraform plans a view and its table in any order, unless one refers to the other. So a view leaves word of what it has seen,
// and a table that changes after that holds the view against the change.

// A PlannedView is one that has been planned, with the sources that it saw.
type PlannedView struct {
	View    ddl.LoneView
	Columns []catalog.Column
	Saw     ddl.Lookup
	// IsWritten is set if the plan writes columns that it has worked out.
	IsWritten bool
	Waivers   problem.Waivers
}

// plannedViews has the views of a run, by what they read.
type plannedViews struct {
	// planning is held for reading from when a view looks at its sources until it has left word. So no change slips between the two.
	planning sync.RWMutex
	mu       sync.Mutex
	readers  map[catalog.Key][]*PlannedView

	// patience is how long no resource may come before a view gives up waiting for its table's, and lastArrival is when one last came.
	patience    time.Duration
	lastArrival atomic.Int64
}

// PlanViews calls work, which looks at sources and leaves word of each view that reads something of another resource.
func (s *Session) PlanViews(work func(leaveWord func(view *PlannedView, reads []catalog.Key))) {
	s.views.planning.RLock()
	defer s.views.planning.RUnlock()
	work(func(view *PlannedView, reads []catalog.Key) {
		s.views.mu.Lock()
		defer s.views.mu.Unlock()
		if s.views.readers == nil {
			s.views.readers = map[catalog.Key][]*PlannedView{}
		}
		for _, key := range reads {
			s.views.readers[key] = append(s.views.readers[key], view)
		}
	})
}

// CheckViewsOf refuses what a resource has just planned for some tables, views or functions, if it breaks a view that was planned earlier.
func (s *Session) CheckViewsOf(ctx context.Context, keys ...catalog.Key) (ps problem.List) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key catalog.Key) bool { return !s.isChanged(key) })
	if len(keys) == 0 {
		return nil
	}
	var affected []*PlannedView
	isAffected := map[*PlannedView]bool{}
	s.views.planning.Lock()
	for _, key := range keys {
		for _, view := range s.views.readers[key] {
			if !isAffected[view] {
				affected, isAffected[view] = append(affected, view), true
			}
		}
	}
	s.views.planning.Unlock()

	changes := ddl.Tables{}
	s.addDroppedFunctions(changes, keys)
	for _, key := range keys {
		if len(affected) > 0 && key.Table != "" {
			// One that is not known yet is judged at apply.
			if source, presence := s.Source(ctx, key, &ps); presence == Present {
				changes[key.String()] = source
			}
		}
	}
	for _, view := range affected {
		now := func(id string) (ddl.Source, bool) {
			if source, changed := changes[id]; changed {
				return source, true
			}
			return view.Saw(id)
		}
		hasFunction := func(key catalog.Key) bool { return !slices.Contains(keys, key) }
		in := ddl.Surroundings{Now: now, Before: view.Saw, HasFunction: hasFunction}
		ps.Add(view.Waivers.Apply(view.View.Recheck(view.Columns, view.IsWritten, in)))
	}
	return ps
}

// WaitForResources lets a view that finds fault with a table wait for that table's resource, until no resource has come for so long.
// It is for a caller that plans several resources at once, and is called before the session is first used.
func (s *Session) WaitForResources(patience time.Duration) {
	s.views.patience = patience
}

func (s *Session) noteArrival() { s.views.lastArrival.Store(time.Now().UnixNano()) }

// awaitResources waits for those of these objects that no resource has claimed yet, and for the columns of the new tables.
// It waits longer for an apply that would fail.
func (s *Session) awaitResources(ctx context.Context, keys []catalog.Key, wouldFailApply bool) {
	patience := s.views.patience
	if wouldFailApply { // Each resource may first have to wait for the writes of others.
		patience *= 15
	}
	hasCome := func(key catalog.Key) bool {
		if s.isNew(key) && key.Table != "" {
			return s.isChanged(key)
		}
		return s.run.Has(key, run.Keeps, run.Creates, run.Arrives, run.Drops, run.Leaves)
	}
	s.awaitAll(ctx, keys, hasCome, patience)
}

// awaitAll waits until the resources of all these objects have come, or no resource has come for so long.
func (s *Session) awaitAll(ctx context.Context, keys []catalog.Key, hasCome func(catalog.Key) bool, patience time.Duration) {
	const interval = 20 * time.Millisecond
	for slices.ContainsFunc(keys, func(key catalog.Key) bool { return !hasCome(key) }) {
		if time.Since(time.Unix(0, s.views.lastArrival.Load())) >= patience || !wait.For(ctx, interval) {
			return
		}
	}
}

// A viewGuard stands around the operations of something that views read.
type viewGuard[V keyed] struct {
	Operations[V]
	session *Session
}

func guardingViews[V keyed](s *Session, operations Operations[V]) Operations[V] {
	return viewGuard[V]{operations, s}
}

func (g viewGuard[V]) Refresh(ctx context.Context, prior Record[V]) (*Record[V], problem.List) {
	key, _ := prior.Value.Key()
	g.session.NoteHeld(key)
	return g.Operations.Refresh(ctx, prior)
}

func (g viewGuard[V]) Plan(ctx context.Context, proposal Proposal[V]) (Planned[V], problem.List) {
	g.session.noteArrival()
	planned, ps := g.Operations.Plan(ctx, proposal)
	var keys []catalog.Key
	if to, named := planned.Value.Key(); named {
		keys = append(keys, to)
	}
	from := planned.Memory.PlannedFrom
	if proposal.State != nil {
		from, _ = (*proposal.State).Key()
		keys = append(keys, from)
	}
	// A replacement is planned again, as a create.
	if !ps.Stops() && planned.ReplacedFor == "" {
		ps.Add(g.session.CheckViewsOf(ctx, keys...))
		if !proposal.Applying {
			ps.Add(g.session.WarnOfOtherViews(ctx, from))
		}
	}
	return planned, ps
}

func (g viewGuard[V]) PlanDestroy(ctx context.Context, prior Record[V]) problem.List {
	g.session.noteArrival()
	ps := g.Operations.PlanDestroy(ctx, prior)
	if key, _ := prior.Value.Key(); !ps.Stops() {
		ps.Add(g.session.CheckViewsOf(ctx, key))
		ps.Add(g.session.WarnOfOtherViews(ctx, key))
	}
	return ps
}
