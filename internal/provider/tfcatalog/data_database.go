package tfcatalog

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

// NewDatabaseDataSource returns the data source metastore_database.
func NewDatabaseDataSource() datasource.DataSource {
	return &catalogDataSource{
		name:        "database",
		description: "Reads a database that exists.",
		read:        readDatabase,
		attributes: map[string]schema.Attribute{
			"name":             attribute.RequiredText("The database's name, in any letter case."),
			"id":               computedText("The database's name in lower case."),
			"comment":          computedText("The database's description."),
			"location":         computedText("The directory in which new tables get their directories by default."),
			"managed_location": computedText("The directory in which managed tables get their directories. Only Hive 4 has this setting."),
			"owner":            computedText("The database's owner."),
			"parameters":       computedTextMap("All of the database's properties. Secrets are redacted."),
		},
	}
}

func readDatabase(ctx context.Context, q query) (tfvalue.Object, error) {
	stored, err := q.Database(ctx, q.config.Text("name"))
	return tfvalue.Encode(plan.DatabaseOf(stored.Redacted()), q.result), err
}

// NewDatabasesDataSource returns the data source metastore_databases.
func NewDatabasesDataSource() datasource.DataSource {
	return &catalogDataSource{
		name:        "databases",
		description: "Lists the databases of the metastore.",
		read:        readDatabases,
		attributes: map[string]schema.Attribute{
			"name_regex": attribute.OptionalText(nameRegexDescription),
			"names":      computedTextList("The names of the databases, sorted."),
		},
	}
}

func readDatabases(ctx context.Context, q query) (tfvalue.Object, error) {
	names, err := q.DatabaseNames(ctx)
	return tfvalue.Object{"names": tfvalue.Texts(q.matching(names))}, err
}
