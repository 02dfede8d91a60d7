package catalog

import (
	"maps"
	"slices"
)

// Fields are the fields of a Table, without its methods.
type Fields Table

// StoredTable is a table or view as the server holds it: with every parameter, with names in
// lower case, and with whatever an engine put in place of what it could not store.
// [StoredTable.AsDeclared] and [Table.New] lead from one form to the other.
type StoredTable struct {
	Fields
	Origin Origin
	// ReadOnly says what the table is, such as [ResourceLink], if it must never be written.
	ReadOnly string `json:"-"`
	// HasRegistrySchema says that the columns are those of a schema in Glue's Schema Registry.
	HasRegistrySchema bool `json:"-"`
	// OtherLocations are the directories beside its location in which an entry in Glue says that the table has files.
	OtherLocations []string `json:"-"`
	// IcebergFields, if set, are what an entry in Glue is to list as its columns. They are written, and never read.
	IcebergFields []IcebergField `json:"-"`
}

// Stored reads a table's fields as the server's own, as they are in a dump of it.
func Stored(t Table) StoredTable {
	return StoredTable{Fields: Fields(t)}
}

// Key names the table.
func (t StoredTable) Key() Key { return TableKey(t.Database, t.Name) }

// ID returns "database.name".
func (t StoredTable) ID() string { return t.Key().String() }

// IsView reports whether t is a view, materialized or not.
func (t StoredTable) IsView() bool { return Table(t.Fields).IsView() }

// Differences names the attributes in which two stored tables differ.
func (t StoredTable) Differences(other StoredTable) []string {
	return Table(t.Fields).differences(Table(other.Fields))
}

func (t Table) differences(other Table) []string {
	return differing([]comparison{
		{"name", t.Key() == other.Key()},
		{"comment", t.Comment == other.Comment},
		{"owner", t.Owner == other.Owner},
		{"location", t.Location == other.Location},
		{"format", t.Storage == other.Storage},
		{"columns", slices.Equal(t.Columns, other.Columns)},
		{"partition_keys", slices.Equal(t.PartitionKeys, other.PartitionKeys)},
		{"parameters", maps.Equal(t.Parameters, other.Parameters)},
		{"serde_parameters", maps.Equal(t.SerdeParameters, other.SerdeParameters)},
		{"bucketing", t.Bucketing.Same(other.Bucketing)},
		{"skew", t.Skew.Same(other.Skew)},
		{"sql", t.SQL == other.SQL},
	})
}

type comparison struct {
	attribute string
	same      bool
}

func differing(comparisons []comparison) []string {
	var attributes []string
	for _, c := range comparisons {
		if !c.same {
			attributes = append(attributes, c.attribute)
		}
	}
	return attributes
}
