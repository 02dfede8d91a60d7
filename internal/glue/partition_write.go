package glue

import (
	"context"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// The most entries that Glue takes in one call.
const (
	partitionsPerWrite   = 100
	partitionsPerRemoval = 25
)

// AddPartitions implements [store.Partitions].
func (s *Store) AddPartitions(ctx context.Context, table store.Table, fresh []catalog.Partition) error {
	raw, err := rawOf[types.Table](table.Handle)
	if err != nil {
		return err
	}
	// The table's other directories are not the partition's own, and its schema in the registry may move on without it.
	inherited := storageOf(raw.StorageDescriptor)
	inherited.AdditionalLocations, inherited.SchemaReference = nil, nil
	if inherited.SkewedInfo != nil {
		skew := *inherited.SkewedInfo
		skew.SkewedColumnValueLocationMaps, inherited.SkewedInfo = nil, &skew
	}
	inputs := make([]types.PartitionInput, len(fresh))
	for i, p := range fresh {
		// Glue is not known to check either.
		switch {
		case len(p.Values) != len(table.PartitionKeys):
			return refused("%q do not match the partition keys of %s", p.Values, table.ID())
		case p.Location == "" && table.Location == "":
			return refused("neither %s nor its partition %s has a location", table.ID(), table.PartitionName(p.Values))
		case p.Location == "":
			p.Location = strings.TrimSuffix(table.Location, "/") + "/" + table.PartitionName(p.Values)
		}
		storage := inherited
		storage.Location = &p.Location
		inputs[i] = types.PartitionInput{Values: p.Values, Parameters: stamped(p.Parameters), StorageDescriptor: &storage}
	}
	return batch[types.PartitionInput]{
		size: partitionsPerWrite, harmless: codeExists,
		values: func(entry types.PartitionInput) []string { return entry.Values },
		send: func(entries []types.PartitionInput) ([]types.PartitionError, error) {
			reply, err := write(ctx, s, s.client.BatchCreatePartition, &sdk.BatchCreatePartitionInput{
				CatalogId: s.catalogID, DatabaseName: &table.Database, TableName: &table.Name, PartitionInputList: entries,
			})
			if err != nil {
				return nil, err
			}
			return reply.Errors, nil
		},
	}.write(ctx, s, inputs)
}

// partitionInput returns raw with the fields in which it differs from to replaced.
func partitionInput(raw *types.Partition, to catalog.StoredPartition) *types.PartitionInput {
	storage := storageOf(raw.StorageDescriptor)
	storage.Location = patchText(storage.Location, to.Location)
	setColumns(&storage, patchColumns(storage.Columns, to.Columns))
	patchFormat(&storage, to.Storage, to.SerdeParameters)
	return &types.PartitionInput{
		Parameters: stamped(to.Parameters), StorageDescriptor: &storage,
		Values: raw.Values, LastAccessTime: raw.LastAccessTime, LastAnalyzedTime: raw.LastAnalyzedTime,
	}
}

// PutPartitions implements [store.Partitions].
func (s *Store) PutPartitions(ctx context.Context, table catalog.Key, changed []store.Partition) error {
	type update = types.BatchUpdatePartitionRequestEntry
	updates := make([]update, len(changed))
	for i, p := range changed {
		raw, err := rawOf[types.Partition](p.Handle)
		if err != nil {
			return err
		}
		updates[i] = update{PartitionValueList: raw.Values, PartitionInput: partitionInput(raw, p.StoredPartition)}
	}
	return batch[update]{
		size:   partitionsPerWrite,
		values: func(entry update) []string { return entry.PartitionValueList },
		send: func(entries []update) ([]types.PartitionError, error) {
			reply, err := write(ctx, s, s.client.BatchUpdatePartition, &sdk.BatchUpdatePartitionInput{
				CatalogId: s.catalogID, DatabaseName: lower(table.Database), TableName: lower(table.Table), Entries: entries,
			})
			if err != nil {
				return nil, err
			}
			return convert(reply.Errors, func(failure types.BatchUpdatePartitionFailureEntry) types.PartitionError {
				return types.PartitionError{PartitionValues: failure.PartitionValueList, ErrorDetail: failure.ErrorDetail}
			}), nil
		},
	}.write(ctx, s, updates)
}

// RemovePartitions implements [store.Partitions].
func (s *Store) RemovePartitions(ctx context.Context, table catalog.Key, names []string) error {
	return batch[types.PartitionValueList]{
		size: partitionsPerRemoval, harmless: codeNotFound,
		values: func(entry types.PartitionValueList) []string { return entry.Values },
		send: func(entries []types.PartitionValueList) ([]types.PartitionError, error) {
			reply, err := write(ctx, s, s.client.BatchDeletePartition, &sdk.BatchDeletePartitionInput{
				CatalogId: s.catalogID, DatabaseName: lower(table.Database), TableName: lower(table.Table), PartitionsToDelete: entries,
			})
			if err != nil {
				return nil, err
			}
			return reply.Errors, nil
		},
	}.write(ctx, s, valuesOf(names))
}
