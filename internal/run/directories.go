package run

import (
	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// A directory has the tables that are in it, and the one that would get it by default.
type directory struct {
	occupants []catalog.Key
	newcomer  *catalog.Key
	// exclusive is an occupant that the run brings there, and that needs the directory to itself.
	exclusive *catalog.Key
}

func (r *Run) directory(location string) *directory {
	location = catalog.CanonicalLocation(location)
	if r.directories == nil {
		r.directories = map[string]*directory{}
	}
	if r.directories[location] == nil {
		r.directories[location] = &directory{}
	}
	return r.directories[location]
}

// Occupy records the location of an existing table.
func (r *Run) Occupy(location string, table catalog.Key) problem.List {
	defer r.lock()()
	d := r.directory(location)
	d.occupants = append(d.occupants, table)
	return d.check(location)
}

// OccupyAlone records the location that is given to a new or moving Iceberg table.
func (r *Run) OccupyAlone(location string, table catalog.Key) problem.List {
	defer r.lock()()
	d := r.directory(location)
	d.occupants, d.exclusive = append(d.occupants, table), &table
	return d.check(location)
}

// DefaultTo records the location that the server would choose for a new table.
func (r *Run) DefaultTo(location string, table catalog.Key) problem.List {
	defer r.lock()()
	d := r.directory(location)
	d.newcomer = &table
	return d.check(location)
}

func (d *directory) check(location string) (ps problem.List) {
	for _, occupant := range d.occupants {
		if d.newcomer != nil && *d.newcomer != occupant {
			return catalog.SharedDirectory(*d.newcomer, occupant, location)
		}
		if d.exclusive != nil && *d.exclusive != occupant && ps == nil {
			checks.SharedDirectory.Warnf(&ps, nil, "Two tables would share a directory", "%s is the location of both %s and %s. "+
				"Removing the orphan files of an Iceberg table would delete the other's. Give each a directory of its own.", location, *d.exclusive, occupant)
		}
	}
	return ps
}
