package memory

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
)

// These copies share nothing with their originals. As in Hive's answers, a map is never nil and an empty list always is.

func copyMap(entries map[string]string) map[string]string {
	copied := make(map[string]string, len(entries))
	maps.Copy(copied, entries)
	return copied
}

func copyList[T any](list []T) []T {
	return append([]T(nil), list...)
}

func copyDatabase(d catalog.Database) catalog.Database {
	d.Parameters = copyMap(d.Parameters)
	return d
}

func copyTable(t catalog.StoredTable) catalog.StoredTable {
	t.Columns, t.PartitionKeys = copyList(t.Columns), copyList(t.PartitionKeys)
	t.Parameters, t.SerdeParameters = copyMap(t.Parameters), copyMap(t.SerdeParameters)
	if b := t.Bucketing; b != nil {
		t.Bucketing = &catalog.Bucketing{Count: b.Count, Columns: copyList(b.Columns), SortBy: copyList(b.SortBy)}
	}
	if s := t.Skew; s != nil {
		t.Skew = &catalog.Skew{Columns: copyList(s.Columns), StoredAsDirectories: s.StoredAsDirectories}
		for _, values := range s.Values {
			t.Skew.Values = append(t.Skew.Values, copyList(values))
		}
	}
	return t
}

func copyPartition(p catalog.StoredPartition) catalog.StoredPartition {
	p.Values, p.Columns = copyList(p.Values), copyList(p.Columns)
	p.Parameters, p.SerdeParameters = copyMap(p.Parameters), copyMap(p.SerdeParameters)
	return p
}

func copyFunction(f catalog.Function) catalog.Function {
	f.Jars, f.Files, f.Archives = copyList(f.Jars), copyList(f.Files), copyList(f.Archives)
	return f
}

func copyConstraint(c catalog.BoundConstraint) catalog.BoundConstraint {
	c.Columns, c.ParentColumns = copyList(c.Columns), copyList(c.ParentColumns)
	return c
}

// lowerNames changes the names in place.
func lowerNames(names []string) {
	for i, name := range names {
		names[i] = strings.ToLower(name)
	}
}

// lowerColumns changes the columns' names in place.
func lowerColumns(columns []catalog.Column) {
	for i, column := range columns {
		columns[i].Name = strings.ToLower(column.Name)
	}
}

func sortedNames[T any](objects map[string]T) []string {
	return slices.Sorted(maps.Keys(objects))
}
