package writer

import (
	"context"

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

// CheckIndexed refuses new partitions that an index of their table could not hold. It asks for the indexes only if some index would mind.
func (w *Writer) CheckIndexed(ctx context.Context, table catalog.StoredTable, added catalog.DeclaredPartitions) error {
	if _, offered := w.store.(store.PartitionIndexes); !offered {
		return nil
	}
	var ofAllKeys catalog.PartitionIndex
	for _, key := range table.PartitionKeys {
		ofAllKeys.Keys = append(ofAllKeys.Keys, key.Name)
	}
	if len(added.CheckIndexed(table.PartitionKeys, []catalog.PartitionIndex{ofAllKeys})) == 0 {
		return nil
	}
	indexes, err := w.PartitionIndexes(ctx, table)
	if err != nil {
		return err
	}
	return added.CheckIndexed(table.PartitionKeys, indexes).Err()
}
