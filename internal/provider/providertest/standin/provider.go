package standin

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// A Provider makes the servers of a provider, and has its schemas. Workspaces can share one.
type Provider struct {
	newServer func() tfprotov6.ProviderServer
	settings  *schema
	resources map[string]*schema
}

// NewProvider reads the schemas, which costs more than several plans.
func NewProvider(ctx context.Context, newServer func() tfprotov6.ProviderServer) (*Provider, error) {
	resp, err := newServer().GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	p := &Provider{newServer: newServer, resources: map[string]*schema{dataTypeName: dataSchema}}
	if p.settings, err = readSchema(resp.Provider.Block.Attributes); err != nil {
		return nil, err
	}
	for typeName, described := range resp.ResourceSchemas {
		s, err := readSchema(described.Block.Attributes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", typeName, err)
		}
		s.version, p.resources[typeName] = described.Version, s
	}
	return p, nil
}

// With returns the provider with another source of servers, which have the same schemas.
func (p *Provider) With(newServer func() tfprotov6.ProviderServer) *Provider {
	return &Provider{newServer: newServer, settings: p.settings, resources: p.resources}
}

// A process is one configured provider. Terraform starts one for a plan, and another for its apply.
type process struct {
	server  tfprotov6.ProviderServer
	schemas map[string]*schema
	// applying makes each plan offer deferral, which Terraform does only in an apply.
	applying bool
}

func (p *Provider) start(ctx context.Context, c *configuration) (*process, Diagnostics) {
	settings := c.settings
	if settings == nil {
		settings = &block{}
	}
	config, err := p.settings.evaluate(settings, nil)
	if err != nil {
		return nil, failure("", "Invalid provider configuration", "%v", err)
	}
	server := p.newServer()
	resp, err := server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{Config: config.encoded})
	if err != nil {
		return nil, callFailed("", err)
	}
	return &process{server: server, schemas: p.resources}, diagnosticsOf("", resp.Diagnostics)
}

func callFailed(address string, err error) Diagnostics {
	return providerBug(address, "no valid answer", err)
}

func diagnosticsOf(address string, reported []*tfprotov6.Diagnostic) (ds Diagnostics) {
	for _, d := range reported {
		ds = append(ds, Diagnostic{Address: address, Summary: d.Summary, Detail: d.Detail, Warning: d.Severity == tfprotov6.DiagnosticSeverityWarning})
	}
	return ds
}

func (p *process) schemaOf(address string) *schema {
	return p.schemas[typeNameOf(address)]
}

func (p *process) validate(ctx context.Context, address string, config value) Diagnostics {
	if isData(address) {
		return nil
	}
	resp, err := p.server.ValidateResourceConfig(ctx, &tfprotov6.ValidateResourceConfigRequest{TypeName: typeNameOf(address), Config: config.encoded})
	if err != nil {
		return callFailed(address, err)
	}
	return diagnosticsOf(address, resp.Diagnostics)
}

// refresh returns an object that does not exist if the provider finds it gone.
func (p *process) refresh(ctx context.Context, address string, o object) (object, Diagnostics) {
	if isData(address) || !o.exists() {
		return o, nil
	}
	resp, err := p.server.ReadResource(ctx, &tfprotov6.ReadResourceRequest{
		TypeName: typeNameOf(address), CurrentState: o.value.encoded, CurrentIdentity: o.identity, Private: o.private,
	})
	if err != nil {
		return o, callFailed(address, err)
	}
	o.identity, o.private = resp.NewIdentity, resp.Private
	return p.withAnswer(address, o, resp.NewState, resp.Diagnostics)
}

// withAnswer gives an object the value that the provider has returned.
func (p *process) withAnswer(address string, o object, answer *tfprotov6.DynamicValue, reported []*tfprotov6.Diagnostic) (object, Diagnostics) {
	decoded, err := p.schemaOf(address).decode(answer, o.value)
	if err != nil {
		return o, callFailed(address, err)
	}
	o.value = decoded
	return o, diagnosticsOf(address, reported)
}

