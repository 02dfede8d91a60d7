package storetest

import (
	"context"
	"errors"
	"testing"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// RunLocks holds a store whose server has locks to their part of the contract.
func RunLocks(t *testing.T, locks store.Locks) {
	t.Helper()
	briefly := store.LockTimes{Wait: time.Millisecond}
	lock := func(t *testing.T, table catalog.Key) store.Lock {
		t.Helper()
		held, err := locks.Lock(t.Context(), table, store.LockTimes{Wait: time.Minute})
		if err != nil {
			t.Fatal(err)
		}
		return held
	}
	release := func(t *testing.T, held store.Lock) {
		t.Helper()
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		if err := held.Release(cancelled); err != nil {
			t.Fatal(err)
		}
	}

	t.Run("the server is seen to have locks", func(t *testing.T) {
		can, err := locks.CanLock(t.Context(), catalog.TableKey(unusedName(), "t"))
		if !can || err != nil {
			t.Errorf("got %t, %v", can, err)
		}
	})

	t.Run("a lock keeps others from its table alone", func(t *testing.T) {
		table := catalog.TableKey(unusedName(), "t")
		first := lock(t, table)
		if _, err := locks.Lock(t.Context(), table, briefly); err == nil {
			t.Fatal("a table was locked twice")
		}
		release(t, lock(t, catalog.TableKey(table.Database, "other")))
		if err := first.Confirm(t.Context()); err != nil {
			t.Error(err)
		}
		release(t, first)
		if first.Confirm(t.Context()) == nil {
			t.Error("a lock was confirmed after its end")
		}
		release(t, lock(t, table)) // The one that gave up has left nothing in the queue.
	})

	t.Run("a lock waits for the one before it", func(t *testing.T) {
		table := catalog.TableKey(unusedName(), "t")
		first := lock(t, table)
		second := make(chan error, 1)
		go func() {
			held, err := locks.Lock(t.Context(), table, store.LockTimes{Wait: time.Minute})
			if err == nil {
				err = held.Release(t.Context())
			}
			second <- err
		}()
		impatient, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if _, err := locks.Lock(impatient, table, store.LockTimes{}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a wait that its context ended gave %v", err)
		}
		if len(second) > 0 {
			t.Fatalf("the second lock did not wait: %v", <-second)
		}
		release(t, first)
		if err := <-second; err != nil {
			t.Error(err)
		}
	})
}
