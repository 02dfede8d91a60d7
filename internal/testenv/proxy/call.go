package proxy

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/hmsclient/wire"
)

// Call is a client's request.
type Call struct {
	Method string
	Args   wire.Struct
}

// Writes reports whether the call changes the catalog.
func (c Call) Writes() bool {
	verb, _, _ := strings.Cut(c.Method, "_")
	return slices.Contains([]string{"create", "add", "alter", "rename", "drop"}, verb)
}

// Batch returns how many tables or partitions a bulk call names or carries, and 0 for another call.
func (c Call) Batch() int {
	if !strings.Contains(c.Method, "partitions") && !strings.Contains(c.Method, "table_objects") {
		return 0
	}
	return longestList(c.Args)
}

// longestList does not look inside lists, where it would find the columns of a partition.
func longestList(s wire.Struct) int {
	longest := 0
	for _, field := range s {
		switch value := field.Value.(type) {
		case wire.List:
			longest = max(longest, len(value.Items))
		case wire.Struct:
			longest = max(longest, longestList(value))
		}
	}
	return longest
}
