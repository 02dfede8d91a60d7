package writer

import (
	"context"
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// CanLock reports whether the server is seen to have the locks that Iceberg's clients take. False does not prove that it has none.
func (w *Writer) CanLock(ctx context.Context, table catalog.Key) (bool, error) {
	if locks, offered := w.store.(store.Locks); offered {
		return locks.CanLock(ctx, table)
	}
	return false, nil
}

// underLocks keeps the tables locked during work, which is given no locks if the server has none.
func (w *Writer) underLocks(ctx context.Context, tables []catalog.Key, times store.LockTimes, work func([]store.Lock) error) (err error) {
	canLock, err := w.CanLock(ctx, tables[0])
	if err != nil {
		return err
	}
	if !canLock {
		return work(nil)
	}
	var taken []store.Lock
	defer func() {
		var left error
		for _, lock := range taken {
			left = errors.Join(left, lock.Release(ctx))
		}
		if left != nil && err == nil {
			err = &LockLeftError{Err: left}
		} else if left != nil {
			err = errors.Join(err, left)
		}
	}()
	locks, _ := w.store.(store.Locks)
	for _, table := range tables {
		lock, err := locks.Lock(ctx, table, times)
		if err != nil {
			return err
		}
		taken = append(taken, lock)
	}
	return work(taken)
}
