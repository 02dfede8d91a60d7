package hmsclient

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// Field ids of a Partition.
const (
	partitionValues     = 1
	partitionCreateTime = 4
	partitionStorage    = 6
	partitionParameters = 7
	partitionCatalog    = 9
)

func decodePartition(raw wire.Struct) catalog.Partition {
	return catalog.Partition{
		Values:     raw.List(partitionValues).Strings(),
		Location:   raw.Struct(partitionStorage).Text(storageLocation),
		Parameters: raw.Map(partitionParameters).Strings(),
		Created:    int64(wire.As[wire.I32](raw.Get(partitionCreateTime))),
	}
}

func patchPartition(raw wire.Struct, to catalog.Partition) wire.Struct {
	raw = raw.With(partitionStorage, patchText(raw.Struct(partitionStorage), storageLocation, to.Location))
	return patchMap(raw, partitionParameters, to.Parameters)
}

// PartitionProgress says how far a change of partitions came.
type PartitionProgress struct {
	// Done names the partitions whose change is confirmed.
	Done []string
	// Added names those that did not exist before, and now do or may.
	Added []string
	// Origin is the table's.
	Origin catalog.Origin
	// Newest is when the latest of the partitions that were added or altered was created.
	Newest int64
}

// ChangePartitions adds, alters and drops partitions of a table, in batches, and leaves their files.
// It returns its progress also when it fails part-way.
func (c *Client) ChangePartitions(ctx context.Context, edit catalog.PartitionEdit) (progress PartitionProgress, _ error) {
	defer c.locks.lock(edit.Table)()
	raw, err := c.rawTable(ctx, edit.Table.Database, edit.Table.Table)
	if err != nil {
		return progress, err
	}
	writer := &partitionWriter{client: c, table: decodeTable(raw), storage: raw.Struct(tableStorage), edit: edit}
	if err := writer.checkBeforeWriting(ctx); err != nil {
		return progress, err
	}

	size, err := c.partitionBatchSize(ctx)
	if err != nil {
		return progress, err
	}
	if writer.spellings, err = c.storedSpellings(ctx, writer.table, slices.Collect(maps.Keys(edit.Changes))); err != nil {
		return progress, err
	}

	progress.Origin = writer.table.Origin
	for _, batch := range batchesOfOneKind(edit.Changes, size) {
		added := map[string]bool{}
		err := c.converge(ctx, func(ctx context.Context, _ bool) (*pendingWrite, error) { return writer.inspect(ctx, batch, added) })
		progress.Newest = writer.newest
		if err == nil || IsUnconfirmed(err) {
			progress.Added = slices.AppendSeq(progress.Added, maps.Keys(added))
		}
		if err != nil {
			return progress, err
		}
		progress.Done = append(progress.Done, batch...)
	}
	return progress, nil
}

// batchesOfOneKind puts additions first and drops last, and never two kinds in one batch, so that
// a batch that the server refuses has changed nothing.
func batchesOfOneKind(changes map[string]catalog.PartitionChange, size int) [][]string {
	var added, altered, dropped []string
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		switch change := changes[name]; {
		case change.Before == nil:
			added = append(added, name)
		case change.After == nil:
			dropped = append(dropped, name)
		default:
			altered = append(altered, name)
		}
	}
	var batches [][]string
	for _, names := range [][]string{added, altered, dropped} {
		batches = slices.AppendSeq(batches, slices.Chunk(names, size))
	}
	return batches
}

type partitionWriter struct {
	client  *Client
	table   catalog.StoredTable
	storage wire.Struct // The table's, which new partitions inherit.
	edit    catalog.PartitionEdit
	newest  int64
	// spellings has the stored bytes of the names that may have others.
	spellings map[string]string
}

