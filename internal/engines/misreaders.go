package engines

import (
	"slices"

	"terraform-provider-metastore/internal/hivetype"
)

// Misreaders returns the engines that were not shown to read the old files rightly after a change of position or name.
//
// For a change to the table's columns, within is empty. For one to the fields of a struct, it lists what holds the
// fields, from the column down, and so ends with [InStruct]: for array<struct<...>> it is InArray, InStruct.
func (f Files) Misreaders(change Change, within ...Place) Set {
	if len(within) > 1 {
		holders := within[:len(within)-1]
		if holders[0] == InStruct {
			holders = within // A struct in a struct is deeper than a column's own.
		}
		within = holders
	}
	return f.misreaders(change, within) | f.Matching.misreaders(change)&f.Readers()
}

// TypeMisreaders returns the engines that were not shown to read the old files rightly after a primitive type has become
// another. within lists what holds the value, from the column down: for the T of array<struct<a:T>> it is InArray, InStruct.
// If either type is not primitive, or the new one cannot hold every value of the old, that is every reader.
func (f Files) TypeMisreaders(from, to hivetype.Type, within ...Place) Set {
	if from.String() == to.String() {
		return None
	}
	change, widens := Widening(from, to)
	if !widens {
		return f.Readers()
	}
	return f.misreaders(change, within)
}

// ByPosition returns the engines that may give a column, or a field, the values of whichever had its position.
// within is as for [Files.Misreaders].
func (f Files) ByPosition(within ...Place) Set { return f.Misreaders(Replace, within...) }

// ByName returns the engines that may give a column, or a field, the values of whichever had its name.
// within is as for [Files.Misreaders]. Of an unknown encoding both must be feared.
func (f Files) ByName(within ...Place) Set { return f.Misreaders(Rename, within...) }

// misreaders takes a change deep within a type for safe only if it is safe in each kind of holder on the way, and in depth.
func (f Files) misreaders(change Change, within []Place) Set {
	switch len(within) {
	case 0:
		within = []Place{InColumn}
	case 1:
	default:
		within = append(slices.Clone(within), Deeper)
	}
	misreaders := None
	for engine := range f.Readers().Each() {
		for _, place := range within {
			if !f.EncodingFor(engine).readsRightly(engine, Fact{change, place, f.partitioningFor(engine)}) {
				misreaders |= engine
			}
		}
	}
	return misreaders
}

func (e Encoding) readsRightly(engine Set, fact Fact) bool {
	if e.MeasuredBy().Has(engine) {
		return Recorded(e)[fact].Has(engine)
	}
	safe, documented := documents[engine][e]
	if !documented {
		safe = safeAnyhow
	}
	return fact.Place == InColumn && safe.has(fact)
}
