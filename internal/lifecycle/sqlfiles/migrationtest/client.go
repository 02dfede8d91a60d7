package migrationtest

import (
	"context"
	"errors"
	"sync/atomic"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// A client is the store as one run of the provider has it. It counts the writes, and can be cut off at one.
type client struct {
	store.Store
	// cutAt counts from 1, and is 0 for no cut. With lands, that write still takes effect.
	cutAt  int
	lands  bool
	writes atomic.Int64
}

func (s Site) newClient() *client {
	if s.ForProvider != nil {
		return &client{Store: s.ForProvider()}
	}
	return &client{Store: s.Store}
}

var errCut = store.Classify(errors.New("the run was cut off"), store.ErrUnreachable)

// asStore returns the client with the locks and constraints of its store, if that has them.
// Locks are released even after a cut, which stands for their expiry.
func (c *client) asStore() store.Store {
	type optional interface {
		store.Locks
		store.Constraints
	}
	if calls, offered := c.Store.(optional); offered {
		return struct {
			*client
			optional
		}{c, calls}
	}
	return c
}

// Options asks for one call at a time, so that a seed gives the same order of writes in each run.
func (c *client) Options() store.Options {
	options := c.Store.Options()
	options.Parallelism, options.Retries, options.FirstPause = 1, 0, 0
	return options
}

func (c *client) wasCut() bool { return c.cutAt > 0 && int(c.writes.Load()) >= c.cutAt }

func (c *client) write(call func() error) error {
	switch count := int(c.writes.Add(1)); {
	case c.cutAt == 0 || count < c.cutAt:
		return call()
	case count == c.cutAt && c.lands:
		return errors.Join(errCut, call())
	}
	return errCut
}

func (c *client) AddDatabase(ctx context.Context, fresh catalog.Database) error {
	return c.write(func() error { return c.Store.AddDatabase(ctx, fresh) })
}

func (c *client) PutDatabase(ctx context.Context, was store.Database, now catalog.Database) error {
	return c.write(func() error { return c.Store.PutDatabase(ctx, was, now) })
}

func (c *client) RemoveDatabase(ctx context.Context, name string) error {
	return c.write(func() error { return c.Store.RemoveDatabase(ctx, name) })
}

func (c *client) AddTable(ctx context.Context, fresh catalog.StoredTable) error {
	return c.write(func() error { return c.Store.AddTable(ctx, fresh) })
}

func (c *client) PutTable(ctx context.Context, was store.Table, now catalog.StoredTable, how store.Put) error {
	return c.write(func() error { return c.Store.PutTable(ctx, was, now, how) })
}

func (c *client) RemoveTable(ctx context.Context, was store.Table) error {
	return c.write(func() error { return c.Store.RemoveTable(ctx, was) })
}

func (c *client) AddPartitions(ctx context.Context, table store.Table, fresh []catalog.Partition) error {
	return c.write(func() error { return c.Store.AddPartitions(ctx, table, fresh) })
}

func (c *client) PutPartitions(ctx context.Context, table catalog.Key, changed []store.Partition) error {
	return c.write(func() error { return c.Store.PutPartitions(ctx, table, changed) })
}

func (c *client) RemovePartitions(ctx context.Context, table catalog.Key, names []string) error {
	return c.write(func() error { return c.Store.RemovePartitions(ctx, table, names) })
}
