package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-metastore/internal/hmsclient"
)

func newDatabaseDataSource() datasource.DataSource {
	return &catalogDataSource{
		name:        "database",
		description: "An existing database.",
		read:        readDatabase,
		attributes: map[string]schema.Attribute{
			"name":             requiredText("The name, in any case."),
			"id":               computedText("The name, in lower case."),
			"comment":          computedText("The description."),
			"location":         computedText("The default parent directory of new tables."),
			"managed_location": computedText("The parent directory of managed tables, on Hive 4."),
			"owner":            computedText("The owner."),
			"parameters":       computedTextMap("All properties."),
		},
	}
}

func readDatabase(ctx context.Context, client *hmsclient.Client, config object, _ *diag.Diagnostics) (object, error) {
	stored, err := client.Database(ctx, config.text("name"))
	return databaseAttributes(stored).with(object{"id": textValue(stored.Name)}), err
}

func newDatabasesDataSource() datasource.DataSource {
	return &catalogDataSource{
		name:        "databases",
		description: "The names of the databases.",
		read:        readDatabases,
		attributes: map[string]schema.Attribute{
			"name_regex": optionalText(nameRegexDescription),
			"names":      computedTextList("The names, in order."),
		},
	}
}

func readDatabases(ctx context.Context, client *hmsclient.Client, config object, diags *diag.Diagnostics) (object, error) {
	names, err := client.DatabaseNames(ctx)
	return object{"names": textsValue(matchingNames(names, config, diags))}, err
}
