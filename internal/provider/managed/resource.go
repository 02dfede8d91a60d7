// Package managed makes a Terraform resource of a schema and the operations in package lifecycle.
// Each method converts values, calls one operation and reports.
package managed

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/provider/backend"
	"terraform-provider-metastore/internal/provider/private"
	"terraform-provider-metastore/internal/provider/report"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

// Attributes is a struct of the plan engine's values.
type Attributes interface {
	Key() (catalog.Key, bool)
	Validate() problem.List
}

// Resource is a type of resource whose attributes are a V.
type Resource[V Attributes] struct {
	backend.ResourceBase
	// Name is the type's name after "metastore_".
	Name       string
	Describe   func() schema.Schema
	Identity   Identity
	Operations func(*lifecycle.Session) lifecycle.Operations[V]
	// InSQL is set for a resource that declares its objects in SQL, so that its remedies are worded for that.
	InSQL bool
	// InAWS is the type in hashicorp/aws that a moved block can come from, if there is one.
	InAWS string
	// Blank has the fields of V that are not attributes.
	Blank V
}

var (
	_ resource.ResourceWithConfigure      = (*Resource[plan.Table])(nil)
	_ resource.ResourceWithIdentity       = (*Resource[plan.Table])(nil)
	_ resource.ResourceWithImportState    = (*Resource[plan.Table])(nil)
	_ resource.ResourceWithModifyPlan     = (*Resource[plan.Table])(nil)
	_ resource.ResourceWithMoveState      = (*Resource[plan.Table])(nil)
	_ resource.ResourceWithValidateConfig = (*Resource[plan.Table])(nil)
)

// Metadata names the type.
func (r *Resource[V]) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + r.Name
	// A rename happens in place, and an identity of 0.1.0 gains its catalog.
	resp.ResourceBehavior.MutableIdentity = true
}

// Schema describes the attributes.
func (r *Resource[V]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = r.Describe()
}

// IdentitySchema describes the identity.
func (r *Resource[V]) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = r.Identity.schema()
}

// PrivateKeys lists what the resource may keep in private state.
func (r *Resource[V]) PrivateKeys() []string {
	return private.Keys[lifecycle.Memory]()
}

// ValidateConfig makes the checks that need no server.
func (r *Resource[V]) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	config := r.decode(req.Config.Raw)
	r.report(&resp.Diagnostics, plan.Waivers(config).Apply(config.Validate()))
}

// ModifyPlan makes the whole plan from the configuration and the state.
func (r *Resource[V]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	prior := r.load(ctx, req.State, req.Private, &resp.Diagnostics)
	if !req.State.Raw.IsNull() && !r.isInSameStore(ctx, prior, &resp.Diagnostics) {
		return
	}
	if req.Config.Raw.IsNull() {
		r.report(&resp.Diagnostics, r.operations().PlanDestroy(ctx, prior))
		return
	}
	// The protocol does not say that a plan is an apply's. Terraform offers deferral only there.
	proposal := lifecycle.Proposal[V]{Config: r.decode(req.Config.Raw), Memory: prior.Memory, Applying: req.ClientCapabilities.DeferralAllowed}
	if !req.State.Raw.IsNull() {
		proposal.State = &prior.Value
	}
	planned, problems := r.operations().Plan(ctx, proposal)
	problems = withWaivers(problems, proposal.Config, proposal.State == nil && planned.Memory.IsReplacement())
	if proposal.Applying && problems.HasError() {
		problems.Add(lifecycle.NoLongerHolds())
	}
	r.report(&resp.Diagnostics, problems)
	resp.Plan.Raw = encode(planned.Value, proposal.State, req.State.Raw)
	private.Save(ctx, resp.Private, r.Session().TiedToStore(ctx, planned.Memory), &resp.Diagnostics)
	if planned.ReplacedFor != "" {
		resp.RequiresReplace.Append(path.Root(planned.ReplacedFor))
	}
}

// withWaivers applies warn_only to what a plan has found. In a replacement no error can wait for an entry that is
// not known yet, since the apply drops the old object before it asks again.
func withWaivers[V Attributes](problems problem.List, config V, replaces bool) problem.List {
	waivers := plan.Waivers(config)
	if waivers.Unknown && replaces {
		waivers.Unknown = false
		problems.Add(slices.DeleteFunc(config.Validate(), func(p problem.Problem) bool { return p.Warning }))
	}
	return waivers.Apply(problems)
}

// Create makes the object.
func (r *Resource[V]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	created, problems := r.operations().Create(ctx, r.decode(req.Config.Raw), r.decode(req.Plan.Raw))
	r.report(&resp.Diagnostics, problems)
	if created != nil {
		resp.State.Raw = encode(created.Value, nil, resp.State.Raw)
		r.remember(ctx, *created, resp.Identity, resp.Private, &resp.Diagnostics)
	}
}

