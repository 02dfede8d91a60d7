package clientconfig

import (
	"math"
	"strings"

	"terraform-provider-metastore/internal/textcheck"
)

// A description may be checked and rendered before all of its values are known. These stand in
// for the missing ones: checks pass over them, and whatever is rendered from one holds Unknown.
const (
	Unknown       = textcheck.Unknown
	UnknownNumber = math.MinInt32
)

// HasUnknown reports whether text was rendered from a value that is not known yet.
func HasUnknown(text string) bool {
	return strings.Contains(text, Unknown)
}

// IsOpaque reports whether the form of text cannot be judged, because it is not known yet or
// holds a ${variable} that is filled in when a job starts.
func IsOpaque(text string) bool {
	return HasUnknown(text) || strings.Contains(text, "${")
}
