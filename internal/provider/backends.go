package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// backends holds the three systems that the provider talks to. Each connects on first use.
type backends struct {
	thrift *thriftBackend
	sql    *sqlBackend
	aws    *awsBackend
	run    catalogRun
}

// errUnresolved is a backend's answer while its settings are unknown. Treating them as unset
// instead could let an environment variable select a different server.
var errUnresolved = errors.New("the provider's configuration depends on values that are not known until apply")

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

// warnNotRefreshed explains why Read kept the prior state of the named object.
func warnNotRefreshed(diags *diag.Diagnostics, object string) {
	diags.AddWarning("Not refreshed",
		object+" was not compared with the server, because "+errUnresolved.Error()+". This plan cannot show its drift.")
}

// resourceBase gives a resource its backends. They are nil until the provider is configured.
type resourceBase struct {
	*backends
}

func (r *resourceBase) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.backends, _ = req.ProviderData.(*backends)
}

// dataSourceBase gives a data source its backends. They are nil until the provider is configured.
type dataSourceBase struct {
	*backends
}

func (d *dataSourceBase) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.backends, _ = req.ProviderData.(*backends)
}
