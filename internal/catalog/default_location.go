package catalog

import (
	"cmp"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// DefaultTableLocation returns the directory that a server gives a new table, or "" if its database's is not known.
func DefaultTableLocation(parent string, table Key) string {
	if parent == "" {
		return ""
	}
	return CanonicalLocation(parent + "/" + table.Table)
}

// SharedDirectory refuses to give a new table, by default, the directory of another.
func SharedDirectory(newcomer, occupant Key, location string) (ps problem.List) {
	checks.SharedDirectory.Errorf(&ps, nil, "Two tables would share a directory",
		"%s has no location, so it would get %s. That directory already belongs to %s. "+
			"Each table would read and overwrite the other's files. Give %[1]s a location.", newcomer, location, occupant)
	return ps
}

// CheckKeepsLocation refuses to replace a stored table with one that would get another directory by default.
func (t StoredTable) CheckKeepsLocation(byDefault string) (ps problem.List) {
	if old := t.AsDeclared().Location; old != "" && !SameLocation(byDefault, old) {
		checks.LeftBehind.Errorf(&ps, problem.Path{"location"}, "The replacement would leave its files behind",
			"The files of %s are at %s, and a new table without a location would be at %s.",
			t.ID(), old, cmp.Or(byDefault, "its database's default")).Advise(remedy.SetLocation)
	}
	return ps
}

// CheckKeepsLocation refuses to replace a stored database with one that would get another directory by default.
func (d Database) CheckKeepsLocation(warehouse Warehouse) (ps problem.List) {
	byDefault := warehouse.DatabaseLocation(d.Key())
	if warehouse.Server.LacksDefaultLocations {
		if d.Location != "" {
			checks.LeftBehind.Errorf(&ps, problem.Path{"location"}, "The replacement would leave its directory behind",
				"%s is at %s, and the new database would have no location.", d.Name, d.Location).Advise(remedy.SetLocation)
		}
	} else if !strings.HasSuffix(d.Location, "/"+d.Key().Database+".db") || byDefault != "" && !SameLocation(byDefault, d.Location) {
		checks.LeftBehind.Errorf(&ps, problem.Path{"location"}, "The replacement would leave its directory behind",
			"%s is at %s, and a new database without a location would be in the server's warehouse.", d.Name, d.Location).
			Advise(remedy.SetLocation)
	}
	return ps
}
