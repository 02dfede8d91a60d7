package catalog

import (
	"cmp"
	"strings"
)

// A Warehouse has the settings from which a server chooses directories. Either may be unset or undisclosed.
type Warehouse struct {
	Server Server
	// Root is hive.metastore.warehouse.dir, and ExternalRoot is hive.metastore.warehouse.external.dir.
	Root, ExternalRoot string
	// OwnCatalog is set for a catalog other than Hive's built-in one. Its databases go in its own directory.
	OwnCatalog bool
}

func databaseDirectory(root string, database Key) string {
	if root == "" || database.Database == "default" {
		return root
	}
	return CanonicalLocation(root + "/" + database.Database + ".db")
}

// DatabaseLocation returns the directory that the server gives a new database, or "" if that is not known.
func (w Warehouse) DatabaseLocation(database Key) string {
	switch {
	case w.OwnCatalog:
		return ""
	case w.Server.ReservesWarehouse:
		return databaseDirectory(cmp.Or(w.ExternalRoot, w.Root), database)
	}
	return databaseDirectory(w.Root, database)
}

// TableParent returns the directory in which the server puts the new external tables of a database
// that has this location, or "" if that is not known.
func (w Warehouse) TableParent(database Key, location string) string {
	root := w.Root
	switch reserved := w.Server.ReservesWarehouse; {
	case reserved && isWithin(w.Root, location), w.Server.PrefersExternalRoot && w.ExternalRoot != "":
		root = cmp.Or(w.ExternalRoot, w.Root)
	case reserved || database.Database != "default" || w.OwnCatalog || root == "":
		return location
	}
	// A setting may leave the file system to the server's default, which its other locations show.
	parent, model := parseLocation(databaseDirectory(root, database)), parseLocation(location)
	if parent.scheme == "" || parent.scheme == model.scheme && parent.authority == "" {
		parent.scheme, parent.authority = model.scheme, model.authority
	}
	return parent.String()
}

func isWithin(root, location string) bool {
	r, l := parseLocation(root), parseLocation(location)
	if root == "" || !strings.HasPrefix(l.path+"/", strings.TrimSuffix(r.path, "/")+"/") {
		return false
	}
	l.path = r.path
	return SameLocation(root, l.String()) || SameLocation(l.String(), root)
}
