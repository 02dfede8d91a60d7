package lake

import (
	"slices"
	"time"

	"terraform-provider-metastore/internal/hivetype"
)

// A key keeps its type while at most one directory in strayShare does not fit it. Another type would replace the table.
const strayShare = 10

// An inferredKey is a partition key, and the locations of the directories that are not of its type.
type inferredKey struct {
	key
	strays []string
}

// inferKey goes by the directories that are named for a key, in those of one level.
func inferKey(name string, level []*folder) inferredKey {
	var children []*folder
	var values []string
	for _, parent := range level {
		for _, child := range parent.children(key{name: name}) {
			children, values = append(children, child), append(values, child.values[len(parent.keys)])
		}
	}
	inferred := inferredKey{key: key{name: name, declared: hivetype.Type{Kind: keyType(values)}}}
	for i, child := range children {
		if _, valid := inferred.meaning(values[i]); !valid {
			inferred.strays = append(inferred.strays, child.location)
		}
	}
	return inferred
}

// keyType chooses among whole numbers, dates and text. Fractions and times stay text, since their spellings vary.
func keyType(values []string) hivetype.Kind {
	values = slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == nullValue })
	best, most := hivetype.String, 0
	for _, kind := range []hivetype.Kind{hivetype.Int, hivetype.BigInt, hivetype.Date} {
		fitting := 0
		for _, value := range values {
			if isPlainly(kind, value) {
				fitting++
			}
		}
		if fitting > most && len(values)-fitting <= len(values)/strayShare {
			best, most = kind, fitting
		}
	}
	return best
}

// isPlainly is stricter than Spark's cast, which takes a year alone for a date.
func isPlainly(kind hivetype.Kind, value string) bool {
	if kind == hivetype.Date {
		_, err := time.Parse(time.DateOnly, value)
		return err == nil
	}
	_, valid := key{declared: hivetype.Type{Kind: kind}}.meaning(value)
	return valid
}
