package storetest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

var constraintCases = []contractCase{
	{"each stated kind of constraint is stored", eachKindIsStored},
	{"constraints are named and sorted", constraintsAreNamed},
	{"foreign keys are found from their parent", foreignKeysAreFound},
	{"a foreign key's types match if the server says so", keyTypesMatch},
	{"constraints follow a rename and go with their table", constraintsFollowTheirTable},
	{"new columns strand a primary key only if the server says so", newColumnsStrandPrimaryKey},
}

func (f *fixture) constraints() store.Constraints {
	f.Helper()
	constraints, ok := f.Store.(store.Constraints)
	if !ok {
		f.Fatal("the store has no calls for constraints")
	}
	return constraints
}

// constraint returns one on the column id. Its name starts with the database's, since some servers have one set of names.
func (f *fixture) constraint(table store.Table, kind catalog.ConstraintKind, name string) catalog.BoundConstraint {
	return catalog.BoundConstraint{Table: table.Key(), Constraint: catalog.Constraint{Kind: kind, Name: f.db + "_" + name, Columns: []string{"id"}}}
}

func (f *fixture) foreignKey(child, parent store.Table, name string) catalog.BoundConstraint {
	key := f.constraint(child, catalog.ForeignKey, name)
	key.Parent, key.ParentColumns = parent.ID(), []string{"id"}
	return key
}

func (f *fixture) addConstraint(constraint catalog.BoundConstraint) catalog.BoundConstraint {
	f.Helper()
	f.ok(f.constraints().AddConstraint(f.ctx, constraint))
	return constraint
}

func (f *fixture) stated(table store.Table, kind catalog.ConstraintKind) []catalog.BoundConstraint {
	f.Helper()
	stated, err := f.constraints().Constraints(f.ctx, shouted(table.Key()), kind)
	f.ok(err)
	return stated
}

func (f *fixture) referring(table store.Table) []catalog.BoundConstraint {
	f.Helper()
	keys, err := f.constraints().ReferringKeys(f.ctx, shouted(table.Key()))
	f.ok(err)
	slices.SortFunc(keys, func(a, b catalog.BoundConstraint) int { return strings.Compare(a.Name, b.Name) })
	return keys
}

func only(constraints ...catalog.BoundConstraint) []catalog.BoundConstraint { return constraints }

func eachKindIsStored(f *fixture) {
	table, parent := f.add(f.fresh("t")), f.add(f.fresh("parent"))
	f.addConstraint(f.constraint(parent, catalog.PrimaryKey, "parent"))
	for _, kind := range f.server.ConstraintKinds {
		want := f.constraint(table, kind, "c")
		switch kind {
		case catalog.PrimaryKey, catalog.Unique:
			want.Columns, want.Rely = []string{"note", "id"}, true
		case catalog.NotNull:
			want.Enforced = true
		case catalog.Default:
			want.Expression = "7"
		case catalog.Check:
			want.Expression = "id > 0"
		case catalog.ForeignKey:
			want = f.foreignKey(table, parent, "c")
		}
		f.addConstraint(want)
		f.equal(string(kind), f.stated(table, kind), only(want))
		gone := catalog.BoundConstraint{Table: shouted(table.Key()), Constraint: catalog.Constraint{Kind: kind, Name: strings.ToUpper(want.Name)}}
		f.ok(f.constraints().RemoveConstraint(f.ctx, gone))
		f.equal(string(kind)+" after its removal", f.stated(table, kind), only())
	}
}

func constraintsAreNamed(f *fixture) {
	table, parent := f.add(f.fresh("t")), f.add(f.fresh("parent"))
	unnamed := f.constraint(parent, catalog.PrimaryKey, "")
	unnamed.Name = ""
	f.addConstraint(unnamed)
	if got := f.stated(parent, catalog.PrimaryKey); len(got) != 1 || got[0].Name == "" {
		f.Errorf("got %v, want one primary key with a name", got)
	}
	b, a := f.addConstraint(f.foreignKey(table, parent, "b")), f.addConstraint(f.foreignKey(table, parent, "A"))
	a.Name = strings.ToLower(a.Name)
	f.equal("the foreign keys", f.stated(table, catalog.ForeignKey), only(a, b))

	misplaced := f.constraint(table, catalog.PrimaryKey, "misplaced")
	misplaced.Columns = []string{"missing"}
	f.fails("a key on a missing column", f.constraints().AddConstraint(f.ctx, misplaced), store.ErrRefused)
	f.fails("the removal of a missing constraint", f.constraints().RemoveConstraint(f.ctx, misplaced), store.ErrRefused)
}

