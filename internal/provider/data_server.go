package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
)

func newServerDataSource() datasource.DataSource {
	return &catalogDataSource{
		name:        "server",
		description: "The metastore that the provider is connected to.",
		read:        readServer,
		attributes: map[string]schema.Attribute{
			"major_version":       computedInteger("Hive's major version, found from the methods that the server has."),
			"reported_version":    computedText("The version that the server gives. Every release before Hive 4 says `3.0`."),
			"catalogs":            computedTextList("The names of the catalogs. Before Hive 3 there are none."),
			"warehouse_dir":       computedText("The server's `hive.metastore.warehouse.dir`."),
			"checks_type_changes": computedFlag("The server's `" + catalog.TypeCheckSetting + "`."),
		},
	}
}

func readServer(ctx context.Context, client *hmsclient.Client, _ object, _ *diag.Diagnostics) (object, error) {
	server, err := client.Server(ctx)
	if err != nil {
		return nil, err
	}
	catalogs, err := client.Catalogs(ctx)
	if err != nil {
		return nil, err
	}
	warehouse, err := client.Setting(ctx, "hive.metastore.warehouse.dir")
	return object{
		"major_version":       integerValue(int64(server.Generation)),
		"reported_version":    textValue(server.ReportedVersion),
		"catalogs":            textsValue(catalogs),
		"warehouse_dir":       optionalTextValue(warehouse),
		"checks_type_changes": flagValue(server.ChecksTypeChanges),
	}, err
}
