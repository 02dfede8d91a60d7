package lifecycle

import (
	"context"
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store"
)

// MovedFromAWS returns the memory of a resource that a moved block has taken from hashicorp/aws. Terraform asks for that
// before it configures the provider, so the state has only a name until its first refresh imports the object.
func MovedFromAWS(region, catalogID string, key catalog.Key) Memory {
	return Memory{Held: Held{Catalog: catalog.GlueCatalogName(region, catalogID), Key: key}, FromAWS: true}
}

// ImportingMoved returns operations that also take a state with the memory of [MovedFromAWS].
func ImportingMoved[V any](s *Session, operations Operations[V]) Operations[V] {
	return movedImporter[V]{operations, s}
}

type movedImporter[V any] struct {
	Operations[V]
	session *Session
}

func (m movedImporter[V]) Refresh(ctx context.Context, prior Record[V]) (_ *Record[V], ps problem.List) {
	if !prior.Memory.FromAWS {
		return m.Operations.Refresh(ctx, prior)
	}
	held := prior.Memory.Held
	c, ok := m.session.ConnectForRefresh(ctx, held.Key.String(), &ps)
	if !ok || ps.Add(checkMovedWithin(c, held)) {
		return &prior, ps
	}
	var err error
	if held.Key.Table == "" {
		_, err = c.Database(ctx, held.Key.Database)
	} else {
		_, err = c.Table(ctx, held.Key.Database, held.Key.Table)
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, ps
	}
	imported, found := m.Import(ctx, held.Key)
	if ps.Add(found); imported == nil {
		return &prior, ps
	}
	refreshed, found := m.Operations.Refresh(ctx, *imported)
	return refreshed, append(ps, found...)
}

func checkMovedWithin(c Connection, held Held) (ps problem.List) {
	const summary, stays = "A moved block cannot change the catalog", "hashicorp/aws has %s in %s, and a moved block copies nothing. "
	switch {
	case !catalog.IsGlueCatalogName(c.Catalog):
		checks.OtherCatalog.Errorf(&ps, nil, summary, stays+"This resource's provider works in a Hive Metastore: give the resource a "+
			"provider with glue = {}.",
			held.Key, held.Catalog)
	case c.Catalog != held.Catalog:
		checks.OtherCatalog.Errorf(&ps, nil, summary, stays+"This resource's provider works in %s: set its aws.region and glue.catalog_id "+
			"to the region and account that hold the object.",
			held.Key, held.Catalog, c.Catalog)
	}
	return ps
}

func (m movedImporter[V]) Plan(ctx context.Context, proposal Proposal[V]) (_ Planned[V], ps problem.List) {
	if !proposal.Memory.FromAWS || proposal.State == nil {
		proposal.Memory.FromAWS = false
		return m.Operations.Plan(ctx, proposal)
	}
	checks.StalePlan.Errorf(&ps, nil, "The moved object has not been read",
		"%s comes from hashicorp/aws, and the provider must read it once. "+
			"Plan with a refresh, and with the provider's settings known.", proposal.Memory.Held.Key)
	return Planned[V]{Value: *proposal.State, Memory: proposal.Memory}, ps
}
