package tfcatalog

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/managed"
)

var _ resource.ResourceWithMoveState = (*icebergTableResource)(nil)

type icebergTableResource struct {
	managed.Resource[plan.IcebergTable]
}

// NewIcebergTableResource returns the resource metastore_iceberg_table.
func NewIcebergTableResource() resource.Resource {
	return &icebergTableResource{managed.Resource[plan.IcebergTable]{
		Name: "iceberg_table", Describe: icebergTableSchema, Identity: tableIdentity, Operations: (*lifecycle.Session).IcebergTables,
		InAWS: managed.AWSTable,
	}}
}

func (r *icebergTableResource) MoveState(ctx context.Context) []resource.StateMover {
	table, _ := NewTableResource().(*managed.Resource[plan.Table])
	return append(r.Resource.MoveState(ctx), managed.Mover(table, &r.Resource, lifecycle.MoveToIceberg))
}

var icebergTableSchema = sync.OnceValue(func() schema.Schema {
	terms := func(description string) schema.ListAttribute {
		return schema.ListAttribute{
			ElementType: types.StringType, Optional: true, Computed: true,
			MarkdownDescription: description + " By default a new table has none, and an existing one keeps its own. Changes in place.",
		}
	}
	return schema.Schema{
		MarkdownDescription: "An Iceberg table, created and evolved beside the engines that write to it. " +
			"Each change adds one metadata file. No change, and no destroy, ever deletes or moves a file.",
		Attributes: map[string]schema.Attribute{
			"id":       computedText("`database.name`, in lower case."),
			"database": attribute.RequiredText("The database's name. A change moves the table's entry in place."),
			"name":     attribute.RequiredText("The name: ASCII letters, digits and `_`, in any case. A change renames the table in place."),
			"comment":  ownableText("A description. By default there is none. Changes in place."),
			"owner":    ownableText("The owner. By default, the provider's `user` at creation. Changes in place."),
			"location": ownableText("The directory of the table's files, with its scheme: `s3://`, `s3a://`, `hdfs://` or `file://`. " +
				"By default, `<name>` in the database's location. It must be empty, and apart from every other table's. " +
				"Changes in place; existing files stay where they are, and are still read."),
			"format_version": schema.Int64Attribute{
				Optional: true, Computed: true,
				MarkdownDescription: "The version of Iceberg's format, 1 to 3. Defaults to 2 for a new table. It can be raised in place, and never lowered.",
			},
			"columns": schema.ListNestedAttribute{
				Optional: true, Computed: true, NestedObject: icebergColumnSchema(),
				MarkdownDescription: "The columns, in order. A new table needs them. By default those of an existing table are not managed, " +
					"which suits one whose jobs add columns. Changes in place.",
			},
			"renamed_columns": schema.MapAttribute{
				ElementType: types.StringType, Optional: true,
				MarkdownDescription: "Maps a column's old path to its new one, such as `\"who.name\" = \"who.label\"`, so that it keeps its values. " +
					"An entry may stay once it is applied. By default there is none. A change by itself writes nothing.",
			},
			"partition_by":       terms("The partition fields of new files: columns, or transforms such as `day(at)` and `bucket(16, id)`."),
			"sort_by":            terms("The order in which engines write rows: columns or transforms, each with an optional direction, such as `id DESC NULLS LAST`."),
			"identifier_columns": terms("The required columns that identify a row, for engines that upsert."),
			"properties": ownableTextMap("Table properties, such as `write.parquet.compression-codec`. " +
				"Only the keys listed here are managed, and by default none is. Changes in place."),
			"properties_wo":         writeOnlyMap("properties", "properties_wo_version"),
			"properties_wo_keys":    writeOnlyKeys("properties_wo"),
			"properties_wo_version": writeOnlyVersion("`properties_wo`"),
			"register_from": attribute.OptionalText("The metadata file of a table to bring back, with its rows and history. " +
				"By default a new table is empty. It counts only when the table is created, so a change by itself writes nothing."),
			"allow_unsafe_column_changes": tableSwitch("Permit dropping a column or a field, whose values cannot be brought back by adding it again."),
			"force_destroy":               tableSwitch("Permit a destroy or replacement of a table that has snapshots. Files stay in any case."),
			"warn_only":                   warnOnly(""),
		},
	}
})

func icebergColumnSchema() schema.NestedAttributeObject {
	return schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
		"name":     attribute.RequiredText("The name. Its letter case is kept."),
		"type":     attribute.RequiredText("The type, as Spark spells it, such as `decimal(10, 2)` or `struct<label:string NOT NULL>`."),
		"required": schema.BoolAttribute{Optional: true, MarkdownDescription: "Whether the column can hold no null. Defaults to `false`."},
		"comment":  attribute.OptionalText("A description. By default there is none."),
	}}
}