// checkBeforeWriting finds what would stop the edit half way.
func (w *partitionWriter) checkBeforeWriting(ctx context.Context) error {
	if err := cmp.Or(w.edit.Origin.CheckUnchanged(w.table.ID(), w.table.Origin).Err(), w.table.CheckPartitionable().Err()); err != nil {
		return err
	}
	added := catalog.DeclaredPartitions{}
	var existing []string
	for name, change := range w.edit.Changes {
		if change.Before == nil {
			added[name] = *change.After
		} else if w.edit.Newest != 0 {
			existing = append(existing, name)
		}
	}
	if len(added) > 0 {
		server, err := w.client.Server(ctx)
		if err := cmp.Or(err, added.CheckAgainst(w.table.PartitionKeys, server).Err()); err != nil {
			return err
		}
	}
	slices.Sort(existing)
	found, err := w.client.Partitions(ctx, w.table, existing)
	for _, name := range existing {
		err = cmp.Or(err, w.edit.CheckUnchanged(name, found[name]).Err())
	}
	return err
}

// inspect notes in added the partitions that its write would add.
func (w *partitionWriter) inspect(ctx context.Context, names []string, added map[string]bool) (*pendingWrite, error) {
	found, err := w.client.rawPartitions(ctx, w.table, names, w.spellings)
	if err != nil {
		return nil, err
	}
	var add, alter []wire.Struct
	var drop, differing []string
	for _, name := range names {
		change := w.edit.Changes[name]
		raw, exists := found[name]
		current := decodePartition(raw)
		if change.After != nil {
			w.newest = max(w.newest, current.Created)
		}
		switch {
		case change.After == nil && exists:
			drop = append(drop, cmp.Or(w.spellings[name], name))
		case change.After != nil && !exists:
			add = append(add, w.newPartition(name, *change.After))
			added[name] = true
		case change.After != nil && change.Alters(current):
			if err := change.CheckExisting(name, current).Err(); err != nil {
				return nil, err
			}
			alter = append(alter, patchPartition(raw, change.Apply(current)))
		default:
			continue
		}
		differing = append(differing, name)
	}
	return w.pending(differing, add, alter, drop), nil
}

// pending returns nil if no partition differs.
func (w *partitionWriter) pending(differing []string, add, alter []wire.Struct, drop []string) *pendingWrite {
	if len(differing) == 0 {
		return nil
	}
	const namesToShow = 5
	return &pendingWrite{
		differences: differing[:min(len(differing), namesToShow)],
		send:        func(ctx context.Context) error { return w.send(ctx, add, alter, drop) },
	}
}

func (w *partitionWriter) newPartition(name string, declared catalog.Partition) wire.Struct {
	// A new partition has no directories of skewed values yet, and the table's are not its own.
	storage := w.storage
	if skew := storage.Struct(storageSkew); skew != nil {
		storage = storage.With(storageSkew, skew.With(skewLocations, noSkewLocations))
	}
	raw := wire.Args(wire.Strings(declared.Values), lower(w.table.Database), lower(w.table.Name)).
		With(partitionStorage, storage).
		With(partitionParameters, wire.StringMap(nil)).
		With(partitionCatalog, w.client.catalogName())
	return patchPartition(raw, w.table.NewPartition(name, declared))
}

func (w *partitionWriter) send(ctx context.Context, add, alter []wire.Struct, drop []string) error {
	c, database, table := w.client, lower(w.table.Database), lower(w.table.Name)
	// The result is not used. But without one, Waggle Dance fails after the metastore has made the change.
	const deleteData, tolerant, needResult = wire.Bool(false), wire.Bool(true), wire.Bool(true)
	if len(add) > 0 {
		request := wire.Args(database, table, wire.Structs(add), tolerant, needResult, c.catalogName())
		if _, err := c.Call(ctx, addPartitions, wire.Args(request)); err != nil {
			return err
		}
	}
	if len(alter) > 0 {
		args := wire.Args(c.qualified(w.table.Database), table, wire.Structs(alter))
		environment := wire.Args(wire.StringMap(map[string]string{keepStatistics: "true"}))
		_, err := c.callFirstKnown(ctx,
			variant{Method: alterPartitionsContext, Args: args.With(4, environment)},
			variant{Method: alterPartitions, Args: args},
		)
		if err != nil {
			return err
		}
	}
	if len(drop) == 0 {
		return nil
	}
	request := wire.Args(database, table, wire.Args(wire.Strings(drop)), deleteData, tolerant, nil, nil, needResult, c.catalogName())
	_, err := c.Call(ctx, dropPartitions, wire.Args(request))
	return err
}
