package writer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// Where the server leaves a table's partitions to its client, the table is written together with [catalog.UnfinishedParameter].
// Then the partitions follow, and then the mark is taken off. However a run ends between those steps, the next one sees the mark and goes on.
//
// The partitions never go first. A change or a drop that failed after them, and was then reverted, would leave a table that looks
// as it should, with partitions that have other columns or are gone.

// mostRounds is how often a batch is written if it does not hold. An engine that inserts into a partition writes it back
// as it had read it, with new statistics, and no version keeps that from undoing a write in between.
const mostRounds = 3

// finishPartitions takes the step that a stored table is marked with, if any. It returns the table as stored.
func (w *Writer) finishPartitions(ctx context.Context, table catalog.StoredTable) (catalog.StoredTable, error) {
	if !table.IsUnfinished() {
		return table, nil
	}
	revise := Reviser(func(_ string, current *catalog.StoredPartition) *catalog.StoredPartition {
		return table.Finish(current)
	})
	err := w.inBatchesOfAll(ctx, table, func(names []string) error {
		for round := 1; ; round++ {
			// The whole may take hours, and must not undo what another client cascades in that time.
			present, err := w.readUnfinished(ctx, table)
			if err != nil {
				return err
			}
			if err := w.reviseBatch(ctx, present, names, nil, revise.neverRefusing); !errors.Is(err, errMismatch) || round == mostRounds {
				return err
			}
		}
	})
	finished := table
	if err == nil {
		finished, err = w.unmark(ctx, table)
	}
	if err != nil {
		return table, unconfirmed(err, "%s is written, but its partitions may not all have followed it until the next apply", table.ID())
	}
	return finished, nil
}

func (w *Writer) unmark(ctx context.Context, table catalog.StoredTable) (stored catalog.StoredTable, _ error) {
	err := w.convergeWithin(ctx, table.Key(), func(ctx context.Context, _ bool) (*pendingWrite, error) {
		found, err := w.readUnfinished(ctx, table)
		if stored = found.StoredTable; err != nil || stored.Unfinished() != table.Unfinished() {
			return nil, err
		}
		put := func(ctx context.Context) error {
			return w.putTable(ctx, found, found.WithUnfinished(catalog.NoStep), false)
		}
		return &pendingWrite{differences: []string{"parameters"}, send: put}, nil
	})
	return stored, err
}

var errColumnsChanged = errors.New("another client has changed the table's columns in the meantime")

// readUnfinished reads a marked table again, and fails if its step no longer fits it.
func (w *Writer) readUnfinished(ctx context.Context, table catalog.StoredTable) (store.Table, error) {
	found, err := w.store.Table(ctx, table.Key())
	err = cmp.Or(err, table.Origin.CheckUnchanged(table.ID(), found.Origin).Err())
	if err == nil && table.Unfinished() == catalog.CascadeStep && !slices.Equal(found.Columns, table.Columns) {
		err = errColumnsChanged
	}
	return found, err
}
