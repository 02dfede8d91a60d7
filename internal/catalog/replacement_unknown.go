package catalog

import (
	"slices"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// refuseUnknown refuses a replacement that only its apply could check. Terraform gives the provider the missing
// values after the drop, and a refusal then would leave no table, and nothing to check the next create against.
// unproven reports whether the replacement would be refused, were every unknown value to prove unchanged.
func (c TableChange) refuseUnknown(ps *problem.List, old StoredTable, unproven bool) {
	for _, at := range c.Unknown {
		if c.decidesReading(at, old) || unproven && at[0] == "location" {
			checks.ReplacementUnknown.Errorf(ps, at, "The replacement cannot be checked",
				"%s is not known until apply, so the plan cannot tell whether the new %s would read the old table's files correctly. "+
					"The apply could tell only after the drop. First apply the resources that the value depends on, with -target.", at, old.ID())
			return
		}
	}
}

// decidesReading reports whether the value at a path bears on how the files of old would be read.
func (c TableChange) decidesReading(at problem.Path, old StoredTable) bool {
	switch at[0] {
	case "columns":
		return at[len(at)-1] != "comment"
	case "partition_keys":
		return len(at) == 1 && len(old.PartitionKeys) == 0
	case "parameters":
		key, isEntry := at[len(at)-1].(problem.MapKey)
		return !isEntry || c.After.mayReadBy(string(key))
	}
	return slices.Contains([]any{"format", "serde", "input_format", "serde_parameters", "bucketing", "renamed_columns"}, at[0])
}
