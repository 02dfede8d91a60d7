package lifecycle

import (
	"context"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store"
)

// A table that replaces another reads the same files, so it is checked as a change of that one, and takes over its record of
// former columns. Terraform tells a Create nothing of the table that it replaces, so the session carries that there.

// Replacement is what the plan of a table's replacement leaves for the Delete. It is part of the state's format.
type Replacement struct {
	// Successor names the new table, or the old one while the new name is not known.
	Successor catalog.Key `json:"successor"`
	// Reading is the old table's [catalog.StoredTable.ReadingDigest], as the plan checked it.
	Reading string `json:"reading"`
}

// A predecessor is a table that this run replaces, with what its configuration owned.
type predecessor struct {
	stored catalog.StoredTable
	owned  plan.Ownership
}

func (t tables) planReplacement(config, planned plan.Table, old inspectedTable, owned plan.Ownership, ps *problem.List) Replacement {
	ps.Add(planned.Replacing(config, old.stored, owned).CheckReplacement(old.stored, old.live.Server))
	successor, named := planned.Key()
	if !named {
		successor = old.stored.Key()
	}
	// A metastore_ddl plans again just before it drops the table, and gives its Delete nothing of that plan.
	t.predecessors.of(successor).Store(&predecessor{old.stored, owned})
	return Replacement{Successor: successor, Reading: old.stored.ReadingDigest()}
}

// beginReplacement returns false if the table that a Delete is to make room for was checked against what no longer holds.
func (t tables) beginReplacement(ctx context.Context, c Connection, key catalog.Key, memory Memory, ps *problem.List) bool {
	if memory.Replacement == (Replacement{}) {
		return true
	}
	stored, err := c.Table(ctx, key.Database, key.Table)
	if err != nil {
		return !ps.Failed("read table "+key.String(), store.IgnoreNotFound(err))
	}
	if stored.ReadingDigest() != memory.Replacement.Reading && !memory.heldAs(key).Origin.Differs(stored.Origin) {
		checks.StalePlan.Errorf(ps, nil, "The plan is stale",
			"Another client has changed the columns, format or settings of %s since the plan, "+
				"and the replacement would undo a change that the plan did not show. The table is left as it is. Plan again.", key)
		return false
	}
	t.predecessors.of(memory.Replacement.Successor).Store(&predecessor{stored, memory.Owned})
	return true
}

// asSuccessor returns the table to create. It returns false if values that the plan did not know prove to misread its predecessor's files.
func (t tables) asSuccessor(ctx context.Context, c Connection, config, planned plan.Table, ps *problem.List) (catalog.Table, bool) {
	key, _ := planned.Key()
	old := t.predecessors.of(key).Swap(nil)
	if old == nil || t.view {
		return planned.Declared(), true
	}
	server, err := c.Server(ctx)
	if ps.Failed("create table "+key.String(), err) {
		return catalog.Table{}, false
	}
	change := planned.Replacing(config, old.stored, old.owned)
	if refusal := plan.Waivers(planned).Apply(change.CheckReplacement(old.stored, server)).Err(); refusal != nil {
		ps.Failed("create table "+key.String(), refusal)
		checks.StalePlan.Errorf(ps, nil, "The old table is already dropped",
			"The cause of the other error was not known during the plan. "+
				"Correct that error before the next apply, which creates %s without an old table to compare it with.", key)
		return catalog.Table{}, false
	}
	return change.Successor(planned.Declared(), old.stored), true
}