// Read refreshes the state.
func (r *Resource[V]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	prior := r.load(ctx, req.State, req.Private, &resp.Diagnostics)
	if !r.isInSameStore(ctx, prior, &resp.Diagnostics) {
		r.remember(ctx, prior, resp.Identity, resp.Private, &resp.Diagnostics)
		return
	}
	found, problems := r.operations().Refresh(ctx, prior)
	r.report(&resp.Diagnostics, problems)
	if found == nil {
		r.remember(ctx, prior, resp.Identity, resp.Private, &resp.Diagnostics)
		resp.State.RemoveResource(ctx)
		return
	}
	resp.State.Raw = encode(found.Value, &prior.Value, req.State.Raw)
	r.remember(ctx, *found, resp.Identity, resp.Private, &resp.Diagnostics)
}

// Update changes the object in place.
func (r *Resource[V]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior := r.load(ctx, req.State, req.Private, &resp.Diagnostics)
	reached, problems := r.update(ctx, prior, r.decode(req.Config.Raw), r.decode(req.Plan.Raw))
	r.report(&resp.Diagnostics, problems)
	resp.State.Raw = encode(reached.Value, &prior.Value, req.State.Raw)
	r.remember(ctx, reached, resp.Identity, resp.Private, &resp.Diagnostics)
}

// update only records a new warn_only, if that is all. No operation runs, so not even a sync writes.
func (r *Resource[V]) update(ctx context.Context, prior lifecycle.Record[V], config, planned V) (lifecycle.Record[V], problem.List) {
	if plan.OnlyWaiversDiffer(prior.Value, planned) {
		return lifecycle.Record[V]{Value: planned, Memory: prior.Memory.Applied()}, nil
	}
	return r.operations().Update(ctx, prior, config, planned)
}

// Delete removes the object from the catalog.
func (r *Resource[V]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	if prior := r.load(ctx, req.State, req.Private, &resp.Diagnostics); !resp.Diagnostics.HasError() {
		r.report(&resp.Diagnostics, r.operations().Delete(ctx, prior))
	}
}

// ImportState takes an id or an identity.
func (r *Resource[V]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	key, problems := r.Identity.requested(ctx, r.Session(), req)
	r.report(&resp.Diagnostics, problems)
	if problems.HasError() {
		return
	}
	imported, problems := r.operations().Import(ctx, key)
	r.report(&resp.Diagnostics, problems)
	if imported != nil {
		resp.State.Raw = encode(imported.Value, nil, resp.State.Raw)
		r.remember(ctx, *imported, resp.Identity, resp.Private, &resp.Diagnostics)
	}
}

// isInSameStore comes before a refresh and a plan. An apply's own writes each check the catalog again.
func (r *Resource[V]) isInSameStore(ctx context.Context, prior lifecycle.Record[V], diags *diag.Diagnostics) bool {
	if prior.Memory.FromAWS { // Its refresh makes the check, with advice for a moved block.
		return true
	}
	problems := r.Session().CheckSameStore(ctx, prior.Memory.Held)
	r.report(diags, problems)
	return !problems.HasError()
}

func (r *Resource[V]) report(diags *diag.Diagnostics, problems problem.List) {
	if r.InSQL {
		report.In(problem.Remedy.InSQL, diags, problems)
	} else {
		report.Problems(diags, problems)
	}
}

func (r *Resource[V]) operations() lifecycle.Operations[V] {
	return lifecycle.ImportingMoved(r.Session(), r.Operations(r.Session()))
}

func (r *Resource[V]) decode(object tftypes.Value) V {
	return tfvalue.Decode(object, r.Blank)
}

// encode returns state itself if value is what it holds, as it is for most resources of a plan.
func encode[V any](value V, recorded *V, state tftypes.Value) tftypes.Value {
	if recorded != nil && plan.Equal(value, *recorded) {
		return state
	}
	return tfvalue.Encode(value, state.Type()).Value(state.Type())
}

func (r *Resource[V]) load(ctx context.Context, state tfsdk.State, store private.State, diags *diag.Diagnostics) lifecycle.Record[V] {
	return lifecycle.Record[V]{Value: r.decode(state.Raw), Memory: private.Load[lifecycle.Memory](ctx, store, diags)}
}

func (r *Resource[V]) remember(ctx context.Context, record lifecycle.Record[V], identity *tfsdk.ResourceIdentity, store private.State, diags *diag.Diagnostics) {
	key, _ := record.Value.Key()
	r.Identity.Record(identity, record.Memory.Held.Catalog, key)
	private.Save(ctx, store, record.Memory, diags)
}
