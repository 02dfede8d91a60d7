package lifecycle

import (
	"context"
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// NoteGlue says that the provider's settings choose Glue. It is called before the session is first used.
func (s *Session) NoteGlue() {
	s.onGlue = true
}

// CheckSameStore refuses a state that was made in another store, account or region. Its objects would pass for gone
// and be made again, or be taken for their namesakes. A state of 0.1.0 names no catalog, and is a Hive Metastore's.
func (s *Session) CheckSameStore(ctx context.Context, held Held) (ps problem.List) {
	if !s.onGlue && !catalog.IsGlueCatalogName(held.Catalog) {
		return nil
	}
	if _, err := s.connect(ctx); errors.Is(err, ErrUnresolved) {
		return nil
	}
	if c, ok := s.Connect(ctx, &ps); ok && held.Catalog != c.Catalog {
		checks.OtherCatalog.Errorf(&ps, nil, "The state belongs to another catalog",
			"This resource manages objects of %s, and the provider now works in %s. Nothing was changed. "+
				"Set the provider's settings and its AWS credentials back. "+
				"Or, to manage the other catalog, run terraform state rm on this resource and then import or create its objects there.",
			describeCatalog(held.Catalog), describeCatalog(c.Catalog))
	}
	return ps
}

// TiedToStore returns the memory of a plan with the name of its catalog in Glue. Terraform plans a tainted object without its
// memory, but hands the plan's to the Delete, and keeps that as the state's if the Delete fails.
func (s *Session) TiedToStore(ctx context.Context, planned Memory) Memory {
	if !s.onGlue || planned.Held.Catalog != "" {
		return planned
	}
	if live, ok := s.ServerForPlan(ctx, new(problem.List)); ok { // The plan has reported why there is none.
		planned.Held.Catalog, _ = live.EffectiveCatalog(ctx) // Glue's takes no call.
	}
	return planned
}

func describeCatalog(name string) string {
	if catalog.IsGlueCatalogName(name) {
		return "the catalog " + name
	}
	return "a Hive Metastore"
}
