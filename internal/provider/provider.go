// Package provider adapts the project's packages to Terraform: it converts values, calls one
// operation and reports the outcome. It is the only package that imports the plugin framework.
package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

var (
	_ provider.ProviderWithActions            = (*metastoreProvider)(nil)
	_ provider.ProviderWithEphemeralResources = (*metastoreProvider)(nil)
	_ provider.ProviderWithFunctions          = (*metastoreProvider)(nil)
	_ provider.ProviderWithListResources      = (*metastoreProvider)(nil)
)

type metastoreProvider struct {
	version string
}

func (p *metastoreProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "metastore"
	resp.Version = p.version
}

func (p *metastoreProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	attributes := thriftAttributes()
	maps.Copy(attributes, sqlAttributes())
	maps.Copy(attributes, awsAttributes())
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages a Hive Metastore: its SQL schema, its catalog, and the jobs that use it. " +
			"Every part of the configuration is optional and connects on first use.",
		Attributes: attributes,
	}
}

// Configure never dials and never fails on an unknown value: each backend connects on first use.
func (p *metastoreProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	if !req.Config.Raw.IsFullyKnown() && req.ClientCapabilities.DeferralAllowed {
		resp.Deferred = &provider.Deferred{Reason: provider.DeferredReasonProviderConfigUnknown}
		return
	}

	b := &backends{}
	b.thrift = configureThrift(ctx, req.Config, &resp.Diagnostics)
	b.aws = configureAWS(ctx, req.Config, p.version, &resp.Diagnostics)
	b.sql = configureSQL(ctx, req.Config, b.aws, &resp.Diagnostics)

	resp.ResourceData = b
	resp.DataSourceData = b
	resp.EphemeralResourceData = b
	resp.ActionData = b
	resp.ListResourceData = b
}

func (p *metastoreProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		newSchemaResource, newDatabaseResource, newTableResource, newViewResource, newPartitionsResource,
		func() resource.Resource { return &jobTemplateResource{} },
	}
}

func (p *metastoreProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		newServerDataSource, newDatabaseDataSource, newDatabasesDataSource, newTableDataSource, newTablesDataSource,
		newPartitionsDataSource, newClientConfigDataSource,
		func() datasource.DataSource { return &virtualClusterDataSource{} },
		func() datasource.DataSource { return &sidecarPodDataSource{} },
	}
}

func (p *metastoreProvider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{newNormalizeTypeFunction, newParseDDLFunction, newParseSiteXMLFunction, newParsePropertiesFunction}
}

func (p *metastoreProvider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{newClientConfigEphemeral}
}

func (p *metastoreProvider) Actions(context.Context) []func() action.Action {
	return []func() action.Action{func() action.Action { return &jobRunAction{} }}
}

func (p *metastoreProvider) ListResources(context.Context) []func() list.ListResource {
	return []func() list.ListResource{
		newDatabaseList, newTableList, newViewList,
		func() list.ListResource { return &jobTemplateResource{} },
	}
}
