package catalog

import (
	"fmt"
	"maps"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// PartitionWarnings says what the existing partitions of the stored table current keep, and refuses what would leave them unreadable.
func (c TableChange) PartitionWarnings(current StoredTable) problem.List {
	var ps problem.List
	shown, changed := current.AsDeclared(), c.Apply(current)
	wanted := changed.AsDeclared()
	switch _, hasRegex := shown.SerdeParameters[regexParameter]; {
	case c.Cascade || SameColumns(shown.Columns, wanted.Columns):
	case hasRegex && shown.Storage.Serde == regexSerde && len(shown.Columns) != len(wanted.Columns) && !c.AllowUnsafe:
		checks.PartitionsUnreadable.Errorf(&ps, problem.Path{"columns"}, "Existing partitions could not be read",
			"The partitions of %s keep their old %s, which has another number of groups, so Spark would fail on them. "+
				"Set cascade to give them the new columns and the new expression.", shown.ID(), regexParameter)
	default:
		checks.PartitionsKeepColumns.Warnf(&ps, problem.Path{"columns"}, "Existing partitions do not follow",
			"The partitions of %s keep their old columns, so Hive reads a new column in them as NULL. "+
				"They follow only if cascade is set, or if a metastore_partition_sync of the table has %q in inherit.", shown.ID(), TraitColumns)
	}
	if wanted.Location != shown.Location {
		checks.PartitionsKeepLocation.Warnf(&ps, problem.Path{"location"}, "Existing partitions keep their locations",
			"The partitions of %s keep their old locations. No file is moved. %s", shown.ID(), inheritAdvice(TraitLocation))
	}
	theirs := current.SerdeParameters
	if c.Cascades() {
		theirs, _ = changed.GiveColumnSettings(theirs)
	}
	if wanted.Storage != shown.Storage || !wanted.Bucketing.Same(shown.Bucketing) ||
		!maps.Equal(theirs, changed.SerdeParameters) && wanted.Location == shown.Location {
		checks.PartitionsKeepFormat.Warnf(&ps, nil, "Existing partitions keep their format",
			"The partitions of %s keep their old format, serde parameters and bucketing. %s", shown.ID(), inheritAdvice(TraitFormat))
	}
	return ps
}

// inheritAdvice must hold whether or not there is a sync, which Terraform plans only after its table.
func inheritAdvice(trait Trait) string {
	return fmt.Sprintf("They take the table's %s only if a metastore_partition_sync of it has %[1]q in inherit.", trait)
}
