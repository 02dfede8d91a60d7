package lifecycle

import (
	"context"
	"errors"
	"slices"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
)

// A Presence says what is known of something that a view reads.
type Presence uint8

// The presences.
const (
	// Pending is not known yet, or is out of reach.
	Pending Presence = iota
	Present
	Missing
)

// A storedSource is a table or view as the session first saw it, which is before the run has changed it.
type storedSource struct {
	mu sync.Mutex
	// entry is set by a resource that has read the table for its own ends, so that no view need ask again.
	entry *catalog.StoredTable

	isSettled bool
	source    ddl.Source
	presence  Presence
}

// NoteStored keeps an entry that has been read, for the views of the run.
func (s *Session) NoteStored(entry catalog.StoredTable) {
	known := s.storedSources.of(entry.Key())
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.entry == nil {
		known.entry = &entry
	}
}

// Noted returns what NoteStored has kept.
func (s *Session) Noted(key catalog.Key) (catalog.StoredTable, bool) {
	known := s.storedSources.of(key)
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.entry == nil {
		return catalog.StoredTable{}, false
	}
	return *known.entry, true
}

// noteStoredIceberg is NoteStored for the columns of an Iceberg table.
func (s *Session) noteStoredIceberg(key catalog.Key, columns []iceberg.Column) {
	known := s.storedSources.of(key)
	known.mu.Lock()
	defer known.mu.Unlock()
	if !known.isSettled && columns != nil {
		known.isSettled, known.source, known.presence = true, icebergSource(columns), Present
	}
}

func icebergSource(columns []iceberg.Column) ddl.Source {
	return ddl.Source{Iceberg: &iceberg.Table{Columns: columns}}
}

// StoredSource returns a table or view as it was before the run. Each is read once, unless that fails.
func (s *Session) StoredSource(ctx context.Context, key catalog.Key, ps *problem.List) (ddl.Source, Presence) {
	known := s.storedSources.of(key)
	known.mu.Lock()
	defer known.mu.Unlock()
	if !known.isSettled {
		known.source, known.presence = s.readSource(ctx, key, known.entry, ps)
		known.isSettled = known.presence != Pending
	}
	return known.source, known.presence
}

// readSource takes the entry if that has been read, or else nil.
func (s *Session) readSource(ctx context.Context, key catalog.Key, entry *catalog.StoredTable, ps *problem.List) (ddl.Source, Presence) {
	if entry != nil && entry.IcebergMetadataFile() == "" {
		return ddl.Source{Table: entry.AsDeclared()}, Present
	}
	live, ok := s.ServerForPlan(ctx, ps)
	if !ok {
		return ddl.Source{}, Pending
	}
	if entry == nil {
		stored, err := live.Table(ctx, key.Database, key.Table)
		if errors.Is(err, store.ErrNotFound) {
			return ddl.Source{}, Missing
		} else if ps.Failed("read "+key.String(), err) {
			return ddl.Source{}, Pending
		}
		entry = &stored
	}
	source := ddl.Source{Table: entry.AsDeclared()}
	if entry.IcebergMetadataFile() == "" {
		return source, Present
	} else if s.files.Unresolved {
		return ddl.Source{}, Pending
	}
	stored, err := s.Iceberg(live.Writer).Load(ctx, *entry)
	if err == nil {
		return icebergSource(stored.Describe().Columns), Present
	}
	if !slices.Equal(iceberg.TrustedColumns(entry.Columns), entry.Columns) {
		checks.ViewUnchecked.Warnf(ps, nil, "A view's table is out of reach",
			"Only the metadata of %s tells the types of its timestamps and variants, so a view must state or CAST such columns. "+
				"The metadata cannot be read: %v", key, err)
	}
	return source, Present
}

// Source returns a table or view as the run leaves it, as far as its resources have been planned.
func (s *Session) Source(ctx context.Context, key catalog.Key, ps *problem.List) (ddl.Source, Presence) {
	if planned, isPlanned := s.run.Planned(key); isPlanned {
		return s.plannedSource(ctx, key, planned, ps)
	}
	if s.isDropped(key) {
		return ddl.Source{Dropped: true}, Present
	}
	source, presence := s.StoredSource(ctx, key, ps)
	if presence == Missing && s.isNew(key) {
		presence = Pending
	}
	return source, presence
}

// isChanged reports whether the run makes, changes or drops a table or view, or drops a function.
func (s *Session) isChanged(key catalog.Key) bool {
	_, isPlanned := s.run.Planned(key)
	return isPlanned || s.isDropped(key)
}

// isNew reports whether the run makes something under a name, or renames something to it.
func (s *Session) isNew(key catalog.Key) bool { return s.run.Has(key, run.Creates, run.Arrives) }

// isDropped reports whether the run leaves nothing under a name that it finds in use.
func (s *Session) isDropped(key catalog.Key) bool {
	return s.run.Has(key, run.Drops, run.Leaves) && !s.isNew(key)
}

func (s *Session) plannedSource(ctx context.Context, key catalog.Key, planned run.PlannedObject, ps *problem.List) (ddl.Source, Presence) {
	switch {
	case slices.ContainsFunc(planned.Columns, func(c catalog.Column) bool { return c.Name == "" || c.Type == "" }):
		return ddl.Source{}, Pending
	case planned.Table == nil && planned.Columns != nil:
		return icebergSource(planned.IcebergColumns), Present
	case planned.Table == nil: // The columns are an engine's, or those of the metadata from which it is registered.
		source, presence := s.StoredSource(ctx, s.run.NameBeforeRun(key), ps)
		if presence == Missing {
			presence = Pending
		}
		return source, presence
	}
	p := planned.Table
	if p.Planned.View { // What is declared is all that there is to a view.
		return ddl.Source{Table: catalog.Table{Type: catalog.VirtualView, Columns: planned.Columns, Dialect: p.Planned.Declared().Dialect}}, Present
	}
	var stored ddl.Source
	if p.Action == plan.Update {
		var presence Presence
		if stored, presence = s.StoredSource(ctx, p.StoredKey(), ps); presence != Present || stored.Iceberg != nil {
			return stored, presence
		}
	}
	outcome, known := p.Outcome(catalog.Stored(stored.Table))
	if !known && (planned.Columns == nil || p.Planned.Serde.IsUnknown()) {
		return ddl.Source{}, Pending
	}
	return ddl.Source{Table: outcome.AsDeclared()}, Present
}

// addDroppedFunctions lets a message tell a function that the run drops from one that never was.
func (s *Session) addDroppedFunctions(sources ddl.Tables, keys []catalog.Key) {
	for _, key := range keys {
		if key.Function != "" && s.isDropped(key) {
			sources[ddl.IDOf(key)] = ddl.Source{Dropped: true}
		}
	}
}

// MayHaveFunction is false only for a function that is known not to exist after the run.
// The metastore is asked only for a query that is new, so that an empty plan makes no call for this.
func (s *Session) MayHaveFunction(ctx context.Context, key catalog.Key, isForNewQuery bool, ps *problem.List) bool {
	if s.isDropped(key) {
		return false
	} else if !isForNewQuery || s.run.Has(key, run.Keeps, run.Creates, run.Arrives) {
		return true
	}
	live, ok := s.ServerForPlan(ctx, ps)
	if !ok {
		return true
	}
	_, err := live.Function(ctx, key.Database, key.Function)
	if errors.Is(err, store.ErrNotFound) {
		return false
	}
	ps.Failed("read function "+key.String(), err)
	return true
}
