package catalog

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
)

// A PartitionIndex is one that the server keeps over some of a table's partition keys. No configuration declares it.
type PartitionIndex struct {
	Name string
	Keys []string
	// Building is set until the server has finished making it.
	Building bool
}

// CheckDropWithIndexes refuses to drop a stored table while the server is making one of its indexes.
func (t StoredTable) CheckDropWithIndexes(indexes []PartitionIndex) (ps problem.List) {
	if at := slices.IndexFunc(indexes, func(index PartitionIndex) bool { return index.Building }); at >= 0 {
		checks.ServerSupport.Errorf(&ps, nil, "A partition index is being built",
			"%s cannot be dropped while its partition index %s is being built. Plan again once the index is ready.", t.ID(), indexes[at].Name)
	}
	return ps
}

// CheckReplaceWithIndexes refuses to replace a stored table that has indexes, since they would go with it.
func (t StoredTable) CheckReplaceWithIndexes(indexes []PartitionIndex) problem.List {
	ps := t.CheckDropWithIndexes(indexes)
	var names []string
	for _, index := range indexes {
		names = append(names, index.Name)
	}
	if len(names) > 0 {
		checks.LostPartitionIndex.Errorf(&ps, nil, "The replacement would lose a partition index",
			"%s has the partition indexes %s, which the new table would lack. "+
				"Keep the table and its partition keys, or delete the indexes first and create them again afterwards.", t.ID(), Sample(names))
	}
	return ps
}

// CheckIndexed refuses the new partitions whose values an index over these keys of their table could not hold.
func (d DeclaredPartitions) CheckIndexed(keys []Column, indexes []PartitionIndex) problem.List {
	if len(indexes) == 0 {
		return nil
	}
	return d.checkEach(func(ps *problem.List, at problem.Path, _ string, name PartitionName) {
		for i, key := range keys[:min(len(keys), len(name.Values))] {
			if index := refusingIndex(indexes, key, name.Values[i]); index != nil {
				checks.ServerSupport.Errorf(ps, at, "A partition index forbids the value",
					"The partition index %s takes only values of the type %s for the key %q, and %q is not such a value. "+
						"Change the value, or delete the index.",
					index.Name, key.Type, key.Name, name.Values[i])
			}
		}
	})
}

// Unindexable returns those of the named partitions that an index over these keys of their table could not hold.
func Unindexable(names []string, keys []Column, indexes []PartitionIndex) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		parsed, _ := ParsePartitionName(name) // A malformed name has no values.
		for i, key := range keys[:min(len(keys), len(parsed.Values))] {
			if refusingIndex(indexes, key, parsed.Values[i]) != nil {
				return false
			}
		}
		return true
	})
}

// refusingIndex returns the first index that could not hold a value of a key, or nil.
func refusingIndex(indexes []PartitionIndex, key Column, value string) *PartitionIndex {
	at := slices.IndexFunc(indexes, func(index PartitionIndex) bool {
		return slices.ContainsFunc(index.Keys, func(indexed string) bool { return SameName(indexed, key.Name) })
	})
	if at < 0 || fitsIndex(key, value) {
		return nil
	}
	return &indexes[at]
}

// fitsIndex takes the name of the partition for NULL to be no number and no date, since AWS does not say otherwise.
func fitsIndex(key Column, value string) bool {
	keyType, _ := hivetype.Parse(key.Type) // A malformed type has no kind, and so takes any value.
	return expectedForm(keyType, value) == "" && !strings.ContainsAny(value, "\x00\x01\x02")
}
