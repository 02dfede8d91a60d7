package hmsclient

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/store"
)

// tablesPerCall keeps a reply far below the message size limit.
const tablesPerCall = 100

// readsInsertOnlyTables is a client capability. Without it, one such table fails a whole bulk read.
var readsInsertOnlyTables = wire.Args(wire.ListOf([]wire.I32{2}, func(c wire.I32) wire.I32 { return c }))

// Table reads a table or view in a call of its own.
func (c *Client) Table(ctx context.Context, key catalog.Key) (store.Table, error) {
	request := wire.Args(lower(key.Database), lower(key.Table), readsInsertOnlyTables, c.catalogName())
	reply, err := c.callFirstKnown(ctx,
		variant{Method: getTableReq, Args: wire.Args(request), Field: 1},
		variant{Method: getTable, Args: wire.Args(c.qualified(key.Database), lower(key.Table))},
	)
	raw, err := objectNamed(reply, tableName, key.Table, err)
	if err != nil {
		return store.Table{}, err
	}
	return store.Table{StoredTable: decodeTable(raw), Handle: raw}, nil
}

// TableNames lists a database's tables and views in order.
func (c *Client) TableNames(ctx context.Context, database string) ([]string, error) {
	return c.sortedNames(ctx, getAllTables, wire.Args(c.qualified(database)))
}

// ViewNames implements [store.ViewListing]. Before Hive 2.3 it lists the tables too.
func (c *Client) ViewNames(ctx context.Context, database string) ([]string, error) {
	reply, err := c.callFirstKnown(ctx,
		variant{Method: getTablesByType, Args: wire.Args(c.qualified(database), wire.String(".*"), wire.String(catalog.VirtualView))},
		variant{Method: getAllTables, Args: wire.Args(c.qualified(database))},
	)
	return slices.Sorted(slices.Values(wire.As[wire.List](reply).Strings())), err
}

// Tables reads several tables and views in one call.
func (c *Client) Tables(ctx context.Context, database string, names []string) ([]catalog.StoredTable, error) {
	list := wire.ListOf(names, lower)
	request := wire.Args(lower(database), list, readsInsertOnlyTables, c.catalogName())
	reply, err := c.callFirstKnown(ctx,
		variant{Method: getTablesReq, Args: wire.Args(request), Field: 1},
		variant{Method: getTables, Args: wire.Args(c.qualified(database), list)},
	)
	return wire.Convert(wire.As[wire.List](reply), decodeTable), err
}

// SharedTable lets concurrent reads in one database share a bulk call. A read joins only a call
// that has not yet been sent, so its result is never older than the read itself.
func (c *Client) SharedTable(ctx context.Context, key catalog.Key) (catalog.StoredTable, error) {
	key = catalog.TableKey(key.Database, key.Table)
	batch := c.tableReads.join(ctx, c, key.Database, key.Table)
	select {
	case <-batch.done:
	case <-ctx.Done():
		return catalog.StoredTable{}, context.Cause(ctx)
	}
	if at := slices.IndexFunc(batch.tables, func(t catalog.StoredTable) bool { return t.Name == key.Table }); at >= 0 {
		return batch.tables[at], nil
	}
	if batch.err != nil && !errors.Is(batch.err, store.ErrRefused) && !errors.Is(batch.err, context.Canceled) {
		return catalog.StoredTable{}, batch.err
	}
	// A bulk reply leaves out, without a word, a table that the user may not see, and one bad table
	// fails it whole. Only a single read can say that this table is gone.
	found, err := c.Table(ctx, key)
	if err != nil {
		return catalog.StoredTable{}, fmt.Errorf("reading %s: %w", key, err)
	}
	return found.StoredTable, nil
}
