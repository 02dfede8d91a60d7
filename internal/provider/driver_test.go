package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// A driver makes the calls that Terraform makes, and keeps state by the same rules. It is for
// tests with hundreds of applies, where starting Terraform each time would take too long.
type driver struct {
	newServer func() tfprotov6.ProviderServer
	// state is in the order of creation.
	state []*drivenResource
}

// literal is a value as JSON would spell it.
type literal = map[string]any

// A declaration is a resource block. Each depends on those before it.
type declaration struct {
	address string
	config  literal
}

type drivenResource struct {
	address  string
	value    *tfprotov6.DynamicValue
	identity *tfprotov6.ResourceIdentityData
	private  []byte
	tainted  bool
}

func typeNameOf(address string) string {
	typeName, _, _ := strings.Cut(address, ".")
	return typeName
}

// A driverRun is one configured provider, as Terraform starts for a plan and again for its apply.
type driverRun struct {
	tfprotov6.ProviderServer
	schemas map[string]*tfprotov6.Schema
}

func (d *driver) start(ctx context.Context, settings literal) (driverRun, error) {
	server := d.newServer()
	schemas, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return driverRun{}, err
	}
	resp, err := server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{Config: encodeLiteral(settings, schemas.Provider)})
	if err != nil {
		return driverRun{}, err
	}
	return driverRun{server, schemas.ResourceSchemas}, errorIn(resp.Diagnostics)
}

func encodeLiteral(value literal, schema *tfprotov6.Schema) *tfprotov6.DynamicValue {
	text := must(json.Marshal(value))
	decoded := must(tfprotov6.RawState{JSON: text}.Unmarshal(schema.ValueType()))
	return new(must(tfprotov6.NewDynamicValue(schema.ValueType(), decoded)))
}

// must is for a conversion that only a mistake in a test can fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorIn(diagnostics []*tfprotov6.Diagnostic) (err error) {
	for _, d := range diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			err = errors.Join(err, fmt.Errorf("%s: %s", d.Summary, d.Detail))
		}
	}
	return err
}

func (run driverRun) attributes(address string, encoded *tfprotov6.DynamicValue) object {
	return objectOf(must(encoded.Unmarshal(run.schemas[typeNameOf(address)].ValueType())))
}

func (run driverRun) absent(address string) *drivenResource {
	return &drivenResource{address: address, value: encodeLiteral(nil, run.schemas[typeNameOf(address)])}
}

// refresh returns the state as the server has it.
func (run driverRun) refresh(ctx context.Context, state []*drivenResource) (refreshed []*drivenResource, err error) {
	for _, r := range state {
		resp := must(run.ReadResource(ctx, &tfprotov6.ReadResourceRequest{
			TypeName: typeNameOf(r.address), CurrentState: r.value, CurrentIdentity: r.identity, Private: r.private,
		}))
		if err := errorIn(resp.Diagnostics); err != nil {
			return nil, err
		}
		if run.attributes(r.address, resp.NewState) != nil {
			refreshed = append(refreshed, &drivenResource{r.address, resp.NewState, resp.NewIdentity, resp.Private, r.tainted})
		}
	}
	return refreshed, nil
}

// propose merges a configuration, nil for a destroy, with the computed values of the state.
func (run driverRun) propose(prior *drivenResource, config literal) *tfprotov6.PlanResourceChangeRequest {
	schema := run.schemas[typeNameOf(prior.address)]
	req := &tfprotov6.PlanResourceChangeRequest{
		TypeName: typeNameOf(prior.address), Config: encodeLiteral(config, schema),
		PriorState: prior.value, PriorIdentity: prior.identity, PriorPrivate: prior.private,
	}
	req.ProposedNewState = req.Config
	proposed, recorded := run.attributes(prior.address, req.Config), run.attributes(prior.address, prior.value)
	if proposed == nil || recorded == nil {
		return req
	}
	for _, attribute := range schema.Block.Attributes {
		if attribute.Computed && proposed[attribute.Name].IsNull() {
			proposed[attribute.Name] = recorded[attribute.Name]
		}
	}
	req.ProposedNewState = new(must(tfprotov6.NewDynamicValue(schema.ValueType(), proposed.value(schema.ValueType()))))
	return req
}

// A drivenChange is one planned create, update or destroy.
type drivenChange struct {
	address string
	apply   *tfprotov6.ApplyResourceChangeRequest
}

func (run driverRun) planOne(ctx context.Context, prior *drivenResource, config literal) (drivenChange, error) {
	req := run.propose(prior, config)
	resp := must(run.PlanResourceChange(ctx, req))
	err := errorIn(resp.Diagnostics)
	if len(resp.RequiresReplace) > 0 {
		err = errors.Join(err, fmt.Errorf("%s would be replaced for %v", prior.address, resp.RequiresReplace))
	}
	return drivenChange{prior.address, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: req.TypeName, Config: req.Config, PriorState: prior.value,
		PlannedState: resp.PlannedState, PlannedIdentity: resp.PlannedIdentity, PlannedPrivate: resp.PlannedPrivate,
	}}, err
}

// plan refreshes the state, and returns the destroys, newest first, and then the other changes.
func (d *driver) plan(ctx context.Context, settings literal, declared []declaration) (changes []drivenChange, err error) {
	run, err := d.start(ctx, settings)
	if err != nil {
		return nil, err
	}
	refreshed, err := run.refresh(ctx, d.state)
	if err != nil {
		return nil, err
	}
	d.state = refreshed

	kept := map[string]*drivenResource{}
	for _, r := range slices.Backward(d.state) {
		if !r.tainted && slices.ContainsFunc(declared, func(block declaration) bool { return block.address == r.address }) {
			kept[r.address] = r
			continue
		}
		change, err := run.planOne(ctx, r, nil)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	for _, block := range declared {
		prior := kept[block.address]
		if prior == nil {
			prior = run.absent(block.address)
		}
		change, err := run.planOne(ctx, prior, block.config)
		if err != nil {
			return nil, err
		}
		if !sameAttributes(run.attributes(block.address, change.apply.PlannedState), run.attributes(block.address, prior.value)) {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// apply plans and applies. It stops at the first error, and once ctx has ended, as after Ctrl-C.
func (d *driver) apply(ctx context.Context, settings literal, declared []declaration) error {
	changes, err := d.plan(ctx, settings, declared)
	if err != nil {
		return err
	}
	run, err := d.start(ctx, settings)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := d.applyOne(ctx, run, change); err != nil {
			return fmt.Errorf("%s: %w", change.address, err)
		}
	}
	return nil
}

func (d *driver) applyOne(ctx context.Context, run driverRun, change drivenChange) error {
	resp := must(run.ApplyResourceChange(ctx, change.apply))
	err := errorIn(resp.Diagnostics)
	result := &drivenResource{address: change.address, value: resp.NewState, identity: resp.NewIdentity, private: resp.Private}
	values := run.attributes(change.address, resp.NewState)
	at := slices.IndexFunc(d.state, func(r *drivenResource) bool { return r.address == change.address })
	switch {
	case values == nil && err == nil:
		d.state = slices.Delete(d.state, at, at+1)
	case values == nil:
	case at < 0:
		result.tainted = err != nil
		d.state = append(d.state, result)
	default:
		result.tainted = d.state[at].tainted
		d.state[at] = result
	}
	return err
}
