package tfcatalog

import (
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/managed"
)

var tableIdentity = managed.Identity{"database", "name"}

// NewTableResource returns the resource metastore_table.
func NewTableResource() resource.Resource {
	return &managed.Resource[plan.Table]{
		Name: "table", Describe: tableSchema, Identity: tableIdentity, Operations: (*lifecycle.Session).Tables,
		InAWS: managed.AWSTable,
	}
}

var tableSchema = sync.OnceValue(func() schema.Schema {
	const class = " Set all three classes, or `format`, which is their default. Changes in place."
	return schema.Schema{
		MarkdownDescription: "An external table. No change to it, and no destroy, ever deletes or moves a file.",
		Attributes: map[string]schema.Attribute{
			"id":       computedText("`database.name`, in lower case."),
			"database": attribute.RequiredText("The database's name. A change moves the table's entry in place."),
			"name":     attribute.RequiredText("The name: ASCII letters, digits and `_`, in any case. A change renames the table in place."),
			"comment":  ownableText("A description. By default there is none. Changes in place."),
			"owner":    ownableText("The owner. By default, the provider's `user` at creation. Changes in place."),
			"location": ownableText("The directory of the table's files, such as `s3://lake/trips/`. " +
				"By default, `<name>` in the database's location. Changes in place; existing partitions keep theirs."),
			"format": ownableText("One of `" + strings.Join(catalog.FormatNames(), "`, `") + "`. " +
				"By default, the format of the three classes, if they have one. Changes in place."),
			"serde":         ownableText("The Java class that reads and writes rows." + class),
			"input_format":  ownableText("The Java class that reads files." + class),
			"output_format": ownableText("The Java class that writes files." + class),
			"columns": schema.ListNestedAttribute{
				Optional: true, Computed: true, NestedObject: columnSchema(),
				MarkdownDescription: "The data columns, in order. By default they are not managed, " +
					"which suits a table whose columns an engine such as Hudi owns. Changes in place.",
			},
			"renamed_columns": schema.MapAttribute{
				ElementType: types.StringType, Optional: true,
				MarkdownDescription: "Maps the old path of a column or field to its new one, such as `ssn = \"tax_id\"` or `\"who.name\" = \"who.label\"`. " +
					"A format that is read by position needs it for a rename. An entry may stay once it is applied. " +
					"By default there is none. A change by itself writes nothing.",
			},
			"partition_keys": schema.ListNestedAttribute{
				Optional: true, Computed: true, NestedObject: columnSchema(),
				MarkdownDescription: "The partition keys, in order, which must not be among `columns`. By default there are none. " +
					"A change to anything but their comments replaces the table.",
			},
			"parameters": ownableTextMap("Table properties. Only the keys listed here are managed, and by default none is. Changes in place."),
			"serde_parameters": ownableTextMap("Serde properties, such as `field.delim`. " +
				"Only the keys listed here are managed, and by default none is. Changes in place."),
			"parameters_wo":            writeOnlyMap("parameters", "parameters_wo_version"),
			"parameters_wo_keys":       writeOnlyKeys("parameters_wo"),
			"serde_parameters_wo":      writeOnlyMap("serde_parameters", "parameters_wo_version"),
			"serde_parameters_wo_keys": writeOnlyKeys("serde_parameters_wo"),
			"parameters_wo_version":    writeOnlyVersion("`parameters_wo` or `serde_parameters_wo`"),
			"bucketing":                bucketingSchema(),
			"skew":                     skewSchema(),
			"cascade": schema.BoolAttribute{
				Optional: true, Computed: true,
				MarkdownDescription: "Give existing partitions the table's columns whenever they change, with the serde parameters that describe them, " +
					"such as `input.regex`. Defaults to `true`. A change by itself writes nothing.",
			},
			"allow_unsafe_column_changes": tableSwitch("Permit a change of columns, format or bucketing after which " +
				"existing files may be misread, such as a rename in Parquet, and the removal of a column."),
			"force_destroy": tableSwitch("Permit a destroy or replacement that drops partitions, or the entry of an Iceberg " +
				"or transactional table. Files stay in any case."),
			"warn_only": warnOnly(""),
		},
	}
})

func tableSwitch(description string) schema.BoolAttribute {
	return schema.BoolAttribute{
		Optional: true, Computed: true, Default: booldefault.StaticBool(false),
		MarkdownDescription: description + " Defaults to `false`. A change by itself writes nothing.",
	}
}

func columnSchema() schema.NestedAttributeObject {
	return schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
		"name":    attribute.RequiredText("The name, in any case."),
		"type":    attribute.RequiredText("The type, as Hive or Spark spells it, such as `decimal(10, 2)` or `array<string>`."),
		"comment": attribute.OptionalText("A description. By default there is none."),
	}}
}

func bucketingSchema() schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{
		Optional: true, Computed: true,
		MarkdownDescription: "How rows are hashed into files. By default they are not. Changes in place.",
		Attributes: map[string]schema.Attribute{
			"count":   schema.Int64Attribute{Required: true, MarkdownDescription: "The number of buckets."},
			"columns": schema.ListAttribute{Required: true, ElementType: types.StringType, MarkdownDescription: "The columns to hash."},
			"sort_by": schema.ListNestedAttribute{
				Optional: true, MarkdownDescription: "The order of rows within a bucket. By default there is none.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"column":     attribute.RequiredText("The column's name."),
					"descending": schema.BoolAttribute{Optional: true, MarkdownDescription: "Defaults to `false`."},
				}},
			},
		},
	}
}

func skewSchema() schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{
		Optional: true, Computed: true,
		MarkdownDescription: "Values that are much more frequent than others, as in Hive's `SKEWED BY`. " +
			"By default there are none. Changes in place.",
		Attributes: map[string]schema.Attribute{
			"columns": schema.ListAttribute{Required: true, ElementType: types.StringType, MarkdownDescription: "The skewed columns."},
			"values": schema.ListAttribute{
				Required: true, ElementType: types.ListType{ElemType: types.StringType},
				MarkdownDescription: "The frequent values. Each entry has one value for each of `columns`.",
			},
			"stored_as_directories": schema.BoolAttribute{
				Optional: true, MarkdownDescription: "Whether Hive writes each entry to a directory of its own. Defaults to `false`.",
			},
		},
	}
}
