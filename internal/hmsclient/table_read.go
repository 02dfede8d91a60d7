package hmsclient

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// tablesPerCall keeps a reply far below the message size limit.
const tablesPerCall = 100

// readsInsertOnlyTables is a client capability. Without it, one such table fails a whole bulk read.
var readsInsertOnlyTables = wire.Args(wire.ListOf([]wire.I32{2}, func(c wire.I32) wire.I32 { return c }))

func (c *Client) rawTable(ctx context.Context, database, name string) (wire.Struct, error) {
	request := wire.Args(lower(database), lower(name), readsInsertOnlyTables, c.catalogName())
	reply, err := c.callFirstKnown(ctx,
		variant{Method: getTableReq, Args: wire.Args(request), Field: 1},
		variant{Method: getTable, Args: wire.Args(c.qualified(database), lower(name))},
	)
	return objectNamed(reply, tableName, name, err)
}

// TableNames lists a database's tables and views in order.
func (c *Client) TableNames(ctx context.Context, database string) ([]string, error) {
	return c.sortedNames(ctx, getAllTables, wire.Args(c.qualified(database)))
}

// Tables returns those of the named tables and views that exist, in name order.
func (c *Client) Tables(ctx context.Context, database string, names []string) ([]catalog.StoredTable, error) {
	var tables []catalog.StoredTable
	for batch := range slices.Chunk(names, tablesPerCall) {
		list := wire.ListOf(batch, lower)
		request := wire.Args(lower(database), list, readsInsertOnlyTables, c.catalogName())
		reply, err := c.callFirstKnown(ctx,
			variant{Method: getTablesReq, Args: wire.Args(request), Field: 1},
			variant{Method: getTables, Args: wire.Args(c.qualified(database), list)},
		)
		if err != nil {
			return nil, err
		}
		tables = append(tables, wire.Convert(wire.As[wire.List](reply), decodeTable)...)
	}
	slices.SortFunc(tables, func(a, b catalog.StoredTable) int { return strings.Compare(a.Name, b.Name) })
	return tables, nil
}

// Table returns a table or view, or ErrNotFound.
//
// Concurrent reads in one database share a bulk call. A read joins only a call that has not yet
// been sent, so its result is never older than the read itself.
func (c *Client) Table(ctx context.Context, database, name string) (catalog.StoredTable, error) {
	database, name = strings.ToLower(database), strings.ToLower(name)
	if stored, answered, err := fromSnapshot[catalog.StoredTable](ctx, catalog.TableKey(database, name)); answered {
		return stored, err
	}
	batch := c.tableReads.join(ctx, c, database, name)
	select {
	case <-batch.done:
	case <-ctx.Done():
		return catalog.StoredTable{}, context.Cause(ctx)
	}
	if at := slices.IndexFunc(batch.tables, func(t catalog.StoredTable) bool { return t.Name == name }); at >= 0 {
		return batch.tables[at], nil
	}
	if _, refused := errors.AsType[*ServerError](batch.err); batch.err != nil && !refused && !errors.Is(batch.err, context.Canceled) {
		return catalog.StoredTable{}, batch.err
	}
	// A bulk reply leaves out, without a word, a table that the user may not see, and one bad table
	// fails it whole. Only a single read can say that this table is gone.
	raw, err := c.rawTable(ctx, database, name)
	if err != nil {
		return catalog.StoredTable{}, fmt.Errorf("reading %s.%s: %w", database, name, err)
	}
	return decodeTable(raw), nil
}
