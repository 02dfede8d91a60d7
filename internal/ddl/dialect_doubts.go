package ddl

import (
	"maps"
	"regexp"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
)

// A disputedLiteral is a string to which Spark gives another value than Hive does.
type disputedLiteral struct {
	value string
	at    place
}

// doubtLiterals notes those of the statement's disputed strings on which rows depend. One in a comment does no harm.
func (d *definition) doubtLiterals() {
	for _, literal := range d.disputed {
		if d.object.isReadBy(literal.value) {
			d.object.doubt(literal.at, engines.Spark4|engines.Trino,
				`Spark 4 and Trino read two quotes within a string as one quote, and Hive drops both. Only Spark knows the escape \U. `+
					"This object's rows depend on the difference").
				brings = func(existing *Object) bool { return !existing.isReadBy(literal.value) }
		}
	}
}

// readerKeyPattern matches the keys of those table parameters that say how files are found and split.
var readerKeyPattern = regexp.MustCompile(`^(?:serialization|input|projection|mapping|timestamp|avro\.schema|storage\.location)\.|(?:\.delim|Char)$`)

// isReadBy reports whether a text says where the object's files are, or how they are read.
func (o *Object) isReadBy(text string) bool {
	is := func(location string) bool { return location != "" && catalog.SameLocation(text, location) }
	if is(o.Table.Location) || is(*o.Location()) || slices.Contains(slices.Collect(maps.Values(o.Table.SerdeParameters)), text) {
		return true
	}
	for key, value := range o.Table.Parameters {
		if value == text && readerKeyPattern.MatchString(key) {
			return true
		}
	}
	for _, partition := range o.Partitions {
		if is(partition.Location) || slices.Contains(partition.Values, text) {
			return true
		}
	}
	return false
}
