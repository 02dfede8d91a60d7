package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
)

var (
	_ resource.ResourceWithConfigure      = (*databaseResource)(nil)
	_ resource.ResourceWithIdentity       = (*databaseResource)(nil)
	_ resource.ResourceWithImportState    = (*databaseResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*databaseResource)(nil)
	_ resource.ResourceWithValidateConfig = (*databaseResource)(nil)
)

type databaseResource struct {
	resourceBase
}

func newDatabaseResource() resource.Resource { return &databaseResource{} }

func (r *databaseResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_database"
}

func (r *databaseResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = databaseIdentity.schema()
}

func (r *databaseResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	client, ok := r.metastore(ctx, &resp.Diagnostics)
	if !ok {
		return
	}
	plan := objectOf(req.Plan.Raw)
	stored, err := client.CreateDatabase(ctx, databaseOf(plan))
	if errors.Is(err, hmsclient.ErrExists) {
		reportExists(&resp.Diagnostics, "database", plan.text("id"), plan.text("id"))
		return
	}
	// A database that may exist goes into state, tainted, for the next refresh to settle.
	if reportFailure(&resp.Diagnostics, "create database "+plan.text("id"), err) && !hmsclient.IsUnconfirmed(err) {
		return
	}
	databaseIdentity.save(&resp.State, resp.Identity, withStoredLocation(plan, stored.Location))
	ownedKey.set(ctx, resp.Private, databaseRules.claim(objectOf(req.Config.Raw), nil, true), &resp.Diagnostics)
}

// withStoredLocation fills in the location that the server chose, where the plan left that to it.
func withStoredLocation(plan object, location string) object {
	if !plan.has("location") || plan["location"].IsKnown() {
		return plan
	}
	return plan.with(object{"location": optionalTextValue(location)})
}

func (r *databaseResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state := objectOf(req.State.Raw)
	id := state.text("id")
	databaseIdentity.record(resp.Identity, state)
	r.run.inState.Store(id, true)
	client, ok := r.metastoreForRefresh(ctx, id, &resp.Diagnostics)
	if !ok {
		return
	}
	stored, err := client.Database(ctx, id)
	if errors.Is(err, hmsclient.ErrNotFound) {
		resp.State.RemoveResource(ctx)
		return
	}
	if reportFailure(&resp.Diagnostics, "read database "+id, err) {
		return
	}
	drifted := databaseRules.refresh(state, databaseAttributes(stored), ownedKey.get(ctx, req.Private, &resp.Diagnostics))
	databaseIdentity.save(&resp.State, resp.Identity, state.with(drifted))
}

func (r *databaseResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	client, ok := r.metastore(ctx, &resp.Diagnostics)
	if !ok {
		return
	}
	plan, owned := objectOf(req.Plan.Raw), ownedKey.get(ctx, req.Private, &resp.Diagnostics)
	before, after, _ := databaseRules.sides(objectOf(req.State.Raw), plan, owned)
	_, err := client.UpdateDatabase(ctx, catalog.DatabaseChange{Before: databaseOf(before), After: databaseOf(after)})
	if reportFailure(&resp.Diagnostics, "update database "+plan.text("id"), err) {
		return
	}
	databaseIdentity.save(&resp.State, resp.Identity, plan)
	ownedKey.set(ctx, resp.Private, databaseRules.claim(objectOf(req.Config.Raw), owned, false), &resp.Diagnostics)
}

func (r *databaseResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	if client, ok := r.metastore(ctx, &resp.Diagnostics); ok {
		id := objectOf(req.State.Raw).text("id")
		reportFailure(&resp.Diagnostics, "drop database "+id, client.DropDatabase(ctx, id))
	}
}

func (r *databaseResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	names, ok := databaseIdentity.imported(req, &resp.Diagnostics)
	if !ok {
		return
	}
	client, ok := r.metastore(ctx, &resp.Diagnostics)
	if !ok {
		return
	}
	stored, err := client.Database(ctx, names.text("name"))
	if !reportFailure(&resp.Diagnostics, "import database "+names.text("name"), err) {
		databaseIdentity.save(&resp.State, resp.Identity, databaseAttributes(stored))
	}
}
