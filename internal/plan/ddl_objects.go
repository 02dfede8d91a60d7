package plan

import (
	"maps"

	"terraform-provider-metastore/internal/catalog"
)

// This file lets the objects of a metastore_ddl, which are held as statements, use the rules of their own resources.

// WithoutUnknowns returns a planned resource as a state that does not track what the server will choose.
func WithoutUnknowns[R any](planned R) R {
	var nothing R
	return UnknownsAsIn(planned, nothing)
}

// UnknownsAsIn returns a planned resource in which each unknown value is taken to stay as a state has it.
func UnknownsAsIn[R any](planned, state R) R {
	return Set(planned).filled(Set(state)).Content
}

// OwnedFromTheStart is the previous ownership under which an update owns all that a create would.
func OwnedFromTheStart() Ownership {
	return Ownership{"partition_keys": nil, "bucketing": nil, "skew": nil, "jars": nil, "files": nil, "archives": nil}
}

// With returns a copy of o that owns these keys of an attribute, and no others.
func (o Ownership) With(attribute string, keys []string) Ownership {
	owned := Ownership{}
	maps.Copy(owned, o)
	delete(owned, attribute)
	if len(keys) > 0 {
		owned[attribute] = keys
	}
	return owned
}

// Narrow returns what is owned of a stored table or, if nothing is, all that an import would keep.
// A state that says exactly this has not drifted, and that is cheaper to find out than to refresh it.
func (o Ownership) Narrow(stored catalog.StoredTable) catalog.Table {
	t := stored.AsDeclared()
	t.Type = catalog.ExternalTable
	if len(o) == 0 {
		t.Parameters, t.SerdeParameters = catalog.WithoutSecrets(stored.DeclarableParameters()), catalog.WithoutSecrets(t.SerdeParameters)
		return t
	}
	for attribute, text := range map[string]*string{"comment": &t.Comment, "owner": &t.Owner, "location": &t.Location} {
		if !o.has(attribute) {
			*text = ""
		}
	}
	t.Parameters, t.SerdeParameters = only(t.Parameters, o["parameters"]), only(t.SerdeParameters, o["serde_parameters"])
	return t
}

func only(entries map[string]string, keys []string) map[string]string {
	kept := make(map[string]string, len(keys))
	for _, key := range keys {
		if value, found := entries[key]; found {
			kept[key] = value
		}
	}
	return kept
}

// PartitionsOf returns the resource that lists these partitions of a table.
func PartitionsOf(table catalog.Key, declared catalog.DeclaredPartitions) Partitions {
	entries := make(map[string]Value[Partition], len(declared))
	for name, partition := range declared {
		entries[name] = partitionOf(partition)
	}
	return Partitions{Entries: Set(entries)}.On(table)
}

// Listed is the reverse of PartitionsOf.
func (p Partitions) Listed() catalog.DeclaredPartitions {
	listed := catalog.DeclaredPartitions{}
	for name, entry := range partitionSetOf(p.Entries) {
		listed[name] = *entry.partition
	}
	return listed
}

// Columns returns the columns and partition keys that the table will have, or nil if it does not manage
// its columns. A name or type that is not known is empty.
func (p TablePlan) Columns() []catalog.Column {
	keys, known := p.PartitionKeys()
	switch columns := p.Planned.Columns; {
	case columns.IsNull():
		return nil
	case columns.IsUnknown() || !known:
		return make([]catalog.Column, 1)
	default:
		return append(declaredColumns(columns), keys...)
	}
}
