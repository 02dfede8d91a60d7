package sqlfiles

import (
	"context"
	"errors"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/lineage"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store"
)

// A run that is killed saves no state, but each table that it renamed, or whose columns it moved, has a mark that says so.
// A refresh finds such a member by its mark, under whatever name, and takes its record from there.

// seenAs returns a member as its stored table tells of it. A mark that has not changed may be older than the state's record.
func (m *member) seenAs(stored catalog.StoredTable, isMadeAnew bool) *member {
	mark, movesWithName := lineage.ParseMark(stored.Mark()), !m.Listed && stored.RenameMovesFiles()
	if mark.Stamp == m.Mark && movesWithName == m.MovesWithName && !isMadeAnew {
		return m
	}
	seen, notes := *m, *m.ObjectNotes
	if mark.ID != "" && mark.Stamp != m.Mark {
		notes.Lineage, notes.Predecessors = mark.Under(m.id), mark.Predecessors
	} else if mark.ID == "" && isMadeAnew && m.Lineage != nil {
		notes.Lineage = &lineage.Record{Unknown: true}
	}
	notes.Mark, notes.MovesWithName, seen.ObjectNotes = mark.Stamp, movesWithName, &notes
	return &seen
}

// refreshMark takes a member as it was before its refresh, and as it is now.
func (r resource) refreshMark(ctx context.Context, c lifecycle.Connection, before, now *member) *member {
	if now == nil || now.key().Table == "" {
		return now
	}
	stored, err := r.MarkedTable(ctx, c.Writer, now.key())
	if err != nil { // The refresh has just read it.
		return now
	}
	return now.seenAs(stored, before.origin.Differs(stored.Origin))
}

// A markFinder tells which member a marked table is.
type markFinder struct {
	held   members
	byMark map[string]*member
}

func (f markFinder) memberFor(stored catalog.StoredTable) *member {
	mark := lineage.ParseMark(stored.Mark())
	m := f.byMark[mark.ID]
	if mark.ID == "" {
		m = f.held[stored.ID()]
	} else if first := f.held[mark.From]; m == nil && first != nil && first.Mark.ID == "" {
		m = first
	}
	if m == nil || m.origin.Differs(stored.Origin) {
		return nil
	}
	return m
}

// followMarks returns the members under the ids that they have by now. It looks further only if one is not under its own.
func (r resource) followMarks(ctx context.Context, c lifecycle.Connection, snapshot *store.Snapshot, held members, arguments plan.DDL) (_ members, ps problem.List) {
	f, astray := markFinder{held, map[string]*member{}}, map[*member]bool{}
	for _, m := range held {
		if m.Mark.ID != "" {
			f.byMark[m.Mark.ID] = m
		}
	}
	for _, m := range held {
		if key := m.key(); key.Table != "" {
			stored, err := c.Table(ctx, key.Database, key.Table)
			if errors.Is(err, store.ErrNotFound) {
				snapshot.Hide(key) // Its refresh need not ask again.
			}
			if errors.Is(err, store.ErrNotFound) || err == nil && f.memberFor(stored) != m {
				astray[m] = true
			}
		}
	}
	if len(astray) == 0 {
		return held, nil
	}
	tables, err := tablesIn(ctx, c, snapshot, r.databasesToSearch(held, astray, arguments))
	if ps.Failed("look for renamed tables", err) {
		return nil, ps
	}
	followed, arrived := maps.Clone(held), members{}
	for _, stored := range tables {
		if m := f.memberFor(stored); astray[m] && !ps.Add(m.moveTo(stored.ID(), arrived)) {
			delete(followed, m.id)
			delete(astray, m)
		}
	}
	maps.Copy(followed, arrived) // A member whose id another has taken was dropped to make room.
	return followed, ps
}

// databasesToSearch returns those of the members, and those to which the files move a table that had the id of one that is astray.
func (r resource) databasesToSearch(held members, astray map[*member]bool, arguments plan.DDL) []string {
	databases := map[string]bool{}
	for id := range held {
		databases[ddl.DatabaseOf(id)] = true
	}
	d := r.newDraft(arguments, held, nil, newReporter(arguments)) // What is wrong with the files is for the plan to report.
	if d.read() {
		for m := range astray {
			for _, life := range d.sql.History.Holders(m.id) {
				for _, id := range life.Names() {
					databases[ddl.DatabaseOf(id)] = true
				}
			}
		}
	}
	lifecycle.KeepForPlan(d.Session, d.reading.subject, d.reading)
	return slices.Sorted(maps.Keys(databases))
}

// tablesIn returns all the tables and views of some databases.
func tablesIn(ctx context.Context, c lifecycle.Connection, snapshot *store.Snapshot, databases []string) (tables []catalog.StoredTable, _ error) {
	var keys []catalog.Key
	for _, database := range databases {
		names, err := c.Store().TableNames(ctx, database)
		if err != nil && !errors.Is(err, store.ErrRefused) && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		for _, name := range names {
			keys = append(keys, catalog.TableKey(database, name))
		}
	}
	if err := snapshot.Read(ctx, c.Store(), keys); err != nil {
		return nil, err
	}
	for _, key := range keys {
		// Another client's table may be gone by now, or be closed to this one.
		if stored, err := c.Table(ctx, key.Database, key.Table); err == nil {
			tables = append(tables, stored)
		} else if !errors.Is(err, store.ErrRefused) && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
	}
	return tables, nil
}

// moveTo adds a member to others under a new id.
func (m *member) moveTo(id string, others members) problem.List {
	held, ps := m.recall()
	if held != nil {
		held.Value, held.Memory.RenamingTo = held.Value.Named(id), ""
		held.Memory.Formerly = append(slices.Clone(held.Memory.Formerly), m.key())
		others[id] = newMember(*held, *m.ObjectNotes)
	}
	return ps
}

// checkMarks refuses to go by a state that is older than the marks, as a saved plan's is after a run of it was killed.
func (d *draft) checkMarks(ctx context.Context, touched []*member) (fresh bool) {
	if d.server() == nil {
		return true
	}
	stale := slices.DeleteFunc(touched, func(m *member) bool {
		if m.key().Table == "" {
			return true
		}
		stored, err := d.MarkedTable(ctx, d.server(), m.key())
		return err != nil || lineage.ParseMark(stored.Mark()).Stamp == m.Mark // The check of its step reports a failure.
	})
	if len(stale) > 0 {
		var ps problem.List
		checks.StalePlan.Errorf(&ps, nil, "The plan is stale",
			"Another run has changed or replaced %s since the state was refreshed. Plan again, with a refresh.", catalog.Sample(idsOf(stale)))
		d.report.add(ps)
	}
	return len(stale) == 0
}

// warnOfOtherMetastore is for a refresh that has found each of several tables to be another than the state's.
func warnOfOtherMetastore(held, found members) (ps problem.List) {
	madeAnew := 0
	for id, now := range found {
		if before := held[id]; before != nil && now.key().Table != "" {
			if !before.origin.Differs(now.origin) {
				return nil
			}
			madeAnew++
		}
	}
	if madeAnew > 1 {
		checks.MadeAnew.Warnf(&ps, nil, "This may be another metastore",
			"None of the %d tables and views that were found is the object that the state recorded. "+
				"Unless they were all recreated, the provider points at a different metastore from the one that this state belongs to. "+
				"Check the provider's settings before you apply.", madeAnew)
	}
	return ps
}
