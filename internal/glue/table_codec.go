package glue

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"terraform-provider-metastore/internal/catalog"
)

// decodeTable takes the key that was asked for, since the reply for a link may have its target's.
func decodeTable(key catalog.Key, raw *types.Table) catalog.StoredTable {
	storage := storageOf(raw.StorageDescriptor)
	t := catalog.Stored(catalog.Table{
		Database: key.Database,
		Name:     key.Table,
		// Glue does not require a type, and Trino reads a table without one as external.
		Type:            cmp.Or(aws.ToString(raw.TableType), catalog.ExternalTable),
		Comment:         raw.Parameters[catalog.CommentParameter],
		Owner:           aws.ToString(raw.Owner),
		Location:        aws.ToString(storage.Location),
		Storage:         decodeClasses(storage),
		Columns:         decodeColumns(storage.Columns),
		PartitionKeys:   decodeColumns(raw.PartitionKeys),
		Parameters:      parametersOf(raw.Parameters),
		SerdeParameters: parametersOf(serdeOf(storage).Parameters),
		Bucketing:       decodeBucketing(storage),
		Skew:            decodeSkew(storage),
		SQL:             aws.ToString(raw.ViewOriginalText),
	})
	delete(t.Parameters, catalog.CommentParameter)
	if !t.IsTrinoView() {
		t.Comment = cmp.Or(aws.ToString(raw.Description), t.Comment)
	}
	t.OtherLocations, t.HasRegistrySchema = slices.Clone(storage.AdditionalLocations), storage.SchemaReference != nil
	t.Origin, t.ReadOnly = originOf(raw.CreateTime), readOnlyKind(raw)
	return t
}

func readOnlyKind(raw *types.Table) string {
	switch {
	case raw.TargetTable != nil:
		return catalog.ResourceLink
	case raw.FederatedTable != nil:
		return catalog.FederatedObject
	case raw.ViewDefinition != nil || aws.ToBool(raw.IsMultiDialectView) || aws.ToBool(raw.IsMaterializedView):
		return catalog.LakeFormationView
	}
	return ""
}

// blankTable has the fields that an engine would stumble over if they were absent. Iceberg's client writes none of them.
func blankTable(fresh catalog.StoredTable) *types.Table {
	blank := &types.Table{TableType: optional(fresh.Type)}
	if fresh.IcebergFields == nil {
		blank.PartitionKeys = []types.Column{}
		blank.StorageDescriptor = &types.StorageDescriptor{Columns: []types.Column{}, NumberOfBuckets: notBucketed, SerdeInfo: &types.SerDeInfo{}}
	}
	return blank
}

// tableInput returns raw with the fields in which it differs from to replaced. It carries all else but a ViewDefinition,
// which Glue does not take back as it gives it.
func tableInput(raw *types.Table, to catalog.StoredTable, renamedColumns map[string]string) *types.TableInput {
	from := decodeTable(to.Key(), raw)
	input := &types.TableInput{
		Name:              lower(to.Name),
		Owner:             optional(to.Owner),
		Parameters:        parametersOf(to.Parameters),
		PartitionKeys:     patchColumns(raw.PartitionKeys, to.PartitionKeys),
		StorageDescriptor: patchStorage(raw.StorageDescriptor, to, renamedColumns),

		Description:      raw.Description,
		FederatedTable:   raw.FederatedTable,
		LastAccessTime:   raw.LastAccessTime,
		LastAnalyzedTime: raw.LastAnalyzedTime,
		Retention:        raw.Retention,
		TableType:        raw.TableType,
		TargetTable:      raw.TargetTable,
		ViewExpandedText: raw.ViewExpandedText,
		ViewOriginalText: raw.ViewOriginalText,
	}
	if from.Type != to.Type {
		input.TableType = optional(to.Type)
	}
	if from.SQL != to.SQL {
		input.ViewOriginalText, input.ViewExpandedText = optional(to.SQL), optional(to.SQL)
	}
	if to.ExpandedSQL != "" {
		input.ViewExpandedText = &to.ExpandedSQL
	}
	patchComment(input, raw, from, to)
	return input
}

// patchComment writes a comment twice, since Hive and Spark know only the parameter, and Trino prefers the description.
func patchComment(input *types.TableInput, raw *types.Table, from, to catalog.StoredTable) {
	parameter, hasParameter := raw.Parameters[catalog.CommentParameter]
	switch {
	case from.Comment == to.Comment && from.IsTrinoView() == to.IsTrinoView():
	case to.IsTrinoView(): // Its comment is the mark by which Trino knows it, and a description would hide that.
		parameter, hasParameter, input.Description = to.Comment, true, nil
	case to.IcebergFields != nil: // Of Iceberg's clients, only Trino writes the parameter.
		parameter, hasParameter = to.Comment, hasParameter && to.Comment != ""
		input.Description = optional(ifItFits(to.Comment, maxDescription, "\t\r\n"))
	default:
		parameter, hasParameter, input.Description = to.Comment, to.Comment != "", optional(to.Comment)
	}
	if hasParameter {
		input.Parameters[catalog.CommentParameter] = parameter
	}
}

func patchStorage(raw *types.StorageDescriptor, to catalog.StoredTable, renamedColumns map[string]string) *types.StorageDescriptor {
	storage := storageOf(raw)
	storage.Location = patchText(storage.Location, to.Location)
	if to.IcebergFields != nil {
		setColumns(&storage, icebergColumns(storage.Columns, to.IcebergFields))
		storage.AdditionalLocations = to.OtherLocations
	} else {
		setColumns(&storage, patchColumns(underNewNames(storage.Columns, renamedColumns), to.Columns))
	}
	patchFormat(&storage, to.Storage, to.SerdeParameters)
	patchBucketing(&storage, to.Bucketing)
	patchSkew(&storage, to.Skew)
	if raw == nil && reflect.ValueOf(storage).IsZero() {
		return nil
	}
	return &storage
}
