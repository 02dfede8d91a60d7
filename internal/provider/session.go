package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/provider/backend"
	"terraform-provider-metastore/internal/provider/strict"
)

// SessionFor validates and configures the provider as Terraform would. The settings are its arguments, as a JSON object.
func SessionFor(ctx context.Context, version string, settings []byte) (*lifecycle.Session, error) {
	p := New(version)
	var described provider.SchemaResponse
	p.Schema(ctx, provider.SchemaRequest{}, &described)
	valueType := described.Schema.Type().TerraformType(ctx)
	encoded, err := strict.ReadJSON(settings, valueType)
	if err != nil {
		return nil, fmt.Errorf("the settings are not the provider's arguments: %w", err)
	}
	config, err := encoded.Unmarshal(valueType)
	if err != nil {
		return nil, err
	}
	validated, err := NewDescribedServer(version).ValidateProviderConfig(ctx, &tfprotov6.ValidateProviderConfigRequest{Config: encoded})
	if err != nil {
		return nil, err
	}
	for _, d := range validated.Diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			return nil, fmt.Errorf("%s: %s", d.Summary, d.Detail)
		}
	}
	var configured provider.ConfigureResponse
	p.Configure(ctx, provider.ConfigureRequest{Config: tfsdk.Config{Schema: described.Schema, Raw: config}}, &configured)
	if refusals := configured.Diagnostics.Errors(); len(refusals) > 0 {
		return nil, fmt.Errorf("%s: %s", refusals[0].Summary(), refusals[0].Detail())
	}
	backends, _ := configured.ResourceData.(*backend.Backends)
	return backends.Session(), nil
}
