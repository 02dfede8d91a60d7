package hmsclient

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// The operations in this file are for whole tables. They hold only a few batches at a time, and take
// names byte for byte, since those come from the server or from directories and not through Terraform.

// parallelScans leaves most of the connections to other resources.
const parallelScans = 4

// revisedPerCall keeps the server's transactions as short as Spark's MSCK REPAIR does.
const revisedPerCall = 100

func decodeStoredPartition(raw wire.Struct) catalog.StoredPartition {
	storage := raw.Struct(partitionStorage)
	return catalog.StoredPartition{
		Partition:       decodePartition(raw),
		Columns:         wire.Convert(storage.List(storageColumns), decodeColumn),
		Storage:         decodeClasses(storage),
		SerdeParameters: storage.Struct(storageSerde).Map(serdeParameters).Strings(),
	}
}

func patchStoredPartition(raw wire.Struct, to catalog.StoredPartition) wire.Struct {
	storage := patchColumns(raw.Struct(partitionStorage), storageColumns, to.Columns)
	return patchPartition(raw.With(partitionStorage, patchFormat(storage, to.Storage, to.SerdeParameters)), to.Partition)
}

// ScanPartitions visits those of the named partitions that exist, one at a time and in any order.
func (c *Client) ScanPartitions(ctx context.Context, table catalog.StoredTable, names []string, visit func(string, catalog.StoredPartition)) error {
	if len(names) == 0 {
		return nil
	}
	size, err := c.partitionBatchSize(ctx)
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
			found, err := c.rawPartitions(running, table, batch, nil)
			visiting.Lock()
			defer visiting.Unlock()
			for name, raw := range found {
				visit(name, decodeStoredPartition(raw))
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}

// A Reviser is given a partition as it now is, and returns it as it should be. Nil stands for none, and
// the same pointer for no change. A new partition needs only its values and location, and gets the table's storage.
type Reviser func(name string, current *catalog.StoredPartition) *catalog.StoredPartition

// RevisePartitions adds, alters or drops the named partitions until revise is content with each, and
// leaves their files. After each batch it reports how many are done.
func (c *Client) RevisePartitions(ctx context.Context, table catalog.StoredTable, names []string, revise Reviser, report func(done int)) error {
	size, err := c.partitionBatchSize(ctx)
	if err != nil {
		return err
	}
	done := 0
	for batch := range slices.Chunk(names, min(size, revisedPerCall)) {
		if err := c.reviseBatch(ctx, table, batch, revise); err != nil {
			return err
		}
		done += len(batch)
		report(done)
	}
	return nil
}

// reviseBatch reads the table again, since the whole may take hours.
func (c *Client) reviseBatch(ctx context.Context, table catalog.StoredTable, names []string, revise Reviser) error {
	defer c.locks.lock(table.Key())()
	raw, err := c.rawTable(ctx, table.Database, table.Name)
	if err != nil {
		return err
	}
	writer := &partitionWriter{client: c, table: decodeTable(raw), storage: raw.Struct(tableStorage)}
	if err := cmp.Or(table.Origin.CheckUnchanged(table.ID(), writer.table.Origin).Err(), writer.table.CheckPartitionable().Err()); err != nil {
		return err
	}
	return c.converge(ctx, func(ctx context.Context, _ bool) (*pendingWrite, error) {
		found, err := c.rawPartitions(ctx, table, names, nil)
		if err != nil {
			return nil, err
		}
		var add, alter []wire.Struct
		var drop, differing []string
		for _, name := range names {
			var current *catalog.StoredPartition
			if raw, exists := found[name]; exists {
				current = new(decodeStoredPartition(raw))
			}
			switch wanted := revise(name, current); {
			case wanted == current:
				continue
			case wanted == nil:
				drop = append(drop, name)
			case current == nil:
				add = append(add, writer.newPartition(name, wanted.Partition))
			default:
				alter = append(alter, patchStoredPartition(found[name], *wanted))
			}
			differing = append(differing, name)
		}
		return writer.pending(differing, add, alter, drop), nil
	})
}
