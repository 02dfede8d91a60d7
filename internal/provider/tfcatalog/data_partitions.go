package tfcatalog

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

var storedPartitionSchema = schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
	"values":     computedTextMap("The value of each partition key, unescaped."),
	"location":   computedText("The partition's directory."),
	"parameters": computedTextMap("All of the partition's properties, including statistics. Secrets are redacted."),
}}

// NewPartitionsDataSource returns the data source metastore_partitions.
func NewPartitionsDataSource() datasource.DataSource {
	return &catalogDataSource{
		name:        "partitions",
		description: "Reads the partitions of a table, including the partitions that jobs have added.",
		read:        readPartitions,
		attributes: map[string]schema.Attribute{
			"database":   attribute.RequiredText("The database's name, in any letter case."),
			"table":      attribute.RequiredText("The table's name, in any letter case."),
			"name_regex": attribute.OptionalText(nameRegexDescription),
			"names":      computedTextList("The names of the partitions, sorted. They are escaped as Hive escapes them."),
			"partitions": schema.MapNestedAttribute{
				Computed: true, MarkdownDescription: "The partitions by name.", NestedObject: storedPartitionSchema,
			},
		},
	}
}

func readPartitions(ctx context.Context, q query) (tfvalue.Object, error) {
	table, partitions, err := q.ReadPartitions(ctx, catalog.TableKey(q.config.Text("database"), q.config.Text("table")), q.matching)
	entryType := storedPartitionSchema.Type().TerraformType(ctx)
	partitions = catalog.ComposedKeys(partitions)
	entries := tfvalue.Map(entryType, partitions, func(p catalog.Partition) tftypes.Value {
		p = p.Redacted()
		values := map[string]string{}
		for i := range min(len(p.Values), len(table.PartitionKeys)) {
			values[table.PartitionKeys[i].Name] = p.Values[i]
		}
		return tfvalue.Object{
			"values": tfvalue.TextMap(values), "location": tfvalue.OptionalText(p.Location), "parameters": tfvalue.TextMap(p.Parameters),
		}.Value(entryType)
	})
	return tfvalue.Object{"names": tfvalue.Texts(slices.Sorted(maps.Keys(partitions))), "partitions": entries}, err
}
