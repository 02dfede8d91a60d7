package lifecycle

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/iceberg"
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
				"%s has changed since this metadata file was written. To keep its commits, set:\n\n  register_from = %q", replaced, current.MetadataFile())
		}
	}
	if !named || ps.Add(t.run.RegisterIceberg(cmp.Or(m.UUID, m.Location), key, replaced)) { // Format 1 did not need a UUID.
		return
	}
	o := icebergOccupant(key, p.Planned)
	o.Directories = slices.Concat(m.Directories(), o.Directories)
	o.Formerly, o.Arrival, o.Waivers = replaced, run.ByCreate, plan.Waivers(p.Planned)
	if other, found := t.findRegistered(ctx, live, o, m, ps); found {
		ps.Add(run.RegisteredTwice(key, other))
		return
	}
	t.claimDirectories(ctx, o, ps)
}

// findRegistered returns the name under which the metastore has the table of some metadata already.
func (t icebergTables) findRegistered(ctx context.Context, live LiveServer, o run.Occupant, m iceberg.Metadata, ps *problem.List) (catalog.Key, bool) {
	for _, index := range t.indexesAround(ctx, live, o, ps) {
		candidates := slices.Clone(index.byUUID[m.UUID])
		for other := range index.Near(o.Directories) { // Trino leaves the UUID out of an entry.
			if other.Iceberg {
				candidates = append(candidates, other.Table)
			}
		}
		for _, key := range candidates {
			if key == o.Table || key == o.Formerly {
				continue
			}
			other, err := t.Iceberg(live.Writer).Read(ctx, key)
			if err == nil && cmp.Or(other.Metadata.UUID, other.Metadata.Location) == cmp.Or(m.UUID, m.Location) {
				return key, true
			}
		}
	}
	return catalog.Key{}, false
}