func foreignKeysAreFound(f *fixture) {
	elsewhere := f.fresh("child")
	elsewhere.Database = f.newDatabase()
	parent, child := f.add(f.fresh("parent")), f.add(elsewhere)
	f.addConstraint(f.constraint(parent, catalog.PrimaryKey, "key"))
	fromChild, fromItself := f.addConstraint(f.foreignKey(child, parent, "a")), f.foreignKey(parent, parent, "b")
	want := only(fromChild, fromItself)
	if f.server.RefusesKeysToOwnTable {
		want = only(fromChild)
	}
	err := f.constraints().AddConstraint(f.ctx, fromItself)
	f.failsIf(f.server.RefusesKeysToOwnTable, "a key to its own table", err, store.ErrRefused)
	f.equal("the keys that refer to the parent", f.referring(parent), want)
	f.equal("the keys that refer to the child", f.referring(child), only())

	// A server may refuse or store a key to a table without a primary key, but does not list it.
	keyless := f.add(f.fresh("keyless"))
	err = f.constraints().AddConstraint(f.ctx, f.foreignKey(child, keyless, "c"))
	f.emptyOrRefused("the keys that refer to no primary key", len(f.referring(keyless)), err)
	f.equal("the child's keys", f.stated(child, catalog.ForeignKey), only(fromChild))
}

func keyTypesMatch(f *fixture) {
	wider := f.fresh("child")
	wider.Columns = columns("id bigint")
	parent, child := f.add(f.fresh("parent")), f.add(wider)
	f.addConstraint(f.constraint(parent, catalog.PrimaryKey, "key"))
	err := f.constraints().AddConstraint(f.ctx, f.foreignKey(child, parent, "wider"))
	f.failsIf(f.server.MatchesKeyTypes, "a bigint that refers to an int", err, store.ErrRefused)
}

func constraintsFollowTheirTable(f *fixture) {
	parent, child := f.add(f.fresh("parent")), f.add(f.fresh("child"))
	f.addConstraint(f.constraint(parent, catalog.PrimaryKey, "key"))
	f.addConstraint(f.foreignKey(child, parent, "reference"))
	parent = f.put(parent, store.Put{}, func(t *catalog.StoredTable) { t.Name, t.Comment = "renamed", "New" })
	f.equal("the renamed table's key", f.stated(parent, catalog.PrimaryKey), only(f.constraint(parent, catalog.PrimaryKey, "key")))
	f.equal("the key that refers to it", f.stated(child, catalog.ForeignKey), only(f.foreignKey(child, parent, "reference")))

	f.ok(f.RemoveTable(f.ctx, parent))
	parent = f.add(f.fresh("renamed"))
	f.equal("the key of a new table of that name", f.stated(parent, catalog.PrimaryKey), only())
	f.addConstraint(f.constraint(parent, catalog.PrimaryKey, "key"))
	f.equal("the keys that refer to it", f.stated(child, catalog.ForeignKey), only())
}

// newColumnsStrandPrimaryKey also holds a store to the cure, which is to add the primary key again.
func newColumnsStrandPrimaryKey(f *fixture) {
	child := f.add(f.fresh("child"))
	for _, cascade := range []bool{false, true} {
		name := fmt.Sprint("parent_", cascade)
		parent := f.add(f.fresh(name, "day string"))
		f.ok(f.AddPartitions(f.ctx, parent, days("1")))
		key := f.addConstraint(f.constraint(parent, catalog.PrimaryKey, name))
		err := f.PutTable(f.ctx, parent, edited(parent, withColumns("id int", "note string", "fare double")), store.Put{Cascade: cascade})
		if !errors.Is(err, store.ErrRefused) {
			f.ok(err)
		}
		f.equal("the primary key", f.stated(parent, catalog.PrimaryKey), only(key))

		reference := f.addConstraint(f.foreignKey(child, parent, "to_"+name))
		if isListed := len(f.stated(child, catalog.ForeignKey)) > 0; !isListed && !f.server.StrandsPrimaryKeys {
			f.Errorf("after a put with cascade = %t, a new foreign key is not listed", cascade)
		}
		f.ok(f.constraints().RemoveConstraint(f.ctx, reference))
		f.ok(f.constraints().RemoveConstraint(f.ctx, key))
		f.addConstraint(key)
		f.addConstraint(reference)
		f.equal("the foreign key once both are added again", f.stated(child, catalog.ForeignKey), only(reference))
		f.ok(f.constraints().RemoveConstraint(f.ctx, reference))
	}
}
