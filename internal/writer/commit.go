package writer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// Guards are the means that a server has to keep two commits apart.
type Guards struct {
	Lock, CompareAndSet bool
}

// A Commit replaces the entry of an Iceberg table, beside engines that do the same.
//
// An engine either locks the table or sends a condition, and its own settings can choose which.
// So a commit does both wherever the server can.
type Commit struct {
	Table catalog.Key
	// Renamed is the table's key afterwards.
	Renamed catalog.Key
	Times   store.LockTimes
	// Next returns what an entry must become, or nil once it needs nothing. It is asked again after
	// every write, answered or not, and must refuse if the guards do not suffice for the table.
	Next func(ctx context.Context, current catalog.StoredTable, guards Guards) (*catalog.StoredTable, error)
}

// commitFollowUps allows for completing a commit's columns.
const commitFollowUps = 2

// CommitTable carries a commit out, and returns once Next has seen its result.
func (w *Writer) CommitTable(ctx context.Context, commit Commit) error {
	defer w.lockName(commit.Table)()
	if err := w.CheckWritableWithin(ctx, commit.Table); err != nil { // Next writes a file.
		return err
	}
	// Engines lock the new name from the moment that a rename lands, and a second write may follow it.
	names := slices.Compact([]catalog.Key{commit.Table, commit.Renamed})
	slices.SortFunc(names, func(a, b catalog.Key) int { return cmp.Compare(a.String(), b.String()) })
	return w.underLocks(ctx, names, commit.Times, func(locks []store.Lock) error {
		run := commitRun{Commit: commit, store: w.store, locks: locks}
		return w.converge(ctx, run.inspect)
	})
}

type commitRun struct {
	Commit
	store store.Store
	locks []store.Lock
	// cannotCompare is set once the server has failed a put for having a condition.
	cannotCompare bool
}

func (r *commitRun) inspect(ctx context.Context, _ bool) (*pendingWrite, error) {
	found, err := r.read(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", r.Table, err)
	}
	guards, err := r.guards(ctx, found)
	if err := cmp.Or(err, found.CheckWritable().Err()); err != nil {
		return nil, err
	}
	wanted, err := r.Next(ctx, found.StoredTable, guards)
	if err != nil || wanted == nil {
		return nil, err
	}
	for _, lock := range r.locks {
		if err := lock.Confirm(ctx); err != nil {
			return nil, err
		}
	}
	send := func(ctx context.Context) error { return r.send(ctx, found, *wanted) }
	return &pendingWrite{differences: found.Differences(*wanted), send: send, content: *wanted, followUps: commitFollowUps}, nil
}

func (r *commitRun) read(ctx context.Context) (store.Table, error) {
	found, err := r.store.Table(ctx, r.Table)
	if errors.Is(err, store.ErrNotFound) && r.Renamed != r.Table {
		return r.store.Table(ctx, r.Renamed)
	}
	return found, err
}

func (r *commitRun) guards(ctx context.Context, table store.Table) (Guards, error) {
	server, err := r.store.Server(ctx)
	guards := Guards{Lock: len(r.locks) > 0}
	if err == nil && server.MayCompareAndSet && !r.cannotCompare && table.IcebergMetadataFile() != "" {
		guards.CompareAndSet, err = r.store.ComparesAndSets(ctx, table)
	}
	return guards, err
}

// send answers with store.ErrConflict whenever Next is to be asked again.
func (r *commitRun) send(ctx context.Context, was store.Table, now catalog.StoredTable) error {
	err := r.put(ctx, was, now)
	switch {
	case err == nil, errors.Is(err, store.ErrLost), errors.Is(err, store.ErrConflict):
		return err
	case errors.Is(err, store.ErrCannotCompare) && !r.cannotCompare:
		r.cannotCompare = true // Next must say whether the lock alone will do.
		return store.ErrConflict
	case r.overtaken(ctx, was):
		return store.ErrConflict
	}
	return err
}

// put makes one alter. Most servers compare column types by position, which means nothing for
// Iceberg but would refuse a drop or a move. They compare only as far as the shorter list goes, so
// the commit then lists the columns that stay, and the next write, or any engine's, adds the rest.
func (r *commitRun) put(ctx context.Context, was store.Table, now catalog.StoredTable) error {
	how := store.Put{Unconditional: r.cannotCompare}
	err := r.store.PutTable(ctx, was, now, how)
	if !errors.Is(err, store.ErrColumnTypes) {
		return err
	}
	same := 0
	for same < min(len(was.Columns), len(now.Columns)) && was.Columns[same].Type == now.Columns[same].Type {
		same++
	}
	now.Columns = now.Columns[:same]
	return r.store.PutTable(ctx, was, now, how)
}

// overtaken reports whether the entry has changed since it was read. The loser of a race, even one
// against this commit's own unanswered write, can get its SQL database's refusal in place of Hive's.
func (r *commitRun) overtaken(ctx context.Context, was store.Table) bool {
	found, err := r.read(ctx)
	return err == nil && len(found.Differences(was.StoredTable)) > 0
}
