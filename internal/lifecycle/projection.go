package lifecycle

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// checkProjectionSwitch finds the rows that an engine would lose as it starts or stops projecting a table's partitions.
func (t tables) checkProjectionSwitch(ctx context.Context, p plan.TablePlan, found inspectedTable, ps *problem.List) {
	changed, known := p.Outcome(found.stored)
	if !known || ps.Stops() || plan.Unknowns(p.Planned).Hide(problem.Path{"parameters", problem.Every{}}) {
		return
	}
	after := changed.AsDeclared()
	were, are := found.stored.AsDeclared().Projecting(t.engines), after.Projecting(t.engines)
	if stopping := were &^ are; stopping != engines.None && !found.hasPartitions && len(after.PartitionKeys) > 0 {
		checks.ProjectionChange.Warnf(ps, problem.Path{"parameters"}, "No partition is left without projection",
			"%s has no registered partitions, so it returns no rows in %s until you register its partitions.",
			after.ID(), stopping).Advise(remedy.RegisterPartitions)
	}
	// A new location is for other files than those of the registered partitions.
	if are&^were == engines.None || !found.hasPartitions || !catalog.SameLocation(after.Location, found.stored.Location) {
		return
	}
	reading := "read the partitions of " + found.stored.ID()
	names, err := found.live.PartitionNames(ctx, found.stored)
	if ps.Failed(reading, err) {
		return
	}
	locations := map[string]string{}
	err = found.live.ScanPartitions(ctx, found.stored, lake.Spread(lake.OldestFirst(names), partitionsAtOnce),
		func(name string, partition catalog.StoredPartition) { locations[name] = partition.Location })
	if !ps.Failed(reading, err) {
		ps.Nest(problem.Path{"parameters"}, after.CheckProjected(locations, are&^were))
	}
}

// newLocations returns, by name, the locations of the partitions that a change adds or moves. The default is empty.
func newLocations(changes map[string]catalog.PartitionChange) map[string]string {
	locations := map[string]string{}
	for name, change := range changes {
		if change.After != nil && (change.Before == nil || !catalog.SameLocation(change.After.Location, change.Before.Location)) {
			locations[name] = change.After.Location
		}
	}
	return locations
}

// checkAthenaReaches reports the first partition that a change puts where Athena cannot read it.
func (p partitions) checkAthenaReaches(changes map[string]catalog.PartitionChange) problem.List {
	if !p.engines.Set().Has(engines.Athena) {
		return nil
	}
	for _, location := range slices.Sorted(maps.Values(newLocations(changes))) {
		if found := catalog.CheckAthenaLocation(problem.Path{"partitions"}, location, p.engines); len(found) > 0 {
			return found
		}
	}
	return nil
}

// warnOfUnprojected finds the partitions that a change puts where the table's projection does not reach. They may be meant
// for other engines. stored is zero for a table that the run creates, and planned is nil for one that it leaves as it is.
func (p partitions) warnOfUnprojected(stored catalog.StoredTable, planned *plan.TablePlan, changes map[string]catalog.PartitionChange) (ps problem.List) {
	if planned != nil {
		stored, _ = planned.Outcome(stored)
	}
	if table := stored.AsDeclared(); table.Projecting(p.engines) != engines.None {
		ps.Nest(problem.Path{"partitions"}, table.CheckProjected(newLocations(changes), table.Projecting(p.engines)).AsWarnings())
	}
	return ps
}
