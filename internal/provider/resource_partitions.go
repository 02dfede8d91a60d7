package provider

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
)

var (
	_ resource.ResourceWithConfigure      = (*partitionsResource)(nil)
	_ resource.ResourceWithIdentity       = (*partitionsResource)(nil)
	_ resource.ResourceWithImportState    = (*partitionsResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*partitionsResource)(nil)
	_ resource.ResourceWithValidateConfig = (*partitionsResource)(nil)
)

type partitionsResource struct {
	resourceBase
}

func newPartitionsResource() resource.Resource { return &partitionsResource{} }

const (
	// importedKey marks a state that no apply has confirmed: what leaves it is forgotten, not dropped.
	importedKey privateKey[bool] = "imported"
	// tableCreatedKey tells the partitions' table, once renamed, from another that has had its name.
	tableCreatedKey privateKey[int64] = "table_created"
)

func (r *partitionsResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_partitions"
	resp.ResourceBehavior.MutableIdentity = true // They follow a renamed table.
}

func (r *partitionsResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	const moved = " Changes in place: after a rename the partitions simply follow, and otherwise they are dropped from the old table and added to the new."
	resp.Schema = schema.Schema{
		MarkdownDescription: "Some partitions of a table. Those that are not listed, such as the ones that jobs add, are left alone. " +
			"Dropping a partition never deletes its files.",
		Attributes: map[string]schema.Attribute{
			"id":       computedText("`database.table`, in lower case."),
			"database": requiredText("The name of the table's database." + moved),
			"table":    requiredText("The table's name." + moved),
			"partitions": schema.MapNestedAttribute{
				Required: true,
				MarkdownDescription: "The partitions by name, such as `day=2026-01-01/hour=3`. Within a value, write `/` as `%2F` " +
					"and `%` as `%25`; other characters may be escaped or bare. Changes in place.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"location": optionalText("The partition's directory. By default a new partition's is its name within " +
						"the table's location, and an existing one's is not managed. Changes in place, and moves no file."),
					"parameters": optionalTextMap("Properties. Only the keys listed here are managed, and by default none is. Changes in place."),
				}},
			},
		},
	}
}

func (r *partitionsResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = partitionsIdentity.schema()
}

func (r *partitionsResource) write(ctx context.Context, target object, changes map[string]catalog.PartitionChange, private privateState, diags *diag.Diagnostics) hmsclient.PartitionProgress {
	client, ok := r.metastore(ctx, diags)
	if !ok {
		return hmsclient.PartitionProgress{}
	}
	progress, err := client.ChangePartitions(ctx, target.text("database"), target.text("table"), changes)
	reportFailure(diags, "change the partitions of "+target.text("id"), err)
	if progress.TableCreated != 0 {
		tableCreatedKey.set(ctx, private, progress.TableCreated, diags)
	}
	return progress
}

func (r *partitionsResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan := maps.Clone(objectOf(req.Plan.Raw))
	var before partitionSet
	after := partitionSetOf(plan["partitions"])
	progress := r.write(ctx, plan, before.changesTo(after), resp.Private, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		if len(progress.Added) == 0 {
			return
		}
		// The next apply drops what a failed create leaves in state, so partitions that it found in place stay out.
		plan["partitions"] = before.advanced(after, progress.Added).value()
	}
	partitionsIdentity.save(&resp.State, resp.Identity, plan)
}

func (r *partitionsResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state := objectOf(req.State.Raw)
	partitionsIdentity.record(resp.Identity, state)
	client, ok := r.metastoreForRefresh(ctx, "The partitions of "+state.text("id"), &resp.Diagnostics)
	if !ok {
		return
	}
	recorded := partitionSetOf(state["partitions"])
	table, err := client.Table(ctx, state.text("database"), state.text("table"))
	// An apply may rename the table and end before it comes to the partitions.
	renamed, followed := r.run.renamed(state.text("id"), tableCreatedKey.get(ctx, req.Private, &resp.Diagnostics))
	if followed = followed && errors.Is(err, hmsclient.ErrNotFound); followed {
		table, err = renamed, nil
		state = state.with(object{"database": textValue(table.Database), "table": textValue(table.Name)})
	}
	if errors.Is(err, hmsclient.ErrNotFound) {
		resp.State.RemoveResource(ctx)
		return
	}
	var stored map[string]catalog.Partition
	if err == nil {
		stored, err = client.Partitions(ctx, table, slices.Sorted(maps.Keys(recorded)))
	}
	if !reportFailure(&resp.Diagnostics, "read the partitions of "+state.text("id"), err) && (recorded.refresh(stored) || followed) {
		partitionsIdentity.save(&resp.State, resp.Identity, state.with(object{"partitions": recorded.value()}))
	}
}

func (r *partitionsResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	state, plan := objectOf(req.State.Raw), objectOf(req.Plan.Raw)
	partitionsIdentity.record(resp.Identity, state)
	before, after := partitionSetOf(state["partitions"]), partitionSetOf(plan["partitions"])
	if importedKey.get(ctx, req.Private, &resp.Diagnostics) {
		before = before.narrowedTo(after)
	}
	if state.text("id") != plan.text("id") {
		before = r.leaveTable(ctx, state, before, &resp.Diagnostics)
	}
	if resp.Diagnostics.HasError() {
		return
	}
	if progress := r.write(ctx, plan, before.changesTo(after), resp.Private, &resp.Diagnostics); resp.Diagnostics.HasError() {
		// One that may have been added is recorded, for the next refresh to settle.
		plan = plan.with(object{"partitions": before.advanced(after, slices.Concat(progress.Done, progress.Added)).value()})
	}
	partitionsIdentity.save(&resp.State, resp.Identity, plan)
	importedKey.clear(ctx, resp.Private, &resp.Diagnostics)
}

// leaveTable drops the partitions from their table, and returns those that remain. All do if the
// table is gone, as it is after a rename that took them along.
func (r *partitionsResource) leaveTable(ctx context.Context, state object, recorded partitionSet, diags *diag.Diagnostics) partitionSet {
	client, ok := r.metastore(ctx, diags)
	if !ok {
		return recorded
	}
	_, err := client.ChangePartitions(ctx, state.text("database"), state.text("table"), recorded.changesTo(nil))
	if errors.Is(err, hmsclient.ErrNotFound) || reportFailure(diags, "drop the partitions of "+state.text("id"), err) {
		return recorded
	}
	return nil
}

func (r *partitionsResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := objectOf(req.State.Raw)
	r.leaveTable(ctx, state, partitionSetOf(state["partitions"]), &resp.Diagnostics)
}

func (r *partitionsResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	names, ok := partitionsIdentity.imported(req, &resp.Diagnostics)
	if !ok {
		return
	}
	client, ok := r.metastore(ctx, &resp.Diagnostics)
	if !ok {
		return
	}
	table, stored, err := matchingPartitions(ctx, client, names, &resp.Diagnostics)
	if reportFailure(&resp.Diagnostics, "import the partitions", cmp.Or(err, table.CheckPartitionable().Err())) {
		return
	}
	for name, partition := range stored {
		stored[name] = table.DeclarablePartition(name, partition)
	}
	partitionsIdentity.save(&resp.State, resp.Identity, names.with(object{"partitions": mapValue(partitionType, stored, partitionValue)}))
	importedKey.set(ctx, resp.Private, true, &resp.Diagnostics)
	tableCreatedKey.set(ctx, resp.Private, table.CreateTime, &resp.Diagnostics)
}
