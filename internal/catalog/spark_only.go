package catalog

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// A table with a data source can have what a metastore's own fields cannot hold: a type that Hive lacks, or a wildcard in
// its location. It is then stored as Spark stores it, with a dummy for its columns and classes, and only Spark reads it.

func placeholderColumns() []Column {
	return []Column{{Name: "col", Type: "array<string>", Comment: serdeComment}}
}

// mayBeOnlySparks reports whether the table's classes are those that its source stands for, and so can be left out.
func (t Table) mayBeOnlySparks() bool {
	storage, known := StorageOf(Stored(t).sparkProvider())
	return known && storage == t.Storage && t.Columns != nil && !Stored(t).isHudi()
}

func hasSparksType(c Column) bool { return hivetype.IsOnlySparks(c.Type) }

// isWildcard goes by the characters that Spark expands in a path. The partitions of a table need one directory to lie in.
func (f Fields) isWildcard(location string) bool {
	return len(f.PartitionKeys) == 0 && strings.ContainsAny(parseLocation(location).path, "*?[{")
}

// IsOnlySparks reports whether a declared table has something that only Spark's copy of it can hold.
func (t Table) IsOnlySparks() bool {
	return Stored(t).hasSparkSource() && t.mayBeOnlySparks() && (Fields(t).isWildcard(t.Location) || slices.ContainsFunc(t.Columns, hasSparksType))
}

// withoutSparksOwn returns such a table with plain stand-ins for those things, so that all else about it can be checked.
func (t Table) withoutSparksOwn() Table {
	t.Columns = mapped(t.Columns, func(c Column) Column {
		if hasSparksType(c) {
			c.Type = string(hivetype.String)
		}
		return c
	})
	if Fields(t).isWildcard(t.Location) {
		t.Location = strings.ReplaceAll(t.Location, "*", "_")
	}
	return t
}

// hideFromHive makes the other engines fail on the files of a new table, and not misread them.
func (t *StoredTable) hideFromHive() {
	t.Columns = placeholderColumns()
	t.Storage, _ = StorageOf("sequencefile")
	if t.isWildcard(t.Location) { // The server would make a directory of that name.
		t.Location = ""
	}
}

// NeedsSparksPath reports whether a new table leaves its location to the server, though Spark finds its files only by a copy of that.
func (t Table) NeedsSparksPath() bool { return t.Location == "" && Stored(t).hasSparkSource() }

// checkOnlySparks finds the listed engines that cannot read a table which [Table.IsOnlySparks].
func checkOnlySparks(ps *problem.List, t Table, listed engines.Listed) {
	refuse := func(at problem.Path, what string, failing engines.Set) {
		if failing = listed.Among(failing); failing != engines.None {
			checks.SparkOnly.Errorf(ps, at, "Only Spark could read the table",
				"%s can be stored only in Spark's own description of the table. In %s, queries would fail or find no rows.", what, failing).
				Advise(remedy.UnlistEngines).DependsOn(sourcePath)
		}
	}
	if Fields(t).isWildcard(t.Location) {
		refuse(problem.Path{"location"}, "A wildcard in the location", engines.All&^engines.Spark)
	}
	for i, column := range t.Columns {
		refuse(problem.Path{"columns", i, "type"}, fmt.Sprintf("The type of column %q", column.Name), lackingType(column))
	}
}

// lackingType returns the engines that do not have a column's type.
func lackingType(c Column) engines.Set {
	if !hasSparksType(c) {
		return engines.None
	}
	if parsed, _ := hivetype.ParseForSpark(c.Type); holdsKind(parsed, hivetype.Variant) {
		return engines.All &^ engines.Spark4
	}
	return engines.All &^ engines.Spark
}

// checkKeepsHiveColumns refuses a type that the real columns of a stored table cannot hold.
func checkKeepsHiveColumns(ps *problem.List, columns []Column) {
	if i := slices.IndexFunc(columns, hasSparksType); i >= 0 {
		checks.ServerSupport.Errorf(ps, problem.Path{"columns", i, "type"}, "The table's entry cannot hold this type",
			"Column %q has a type that only Spark knows, and the table is stored for every engine. "+
				"Use another type, or create a new table over the same files.",
			columns[i].Name)
	}
}
