package writer

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// PartitionIndexes returns those of a stored table, if the store has any.
func (w *Writer) PartitionIndexes(ctx context.Context, table catalog.StoredTable) ([]catalog.PartitionIndex, error) {
	if indexes, offered := w.store.(store.PartitionIndexes); offered && len(table.PartitionKeys) > 0 {
		return indexes.PartitionIndexes(ctx, table.Key())
	}
	return nil, nil
}

// CheckIndexed refuses new partitions that an index of their table could not hold.
func (w *Writer) CheckIndexed(ctx context.Context, table catalog.StoredTable, added catalog.DeclaredPartitions) error {
	indexes, err := w.indexesFor(ctx, table, slices.Collect(maps.Keys(added)))
	if err != nil {
		return err
	}
	return added.CheckIndexed(table.PartitionKeys, indexes).Err()
}

// Unindexable returns those of the named new partitions that an index of their table could not hold.
func (w *Writer) Unindexable(ctx context.Context, table catalog.StoredTable, names []string) ([]string, error) {
	indexes, err := w.indexesFor(ctx, table, names)
	if len(indexes) == 0 {
		return nil, err
	}
	return catalog.Unindexable(names, table.PartitionKeys, indexes), err
}

// indexesFor asks for a table's indexes only if some index would mind one of the named partitions.
func (w *Writer) indexesFor(ctx context.Context, table catalog.StoredTable, names []string) ([]catalog.PartitionIndex, error) {
	if _, offered := w.store.(store.PartitionIndexes); !offered {
		return nil, nil
	}
	var ofAllKeys catalog.PartitionIndex
	for _, key := range table.PartitionKeys {
		ofAllKeys.Keys = append(ofAllKeys.Keys, key.Name)
	}
	if len(catalog.Unindexable(names, table.PartitionKeys, []catalog.PartitionIndex{ofAllKeys})) == 0 {
		return nil, nil
	}
	return w.PartitionIndexes(ctx, table)
}
