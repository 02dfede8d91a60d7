package tfcatalog

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

// NewTablesDataSource returns the data source metastore_tables.
func NewTablesDataSource() datasource.DataSource {
	return &catalogDataSource{
		name:        "tables",
		description: "Lists the tables and views of a database.",
		read:        readTables,
		attributes: map[string]schema.Attribute{
			"database":   attribute.RequiredText("The database's name, in any letter case."),
			"name_regex": attribute.OptionalText(nameRegexDescription),
			"names":      computedTextList("The names of the tables, sorted. Views are left out."),
			"view_names": computedTextList("The names of the views, sorted."),
			"tables": schema.MapNestedAttribute{
				Computed: true, MarkdownDescription: "A summary of each table and view, by name.",
				NestedObject: schema.NestedAttributeObject{Attributes: tableSummarySchema()},
			},
		},
	}
}

func readTables(ctx context.Context, q query) (tfvalue.Object, error) {
	tables, err := q.matchingTables(ctx, q.config.Text("database"))
	var names, viewNames []string
	byName := map[string]catalog.StoredTable{}
	for _, t := range tables {
		byName[t.Name] = t
		if t.IsView() {
			viewNames = append(viewNames, t.Name)
		} else {
			names = append(names, t.Name)
		}
	}
	summaryType := schema.NestedAttributeObject{Attributes: tableSummarySchema()}.Type().TerraformType(ctx)
	summaries := tfvalue.Map(summaryType, byName, func(t catalog.StoredTable) tftypes.Value {
		return storedTableAttributes(t, summaryType).Value(summaryType)
	})
	return tfvalue.Object{"names": tfvalue.Texts(names), "view_names": tfvalue.Texts(viewNames), "tables": summaries}, err
}

func (q query) matchingTables(ctx context.Context, database string) ([]catalog.StoredTable, error) {
	// A server lists no tables, rather than failing, for a database that it lacks.
	if _, err := q.Database(ctx, database); err != nil {
		return nil, err
	}
	names, err := q.TableNames(ctx, database)
	if err != nil {
		return nil, err
	}
	return q.Tables(ctx, database, q.matching(names))
}
