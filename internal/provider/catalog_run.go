package provider

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
)

// catalogRun is what the catalog's resources learn of each other within one Terraform command.
// Terraform plans a resource after those that it refers to, so they are known by then.
type catalogRun struct {
	// inState holds the ids of the databases and tables that some resource already manages. Terraform
	// plans a replacement as a create, and this tells it from a create over someone else's object.
	inState sync.Map
	// plannedDatabases holds the names of the databases that this plan creates.
	plannedDatabases sync.Map
	// plannedKeys maps the id of each table that this plan creates or changes to its partition keys,
	// which are nil if they are not yet known.
	plannedKeys sync.Map
	unreachable atomic.Bool
}

// A liveServer is a metastore that a plan can be checked against.
type liveServer struct {
	*hmsclient.Client
	catalog.Server
}

// serverForPlan returns false if the plan must do without live checks. That is no error, since the
// same apply may be what starts the server; apply then makes the checks.
func (b *backends) serverForPlan(ctx context.Context, diags *diag.Diagnostics) (liveServer, bool) {
	if b == nil || b.run.unreachable.Load() {
		return liveServer{}, false
	}
	var server catalog.Server
	client, err := b.thrift.client(ctx)
	if err == nil {
		server, err = client.Server(ctx)
	}
	if _, inTransit := errors.AsType[*hmsclient.TransportError](err); inTransit {
		if !b.run.unreachable.Swap(true) {
			diags.AddWarning("Plan not checked against the metastore", "Apply will fail unless it can be reached by then: "+err.Error())
		}
		return liveServer{}, false
	}
	if errors.Is(err, errUnresolved) || reportFailure(diags, "connect to the metastore", err) {
		return liveServer{}, false
	}
	return liveServer{client, server}, true
}

// metastore returns the client, or reports why there is none.
func (b *backends) metastore(ctx context.Context, diags *diag.Diagnostics) (*hmsclient.Client, bool) {
	client, err := b.thrift.client(ctx)
	return client, !reportFailure(diags, "connect to the metastore", err)
}

// metastoreForRefresh is metastore for a Read, which keeps the prior state while the provider is unresolved.
func (b *backends) metastoreForRefresh(ctx context.Context, id string, diags *diag.Diagnostics) (*hmsclient.Client, bool) {
	if _, err := b.thrift.client(ctx); errors.Is(err, errUnresolved) {
		warnNotRefreshed(diags, id)
		return nil, false
	}
	return b.metastore(ctx, diags)
}

func (run *catalogRun) planKeys(plan object) {
	if !plan.has("partition_keys") {
		return
	}
	var keys []catalog.Column
	if plan["partition_keys"].IsFullyKnown() {
		keys = append([]catalog.Column{}, columnsOf(plan["partition_keys"])...)
	}
	run.plannedKeys.Store(plan.text("id"), keys)
}
