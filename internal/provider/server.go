package provider

import (
	"bytes"
	"context"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// frameworkServer names every group of calls that the framework serves, so that a wrapper hides none.
type frameworkServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ActionServer
	tfprotov6.ListResourceServer
}

// shortPathServer serves the four calls of a plan, for the resources that come in thousands, by
// calling the resource's own methods. The framework would first walk every column and partition
// a dozen times, in search of validators, plan modifiers and custom types that these schemas do
// not have, and that costs more than all the rest of a plan.
//
// Its answers are the framework's. Whatever is unusual or malformed, it leaves to the framework.
type shortPathServer struct {
	frameworkServer
	provider  *watchedProvider
	resources map[string]*plainResource
}

// NewServer returns the provider as Terraform sees it.
func NewServer(version string) tfprotov6.ProviderServer {
	p := &watchedProvider{metastoreProvider: &metastoreProvider{version: version}}
	framework, _ := providerserver.NewProtocol6(p)().(frameworkServer)
	return &shortPathServer{frameworkServer: framework, provider: p, resources: map[string]*plainResource{
		"metastore_table":      describePlain(newTableResource),
		"metastore_view":       describePlain(newViewResource),
		"metastore_partitions": describePlain(newPartitionsResource),
	}}
}

// watchedProvider keeps the backends that it hands to the framework. There are none while the
// provider is unconfigured or deferred.
type watchedProvider struct {
	*metastoreProvider
	backends atomic.Pointer[backends]
}

func (p *watchedProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	p.metastoreProvider.Configure(ctx, req, resp)
	configured, _ := resp.ResourceData.(*backends)
	p.backends.Store(configured)
}

func (s *shortPathServer) begin(typeName string) (*directCall, bool) {
	plain, ok := s.resources[typeName]
	return &directCall{plainResource: plain, backends: s.provider.backends.Load()}, ok
}

func (s *shortPathServer) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	call, ok := s.begin(req.TypeName)
	if !ok {
		return s.frameworkServer.ValidateResourceConfig(ctx, req)
	}
	config := call.decode(req.Config, call.valueType)
	if call.failed || !setsWhatItShould(call.schema.Attributes, config) {
		return s.frameworkServer.ValidateResourceConfig(ctx, req)
	}
	var resp resource.ValidateConfigResponse
	call.instance(ctx).ValidateConfig(ctx, resource.ValidateConfigRequest{Config: tfsdk.Config{Schema: call.schema, Raw: config}}, &resp)
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: protocolDiagnostics(resp.Diagnostics)}, nil
}

func (s *shortPathServer) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	call, ok := s.begin(req.TypeName)
	if !ok || req.RawState == nil || req.Version != call.schema.Version {
		return s.frameworkServer.UpgradeResourceState(ctx, req)
	}
	state, err := req.RawState.Unmarshal(call.valueType)
	if err != nil {
		return s.frameworkServer.UpgradeResourceState(ctx, req)
	}
	upgraded, err := tfprotov6.NewDynamicValue(call.valueType, state)
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &upgraded}, err
}

func (s *shortPathServer) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	call, ok := s.begin(req.TypeName)
	if !ok || call.backends == nil {
		return s.frameworkServer.ReadResource(ctx, req)
	}
	state := tfsdk.State{Schema: call.schema, Raw: call.decode(req.CurrentState, call.valueType)}
	in := resource.ReadRequest{State: state, Identity: call.decodeIdentity(req.CurrentIdentity)}
	out := resource.ReadResponse{State: state, Identity: call.decodeIdentity(req.CurrentIdentity)}
	decodePrivate(ctx, call, req.Private, &in.Private, &out.Private)
	if call.failed {
		return s.frameworkServer.ReadResource(ctx, req)
	}

	call.instance(ctx).Read(ctx, in, &out)
	resp := &tfprotov6.ReadResourceResponse{
		NewState:    call.encodeChanged(out.State.Raw, state.Raw, req.CurrentState),
		NewIdentity: call.encodeIdentity(out.Identity),
		Private:     req.Private,
		Diagnostics: protocolDiagnostics(out.Diagnostics),
	}
	// Only the framework can encode private state.
	if call.failed || !out.Private.Equal(in.Private) {
		return s.frameworkServer.ReadResource(ctx, req)
	}
	return resp, nil
}

func (s *shortPathServer) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	call, ok := s.begin(req.TypeName)
	if !ok || call.backends == nil {
		return s.frameworkServer.PlanResourceChange(ctx, req)
	}
	config, state := call.decode(req.Config, call.valueType), call.decode(req.PriorState, call.valueType)
	proposed := state
	if !sameEncoding(req.ProposedNewState, req.PriorState) {
		proposed = call.decode(req.ProposedNewState, call.valueType)
	}
	in := resource.ModifyPlanRequest{
		Config:   tfsdk.Config{Schema: call.schema, Raw: config},
		State:    tfsdk.State{Schema: call.schema, Raw: state},
		Plan:     tfsdk.Plan{Schema: call.schema, Raw: call.draftPlan(ctx, config, state, proposed)},
		Identity: call.decodeIdentity(req.PriorIdentity),
	}
	out := resource.ModifyPlanResponse{Plan: in.Plan, Identity: call.decodeIdentity(req.PriorIdentity)}
	decodePrivate(ctx, call, req.PriorPrivate, &in.Private, &out.Private)
	if call.failed {
		return s.frameworkServer.PlanResourceChange(ctx, req)
	}

	call.instance(ctx).ModifyPlan(ctx, in, &out)
	resp := &tfprotov6.PlanResourceChangeResponse{
		PlannedState:    call.encodeChanged(out.Plan.Raw, state, req.PriorState),
		PlannedIdentity: call.encodeIdentity(out.Identity),
		PlannedPrivate:  req.PriorPrivate,
		Diagnostics:     protocolDiagnostics(out.Diagnostics),
	}
	for _, at := range out.RequiresReplace {
		resp.RequiresReplace = append(resp.RequiresReplace, protocolPath(at))
	}
	if call.failed || !out.Private.Equal(in.Private) {
		return s.frameworkServer.PlanResourceChange(ctx, req)
	}
	return resp, nil
}

func sameEncoding(a, b *tfprotov6.DynamicValue) bool {
	return a != nil && b != nil && bytes.Equal(a.MsgPack, b.MsgPack) && bytes.Equal(a.JSON, b.JSON)
}
