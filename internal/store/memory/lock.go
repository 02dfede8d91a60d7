package memory

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

type lock struct {
	client *Store
	table  catalog.Key
	// ended is closed when the lock is released or ended.
	ended chan struct{}
}

// CanLock implements [store.Locks].
func (s *Store) CanLock(ctx context.Context, table catalog.Key) (bool, error) {
	return read(ctx, s, Call{Method: "CanLock", Key: table}, func() (bool, error) { return !s.server.lacksLocks, nil })
}

// Lock implements [store.Locks]. It is the only call that can wait, and only while another lock is held.
// A call that fails leaves no lock.
func (s *Store) Lock(ctx context.Context, table catalog.Key, times store.LockTimes) (store.Lock, error) {
	l := &lock{client: s, table: catalog.TableKey(table.Database, table.Table), ended: make(chan struct{})}
	err := s.carry(ctx, Call{Method: "Lock", Key: table}, func(fault Fault) error {
		switch {
		case fault.Undone || fault.Err != nil:
			return fault.Err
		case s.server.lacksLocks:
			return refused("the server has no tables for locks")
		}
		return l.acquire(ctx, cmp.Or(times.Wait, 3*time.Minute))
	})
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", table, err)
	}
	return l, nil
}

func (l *lock) acquire(ctx context.Context, patience time.Duration) error {
	deadline := time.After(patience)
	for {
		holder := l.client.server.grantIfFree(l)
		if holder == l {
			return nil
		}
		select {
		case <-holder.ended:
		case <-deadline:
			return fmt.Errorf("it is still locked after %s", patience)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// grantIfFree returns the lock that the table has afterwards.
func (s *server) grantIfFree(l *lock) *lock {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.locks[l.table] == nil {
		s.locks[l.table] = l
	}
	return s.locks[l.table]
}

func (s *server) end(l *lock) {
	if s.locks[l.table] == l {
		delete(s.locks, l.table)
		close(l.ended)
	}
}

func (l *lock) Confirm(ctx context.Context) error {
	return l.client.change(ctx, Call{Method: "Confirm", Key: l.table}, func() error {
		if l.client.server.locks[l.table] != l {
			return fmt.Errorf("the server ended the lock on %s", l.table)
		}
		return nil
	})
}

func (l *lock) Release(ctx context.Context) error {
	return l.client.change(context.WithoutCancel(ctx), Call{Method: "Release", Key: l.table}, func() error {
		l.client.server.end(l)
		return nil
	})
}

// IsLocked reports whether any client holds a table's lock.
func (s *Store) IsLocked(table catalog.Key) bool {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	return s.server.locks[table] != nil
}

// EndLocks ends every lock, as a server does with those whose holders have gone silent.
func (s *Store) EndLocks() {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	for _, l := range s.server.locks {
		s.server.end(l)
	}
}
