package tfcatalog

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/managed"
)

// NewPartitionsResource returns the resource metastore_partitions.
func NewPartitionsResource() resource.Resource {
	return &managed.Resource[plan.Partitions]{
		Name: "partitions", Describe: partitionsSchema, Identity: managed.Identity{"database", "table"}, Operations: (*lifecycle.Session).Partitions,
	}
}

func partitionsSchema() schema.Schema {
	const moved = " Changes in place. If the table was renamed, the partitions follow it. " +
		"If you name another table, the partitions are added to that table, and then dropped from the former table."
	return schema.Schema{
		MarkdownDescription: "The partitions of a table that you list by name. Other partitions, such as those that jobs add, are left alone. " +
			"Dropping a partition never deletes its files.",
		Attributes: map[string]schema.Attribute{
			"id":       computedText("The table's id, which is `database.table` in lower case."),
			"database": attribute.RequiredText("The name of the table's database." + moved),
			"table":    attribute.RequiredText("The table's name." + moved),
			"partitions": schema.MapNestedAttribute{
				Required: true,
				MarkdownDescription: "The partitions. Each key is a partition's name, such as `day=2026-01-01/hour=3`. Within a value, write `/` as `%2F` " +
					"and `%` as `%25`. Escaping any other character is optional. Changes in place.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"location": attribute.OptionalText("The partition's directory. By default a new partition gets the directory of its name within " +
						"the table's location, and an existing partition keeps its directory. Changes in place, and moves no file."),
					"parameters": attribute.OptionalTextMap("The partition's properties. Terraform manages only the keys that are listed here, and by default no key. Changes in place."),
				}},
			},
			"warn_only": warnOnly(""),
		},
	}
}
