package writer_test

import (
	"context"
	"errors"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/store/memory"
	"terraform-provider-metastore/internal/writer"
)

// A loggingStore records alters, and lets another client make one just before and just after its own.
type loggingStore struct {
	*memory.Store
	before, after func(*catalog.StoredTable)
	log           []store.Alter
	unreadable    error
}

func (s *loggingStore) alter(ctx context.Context, edit func(*catalog.StoredTable)) error {
	was, err := s.Table(ctx, trips.Key())
	if edit == nil || err != nil {
		return err
	}
	now := was.StoredTable
	edit(&now)
	s.log = append(s.log, store.Alter{Position: int64(len(s.log) + 1), Before: was.StoredTable, After: now})
	return s.Store.PutTable(ctx, was, now, store.Put{Unconditional: true})
}

func (s *loggingStore) PutTable(ctx context.Context, _ store.Table, now catalog.StoredTable, _ store.Put) error {
	return errors.Join(s.alter(ctx, s.before), s.alter(ctx, func(t *catalog.StoredTable) { *t = now }), s.alter(ctx, s.after))
}

func (s *loggingStore) LogEnd(context.Context) (int64, bool) { return int64(len(s.log)), true }

func (s *loggingStore) AltersAfter(_ context.Context, position int64, _ catalog.Key) ([]store.Alter, error) {
	if s.unreadable != nil {
		return nil, s.unreadable
	}
	return s.log[position:], nil
}

func TestAnUpdateFailsIfTheLogShowsThatItUndidAnother(t *testing.T) {
	addColumn := func(t *catalog.StoredTable) { t.Columns = columns("id int", "note string", "tip double") }
	for name, c := range map[string]struct {
		store loggingStore
		lost  string
	}{
		"alone":                 {},
		"a column before":       {loggingStore{before: addColumn}, "undid that client's change to: columns. The table no longer has tip double. Make the other client's change again. Event 1 "},
		"an owner before":       {loggingStore{before: func(t *catalog.StoredTable) { t.Owner = "ada" }}, "undid that client's change to: owner. Make"},
		"a column after":        {store: loggingStore{after: addColumn}},
		"statistics before":     {store: loggingStore{before: func(t *catalog.StoredTable) { *t = withParameter(*t, "numRows", "7") }}},
		"the owned part before": {store: loggingStore{before: func(t *catalog.StoredTable) { t.Comment = "theirs" }}},
		"an unreadable log":     {store: loggingStore{before: addColumn, unreadable: store.ErrRefused}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			c.store.Store = f.store
			_, err := writer.New(&c.store).UpdateTable(f.ctx, changing(trips, f.create(trips).Origin, newComment))
			f.equal("the comment", f.read("trips").Comment, "new")
			if c.lost == "" {
				f.ok(err)
			} else {
				f.stoppedBy(err, checks.LostAlter)
				f.says(err, c.lost)
			}
		})
	}
}
