package memory

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// A constraint points at its tables, and so follows their renames.
type constraint struct {
	catalog.Constraint
	owner *table
	// parent is the table that a foreign key refers to.
	parent *table
	// generation is that of the table whose primary key this is, or refers to, as of when it was added.
	generation int
}

func (c *constraint) bound() catalog.BoundConstraint {
	bound := copyConstraint(catalog.BoundConstraint{Constraint: c.Constraint, Table: c.owner.Key()})
	if c.parent != nil {
		bound.Parent = c.parent.ID()
	}
	return bound
}

func (t *table) primaryKey() *constraint {
	for _, c := range t.constraints {
		if c.Kind == catalog.PrimaryKey {
			return c
		}
	}
	return nil
}

// typesOf returns the types of those of the named columns and partition keys that exist.
func (t *table) typesOf(names []string) (types []string) {
	for _, name := range names {
		for _, column := range slices.Concat(t.Columns, t.PartitionKeys) {
			if column.Name == name {
				types = append(types, column.Type)
			}
		}
	}
	return types
}

func (s *server) allTables() iter.Seq[*table] {
	return func(yield func(*table) bool) {
		for _, d := range s.databases {
			for _, t := range d.tables {
				if !yield(t) {
					return
				}
			}
		}
	}
}

// loseConstraints removes a table's constraints, and the foreign keys that refer to it.
func (s *server) loseConstraints(lost *table) {
	lost.constraints = nil
	for t := range s.allTables() {
		t.constraints = slices.DeleteFunc(t.constraints, func(c *constraint) bool { return c.parent == lost })
	}
}

// constraintsForbidNewColumns is how Hive 2 and 3 fail: they delete the old columns unless a partition keeps them.
func (s *server) constraintsForbidNewColumns(t *table, how store.Put) bool {
	return s.release.Major < 4 && len(t.constraints) > 0 && (len(t.partitions) == 0 || how.Cascade)
}

// strandsKeys reports whether a change of columns leaves the table's keys tied to the old ones.
func (s *server) strandsKeys(t *table, how store.Put) bool {
	isHive40 := strings.HasPrefix(s.release.Reported, "4.0.")
	return len(t.partitions) > 0 && (s.release.Major < 4 || isHive40 && how.Cascade)
}

// isListed is false for a foreign key that does not meet its parent's primary key.
func (c *constraint) isListed() bool {
	if c.parent == nil {
		return true
	}
	key := c.parent.primaryKey()
	return key != nil && key.generation == c.generation
}

// listed returns in order those of the constraints that a server shows.
func listed(constraints []*constraint, matches func(*constraint) bool) (list []catalog.BoundConstraint) {
	for _, c := range constraints {
		if matches(c) && c.isListed() {
			list = append(list, c.bound())
		}
	}
	slices.SortFunc(list, func(a, b catalog.BoundConstraint) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Table.String(), b.Table.String()))
	})
	return list
}

// Constraints implements [store.Constraints].
func (s *Store) Constraints(ctx context.Context, table catalog.Key, kind catalog.ConstraintKind) ([]catalog.BoundConstraint, error) {
	return read(ctx, s, Call{Method: "Constraints", Key: table}, func() ([]catalog.BoundConstraint, error) {
		t := s.server.table(table)
		if err := s.server.checkKind(kind); err != nil || t == nil {
			return nil, err
		}
		return listed(t.constraints, func(c *constraint) bool { return c.Kind == kind }), nil
	})
}

func (s *server) checkKind(kind catalog.ConstraintKind) error {
	if !s.abilities.StoresConstraint(kind) {
		return refused("%s has no call for a %s constraint", s.abilities, kind)
	}
	return nil
}

// ReferringKeys implements [store.Constraints].
func (s *Store) ReferringKeys(ctx context.Context, table catalog.Key) ([]catalog.BoundConstraint, error) {
	return read(ctx, s, Call{Method: "ReferringKeys", Key: table}, func() ([]catalog.BoundConstraint, error) {
		parent := s.server.table(table)
		if err := s.server.checkKind(catalog.ForeignKey); err != nil || parent == nil {
			return nil, err
		}
		var all []*constraint
		for t := range s.server.allTables() {
			all = append(all, t.constraints...)
		}
		return listed(all, func(c *constraint) bool { return c.parent == parent }), nil
	})
}

// AddConstraint implements [store.Constraints].
func (s *Store) AddConstraint(ctx context.Context, constraint catalog.BoundConstraint) error {
	call := Call{Method: "AddConstraint", Key: constraint.Table, Names: []string{constraint.Name}}
	return s.write(ctx, call, func() error { return s.server.addConstraint(copyConstraint(constraint)) })
}

func (s *server) addConstraint(fresh catalog.BoundConstraint) error {
	if err := s.checkKind(fresh.Kind); err != nil {
		return err
	}
	fresh.Name = strings.ToLower(fresh.Name)
	lowerNames(fresh.Columns)
	lowerNames(fresh.ParentColumns)
	t := s.table(fresh.Table)
	switch {
	case t == nil:
		return refused("the table %s does not exist", fresh.Table)
	case len(t.typesOf(fresh.Columns)) != len(fresh.Columns):
		return refused("%s lacks one of the columns %q", fresh.Table, fresh.Columns)
	case slices.ContainsFunc(t.constraints, func(c *constraint) bool { return c.Name == fresh.Name }):
		return refused("the constraint name %s already exists", fresh.Name)
	case fresh.Kind == catalog.PrimaryKey && t.primaryKey() != nil:
		return refused("%s already has a primary key", fresh.Table)
	}
	added := &constraint{Constraint: fresh.Constraint, owner: t, generation: t.generation}
	if fresh.Kind == catalog.ForeignKey {
		added.parent = s.table(fresh.ParentKey())
		if err := s.checkForeignKey(added); err != nil {
			return err
		}
		added.generation = added.parent.generation
	}
	if added.Name == "" {
		s.serial++
		added.Name = fmt.Sprintf("constraint_%d", s.serial)
	}
	t.constraints = append(t.constraints, added)
	return nil
}

func (s *server) checkForeignKey(key *constraint) error {
	switch parent := key.parent; {
	case parent == nil:
		return refused("the parent table %s does not exist", key.Parent)
	case !s.abilities.CanAdd(key.bound()):
		return refused("NullPointerException")
	case len(parent.typesOf(key.ParentColumns)) != len(key.Columns):
		return refused("%s lacks one of the columns %q", key.Parent, key.ParentColumns)
	case s.abilities.MatchesKeyTypes && !slices.Equal(key.owner.typesOf(key.Columns), parent.typesOf(key.ParentColumns)):
		return refused("the types of the foreign key's columns are not those in %s", key.Parent)
	}
	return nil
}

// RemoveConstraint implements [store.Constraints].
func (s *Store) RemoveConstraint(ctx context.Context, gone catalog.BoundConstraint) error {
	return s.write(ctx, Call{Method: "RemoveConstraint", Key: gone.Table, Names: []string{gone.Name}}, func() error {
		isGone := func(c *constraint) bool { return strings.EqualFold(c.Name, gone.Name) }
		t := s.server.table(gone.Table)
		if t == nil || !slices.ContainsFunc(t.constraints, isGone) {
			return refused("%s has no constraint %s", gone.Table, gone.Name)
		}
		t.constraints = slices.DeleteFunc(t.constraints, isGone)
		return nil
	})
}
