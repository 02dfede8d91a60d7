package writer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// orderOfAdding has the kinds of constraint, with foreign keys last: each needs its parent's key.
var orderOfAdding = []catalog.ConstraintKind{
	catalog.PrimaryKey, catalog.Unique, catalog.NotNull, catalog.Default, catalog.Check, catalog.ForeignKey,
}

// constraintCalls returns nil for a kind that the server does not store.
func (w *Writer) constraintCalls(ctx context.Context, kind catalog.ConstraintKind) (store.Constraints, error) {
	server, err := w.Server(ctx)
	if err != nil || !server.StoresConstraint(kind) {
		return nil, err
	}
	calls, _ := w.store.(store.Constraints)
	return calls, nil
}

// Constraints returns the constraints that a table states, by kind and then by name. Each kind takes a call, so some may be named.
func (w *Writer) Constraints(ctx context.Context, table catalog.Key, only ...catalog.ConstraintKind) (constraints []catalog.Constraint, _ error) {
	bound, err := w.statedBy(ctx, table, only...)
	for _, constraint := range bound {
		constraints = append(constraints, constraint.Constraint)
	}
	return constraints, err
}

func (w *Writer) statedBy(ctx context.Context, table catalog.Key, only ...catalog.ConstraintKind) (stated []catalog.BoundConstraint, _ error) {
	for _, kind := range orderOfAdding {
		calls, err := w.constraintCalls(ctx, kind)
		if err != nil {
			return nil, err
		}
		if calls == nil || len(only) > 0 && !slices.Contains(only, kind) {
			continue
		}
		found, err := calls.Constraints(ctx, table, kind)
		if err != nil {
			return nil, err
		}
		stated = append(stated, found...)
	}
	return stated, nil
}

// ConstraintsAround returns a table's constraints, and then the foreign keys by which other tables refer to it.
func (w *Writer) ConstraintsAround(ctx context.Context, table catalog.Key) ([]catalog.BoundConstraint, error) {
	own, err := w.statedBy(ctx, table)
	if err != nil || len(own) == 0 {
		return nil, err
	}
	calls, err := w.constraintCalls(ctx, catalog.ForeignKey)
	if calls == nil {
		return own, err
	}
	referring, err := calls.ReferringKeys(ctx, table)
	return append(own, slices.DeleteFunc(referring, func(key catalog.BoundConstraint) bool { return key.Table == table })...), err
}

// AddConstraints gives a table those of the constraints that it lacks, foreign keys last.
func (w *Writer) AddConstraints(ctx context.Context, table catalog.Key, constraints []catalog.Constraint) error {
	w.constraints.Lock()
	defer w.constraints.Unlock()
	for _, constraint := range inOrderOfAdding(bind(table, constraints)) {
		if err := w.addConstraint(ctx, constraint); err != nil {
			return err
		}
	}
	return nil
}

// DropConstraints removes stored constraints from a table, foreign keys first. A missing one is no error.
func (w *Writer) DropConstraints(ctx context.Context, table catalog.Key, constraints []catalog.Constraint) error {
	w.constraints.Lock()
	defer w.constraints.Unlock()
	return w.dropConstraints(ctx, bind(table, constraints))
}

func bind(table catalog.Key, constraints []catalog.Constraint) (bound []catalog.BoundConstraint) {
	for _, constraint := range constraints {
		bound = append(bound, catalog.BoundConstraint{Table: table, Constraint: constraint})
	}
	return bound
}

func inOrderOfAdding(constraints []catalog.BoundConstraint) []catalog.BoundConstraint {
	return slices.SortedStableFunc(slices.Values(constraints), func(a, b catalog.BoundConstraint) int {
		return cmp.Compare(slices.Index(orderOfAdding, a.Kind), slices.Index(orderOfAdding, b.Kind))
	})
}

func (w *Writer) addConstraint(ctx context.Context, constraint catalog.BoundConstraint) error {
	calls, err := w.constraintCalls(ctx, constraint.Kind)
	if calls == nil {
		return cmp.Or(err, fmt.Errorf("the server cannot store a %s constraint", constraint.Kind))
	}
	isAdded := func(found catalog.BoundConstraint) bool { return constraint.Describes(found.Constraint) }
	add := func(ctx context.Context) error { return calls.AddConstraint(ctx, constraint) }
	return w.converge(ctx, func(ctx context.Context, _ bool) (*pendingWrite, error) {
		stored, err := calls.Constraints(ctx, constraint.Table, constraint.Kind)
		if err != nil || slices.ContainsFunc(stored, isAdded) {
			return nil, err
		}
		return &pendingWrite{differences: []string{constraint.String()}, send: add, content: constraint}, nil
	})
}

func (w *Writer) dropConstraints(ctx context.Context, constraints []catalog.BoundConstraint) error {
	for _, constraint := range slices.Backward(inOrderOfAdding(constraints)) {
		if err := w.dropConstraint(ctx, constraint); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) dropConstraint(ctx context.Context, constraint catalog.BoundConstraint) error {
	calls, err := w.constraintCalls(ctx, constraint.Kind)
	if calls == nil {
		return err
	}
	hasItsName := func(found catalog.BoundConstraint) bool { return catalog.SameName(found.Name, constraint.Name) }
	remove := func(ctx context.Context) error { return calls.RemoveConstraint(ctx, constraint) }
	return w.converge(ctx, func(ctx context.Context, _ bool) (*pendingWrite, error) {
		stored, err := calls.Constraints(ctx, constraint.Table, constraint.Kind)
		if err != nil || !slices.ContainsFunc(stored, hasItsName) {
			return nil, err
		}
		return &pendingWrite{differences: []string{constraint.String()}, send: remove}, nil
	})
}
