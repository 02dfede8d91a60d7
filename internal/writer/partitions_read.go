package writer

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// PartitionNames lists a stored table's partitions in order.
func (w *Writer) PartitionNames(ctx context.Context, table catalog.StoredTable) ([]string, error) {
	return w.partitionNames(ctx, table, store.AllPartitions)
}

// HasPartitions reports whether a stored table has any partition.
func (w *Writer) HasPartitions(ctx context.Context, table catalog.StoredTable) (bool, error) {
	names, err := w.partitionNames(ctx, table, 1)
	return len(names) > 0, err
}

func (w *Writer) partitionNames(ctx context.Context, table catalog.StoredTable, limit int) ([]string, error) {
	if len(table.PartitionKeys) == 0 {
		return nil, nil
	}
	return w.store.PartitionNames(ctx, table.Key(), limit)
}

// spellings has the stored bytes of those partitions' names that Unicode can spell in several ways.
// Terraform changes the spelling of what passes through it. Nil stands for names that are exact.
type spellings map[string]string

func (s spellings) of(name string) string { return cmp.Or(s[name], name) }

func (w *Writer) storedSpellings(ctx context.Context, table catalog.StoredTable, names []string) (spellings, error) {
	if !slices.ContainsFunc(names, catalog.MayHaveOtherForms) {
		return nil, nil
	}
	stored, err := w.PartitionNames(ctx, table)
	return table.PartitionSpellings(names, stored), err
}

// readBatch returns the partitions that exist, by the names that were asked for.
func (w *Writer) readBatch(ctx context.Context, table catalog.StoredTable, names []string, spelt spellings) (map[string]store.Partition, error) {
	stored, asked := make([]string, len(names)), make(map[string]string, len(spelt))
	for i, name := range names {
		stored[i] = spelt.of(name)
		if stored[i] != name {
			asked[stored[i]] = name
		}
	}
	partitions, err := w.store.Partitions(ctx, table.Key(), stored)
	found := make(map[string]store.Partition, len(partitions))
	for _, partition := range partitions {
		name := table.PartitionName(partition.Values)
		found[cmp.Or(asked[name], name)] = partition
	}
	return found, err
}

// Partitions returns, by name, those of a stored table's named partitions that exist.
func (w *Writer) Partitions(ctx context.Context, table catalog.StoredTable, names []string) (map[string]catalog.Partition, error) {
	partitions := make(map[string]catalog.Partition, len(names))
	if len(table.PartitionKeys) == 0 || len(names) == 0 {
		return partitions, nil
	}
	spelt, err := w.storedSpellings(ctx, table, names)
	if err != nil {
		return nil, err
	}
	err = w.scan(ctx, table, names, spelt, func(name string, found catalog.StoredPartition) { partitions[name] = found.Partition })
	return partitions, err
}

// ScanPartitions visits those of the named partitions that exist, one at a time and in any order. It is for
// whole tables: it holds only a few batches at a time, and takes names byte for byte.
func (w *Writer) ScanPartitions(ctx context.Context, table catalog.StoredTable, names []string, visit func(string, catalog.StoredPartition)) error {
	if len(names) == 0 {
		return nil
	}
	return w.scan(ctx, table, names, nil, visit)
}

// parallelScans leaves most of the connections to other resources.
const parallelScans = 4

func (w *Writer) scan(ctx context.Context, table catalog.StoredTable, names []string, spelt spellings, visit func(string, catalog.StoredPartition)) error {
	size, err := w.store.PartitionsPerCall(ctx)
	if err != nil {
		return err
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(parallelScans)
	var visiting sync.Mutex
	for batch := range slices.Chunk(names, size) {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			found, err := w.readBatch(running, table, batch, spelt)
			visiting.Lock()
			defer visiting.Unlock()
			for name, partition := range found {
				visit(name, partition.StoredPartition)
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}
