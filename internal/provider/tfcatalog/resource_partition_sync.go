package tfcatalog

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/lifecycle/partitionsync"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/managed"
)

// NewPartitionSyncResource returns the resource metastore_partition_sync.
func NewPartitionSyncResource() resource.Resource {
	return &managed.Resource[plan.PartitionSync]{
		Name: "partition_sync", Describe: partitionSyncSchema, Identity: managed.Identity{"database", "table"}, Operations: partitionsync.New,
	}
}

func partitionSyncSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Keeps a table's partitions in step with its directories, as `MSCK REPAIR TABLE` does. The state holds no partitions, " +
			"and no file is changed. Destroying this resource leaves the partitions as they are.",
		Attributes: map[string]schema.Attribute{
			"id":       computedText("The table's id, which is `database.table` in lower case."),
			"database": attribute.RequiredText("The name of the table's database. Changes in place."),
			"table":    attribute.RequiredText("The table's name. Changes in place. If you name another table, the former table keeps its partitions."),
			"drop_missing": schema.BoolAttribute{
				Optional: true, Computed: true,
				MarkdownDescription: "Whether to [drop the partitions](../guides/partition-sync.md#dropping) whose directories are gone. Defaults to `false`. Changes in place.",
			},
			"max_drop": schema.Int64Attribute{
				Optional: true,
				MarkdownDescription: "The most partitions that `drop_missing` may drop at once. If more partitions have lost their directories, the plan or the apply fails. " +
					"The default is a tenth of the table's partitions, and at least one. Changes in place.",
			},
			"inherit": schema.ListAttribute{
				Optional: true, Computed: true, ElementType: types.StringType,
				MarkdownDescription: "What existing partitions [take from the table](#inheriting). The list may have `columns`, `format` and `location`. " +
					"By default the list is empty. Changes in place.",
			},
			"drift":     computedTextList("What an apply would do to the partitions, as a few lines with counts and examples. The list is empty when the partitions are in step."),
			"warn_only": warnOnly(""),
		},
	}
}
