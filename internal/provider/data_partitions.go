package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
)

var storedPartitionSchema = schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
	"values":     computedTextMap("The value of each partition key, unescaped."),
	"location":   computedText("The partition's directory."),
	"parameters": computedTextMap("All properties, statistics included."),
}}

func newPartitionsDataSource() datasource.DataSource {
	return &catalogDataSource{
		name:        "partitions",
		description: "The partitions of a table, whoever added them.",
		read:        readPartitions,
		attributes: map[string]schema.Attribute{
			"database":   requiredText("The database's name, in any case."),
			"table":      requiredText("The table's name, in any case."),
			"name_regex": optionalText(nameRegexDescription),
			"names":      computedTextList("The names, escaped as Hive does, in order."),
			"partitions": schema.MapNestedAttribute{
				Computed: true, MarkdownDescription: "The partitions by name.", NestedObject: storedPartitionSchema,
			},
		},
	}
}

func readPartitions(ctx context.Context, client *hmsclient.Client, config object, diags *diag.Diagnostics) (object, error) {
	table, partitions, err := matchingPartitions(ctx, client, config, diags)
	entryType := storedPartitionSchema.Type().TerraformType(ctx)
	entries := mapValue(entryType, partitions, func(p catalog.Partition) tftypes.Value {
		values := map[string]string{}
		for i := range min(len(p.Values), len(table.PartitionKeys)) {
			values[table.PartitionKeys[i].Name] = p.Values[i]
		}
		return object{
			"values": textMapValue(values), "location": optionalTextValue(p.Location), "parameters": textMapValue(p.Parameters),
		}.value(entryType)
	})
	return object{"names": textsValue(slices.Sorted(maps.Keys(partitions))), "partitions": entries}, err
}

func matchingPartitions(ctx context.Context, client *hmsclient.Client, config object, diags *diag.Diagnostics) (catalog.Table, map[string]catalog.Partition, error) {
	table, err := client.Table(ctx, config.text("database"), config.text("table"))
	if err != nil {
		return table, nil, err
	}
	names, err := client.PartitionNames(ctx, table)
	if err != nil {
		return table, nil, err
	}
	names = matchingNames(names, config, diags)
	if err := catalog.CheckPartitionCount(len(names)).Err(); err != nil {
		return table, nil, err
	}
	partitions, err := client.Partitions(ctx, table, names)
	return table, partitions, err
}
