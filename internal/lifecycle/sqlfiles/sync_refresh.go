package sqlfiles

import (
	"context"
	"slices"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/lifecycle/partitionsync"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// storedTables are by id.
type storedTables map[string]catalog.StoredTable

// read adds the tables of these members, as far as they exist. The client is to read through a snapshot that has them.
func (tables storedTables) read(ctx context.Context, client *writer.Writer, of []*member) (ps problem.List) {
	for _, m := range of {
		stored, err := client.Table(ctx, m.key().Database, m.key().Table)
		if err == nil {
			tables[m.id] = stored
		} else if ps.Failed("read "+m.id, store.IgnoreNotFound(err)) {
			break
		}
	}
	return ps
}

// refreshSyncs compares the synced members, gives them new notes, and returns the drift. It goes by the files, if they
// declare a member, so that one apply can carry out a new statement: that may drop only what a refresh has seen.
func (d *draft) refreshSyncs(ctx context.Context, c lifecycle.Connection, declared func(*member) *ddl.Object, stored storedTables) plan.Map[[]plan.Text] {
	tables, drift := map[*member]partitionsync.Table{}, plan.NoDrift()
	var synced []*member
	for _, m := range d.held {
		if table := d.syncOfMember(m, declared(m)); table.Rule.IsOn() {
			tables[m], synced = table, append(synced, m)
		} else if m.Sync != nil {
			d.held[m.id] = m.withSync(nil)
		}
	}
	if len(synced) > 0 && d.Files().Unresolved {
		var ps problem.List
		checks.NotRefreshed.Warnf(&ps, nil, "Not refreshed", "The directories of %s were not listed, because the provider's "+
			"settings are not known yet. This plan cannot show their drift.", catalog.Sample(slices.Sorted(slices.Values(idsOf(synced)))))
		d.report.add(ps)
		return d.arguments.Drift
	}
	newlySynced, _ := split(synced, func(m *member) bool { return m.Sync == nil })
	if len(newlySynced) > 0 && (d.report.failed("read the objects", d.snapshot.Read(ctx, c.Store(), keysOf(newlySynced))) ||
		d.report.add(stored.read(ctx, c.Through(d.snapshot), newlySynced))) {
		return d.arguments.Drift
	}
	var mu sync.Mutex
	inParallel(ctx, c.Parallelism(), synced, func(m *member) {
		table, exists := stored[m.id]
		if !exists {
			return
		}
		tableSync := partitionsync.OfFiles(d.Session, tables[m])
		comparison := tableSync.Compare(ctx, c.Writer, table, table)
		lifecycle.KeepForPlan(d.Session, m.id, comparison)
		findings, notes := tableSync.Refreshed(comparison)
		mu.Lock()
		defer mu.Unlock()
		d.held[m.id] = m.withSync(notes)
		if len(findings) > 0 {
			drift.Content[m.id] = plan.TextList(findings)
		}
	})
	d.report.failed("compare the partitions", ctx.Err())
	return drift
}

// syncOfMember goes by the member's notes if it has no declaration.
func (d *draft) syncOfMember(m *member, declared *ddl.Object) partitionsync.Table {
	table := partitionsync.Table{Key: m.key(), Seen: m.Sync}
	switch {
	case m.Kind != ddl.Table:
	case declared != nil:
		table.Rule, table.Listed = d.syncOf(declared), declared.Partitions
	case m.Sync != nil:
		if held, _ := m.recall(); held != nil { // The refresh of the member has reported one that is damaged.
			table.Rule, table.Listed = m.Sync.Rule, held.Value.Partitions
		}
	}
	return table
}

func (m *member) withSync(notes *lifecycle.SyncNotes) *member {
	m = m.withOwnNotes()
	m.Sync = notes
	return m
}

// withOwnNotes returns a copy whose notes may be changed.
func (m *member) withOwnNotes() *member {
	m = new(*m)
	m.ObjectNotes = new(*m.ObjectNotes)
	return m
}
