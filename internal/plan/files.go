package plan

import (
	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// Files is the question about the files of a location or a table, and the answer.
type Files struct {
	Location Text `attribute:"location"`
	Database Text `attribute:"database"`
	Table    Text `attribute:"table"`

	Format        Text         `attribute:"format"`
	Columns       List[Column] `attribute:"columns"`
	PartitionKeys List[Column] `attribute:"partition_keys"`
	Parameters    Map[string]  `attribute:"parameters"`
	Sampled       List[string] `attribute:"sampled"`
	Mismatches    List[string] `attribute:"mismatches"`
}

// Validate checks the question.
func (f Files) Validate() problem.List {
	ps := catalog.ValidateLocation(f.Location.Content)
	checkNotEmpty(&ps, problem.Path{"location"}, f.Location)
	if both, neither := f.Location.IsSet() && (f.Database.IsSet() || f.Table.IsSet()), f.Location.IsNull() && (f.Database.IsNull() || f.Table.IsNull()); both || neither {
		checks.ArgumentValue.Errorf(&ps, nil, "Name a location or a table", "Set either location, or both database and table.")
	}
	return ps
}
