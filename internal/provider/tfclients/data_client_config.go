package tfclients

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"terraform-provider-metastore/internal/provider/backend"
	"terraform-provider-metastore/internal/provider/earlycheck"
)

var _ datasource.DataSourceWithValidateConfig = (*clientConfigDataSource)(nil)

type clientConfigDataSource struct {
	backend.DataSourceBase
}

// NewClientConfigDataSource returns the data source metastore_client_config.
func NewClientConfigDataSource() datasource.DataSource { return &clientConfigDataSource{} }

func (d *clientConfigDataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_client_config"
}

func (d *clientConfigDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Renders the settings with which Hive, Spark, Beam, Oozie, Trino and Flink connect to a metastore. " +
			"The data source also checks for mistakes that would make their jobs fail. It never contacts a Hive Metastore, and it takes no secret.",
		Attributes: map[string]schema.Attribute{},
	}
	for name, attribute := range clientConfigAttributes(false) {
		resp.Schema.Attributes[name] = attribute
	}
}

func (d *clientConfigDataSource) ValidateConfig(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	var model clientConfigModel
	complete := earlycheck.ReadWithStandIns(ctx, req.Config, &model, &resp.Diagnostics)
	checkClientTexts(req.Config, true, model.WarnOnly, &resp.Diagnostics)
	if complete && !resp.Diagnostics.HasError() {
		checkClientEarly(model.client(), model.WarnOnly, &resp.Diagnostics)
	}
}

func (d *clientConfigDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var model clientConfigModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &model)...)
	if resp.Diagnostics.HasError() {
		return
	}
	model.clientResultsModel = renderClient(ctx, d.Backends, model.client(), model.WarnOnly, &resp.Diagnostics)
	if !resp.Diagnostics.HasError() {
		resp.Diagnostics.Append(resp.State.Set(ctx, &model)...)
	}
}
