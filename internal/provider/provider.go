// Package provider holds the provider's settings and the list of what it offers. The packages beneath
// it adapt the project to Terraform: those named tf<domain> offer one domain each, and the rest are what they share.
package provider

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/provider/backend"
	"terraform-provider-metastore/internal/provider/graceful"
	"terraform-provider-metastore/internal/provider/shortpath"
	"terraform-provider-metastore/internal/provider/strict"
	"terraform-provider-metastore/internal/provider/tfcatalog"
	"terraform-provider-metastore/internal/provider/tfclients"
	"terraform-provider-metastore/internal/provider/tfemr"
	"terraform-provider-metastore/internal/provider/tfschema"
	"terraform-provider-metastore/internal/store"
)

type metastoreProvider struct {
	version string
	// catalogStore, if set, takes the place of the metastore that the settings name.
	catalogStore store.Store
}

// New returns the provider as the framework sees it.
func New(version string) shortpath.Provider {
	return &metastoreProvider{version: version}
}

// NewServer returns the provider as Terraform sees it.
func NewServer(version string) shortpath.Framework {
	return Serve(New(version))
}

// NewServerOn returns a provider whose catalog is the given store, whatever its settings say. It is for tests.
func NewServerOn(catalogStore store.Store) shortpath.Framework {
	return Serve(&metastoreProvider{version: "test", catalogStore: catalogStore})
}

// Serve is NewServer for a provider that a test may have wrapped.
func Serve(p shortpath.Provider) shortpath.Framework {
	return Strict(newServer(p))
}

// NewDescribedServer returns the provider with its nested attributes as their schemas describe them. The reference is made from it.
func NewDescribedServer(version string) *shortpath.Server {
	return newServer(New(version))
}

// Strict has a described server refuse the keys that its nested attributes lack.
func Strict(described shortpath.Framework) shortpath.Framework {
	return strictSchemas().Wrap(described)
}

var strictSchemas = sync.OnceValue(func() *strict.Schemas {
	described, _ := NewDescribedServer("").GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{}) // Its faults are diagnostics.
	// CONTRIBUTING.md says why columns keep their types.
	return strict.NewSchemas(described, "columns", "partition_keys")
})

func newServer(p shortpath.Provider) *shortpath.Server {
	server := shortpath.NewServer(p, map[string]func() resource.Resource{
		"metastore_database":       tfcatalog.NewDatabaseResource,
		"metastore_table":          tfcatalog.NewTableResource,
		"metastore_view":           tfcatalog.NewViewResource,
		"metastore_iceberg_table":  tfcatalog.NewIcebergTableResource,
		"metastore_function":       tfcatalog.NewFunctionResource,
		"metastore_partitions":     tfcatalog.NewPartitionsResource,
		"metastore_ddl":            tfcatalog.NewDDLResource,
		"metastore_partition_sync": tfcatalog.NewPartitionSyncResource,
	})
	server.Framework = graceful.Wrap(server.Framework)
	return server
}

func (p *metastoreProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "metastore"
	resp.Version = p.version
}

func (p *metastoreProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	attributes := thriftAttributes()
	maps.Copy(attributes, sqlAttributes())
	maps.Copy(attributes, awsAttributes())
	attributes["glue"] = glueAttribute()
	attributes["storage"] = storageAttribute()
	attributes["engines"] = enginesAttribute()
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages the objects of a Hive Metastore or the Glue Data Catalog, the SQL schema behind a Hive Metastore, and the jobs that use them. " +
			"Every setting is optional, and the provider connects to a server only when a resource needs it.",
		Attributes: attributes,
	}
}

// Configure never dials and never fails on an unknown value: each backend connects on first use.
func (p *metastoreProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	if !req.Config.Raw.IsFullyKnown() && req.ClientCapabilities.DeferralAllowed {
		resp.Deferred = &provider.Deferred{Reason: provider.DeferredReasonProviderConfigUnknown}
		return
	}

	b := &backend.Backends{}
	b.Thrift = configureThrift(ctx, req.Config, &resp.Diagnostics)
	b.AWS = configureAWS(ctx, req.Config, p.version, &resp.Diagnostics)
	b.Glue = configureGlue(ctx, req.Config, b, &resp.Diagnostics)
	b.SQL = configureSQL(ctx, req.Config, b.AWS, &resp.Diagnostics)
	files := configureStorage(ctx, req.Config, b, &resp.Diagnostics)
	if p.catalogStore != nil {
		b.Catalog = lifecycle.NewSessionOn(p.catalogStore, files)
	} else {
		b.Catalog = b.NewSession(files)
		b.Catalog.WaitForResources(2 * time.Second)
	}
	b.Catalog.ListEngines(configureEngines(ctx, req.Config, &resp.Diagnostics))

	resp.ResourceData = b
	resp.DataSourceData = b
	resp.EphemeralResourceData = b
	resp.ActionData = b
	resp.ListResourceData = b
}

func (p *metastoreProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		tfschema.NewSchemaResource,
		tfcatalog.NewDatabaseResource,
		tfcatalog.NewTableResource,
		tfcatalog.NewIcebergTableResource,
		tfcatalog.NewViewResource,
		tfcatalog.NewFunctionResource,
		tfcatalog.NewPartitionsResource,
		tfcatalog.NewDDLResource,
		tfcatalog.NewPartitionSyncResource,
		tfemr.NewJobTemplateResource,
	}
}

func (p *metastoreProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		tfcatalog.NewServerDataSource,
		tfcatalog.NewDatabaseDataSource,
		tfcatalog.NewDatabasesDataSource,
		tfcatalog.NewTableDataSource,
		tfcatalog.NewTablesDataSource,
		tfcatalog.NewPartitionsDataSource,
		tfcatalog.NewFilesDataSource,
		tfclients.NewClientConfigDataSource,
		tfemr.NewVirtualClusterDataSource,
		tfemr.NewSidecarPodDataSource,
	}
}

func (p *metastoreProvider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{
		tfcatalog.NewNormalizeTypeFunction,
		tfcatalog.NewParseDDLFunction,
		tfclients.NewParseSiteXMLFunction,
		tfclients.NewParsePropertiesFunction,
	}
}

func (p *metastoreProvider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{tfclients.NewClientConfigEphemeral}
}

func (p *metastoreProvider) Actions(context.Context) []func() action.Action {
	return []func() action.Action{tfemr.NewJobRunAction}
}

func (p *metastoreProvider) ListResources(context.Context) []func() list.ListResource {
	return []func() list.ListResource{
		tfcatalog.NewDatabaseList,
		tfcatalog.NewTableList,
		tfcatalog.NewIcebergTableList,
		tfcatalog.NewViewList,
		tfcatalog.NewFunctionList,
		tfemr.NewJobTemplateList,
	}
}

// settingsKnown reports whether the named top-level provider attributes hold no unknown value.
func settingsKnown(config tfsdk.Config, names ...string) bool {
	var attributes map[string]tftypes.Value
	if err := config.Raw.As(&attributes); err != nil {
		return false
	}
	for _, name := range names {
		if !attributes[name].IsFullyKnown() {
			return false
		}
	}
	return true
}
