package lifecycle

import (
	"context"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/iceberg"
	icetables "terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
)

// icebergOccupant returns a table with the directories that a state or a plan names.
func icebergOccupant(key catalog.Key, table plan.IcebergTable) run.Occupant {
	return run.Occupant{Table: key, Iceberg: true, Directories: iceberg.Directories(table.Location.Content, plan.Entries(table.Properties))}
}

// claimNewDirectories returns the location of a new table, or "" if that is not known yet.
func (t icebergTables) claimNewDirectories(ctx context.Context, p plan.IcebergPlan, replaced catalog.Key, ps *problem.List) string {
	table, arrival := p.Planned, run.ByCreate
	key, named := table.Key()
	if !named {
		return table.Location.Content
	}
	if p.DefaultsLocation() {
		if parent := t.ForeseeDirectory(ctx, key.Parent(), false, ps); catalog.LocationScheme(parent) != "" {
			table.Location, arrival = plan.Set(catalog.CanonicalLocation(icetables.DefaultLocation(parent, table.Lineage.DirectoryOf(key)))), run.ByDefault
			ps.Add(catalog.CheckAthenaLocation(problem.Path{"location"}, table.Location.Content, t.engines))
		}
	}
	o := icebergOccupant(key, table)
	o.Formerly, o.Arrival, o.Waivers = replaced, arrival, plan.Waivers(table)
	t.claimDirectories(ctx, o, ps)
	return table.Location.Content
}

// ForeseeDirectory returns the location of a database, or "" if that cannot be known yet. The run may make the database too, as after
// a destroy of both, whose files are still there. isNew is for one that will be created without a location, and is yet to be planned.
func (s *Session) ForeseeDirectory(ctx context.Context, database catalog.Key, isNew bool, ps *problem.List) string {
	live, ok := s.ServerForPlan(ctx, ps)
	if planned, _ := s.run.Planned(database); (ok || live.IsKnown()) && !planned.DefaultsLocation && !isNew {
		return s.databaseDirectory(ctx, live, database, ps)
	} else if !ok {
		return ""
	}
	warehouse, err := live.Warehouse(ctx)
	if ps.Failed("read the server's warehouse settings", err) {
		return ""
	}
	return warehouse.DatabaseLocation(database)
}

// claimMovedDirectories claims those that a plan names, and its state does not.
func (t icebergTables) claimMovedDirectories(ctx context.Context, state, planned plan.IcebergTable, ps *problem.List) {
	from, _ := state.Key()
	present, o := icebergOccupant(from, state).Directories, icebergOccupant(from, planned)
	if to, named := planned.Key(); named {
		o.Table = to
	}
	o.Directories = allBut(o.Directories, present)
	o.Formerly, o.Arrival, o.Waivers = from, run.ByMove, plan.Waivers(planned)
	t.claimDirectories(ctx, t.withoutPresentDirectories(ctx, o, ps), ps)
}
