package tfclients

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/provider/backend"
	"terraform-provider-metastore/internal/provider/earlycheck"
)

var (
	_ ephemeral.EphemeralResourceWithConfigure      = (*clientConfigEphemeral)(nil)
	_ ephemeral.EphemeralResourceWithValidateConfig = (*clientConfigEphemeral)(nil)
)

type clientConfigEphemeral struct {
	*backend.Backends
}

type clientConfigWithSecretsModel struct {
	clientConfigModel
	Secrets *clientSecretsModel `tfsdk:"secrets"`
}

func (m *clientConfigWithSecretsModel) client() clientconfig.Client {
	client := m.clientConfigModel.client()
	client.Secrets = m.Secrets.value()
	return client
}

// NewClientConfigEphemeral returns the ephemeral resource metastore_client_config.
func NewClientConfigEphemeral() ephemeral.EphemeralResource { return &clientConfigEphemeral{} }

func (e *clientConfigEphemeral) Metadata(_ context.Context, req ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_client_config"
}

func (e *clientConfigEphemeral) Configure(_ context.Context, req ephemeral.ConfigureRequest, _ *ephemeral.ConfigureResponse) {
	e.Backends, _ = req.ProviderData.(*backend.Backends)
}

func (e *clientConfigEphemeral) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Renders the same settings as the data source `metastore_client_config`, with passwords and keys written in. " +
			"Neither the arguments nor the results reach the plan or the state.",
		Attributes: map[string]schema.Attribute{},
	}
	for name, attribute := range clientConfigAttributes(true) {
		resp.Schema.Attributes[name] = attribute
	}
}

func (e *clientConfigEphemeral) ValidateConfig(ctx context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse) {
	var model clientConfigWithSecretsModel
	complete := earlycheck.ReadWithStandIns(ctx, req.Config, &model, &resp.Diagnostics)
	checkClientTexts(req.Config, false, model.WarnOnly, &resp.Diagnostics)
	if complete && !resp.Diagnostics.HasError() {
		checkClientEarly(model.client(), model.WarnOnly, &resp.Diagnostics)
	}
}

func (e *clientConfigEphemeral) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	var model clientConfigWithSecretsModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &model)...)
	if resp.Diagnostics.HasError() {
		return
	}
	model.clientResultsModel = renderClient(ctx, e.Backends, model.client(), model.WarnOnly, &resp.Diagnostics)
	if !resp.Diagnostics.HasError() {
		resp.Diagnostics.Append(resp.Result.Set(ctx, &model)...)
	}
}
