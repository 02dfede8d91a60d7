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
		description: "Describes the metastore that the provider is connected to.",
		read:        readServer,
		attributes: map[string]schema.Attribute{
			"store":               computedText("The kind of metastore, which is `hive` or `glue`."),
			"catalog":             computedText("The catalog that the provider works in, as it appears in the identity of a resource. In Glue the form is `glue:REGION:ACCOUNT`."),
			"major_version":       computedInteger("Hive's major version, which the provider finds from the methods that the server has. For Glue it is 0."),
			"reported_version":    computedText("The version that the server reports. Every release before Hive 4 reports `3.0`, and Glue reports no version."),
			"catalogs":            computedTextList("The names of the catalogs. The list is empty before Hive 3 and for Glue."),
			"warehouse_dir":       computedText("The server's `hive.metastore.warehouse.dir`. Glue has no warehouse directory."),
			"checks_type_changes": computedFlag("Whether the server refuses incompatible changes of type, which is its setting `" + hiverelease.TypeCheckSetting + "`."),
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
