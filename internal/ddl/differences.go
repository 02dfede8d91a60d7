package ddl

import (
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/iceberg"
)

// A Difference is one thing that is not the same in two versions of an object.
type Difference struct {
	// Subject is in words, such as "the column tip". It quotes no value, since that may be a secret.
	Subject string
	Change  Change
}

// A Change says what the second of two versions has done to a subject.
type Change uint8

// The changes.
const (
	Removed Change = iota
	Added
	Altered
)

// Differences compares two versions of an object, but for its name. Spelling does not count.
func Differences(from, to *Object) []Difference {
	var found differences
	switch {
	case from.Kind != to.Kind:
		found.unless(false, "the kind of object")
	case from.Kind == Database:
		found.inDatabases(from.Database, to.Database)
	case from.Kind == Function:
		found.inFunctions(from.Function, to.Function)
	case from.Kind == Iceberg:
		found.inIcebergTables(*from.Iceberg, *to.Iceberg)
	case from.Kind == View:
		found.inViews(from.Table, to.Table)
	default:
		found.inTables(from.Table, to.Table)
		inEntries(&found, "the partition ", from.Partitions, to.Partitions, catalog.Partition.Same)
		found.unless(len(from.Constraints) == len(to.Constraints) &&
			!slices.ContainsFunc(to.Constraints, func(c catalog.Constraint) bool { return !c.IsAmong(from.Constraints) }), "the constraints")
	}
	return found
}

type differences []Difference

func (ds *differences) unless(same bool, subject string) {
	if !same {
		*ds = append(*ds, Difference{subject, Altered})
	}
}

func inEntries[V any](ds *differences, prefix string, from, to map[string]V, same func(a, b V) bool) {
	for _, key := range slices.Sorted(maps.Keys(from)) {
		if now, stays := to[key]; stays {
			ds.unless(same(from[key], now), prefix+key)
		} else {
			*ds = append(*ds, Difference{prefix + key, Removed})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(to)) {
		if _, was := from[key]; !was {
			*ds = append(*ds, Difference{prefix + key, Added})
		}
	}
}

// inColumns takes the way to a column's name, in a spelling that does not change, and calls compare for each that both lists have.
func inColumns[C any](ds *differences, from, to []C, nameOf func(C) string, compare func(name string, from, to C)) {
	added := make(map[string]C, len(to))
	for _, column := range to {
		added[nameOf(column)] = column
	}
	var oldOrder, newOrder []string
	for _, column := range from {
		name := nameOf(column)
		if now, stays := added[name]; stays {
			compare(name, column, now)
			oldOrder = append(oldOrder, name)
			delete(added, name)
		} else {
			*ds = append(*ds, Difference{"the column " + name, Removed})
		}
	}
	for _, column := range to {
		name := nameOf(column)
		if _, isNew := added[name]; isNew {
			*ds = append(*ds, Difference{"the column " + name, Added})
		} else {
			newOrder = append(newOrder, name)
		}
	}
	ds.unless(slices.Equal(oldOrder, newOrder), "the order of the columns")
}

func (ds *differences) inDatabases(from, to catalog.Database) {
	ds.unless(catalog.SameLocation(from.Location, to.Location), "the location")
	ds.unless(catalog.SameLocation(from.ManagedLocation, to.ManagedLocation), "the managed location")
	ds.unless(catalog.SameComment(from.Comment, to.Comment), "the comment")
	ds.unless(from.Owner == to.Owner, "the owner")
	inEntries(ds, "the property ", from.Parameters, to.Parameters, catalog.SameText)
}

func (ds *differences) inFunctions(from, to catalog.Function) {
	ds.unless(from.Class == to.Class, "the class")
	ds.unless(slices.Equal(from.Jars, to.Jars) && slices.Equal(from.Files, to.Files) && slices.Equal(from.Archives, to.Archives), "the resources")
}

// inHiveColumns passes over columns that are nil, and so are left to a serde or a query.
func (ds *differences) inHiveColumns(from, to []catalog.Column) {
	if from != nil && to != nil {
		inColumns(ds, from, to, func(c catalog.Column) string { return c.Canonical().Name }, func(name string, from, to catalog.Column) {
			ds.unless(hivetype.Same(from.Type, to.Type), "the type of "+name)
			ds.unless(catalog.SameComment(from.Comment, to.Comment), "the comment of "+name)
		})
	}
}

func (ds *differences) inTables(from, to catalog.Table) {
	ds.inHiveColumns(from.Columns, to.Columns)
	ds.unless(catalog.SameColumns(from.PartitionKeys, to.PartitionKeys), "the partition keys")
	ds.unless(catalog.SameLocation(from.Location, to.Location), "the location")
	ds.unless(from.Storage == to.Storage, "the format")
	ds.unless(from.Bucketing.Same(to.Bucketing), "the bucketing")
	ds.unless(from.Skew.Same(to.Skew), "the skew")
	inEntries(ds, "the serde property ", from.SerdeParameters, to.SerdeParameters, catalog.SameText)
	ds.inDescriptions(from, to)
}

func (ds *differences) inViews(from, to catalog.Table) {
	isSameQuery := sameQuery(from, to)
	ds.unless(isSameQuery, "the query")
	if isSameQuery { // Another query explains other columns.
		ds.inHiveColumns(from.Columns, to.Columns)
	}
	ds.unless(from.RunAsInvoker == to.RunAsInvoker, "the security")
	ds.inDescriptions(from, to)
}

// inDescriptions compares what tables and views both have.
func (ds *differences) inDescriptions(from, to catalog.Table) {
	ds.unless(catalog.SameComment(from.Comment, to.Comment), "the comment")
	ds.unless(from.Owner == to.Owner, "the owner")
	inEntries(ds, "the property ", from.Parameters, to.Parameters, catalog.SameText)
}

func (ds *differences) inIcebergTables(from, to iceberg.Table) {
	if !from.KeepsColumns && !to.KeepsColumns {
		inColumns(ds, from.Columns, to.Columns, func(c iceberg.Column) string { return c.Name }, func(name string, from, to iceberg.Column) {
			ds.unless(iceberg.SameType(from.Type, to.Type) && from.Required == to.Required, "the type of "+name)
			ds.unless(catalog.SameComment(from.Comment, to.Comment), "the comment of "+name)
		})
	}
	ds.unless(iceberg.SameTerms(from.PartitionBy, to.PartitionBy), "the partitioning")
	ds.unless(iceberg.SameTerms(from.SortBy, to.SortBy), "the sort order")
	ds.unless(iceberg.SameIdentifiers(from.IdentifierColumns, to.IdentifierColumns), "the identifier fields")
	ds.unless(catalog.SameLocation(from.Location, to.Location), "the location")
	ds.unless(from.FormatVersion == to.FormatVersion, "the format version")
	ds.unless(catalog.SameComment(from.Comment, to.Comment), "the comment")
	ds.unless(from.Owner == to.Owner, "the owner")
	inEntries(ds, "the property ", from.Properties, to.Properties, catalog.SameText)
}
