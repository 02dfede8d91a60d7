package run

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// A Role is the part that one resource has in one name.
type Role uint8

// The roles.
const (
	// Keeps has the object in its state and in its configuration.
	Keeps Role = iota
	// Creates has it in its configuration only.
	Creates
	// Drops has it in its state only.
	Drops
	// Leaves gives the object of this name another.
	Leaves
	// Arrives gives another object this name.
	Arrives
	// Replaces drops the object to make a new one. It comes on top of Creates or Leaves.
	Replaces
	// ReliesOn declares something within the object: partitions of a table, or a table of a database.
	ReliesOn
)

func (r Role) isAny(roles ...Role) bool {
	return slices.Contains(roles, r)
}

// clash returns what is wrong, if anything, with the roles of two resources in one name.
func clash(key catalog.Key, earlier, later Role) problem.List {
	// Terraform plans what refers to a table after it, and partitions are then replaced with their table.
	if earlier == Replaces && later == ReliesOn {
		return nil
	}
	if ps := clashOneWay(key, earlier, later); len(ps) > 0 {
		return ps
	}
	return clashOneWay(key, later, earlier)
}

func clashOneWay(key catalog.Key, a, b Role) (ps problem.List) {
	isDatabase := key == key.Parent()
	switch {
	case a == Drops && b.isAny(Keeps, Creates, Leaves):
		checks.DropsDeclared.Errorf(&ps, nil, "One resource drops what another declares",
			"This plan destroys the resource that manages %s, while another resource declares it.", key).
			Advise(remedy.Moved).Offer(remedy.LetGo)
	case a.isAny(Creates, Arrives) && b.isAny(Keeps, Creates, Arrives), a.isAny(Leaves, Replaces) && b == Keeps, a == Leaves && b == Leaves:
		checks.DeclaredTwice.Errorf(&ps, nil, "Declared twice",
			"Two resources declare %s. Letter case does not tell names apart.", key).Advise(remedy.DeclareOnce)
	case a == Keeps && b == Keeps:
		checks.ManagedTwice.Warnf(&ps, nil, "Managed twice",
			"Two resources manage %s, so each may undo the other's changes. "+
				"Stop managing the object in one of them, with a removed block that has destroy = false. "+
				"In a metastore_ddl, remove the statement and list the object in forget instead.", key)
	case a == Leaves && b == Creates:
		checks.NameReused.Errorf(&ps, nil, "A name is given up and used again",
			"One resource gives up the name %s while another resource creates an object of that name, "+
				"and Terraform may run them in either order. Apply the rename first, and add the other resource in a second apply.", key)
	case a == ReliesOn && isDatabase && b.isAny(Drops, Leaves):
		checks.ParentDropped.Errorf(&ps, nil, "A table's database goes away",
			"This plan drops the database %s, while a table, view or function is still declared in it.", key).
			Advise(remedy.KeepDatabase)
	case a == ReliesOn && !isDatabase && b.isAny(Drops, Leaves, Replaces):
		checks.ParentDropped.Errorf(&ps, nil, "The partitions' table goes away",
			"This plan drops, renames or replaces %s, while another resource still declares partitions of it by that name. "+
				"Remove that resource too, or have its database and table refer to the table's resource, "+
				"so that the partitions follow the table.", key)
	}
	return ps
}
