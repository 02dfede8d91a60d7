package run

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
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

// MovedAdvice is the way to give an object's resource another address.
const MovedAdvice = "If its resource has a new address, such as another name, module or for_each key, say so with a moved block:\n\n" +
	"  moved {\n    from = <the old address>\n    to   = <the new address>\n  }"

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
		ps.Errorf(nil, "One resource drops what another declares",
			"This plan destroys the resource that holds %s, while another resource declares it. %s\n\n"+
				"To let go of it without dropping it, use a removed block with destroy = false or, in a metastore_ddl, list it in forget "+
				"(and apply that, before the resource itself is removed). "+
				"To drop it and make it anew, destroy it in one apply and declare it in the next.", key, MovedAdvice)
	case a.isAny(Creates, Arrives) && b.isAny(Keeps, Creates, Arrives), a.isAny(Leaves, Replaces) && b == Keeps, a == Leaves && b == Leaves:
		ps.Errorf(nil, "Declared twice",
			"Two resources stand for %s; letter case does not tell names apart. Give one another name, or remove it: "+
				"if it is in the state, with a removed block that has destroy = false.", key)
	case a == Keeps && b == Keeps:
		ps.Warnf(nil, "Managed twice",
			"Two resources hold %s, so each may undo the other's changes. Let go of one with a removed block that has destroy = false "+
				"or, in a metastore_ddl, remove the statement and list it in forget.", key)
	case a == Leaves && b == Creates:
		ps.Errorf(nil, "A name is given up and used again",
			"One resource gives up the name %s while another creates it, and Terraform may run them in either order. "+
				"Apply the new name first, and add the other resource in a second apply.", key)
	case a == ReliesOn && isDatabase && b.isAny(Drops, Leaves):
		ps.Errorf(nil, "A table's database goes away",
			"This plan drops the database %s, while a table, view or function is still declared in it. "+
				"Remove that too, or have it refer to the name of the metastore_database that it belongs in.", key)
	case a == ReliesOn && !isDatabase && b.isAny(Drops, Leaves, Replaces):
		ps.Errorf(nil, "The partitions' table goes away",
			"This plan drops, renames or replaces %s, while another resource still declares partitions of it by that name. "+
				"Remove that resource too, or have its database and table refer to the table's resource, so that they follow it.", key)
	}
	return ps
}
