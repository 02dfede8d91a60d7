package glue

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"terraform-provider-metastore/internal/catalog"
)

// Hive's values. Glue's own for no buckets is 0.
const (
	notBucketed = -1
	descending  = 0
	ascending   = 1
)

// storageOf returns a copy whose fields can be replaced, also of none. It lacks the empty texts that no write may have.
func storageOf(raw *types.StorageDescriptor) types.StorageDescriptor {
	storage := *cmp.Or(raw, &types.StorageDescriptor{})
	if storage.SerdeInfo != nil {
		serde := *storage.SerdeInfo
		serde.Name, serde.SerializationLibrary = optional(aws.ToString(serde.Name)), optional(aws.ToString(serde.SerializationLibrary))
		storage.SerdeInfo = &serde
	}
	return storage
}

func serdeOf(storage types.StorageDescriptor) types.SerDeInfo {
	return *cmp.Or(storage.SerdeInfo, &types.SerDeInfo{})
}

func decodeClasses(storage types.StorageDescriptor) catalog.Storage {
	return catalog.Storage{
		Serde:        aws.ToString(serdeOf(storage).SerializationLibrary),
		InputFormat:  aws.ToString(storage.InputFormat),
		OutputFormat: aws.ToString(storage.OutputFormat),
	}
}

func patchFormat(storage *types.StorageDescriptor, classes catalog.Storage, settings map[string]string) {
	storage.InputFormat = patchText(storage.InputFormat, classes.InputFormat)
	storage.OutputFormat = patchText(storage.OutputFormat, classes.OutputFormat)
	serde := serdeOf(*storage)
	if aws.ToString(serde.SerializationLibrary) != classes.Serde || !maps.Equal(serde.Parameters, settings) {
		serde.SerializationLibrary, serde.Parameters = optional(classes.Serde), parametersOf(settings)
		storage.SerdeInfo = &serde
	}
}

func decodeColumns(raw []types.Column) (columns []catalog.Column) {
	for _, column := range raw {
		// Iceberg's client lists dropped columns too.
		if column.Parameters[icebergFieldCurrent] != "false" {
			columns = append(columns, catalog.Column{
				Name: strings.ToLower(aws.ToString(column.Name)), Type: aws.ToString(column.Type), Comment: aws.ToString(column.Comment),
			})
		}
	}
	return columns
}

// setColumns keeps either the columns or the reference to the Schema Registry that they come from.
// Glue returns both, and refuses a write that has both.
func setColumns(storage *types.StorageDescriptor, columns []types.Column) {
	if storage.SchemaReference != nil && slices.Equal(decodeColumns(storage.Columns), decodeColumns(columns)) {
		storage.Columns = nil
	} else {
		storage.Columns, storage.SchemaReference = columns, nil
	}
}

// underNewNames renames stored columns. It leaves out one whose name another takes.
func underNewNames(raw []types.Column, renamed map[string]string) []types.Column {
	if len(renamed) == 0 {
		return raw
	}
	var columns []types.Column
	taken := slices.Collect(maps.Values(renamed))
	for _, column := range raw {
		name := strings.ToLower(aws.ToString(column.Name))
		if newName, isRenamed := renamed[name]; isRenamed {
			column.Name = &newName
		} else if slices.Contains(taken, name) {
			continue
		}
		columns = append(columns, column)
	}
	return columns
}

// patchColumns builds each column on the stored one of its name, which may have parameters.
func patchColumns(raw []types.Column, columns []catalog.Column) []types.Column {
	if slices.Equal(decodeColumns(raw), columns) {
		return raw
	}
	stored := columnsByName(raw)
	return convert(columns, func(column catalog.Column) types.Column { return patchColumn(stored, column) })
}

func columnsByName(raw []types.Column) map[string]types.Column {
	byName := make(map[string]types.Column, len(raw))
	for _, column := range raw {
		byName[strings.ToLower(aws.ToString(column.Name))] = column
	}
	return byName
}

func patchColumn(stored map[string]types.Column, column catalog.Column) types.Column {
	name := strings.ToLower(column.Name)
	patched := stored[name]
	patched.Name, patched.Type, patched.Comment = &name, patchText(patched.Type, column.Type), patchText(patched.Comment, column.Comment)
	return patched
}

func decodeBucketing(storage types.StorageDescriptor) *catalog.Bucketing {
	if storage.NumberOfBuckets <= 0 || len(storage.BucketColumns) == 0 {
		return nil
	}
	b := &catalog.Bucketing{Count: int64(storage.NumberOfBuckets), Columns: convert(storage.BucketColumns, strings.ToLower)}
	for _, order := range storage.SortColumns {
		b.SortBy = append(b.SortBy, catalog.SortColumn{Column: strings.ToLower(aws.ToString(order.Column)), Descending: order.SortOrder == descending})
	}
	return b
}

func patchBucketing(storage *types.StorageDescriptor, b *catalog.Bucketing) {
	if reflect.DeepEqual(decodeBucketing(*storage), b) {
		return
	}
	b = cmp.Or(b, &catalog.Bucketing{Count: notBucketed})
	storage.NumberOfBuckets, storage.BucketColumns = int32(b.Count), convert(b.Columns, strings.ToLower)
	storage.SortColumns = convert(b.SortBy, func(sort catalog.SortColumn) types.Order {
		if sort.Descending {
			return types.Order{Column: lower(sort.Column), SortOrder: descending}
		}
		return types.Order{Column: lower(sort.Column), SortOrder: ascending}
	})
}
