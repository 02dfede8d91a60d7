package run

import (
	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// An identity has the names under which a run keeps or registers one Iceberg table.
type identity struct {
	names []catalog.Key
	// newcomer is registered from a file, in place of replaced if that is set.
	newcomer, replaced catalog.Key
}

func (r *Run) identity(uuid string) *identity {
	if r.identities == nil {
		r.identities = map[string]*identity{}
	}
	if r.identities[uuid] == nil {
		r.identities[uuid] = &identity{}
	}
	return r.identities[uuid]
}

// KeepIceberg records the UUID of an existing table.
func (r *Run) KeepIceberg(uuid string, table catalog.Key) problem.List {
	defer r.lock()()
	i := r.identity(uuid)
	i.names = append(i.names, table)
	return i.check()
}

// RegisterIceberg records the UUID in the file from which a table is registered, and the table that it replaces, if any.
func (r *Run) RegisterIceberg(uuid string, table, replaced catalog.Key) problem.List {
	defer r.lock()()
	i := r.identity(uuid)
	i.names, i.newcomer, i.replaced = append(i.names, table), table, replaced
	return i.check()
}

func (i *identity) check() problem.List {
	for _, name := range i.names {
		if i.newcomer != (catalog.Key{}) && name != i.newcomer && name != i.replaced {
			return RegisteredTwice(i.newcomer, name)
		}
	}
	return nil
}

// RegisteredTwice refuses a second name for an Iceberg table.
func RegisteredTwice(newcomer, other catalog.Key) (ps problem.List) {
	checks.IcebergRegisteredTwice.Errorf(&ps, nil, "The table is registered already",
		"%s would be registered from metadata of %s. Under two names, each table would delete the other's files as its snapshots expire. "+
			"Rename the existing table instead, or copy its rows with an engine.", newcomer, other)
	return ps
}
