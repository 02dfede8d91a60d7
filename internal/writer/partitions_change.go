package writer

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
)

// PartitionProgress says how far a change of partitions came.
type PartitionProgress struct {
	// Done names the partitions whose change is confirmed.
	Done []string
	// Added names those that did not exist before, and now do or may.
	Added []string
	// Spared names those that were not dropped, since another resource has listed them.
	Spared []string
	// Origin is the table's.
	Origin catalog.Origin
	// Newest is when the latest of the partitions that were added or altered was created.
	Newest int64
}

// ChangePartitions adds, alters and drops partitions of a table, in batches, and leaves their files.
// It returns its progress also when it fails part-way.
func (w *Writer) ChangePartitions(ctx context.Context, edit catalog.PartitionEdit) (progress PartitionProgress, _ error) {
	defer w.lockName(edit.Table)()
	table, err := w.partitionableTable(ctx, edit.Table, edit.Origin)
	if err != nil {
		return progress, err
	}
	if err := w.checkEdit(ctx, table.StoredTable, edit); err != nil {
		return progress, err
	}
	size, err := w.store.PartitionsPerCall(ctx)
	if err != nil {
		return progress, err
	}
	spelt, err := w.storedSpellings(ctx, table.StoredTable, slices.Collect(maps.Keys(edit.Changes)))
	if err != nil {
		return progress, err
	}
	progress.Origin = table.Origin
	for _, names := range batchesOfOneKind(edit.Changes, size) {
		batch := editedBatch{edit: edit, table: table.StoredTable, added: map[string]bool{}, spared: map[string]bool{}, seen: map[string]bool{}}
		err := w.reviseBatch(ctx, table, names, spelt, batch.revise)
		progress.Newest = max(progress.Newest, batch.newest)
		if err == nil || IsUnconfirmed(err) {
			progress.Added = slices.AppendSeq(progress.Added, maps.Keys(batch.added))
		}
		if err != nil {
			return progress, err
		}
		progress.Done = append(progress.Done, names...)
		progress.Spared = append(progress.Spared, slices.Sorted(maps.Keys(batch.spared))...)
	}
	return progress, nil
}

// checkEdit finds what would stop an edit half way.
func (w *Writer) checkEdit(ctx context.Context, table catalog.StoredTable, edit catalog.PartitionEdit) error {
	added := catalog.DeclaredPartitions{}
	var existing []string
	for name, change := range edit.Changes {
		if change.Before == nil {
			added[name] = *change.After
		} else if edit.Newest != 0 {
			existing = append(existing, name)
		}
	}
	if len(added) > 0 {
		server, err := w.Server(ctx)
		if err := cmp.Or(err, w.refusal(added.CheckAgainst(table.PartitionKeys, server))); err != nil {
			return err
		}
		if err := w.CheckIndexed(ctx, table, added); err != nil {
			return err
		}
	}
	slices.Sort(existing)
	found, err := w.Partitions(ctx, table, existing)
	for _, name := range existing {
		err = cmp.Or(err, edit.CheckUnchanged(name, found[name]).Err())
	}
	return err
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

// An editedBatch revises partitions as an edit says, and notes what the progress needs.
type editedBatch struct {
	edit          catalog.PartitionEdit
	table         catalog.StoredTable
	added, spared map[string]bool
	newest        int64
	// seen has the names that the batch has read before, and so may have written.
	seen map[string]bool
}

func (b *editedBatch) revise(name string, current *catalog.StoredPartition) (*catalog.StoredPartition, error) {
	change := b.edit.Changes[name]
	isReadBack := b.seen[name]
	b.seen[name] = true
	// A job can make a partition anew while earlier batches, or this one, are written.
	var stale problem.List
	if current != nil && !b.added[name] {
		stale = b.edit.CheckUnchanged(name, current.Partition)
	}
	switch {
	case stale.HasError() && change.After == nil:
		return current, staleUnlessSent(stale, isReadBack)
	case stale.HasError():
		return current, stale.Err()
	case change.After == nil && current != nil && b.edit.Marks.IsAnothers(current.Partition):
		b.spared[name] = true
		return current, nil
	case change.After == nil:
		return nil, nil
	}
	if current == nil {
		b.added[name] = true
		return &catalog.StoredPartition{Partition: b.edit.Added(name, b.table)}, nil
	}
	b.newest = max(b.newest, current.Created)
	wanted, differs := b.edit.Altered(name, current.Partition)
	if !differs {
		return current, nil
	}
	altered := *current
	altered.Partition = wanted
	return &altered, change.CheckExisting(name, current.Partition).Err()
}
