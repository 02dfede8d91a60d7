package lifecycle

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
)

// checkRegistration checks a table that is registered from a metadata file. Unless it replaces a table, replaced is the zero key.
func (t icebergTables) checkRegistration(ctx context.Context, live LiveServer, p plan.IcebergPlan, replaced catalog.Key, ps *problem.List) {
	key, named := p.Planned.Key()
	tables, file := t.Iceberg(live.Writer), p.Planned.RegisterFrom.Content
	m, found, err := tables.CheckRegister(ctx, p.Planned.Registration())
	if ps.Failed("check table "+key.String(), err) || ps.Add(p.Proven(found)) || m.Location == "" {
		return
	}
	if replaced != (catalog.Key{}) {
		// If the present metadata cannot be read, an older file is allowed: nothing else would repair the table.
		if current, err := tables.Read(ctx, replaced); err == nil && current.IsAheadOf(file, m) {
			checks.IcebergLostCommits.Errorf(ps, problem.Path{"register_from"}, "The replacement would lose commits",
				"%s has changed since this file. To keep its commits, set:\n\n"+
					"  register_from = %q\n\nTo go back on purpose, destroy the table first, in an apply of its own.", replaced, current.MetadataFile())
		}
	}
	if !named || ps.Add(t.run.RegisterIceberg(cmp.Or(m.UUID, m.Location), key, replaced)) { // Format 1 did not need a UUID.
		return
	}
	for _, occupant := range t.likelyOccupants(ctx, live, key, m.Location, ps) {
		if occupant == key || occupant == replaced {
			continue
		}
		if other, err := tables.Read(ctx, occupant); err == nil && other.Metadata.UUID == m.UUID {
			ps.Add(run.RegisteredTwice(key, occupant))
		}
	}
}

// likelyOccupants returns the tables at a location. Reading a whole catalog takes too long for a plan,
// so in other databases it tries only the new table's name and the directory's.
func (t icebergTables) likelyOccupants(ctx context.Context, live LiveServer, key catalog.Key, location string, ps *problem.List) []catalog.Key {
	occupants := slices.Clone(t.directoriesOf(ctx, live, key.Parent(), ps).occupants[catalog.CanonicalLocation(location)])
	directory, _, _ := strings.Cut(strings.ToLower(path.Base(location)), "-") // Trino appends a UUID.
	names := slices.Compact([]string{key.Table, directory})
	databases, failure := live.DatabaseNames(ctx)
	for _, database := range databases {
		if database == key.Database {
			continue
		}
		found, err := live.Tables(ctx, database, names)
		failure = cmp.Or(failure, err)
		for _, table := range found {
			if catalog.SameLocation(location, table.Location) {
				occupants = append(occupants, table.Key())
			}
		}
	}
	if failure != nil {
		checks.IcebergOthersUnchecked.Warnf(ps, problem.Path{"register_from"}, "Other databases not checked",
			"Make sure that none of them has this table under another name: %v", failure)
	}
	return occupants
}
