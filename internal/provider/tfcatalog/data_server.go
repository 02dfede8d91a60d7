package tfcatalog

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hiverelease"
	"terraform-provider-metastore/internal/provider/tfvalue"
	"terraform-provider-metastore/internal/textcheck"
)

// NewServerDataSource returns the data source metastore_server.
func NewServerDataSource() datasource.DataSource {
	return &catalogDataSource{
		name:        "server",
		description: "The metastore that the provider is connected to.",
		read:        readServer,
		attributes: map[string]schema.Attribute{
			"store":               computedText("The kind of catalog: `hive` or `glue`."),
			"catalog":             computedText("The catalog that the provider works in, as identities name it. In Glue that is `glue:REGION:ACCOUNT`."),
			"major_version":       computedInteger("Hive's major version, found from the methods that the server has. In Glue it is 0."),
			"reported_version":    computedText("The version that the server gives. Every release before Hive 4 says `3.0`, and Glue says nothing."),
			"catalogs":            computedTextList("The names of the catalogs. Before Hive 3, and in Glue, there are none."),
			"warehouse_dir":       computedText("The server's `hive.metastore.warehouse.dir`. Glue has none."),
			"checks_type_changes": computedFlag("The server's `" + hiverelease.TypeCheckSetting + "`."),
		},
	}
}

func readServer(ctx context.Context, q query) (tfvalue.Object, error) {
	server, err := q.Server(ctx)
	if err != nil {
		return nil, err
	}
	catalogs, err := q.Catalogs(ctx)
	if err != nil {
		return nil, err
	}
	kind := "hive"
	if catalog.IsGlueCatalogName(q.Catalog) {
		kind = "glue"
	}
	warehouse, err := q.Warehouse(ctx)
	return tfvalue.Object{
		"store":               tfvalue.Text(kind),
		"catalog":             tfvalue.Text(q.Catalog),
		"major_version":       tfvalue.Integer(int64(server.MajorVersion)),
		"reported_version":    tfvalue.Text(server.ReportedVersion),
		"catalogs":            tfvalue.Texts(catalogs),
		"warehouse_dir":       tfvalue.OptionalText(textcheck.RedactCredentials(warehouse.Root)),
		"checks_type_changes": tfvalue.Flag(server.TypeCheck != nil),
	}, err
}
