package lifecycle

import (
	"context"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
)

// beginDrop connects, and returns the object that a Delete may drop. It returns false if there must be no drop.
// The roles are those, besides keeping and creating it, in which another resource needs the object.
func (s *Session) beginDrop(ctx context.Context, key catalog.Key, memory Memory, ps *problem.List, roles ...run.Role) (Connection, Held, bool) {
	held := memory.heldAs(key)
	c, ok := s.ConnectTo(ctx, held, ps)
	if !ok || ps.Add(s.CheckUnclaimed(key, roles...)) {
		return c, held, false
	}
	if held.Key == key || memory.NewestRefreshed == (catalog.Origin{}) {
		return c, held, true
	}
	// The object is tainted, and its plan could not tell it from the others that were refreshed.
	found, err := c.originOf(ctx, key)
	if ps.Failed("read "+key.String(), store.IgnoreNotFound(err)) {
		return c, held, false
	}
	if found.IsAfter(memory.NewestRefreshed) {
		ps.Add(memory.NewestRefreshed.CheckUnchanged(key.String(), found))
		return c, held, false
	}
	return c, c.Holding(key, found), true
}

func (c Connection) originOf(ctx context.Context, key catalog.Key) (catalog.Origin, error) {
	switch {
	case key.Function != "":
		function, err := c.Function(ctx, key.Database, key.Function)
		return function.Origin, err
	case key.Table != "":
		table, err := c.Table(ctx, key.Database, key.Table)
		return table.Origin, err
	}
	database, err := c.Database(ctx, key.Database)
	return database.Origin, err
}
