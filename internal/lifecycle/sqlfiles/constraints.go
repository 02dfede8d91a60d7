package sqlfiles

import (
	"context"
	"slices"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/writer"
)

// A statement keeps the constraints that its server cannot store, so that it does not depend on the server.

// ownedConstraints is the entry of a table's ownership that has the slots of those that the files declared.
const ownedConstraints = "constraints"

func (m *member) hasConstraints() bool { return len(m.Memory.Owned[ownedConstraints]) > 0 }

func slotsOf(constraints []catalog.Constraint) (slots []string) {
	for _, c := range constraints {
		slots = append(slots, c.Slot())
	}
	return slots
}

// statedConstraints returns a table's constraints as a statement would have them: those of the same kinds as like, or all if that is nil.
func statedConstraints(ctx context.Context, client *writer.Writer, table catalog.Key, like []catalog.Constraint) ([]catalog.Constraint, error) {
	var kinds []catalog.ConstraintKind
	for _, c := range like {
		kinds = append(kinds, c.Kind)
	}
	stored, err := client.Constraints(ctx, table, kinds...)
	// An alter by another client can cut one off from its column.
	stored = slices.DeleteFunc(stored, func(c catalog.Constraint) bool { return c.Columns == nil && c.Kind != catalog.Check })
	for i, c := range stored {
		stored[i] = ddl.AsStated(c)
	}
	return stored, err
}

func refreshConstraints(ctx context.Context, c lifecycle.Connection, table catalog.Key, recorded []catalog.Constraint, report *reporter) []catalog.Constraint {
	if len(recorded) == 0 {
		return nil
	}
	server, err := c.Server(ctx)
	var stored []catalog.Constraint
	if err == nil {
		stored, err = statedConstraints(ctx, c.Writer, table, recorded)
	}
	report.failed("read the constraints of "+table.String(), err)
	return slices.DeleteFunc(slices.Clone(recorded), func(r catalog.Constraint) bool {
		return server.CanAdd(catalog.BoundConstraint{Constraint: r, Table: table}) && !r.IsAmong(stored)
	})
}

// storedConstraints returns those of a step's table, under its present name, that the step drops and that it leaves.
func (s *objectStep) storedConstraints(ctx context.Context, client *writer.Writer) (dropped, left []catalog.Constraint, _ error) {
	concerned := slices.Concat(s.constraints.Added, s.constraints.Dropped)
	if s.prior == nil || s.action == plan.Replace || len(concerned) == 0 {
		return nil, nil, nil
	}
	stored, err := statedConstraints(ctx, client, s.prior.Memory.Held.Key, concerned)
	for _, c := range stored {
		if slices.ContainsFunc(s.constraints.Dropped, func(old catalog.Constraint) bool { return old.Describes(c) }) {
			dropped = append(dropped, c)
		} else {
			left = append(left, c)
		}
	}
	return dropped, left, err
}

// checkConstraints returns the stored constraints that the apply drops.
func (d *draft) checkConstraints(ctx context.Context, changed []*objectStep) (allDropped []catalog.BoundConstraint) {
	live, _ := d.ServerForPlan(ctx, new(problem.List)) // The draft has reported why there is none.
	if !live.IsKnown() {
		return nil
	}
	var mu sync.Mutex
	inParallel(ctx, d.parallelism(), changed, func(step *objectStep) {
		var ps problem.List
		dropped, left, err := step.storedConstraints(ctx, live.Writer)
		ps.Failed("read the constraints of "+step.id, err)
		for i, c := range step.declared.Constraints {
			if c.IsAmong(step.constraints.Added) {
				ps.Nest(problem.Path{"constraints", i}, d.checkNewConstraint(ctx, live, step.key(), c, left))
			}
		}
		if step.isTakeover() { // The table is already without them.
			ps = ps.Tolerating(ps.Of(checks.ConstraintNotStored))
		}
		d.report.about(step.declared, ps)
		mu.Lock()
		defer mu.Unlock()
		for _, c := range dropped {
			allDropped = append(allDropped, catalog.BoundConstraint{Table: step.prior.Memory.Held.Key, Constraint: c})
		}
	})
	return allDropped
}

