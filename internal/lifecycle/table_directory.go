package lifecycle

import (
	"context"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
)

// checkNewDirectory claims the location that a new table names.
func (t tables) checkNewDirectory(ctx context.Context, p plan.TablePlan, replaced catalog.Key, ps *problem.List) {
	if key, named := p.Planned.Key(); named {
		t.claimHiveDirectory(ctx, p, run.Occupant{Table: key, Formerly: replaced, Arrival: run.ByCreate}, p.Planned.Location.Content, ps)
	}
}

// checkMovedDirectory claims the location that an existing table is given.
func (t tables) checkMovedDirectory(ctx context.Context, p plan.TablePlan, from catalog.Key, ps *problem.List) {
	o := run.Occupant{Table: from, Formerly: from, Arrival: run.ByMove}
	if to, named := p.Planned.Key(); named {
		o.Table = to
	}
	t.claimHiveDirectory(ctx, p, o, p.Planned.Location.Content, ps)
}

// checkDefaultLocation checks the directory that the server would choose for a new table. It must
// be that of the table which it replaces, if any, and must not be another table's. It returns the directory, or "".
func (t tables) checkDefaultLocation(ctx context.Context, live LiveServer, p plan.TablePlan, predecessor catalog.StoredTable, ps *problem.List) string {
	key, _ := p.Planned.Key()
	location, ok := t.DefaultLocation(ctx, live, p.Planned.Lineage.DirectoryOf(key), ps)
	if !ok {
		return ""
	}
	ps.Add(catalog.CheckAthenaLocation(problem.Path{"location"}, location, t.engines))
	if refused := ps.Add(predecessor.CheckKeepsLocation(location)); !refused {
		t.claimHiveDirectory(ctx, p, run.Occupant{Table: key, Formerly: predecessor.Key(), Arrival: run.ByDefault}, location, ps)
	}
	return location
}

// DefaultLocation returns the directory that the server would choose for a new table, or "" if that is not known. It returns false with an error.
func (s *Session) DefaultLocation(ctx context.Context, live LiveServer, table catalog.Key, ps *problem.List) (string, bool) {
	parent := s.databaseDirectory(ctx, live, table.Parent(), ps)
	if live.Writer == nil { // Under its default settings, a server puts a table in the directory of its database.
		return catalog.DefaultTableLocation(parent, table), true
	}
	warehouse, err := live.Warehouse(ctx)
	if ps.Failed("read the server's warehouse settings", err) {
		return "", false
	}
	return catalog.DefaultTableLocation(warehouse.TableParent(table.Parent(), parent), table), true
}

// claimHiveDirectory also looks on storage, for an Iceberg table that the metastore does not show.
func (t tables) claimHiveDirectory(ctx context.Context, p plan.TablePlan, o run.Occupant, location string, ps *problem.List) {
	o.Directories, o.Waivers = catalog.DirectoriesAt(location), plan.Waivers(p.Planned)
	o = t.withoutPresentDirectories(ctx, o, ps)
	if clashes := t.claimDirectories(ctx, o, ps); !clashes && len(o.Directories) > 0 && t.checksFiles() {
		ps.Add(t.fileFindings(t.hiveSurroundings.Check(ctx, t.filesForChecks(), o.Table, o.Directories[0])))
	}
}

// databaseDirectory returns the location that the run leaves a database, or "" if that is not known.
func (s *Session) databaseDirectory(ctx context.Context, live LiveServer, database catalog.Key, ps *problem.List) string {
	if planned, changes := s.run.Planned(database); changes && (planned.Location != "" || s.run.Has(database, run.Creates, run.Arrives)) {
		return planned.Location
	} else if live.Writer == nil {
		return ""
	}
	location, err := s.survey.locationOf(ctx, live.Writer, database)
	s.warnOfUnreadDatabase(database, err, ps)
	return location
}

// withoutPresentDirectories takes out of a move what the table has already. A state may not show that,
// as when a statement comes to name the location that was its default.
func (s *Session) withoutPresentDirectories(ctx context.Context, o run.Occupant, ps *problem.List) run.Occupant {
	if o.Arrival != run.ByMove || len(o.Directories) == 0 {
		return o
	}
	if live, ok := s.ServerForPlan(ctx, ps); ok {
		if stored, err := live.Table(ctx, o.Formerly.Database, o.Formerly.Table); err == nil { // The check of the update reports a failure.
			o.Directories = allBut(o.Directories, run.OccupantOf(stored).Directories)
		}
	}
	return o
}

// allBut keeps a directory that lies within one of those present, since another table may be there.
func allBut(directories, present catalog.Directories) catalog.Directories {
	return slices.DeleteFunc(slices.Clone(directories), func(d catalog.Directory) bool { return slices.ContainsFunc(present, d.Is) })
}

// claimDirectories holds those of a new or moving table against the run's other tables, and then against the metastore's.
// It reports whether it has found a clash, waived or not.
func (s *Session) claimDirectories(ctx context.Context, o run.Occupant, ps *problem.List) bool {
	if len(o.Directories) == 0 {
		return false
	}
	found := s.run.ClaimDirectories(o)
	if live, ok := s.ServerForPlan(ctx, ps); ok && !found.Stops() {
		if stored := s.worstStoredClash(ctx, live, o, ps); stored.Gravity == run.Forbidden || len(found) == 0 {
			found = stored.Problems()
		}
	}
	ps.Add(found)
	return len(found) > 0
}

func (s *Session) worstStoredClash(ctx context.Context, live LiveServer, o run.Occupant, ps *problem.List) (worst run.Clash) {
	for _, index := range s.indexesAround(ctx, live, o, ps) {
		for other := range index.Near(o.Directories) {
			if o.ClashWith(*other).Gravity <= worst.Gravity {
				continue
			}
			// An earlier step of this apply may have moved or dropped it.
			if now, err := live.Table(ctx, other.Table.Database, other.Table.Table); err == nil {
				if clash := o.ClashWith(run.OccupantOf(now)); clash.Gravity > worst.Gravity {
					worst = clash
				}
			}
		}
	}
	return worst
}

// indexesAround returns the tables of a table's own database, and those of others that may be near it.
func (s *Session) indexesAround(ctx context.Context, live LiveServer, o run.Occupant, ps *problem.List) []*tableIndex {
	own, err := s.survey.indexOf(ctx, live.Writer, o.Table.Parent())
	s.warnOfUnreadDatabase(o.Table.Parent(), err, ps)
	search := s.survey.databasesInPath
	if o.Iceberg {
		search = s.survey.otherDatabases
	}
	others, err := search(ctx, live.Writer, o)
	if err != nil && !s.survey.warned.Swap(true) {
		checks.IcebergOthersUnchecked.Warnf(ps, nil, "Other databases not checked",
			"Make sure that no table in another database has the directory of %s, or is the same table under another name: %v", o.Table, err)
	}
	return append(others, own)
}

func (s *Session) warnOfUnreadDatabase(database catalog.Key, err error, ps *problem.List) {
	if err != nil && !s.survey.databases.of(database).warned.Swap(true) {
		checks.DefaultLocationUnchecked.Warnf(ps, nil, "Directories not checked",
			"The tables of %s could not be read, so a new or moving table may get the directory of one of them: %v", database, err)
	}
}
