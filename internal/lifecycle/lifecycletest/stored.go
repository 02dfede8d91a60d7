package lifecycletest

import (
	"reflect"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
)

// Database returns a database that must exist.
func (w *World) Database(name string) catalog.Database {
	w.T.Helper()
	stored, err := w.Other.Database(w.T.Context(), name)
	w.Must(err)
	return stored
}

// Table returns a table or view that must exist.
func (w *World) Table(id string) catalog.StoredTable {
	w.T.Helper()
	key := ddl.KeyOf(id)
	stored, err := w.Other.Table(w.T.Context(), key.Database, key.Table)
	w.Must(err)
	return stored
}

// Function returns a function that must exist. Its id ends in (), as in SQL files.
func (w *World) Function(id string) catalog.Function {
	w.T.Helper()
	key := ddl.KeyOf(id)
	stored, err := w.Other.Function(w.T.Context(), key.Database, key.Function)
	w.Must(err)
	return stored
}

// Partition returns a partition that must exist.
func (w *World) Partition(table, name string) catalog.StoredPartition {
	w.T.Helper()
	found, err := w.Other.Store().Partitions(w.T.Context(), ddl.KeyOf(table), []string{name})
	w.Must(err)
	if len(found) == 0 {
		w.T.Fatalf("%s has no partition %s", table, name)
	}
	return found[0].StoredPartition
}

// Origin tells an object from any other that has had its name, and stays the same through a rename.
func (w *World) Origin(id string) catalog.Origin {
	w.T.Helper()
	switch key := ddl.KeyOf(id); {
	case key.Function != "":
		return w.Function(id).Origin
	case key.Table != "":
		return w.Table(id).Origin
	}
	return w.Database(id).Origin
}

// Want compares a value with the expected one.
func Want[T any](w *World, what string, got, want T) {
	w.T.Helper()
	if !reflect.DeepEqual(got, want) {
		w.T.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

// WantOrigin checks that an id is that of a certain object.
func (w *World) WantOrigin(id string, origin catalog.Origin) {
	w.T.Helper()
	Want(w, "the origin of "+id, w.Origin(id), origin)
}

// WantObjects checks the sorted ids of all that the metastore has, but for the databases default and db themselves.
func (w *World) WantObjects(ids ...string) {
	w.T.Helper()
	databases, err := w.Other.DatabaseNames(w.T.Context())
	w.Must(err)
	var found []string
	for _, database := range databases {
		if database != "default" && database != "db" {
			found = append(found, database)
		}
		contents, err := w.Other.Contents(w.T.Context(), database)
		w.Must(err)
		for _, key := range contents {
			found = append(found, ddl.IDOf(key))
		}
	}
	slices.Sort(found)
	Want(w, "the objects", found, ids)
}

// WantPartitions checks the sorted names of a table's partitions.
func (w *World) WantPartitions(table string, names ...string) {
	w.T.Helper()
	found, err := w.Other.PartitionNames(w.T.Context(), w.Table(table))
	w.Must(err)
	Want(w, "the partitions of "+table, strings.Join(slices.Sorted(slices.Values(found)), ", "), strings.Join(names, ", "))
}

// WantColumns checks the names of a table's columns.
func (w *World) WantColumns(table string, names ...string) {
	w.T.Helper()
	var found []string
	for _, column := range w.Table(table).Columns {
		found = append(found, column.Name)
	}
	Want(w, "the columns of "+table, found, names)
}

// WithoutWrites checks that the provider writes nothing during an action.
func (w *World) WithoutWrites(action func()) {
	w.T.Helper()
	if w.client != nil {
		before := w.writes()
		action()
		Want(w, "the number of writes", w.writes(), before)
		return
	}
	before := len(w.Store.Writes())
	action()
	if writes := w.Store.Writes()[before:]; len(writes) > 0 {
		w.T.Fatalf("unexpected writes: %q", writes)
	}
}