func (d *draft) checkNewConstraint(
	ctx context.Context, live lifecycle.LiveServer, table catalog.Key, c catalog.Constraint, stored []catalog.Constraint,
) (ps problem.List) {
	rival := slices.IndexFunc(stored, func(other catalog.Constraint) bool { return other.Slot() == c.Slot() })
	switch {
	case !live.StoresConstraint(c.Kind):
		checks.ConstraintNotStored.Errorf(&ps, nil, "Constraints are not stored",
			"%s cannot store %s, so no engine would know of the constraint. Take the constraint out of the statement.", live.Server, c.Kind)
	case c.IsAmong(stored):
		return nil
	case !live.CanAdd(catalog.BoundConstraint{Constraint: c, Table: table}):
		checks.ConstraintNotStored.Errorf(&ps, nil, "Constraints are not stored",
			"%s cannot add a foreign key from a table to itself, so no engine would know of the key. Take the key out of the statement.", live.Server)
	case rival >= 0:
		checks.AlreadyExists.Errorf(&ps, nil, differsSummary,
			"The table has another %s in this place, %s, which the files have never declared.",
			c.Kind, stored[rival].Name).Advise(remedy.MatchConstraint)
	case c.Kind == catalog.ForeignKey:
		return d.checkForeignKey(ctx, live, c)
	}
	return ps
}

func (d *draft) checkForeignKey(ctx context.Context, live lifecycle.LiveServer, c catalog.Constraint) (ps problem.List) {
	var keys []catalog.Constraint
	parent := d.stepOf[c.Parent]
	if parent != nil && parent.statement == "" || parent == nil && d.server() == nil {
		return nil
	} else if parent != nil {
		keys = parent.declared.Constraints
	}
	isPrimary := func(key catalog.Constraint) bool { return key.Kind == catalog.PrimaryKey }
	if !slices.ContainsFunc(keys, isPrimary) && d.server() != nil {
		var err error
		keys, err = live.Constraints(ctx, c.ParentKey(), catalog.PrimaryKey)
		ps.Failed("read the constraints of "+c.Parent, err)
	}
	if at := slices.IndexFunc(keys, isPrimary); at < 0 || !slices.Equal(slices.Sorted(slices.Values(keys[at].Columns)), slices.Sorted(slices.Values(c.ParentColumns))) {
		checks.Constraint.Errorf(&ps, nil, "Invalid foreign key",
			"A metastore keeps a foreign key only if it refers to a primary key, and %s has none on (%s).",
			c.Parent, catalog.Sample(c.ParentColumns))
	}
	return ps
}

func isForeignKey(c catalog.Constraint) bool { return c.Kind == catalog.ForeignKey }

// keysOrOthers returns either the foreign keys or the other constraints. A foreign key needs the primary key that it
// refers to, so foreign keys are dropped first and added last.
func keysOrOthers(constraints []catalog.Constraint, foreign bool) []catalog.Constraint {
	return slices.DeleteFunc(slices.Clone(constraints), func(c catalog.Constraint) bool { return isForeignKey(c) != foreign })
}

func (a *applier) dropConstraints(ctx context.Context, changed []*objectStep) {
	for _, foreign := range []bool{true, false} {
		eachUntilError(ctx, a, 1, changed, func(step *objectStep) {
			if len(keysOrOthers(step.constraints.Dropped, foreign)) == 0 {
				return
			}
			held := step.prior.Memory.Held
			table, err := a.connection.Table(ctx, held.Key.Database, held.Key.Table)
			var ps problem.List
			if !lifecycle.FailedToChange(&ps, "read table "+step.held.id, held.Key, err) {
				ps.Add(held.Origin.CheckUnchanged(step.held.id, table.Origin))
			}
			if !ps.HasError() {
				dropped, _, err := step.storedConstraints(ctx, a.connection.Writer)
				if err == nil {
					err = a.connection.DropConstraints(ctx, held.Key, keysOrOthers(dropped, foreign))
				}
				ps.Failed("drop the constraints of "+step.held.id, err)
			}
			a.report.about(step.declared, ps)
		})
	}
}

func (a *applier) addConstraints(ctx context.Context, changed []*objectStep) {
	for _, foreign := range []bool{false, true} {
		eachUntilError(ctx, a, 1, changed, func(step *objectStep) {
			added := keysOrOthers(step.constraints.Added, foreign)
			if len(added) == 0 {
				return
			}
			server, err := a.connection.Server(ctx)
			var stored []catalog.Constraint
			if err == nil && step.action != plan.Create {
				stored, err = statedConstraints(ctx, a.connection.Writer, step.key(), added)
			}
			if err == nil {
				added = slices.DeleteFunc(added, func(c catalog.Constraint) bool {
					return !server.CanAdd(catalog.BoundConstraint{Constraint: c, Table: step.key()}) || c.IsAmong(stored)
				})
				err = a.connection.AddConstraints(ctx, step.key(), added)
			}
			var ps problem.List
			ps.Failed("add the constraints of "+step.id, err)
			a.report.about(step.declared, ps)
		})
	}
}
