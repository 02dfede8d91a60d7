package writer

import (
	"context"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// MarkInherited notes on a table which traits its sync passes on. With none, it takes the note off.
func (w *Writer) MarkInherited(ctx context.Context, table catalog.Key, planned catalog.Origin, traits []catalog.Trait) error {
	defer w.lockName(table)()
	return w.convergeWithin(ctx, table, func(ctx context.Context, _ bool) (*pendingWrite, error) {
		found, err := w.partitionableTable(ctx, table, planned)
		if err != nil || slices.Equal(found.InheritedTraits(), traits) {
			return nil, err
		}
		wanted := found.WithInheritedTraits(traits)
		put := func(ctx context.Context) error { return w.putTable(ctx, found, wanted, store.Put{}) }
		return &pendingWrite{differences: []string{"parameters"}, send: put, content: wanted}, nil
	})
}