func (p *process) importObject(ctx context.Context, address, id string) (object, Diagnostics) {
	resp, err := p.server.ImportResourceState(ctx, &tfprotov6.ImportResourceStateRequest{TypeName: typeNameOf(address), ID: id})
	if err != nil {
		return object{}, callFailed(address, err)
	}
	if ds := diagnosticsOf(address, resp.Diagnostics); ds.HasError() {
		return object{}, ds
	}
	if len(resp.ImportedResources) != 1 {
		return object{}, callFailed(address, fmt.Errorf("the import returned %d resources", len(resp.ImportedResources)))
	}
	found := resp.ImportedResources[0]
	return p.withAnswer(address, object{identity: found.Identity, private: found.Private}, found.State, resp.Diagnostics)
}

// convert carries an object over to a resource of another type.
func (p *process) convert(ctx context.Context, from, to string, o object) (object, Diagnostics) {
	var req tfprotov6.MoveResourceStateRequest
	if o.foreign != nil {
		req, o.foreign = *o.foreign, nil
	} else {
		source := p.schemaOf(from)
		spelled, err := ctyjson.Marshal(o.value.Value, source.exact)
		if err != nil {
			return o, callFailed(from, err)
		}
		req.SourceSchemaVersion, req.SourceState = source.version, &tfprotov6.RawState{JSON: spelled}
	}
	req.SourceTypeName, req.SourcePrivate, req.TargetTypeName = typeNameOf(from), o.private, typeNameOf(to)
	resp, err := p.server.MoveResourceState(ctx, &req)
	if err != nil {
		return o, callFailed(to, err)
	}
	o.identity, o.private = resp.TargetIdentity, resp.TargetPrivate
	return p.withAnswer(to, o, resp.TargetState, resp.Diagnostics)
}

// plan makes one call, which for a null config plans a destroy. It reports whether the provider asks for a replacement.
func (p *process) plan(ctx context.Context, address string, prior object, config value) (planned object, replace bool, _ Diagnostics) {
	s := p.schemaOf(address)
	prior.value = s.orNull(prior.value)
	if isData(address) {
		return planData(prior, config), false, nil
	}
	resp, err := p.server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: typeNameOf(address), Config: config.encoded, ProposedNewState: s.propose(prior.value, config).encoded,
		PriorState: prior.value.encoded, PriorIdentity: prior.identity, PriorPrivate: prior.private,
		ClientCapabilities: &tfprotov6.PlanResourceChangeClientCapabilities{DeferralAllowed: p.applying},
	})
	if err != nil {
		return object{}, false, callFailed(address, err)
	}
	planned = object{value: prior.value, identity: resp.PlannedIdentity, private: resp.PlannedPrivate}
	planned, ds := p.withAnswer(address, planned, resp.PlannedState, resp.Diagnostics)
	if ds.HasError() {
		return object{}, false, ds
	}
	tolerated := resp.UnsafeToUseLegacyTypeSystem //nolint:staticcheck // Terraform heeds it.
	if err := s.checkPlanned(prior.value.Value, config.Value, planned.value.Value); err != nil && !tolerated {
		return object{}, false, append(ds, providerBug(address, "invalid plan", err)...)
	}
	// Terraform passes over an attribute that forces a replacement, if it does not change.
	changes := func(at *tftypes.AttributePath) bool {
		name, _ := at.NextStep().(tftypes.AttributeName)
		return prior.exists() && planned.exists() && !prior.value.GetAttr(string(name)).RawEquals(planned.value.GetAttr(string(name)))
	}
	return planned, slices.ContainsFunc(resp.RequiresReplace, changes), ds
}

// apply makes one create, update or destroy, and returns what the provider says is there now.
func (p *process) apply(ctx context.Context, address string, prior, config value, planned object) (object, Diagnostics) {
	s := p.schemaOf(address)
	if isData(address) {
		return applyData(address, planned), nil
	}
	resp, err := p.server.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: typeNameOf(address), Config: s.orNull(config).encoded, PriorState: s.orNull(prior).encoded,
		PlannedState: s.orNull(planned.value).encoded, PlannedIdentity: planned.identity, PlannedPrivate: planned.private,
	})
	if err != nil {
		return object{}, callFailed(address, err)
	}
	return p.withAnswer(address, object{identity: resp.NewIdentity, private: resp.Private}, resp.NewState, resp.Diagnostics)
}
