package plan

import (
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

// readingPaths are the values, beside the location, that decide how a table's files are read.
var readingPaths = []problem.Path{
	{"serde"}, {"input_format"}, {"output_format"}, {"serde_parameters", problem.Every{}},
	{"columns", problem.Every{}, "name"}, {"columns", problem.Every{}, "type"},
	{"partition_keys", problem.Every{}, "name"}, {"partition_keys", problem.Every{}, "type"},
	{"parameters", problem.MapKey(engines.AvroSchemaKey)}, {"parameters", problem.MapKey(engines.AvroSchemaURLKey)},
	{"parameters", problem.MapKey(catalog.SparkProviderParameter)},
}

// Outcome returns the table as the plan leaves it, given the stored one unless this is a create. It is
// false while a value that decides how files are read is unknown. A location that is not known is empty.
func (p TablePlan) Outcome(stored catalog.StoredTable) (catalog.StoredTable, bool) {
	known := !slices.ContainsFunc(readingPaths, Unknowns(p.Planned).Hide)
	if p.Action != Update {
		return p.Planned.Declared().New(), known
	}
	return p.Change(stored).Apply(stored), known && !p.Planned.Location.IsUnknown()
}

// StoredKey names the table that an update changes.
func (p TablePlan) StoredKey() catalog.Key {
	key, _ := p.state.Key()
	return key
}

// MayOutdatePartitions reports whether partitions that were in step with the table, in these traits, may no longer be so after the plan.
func (p TablePlan) MayOutdatePartitions(traits []catalog.Trait) bool {
	before, after := p.state, p.Planned
	sameFormat := Equal(
		[]Text{before.Serde, before.InputFormat, before.OutputFormat}, []Text{after.Serde, after.InputFormat, after.OutputFormat},
	) && Equal(before.SerdeParameters, after.SerdeParameters)
	return p.Action != Update || !Equal(before.Location, after.Location) ||
		slices.Contains(traits, catalog.TraitFormat) && !sameFormat ||
		slices.Contains(traits, catalog.TraitColumns) && (!sameFormat || !Equal(before.Columns, after.Columns))
}
