package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hiverelease"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/provider/report"
	"terraform-provider-metastore/internal/provider/shortpath"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

// NewServerForValidate is NewServer for the command terraform validate. It also checks the SQL files of each metastore_ddl.
//
// Terraform makes the same calls before each plan, apply and destroy, in a process of their own. Those must not get this server:
// a plan would read the files twice and report each warning twice, and a destroy would need the files.
func NewServerForValidate(version string) shortpath.Framework {
	p := New(version)
	return Strict(&validatingServer{Server: newServer(p), provider: p, assumed: hiverelease.AnyServer()})
}

type validatingServer struct {
	*shortpath.Server
	provider provider.Provider
	// Terraform configures no provider here. It validates the provider's block before its resources, unless the block is empty.
	assumed catalog.Server
	engines engines.Listed
}

func (s *validatingServer) ValidateProviderConfig(ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	var described provider.SchemaResponse
	s.provider.Schema(ctx, provider.SchemaRequest{}, &described)
	settings, err := req.Config.Unmarshal(described.Schema.Type().TerraformType(ctx))
	if err != nil {
		return nil, err
	}
	s.engines = configureEngines(ctx, tfsdk.Config{Schema: described.Schema, Raw: settings}, new(diag.Diagnostics)) // Its validators report a wrong name.
	if glue := tfvalue.ObjectOf(settings)["glue"]; !glue.IsKnown() {
		s.assumed = catalog.Server{}
	} else if !glue.IsNull() {
		s.assumed = catalog.GlueServer()
	}
	return s.Server.ValidateProviderConfig(ctx, req)
}

func (s *validatingServer) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	resp, err := s.Server.ValidateResourceConfig(ctx, req)
	isError := func(d *tfprotov6.Diagnostic) bool { return d.Severity == tfprotov6.DiagnosticSeverityError }
	if err != nil || req.TypeName != "metastore_ddl" || slices.ContainsFunc(resp.Diagnostics, isError) {
		return resp, err
	}
	valueType, _, _ := s.Types(req.TypeName)
	config, err := req.Config.Unmarshal(valueType)
	if err != nil {
		return nil, err
	}
	var diags diag.Diagnostics
	offline := lifecycle.NewOfflineSession(s.assumed, s.engines)
	report.In(problem.Remedy.InSQL, &diags, sqlfiles.Validate(ctx, offline, tfvalue.Decode(config, plan.DDL{})))
	resp.Diagnostics = append(resp.Diagnostics, report.ForProtocol(diags)...)
	return resp, nil
}
