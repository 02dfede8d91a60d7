package gluetest

import (
	"cmp"
	"slices"
)

func (s *Server) catalog(key catalogKey) *node {
	if s.catalogs[key] == nil {
		s.catalogs[key] = newNode(key.account, nil)
	}
	return s.catalogs[key]
}

func (c *call) databases() *shelf {
	return c.server.catalog(catalogKey{c.region, c.catalogID}).shelf(databases)
}

// A getter is find or call.read. Only the object that a read asks for can be stale, and not those that lead to it.
type getter func(in *shelf, name string) (shelved, error)

// visible gets a database or a table as Lake Formation lets the caller see it. The id is "db" or "db.table".
func (c *call) visible(get getter, in *shelf, name, id string) (shelved, error) {
	object, err := get(in, name)
	if err == nil && c.hides(id) || err != nil && c.modes.DeniesMissing {
		return shelved{}, refuse(Denied, "Insufficient Lake Formation permission(s) on %s", name)
	}
	return object, err
}

func (c *call) hides(id string) bool { return slices.Contains(c.modes.Hidden, id) }

// database returns the one that DatabaseName names or, if that is a link, its target.
func (c *call) database() (shelved, error) {
	name := c.name("DatabaseName")
	database, err := c.visible(find, c.databases(), name, name)
	if err != nil {
		return shelved{}, err
	}
	return c.follow(database)
}

// tableOrLink returns the table of a name in the request's database.
func (c *call) tableOrLink(get getter, name string) (shelved, error) {
	database, err := c.database()
	if err != nil {
		return shelved{}, err
	}
	return c.visible(get, database.shelf(tables), name, database.name+"."+name)
}

// table returns the one that TableName names or, if that is a link, its target.
func (c *call) table() (shelved, error) {
	table, err := c.tableOrLink(find, c.name("TableName"))
	if err != nil {
		return shelved{}, err
	}
	return c.follow(table)
}

// targetOf returns where a resource link leads, or nil if these are the fields of no link.
func targetOf(fields Object) Object {
	if target := objectAt(fields, "TargetTable"); target != nil {
		return target
	}
	return objectAt(fields, "TargetDatabase")
}

// follow returns a link's target, and any other database or table as it is.
func (c *call) follow(object shelved) (shelved, error) {
	target := targetOf(object.fields)
	if target == nil {
		return object, nil
	}
	key := catalogKey{cmp.Or(textAt(target, "Region"), c.region), cmp.Or(textAt(target, "CatalogId"), c.catalogID)}
	database, err := find(c.server.catalog(key).shelf(databases), nameAt(target, "DatabaseName"))
	if err != nil || object.on.kind == databases {
		return database, err
	}
	return find(database.shelf(tables), nameAt(target, "Name"))
}

// shown returns the fields that a read gives. Those of a link are its target's, under the link's own name.
func (c *call) shown(object shelved) Object {
	target, err := c.follow(object)
	if err != nil || target.node == object.node {
		return object.fields
	}
	return with(target.fields, only(object.fields, "Name", "DatabaseName", "CatalogId", "CreateTime", "TargetDatabase", "TargetTable"))
}
