package lake

import (
	"regexp"
	"slices"
	"time"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/problem"
)

// A key keeps its type while at most one directory in strayShare does not fit it. Another type would replace the table.
const strayShare = 10

// An inferredKey is a partition key, and the locations of the directories that are not of its type.
type inferredKey struct {
	key
	strays []string
	// padded is a value such as 07 of a key that is a number, although its name does not say so.
	padded string
}

func (k inferredKey) warnings() (ps problem.List) {
	if len(k.strays) > 0 {
		checks.InferredStrays.Warnf(&ps, atLocation, "Directories left out",
			"Nearly all values of %s are of type %s, so these directories are not taken for partitions: %s. "+
				`If they are partitions, declare the key with type = "string".`, k.name, k.declared.Kind, Examples(k.strays, len(k.strays)))
	}
	if k.padded != "" {
		checks.InferredZeros.Warnf(&ps, atLocation, "Leading zeros are lost",
			"%s is taken for a number, so engines return its value %q without the zero. "+
				`If the value is a code, declare the key with type = "string".`, k.name, k.padded)
	}
	return ps
}

var (
	// A month or an hour is often written with two digits. A longer number that begins with a zero is a code.
	paddedNumber = regexp.MustCompile(`^0\d$`)
	paddedCode   = regexp.MustCompile(`^0\d{2,}$`)
	unitOfTime   = regexp.MustCompile(`year|quarter|month|week|day|hour|minute|second|(^|_)(yy?|mm?|mo|mon|dd?|hh?|hr|mi|min|ss|sec|wk)$`)
)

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
		} else if inferred.declared.Kind.IsInteger() && paddedNumber.MatchString(values[i]) && !unitOfTime.MatchString(name) {
			inferred.padded = values[i]
		}
	}
	return inferred
}

// keyType chooses among whole numbers, dates and text. Fractions and times stay text, since their spellings vary.
func keyType(values []string) hivetype.Kind {
	values = slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == nullValue })
	best, most := hivetype.String, 0
	for _, kind := range []hivetype.Kind{hivetype.Int, hivetype.BigInt, hivetype.Date} {
		if kind.IsInteger() && slices.ContainsFunc(values, paddedCode.MatchString) {
			continue
		}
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
