package writer

import (
	"cmp"
	"context"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// RegisterTable adds an entry exactly as given, as an Iceberg table needs. It returns store.ErrExists rather than
// overwrite one; isOwn tells the entry that an unanswered call made from someone else's.
func (w *Writer) RegisterTable(ctx context.Context, entry catalog.StoredTable, isOwn func(catalog.StoredTable) bool) error {
	defer w.lockName(entry.Key())()
	entry.Owner = cmp.Or(entry.Owner, w.store.Options().User)
	return w.addTable(ctx, entry, func(found catalog.StoredTable, sent bool) error {
		if !sent || !isOwn(found) {
			return store.ErrExists
		}
		return nil
	})
}

// UnregisterTable removes the entry of an Iceberg table and leaves its files. It keeps the table
// locked, where that can be done, so that decide sees the last commit. A missing entry is no error.
func (w *Writer) UnregisterTable(
	ctx context.Context, table catalog.Key, times store.LockTimes, decide func(context.Context, catalog.StoredTable) error,
) error {
	defer w.lockName(table)()
	return w.underLocks(ctx, []catalog.Key{table}, times, func([]store.Lock) error {
		return w.convergeWithin(ctx, table, func(ctx context.Context, _ bool) (*pendingWrite, error) {
			found, err := w.store.Table(ctx, table)
			if err != nil {
				return nil, store.IgnoreNotFound(err)
			}
			return w.removal(found), cmp.Or(found.CheckWritable().Err(), decide(ctx, found.StoredTable))
		})
	})
}
