// Package sqlfiles has the operations of metastore_ddl, one resource with all the objects that some SQL files declare:
//
//   - A member is an object of the state, held as a statement (members).
//   - A draft pairs the files' objects with the members, and says what becomes of each (draft*, match).
//     Tables and views are paired by package lineage, from the records in the state and on the tables themselves (marks).
//   - A plan checks a draft (plan, check), and an apply makes one again and carries it out (apply).
//   - Both hand each object to the operations of its own resource (kind, translations, view), and
//     see to a table's partitions and constraints themselves (partitions, sync, constraints).
//   - A plan refuses drops and reverts that look like an accident (brake, homes).
//   - The argument databases keeps the files to some databases (fence), whose other objects are reported (undeclared).
//   - A refresh notes what others have changed, and a plan says which of that it undoes (outside_changes).
//   - A veil keeps the values of variables out of what Terraform shows (veil*, write_only).
//   - An import and an export start from an inventory of some databases (inventory, export*).
package sqlfiles

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
)

type resource struct {
	*lifecycle.Session
	// veil is that of the present operation.
	veil *veil
}

// New returns the operations of metastore_ddl.
func New(s *lifecycle.Session) lifecycle.Operations[plan.DDL] {
	return inPieces{veiled{resource{Session: s}}}
}

func (r resource) Refresh(ctx context.Context, prior lifecycle.Record[plan.DDL]) (_ *lifecycle.Record[plan.DDL], ps problem.List) {
	c, ok := r.ConnectForRefresh(ctx, "The metastore_ddl of "+prior.Value.ID.Content, &ps)
	if !ok || ps.Add(c.CheckCatalog(heldCatalog(prior))) {
		return &prior, ps
	}
	seen := prior
	found, synced, ps := r.refreshMembers(ctx, c, &seen)
	if ps.HasError() {
		return &prior, ps
	}
	refreshed, more := r.refreshByFiles(ctx, c, seen, found, synced)
	return refreshed, append(ps, more...)
}

// refreshMembers returns those that still exist, and the stored tables of those that were synced.
// It updates the state's undeclared objects and outside changes. Its snapshot is large, and is let go of before the files are read.
func (r resource) refreshMembers(
	ctx context.Context, c lifecycle.Connection, state *lifecycle.Record[plan.DDL],
) (_ members, _ storedTables, ps problem.List) {
	snapshot := new(store.Snapshot)
	r.Session, c.Writer = r.Through(snapshot), c.Through(snapshot)
	held := membersOf(*state)
	keys := keysOf(held.sorted())
	r.NoteHeld(keys...)
	if ps.Failed("read the objects", snapshot.Read(ctx, c.Store(), keys)) {
		return nil, nil, ps
	}
	if held, ps = r.followMarks(ctx, c, snapshot, held, state.Value); ps.HasError() {
		return nil, nil, ps
	}
	var mu sync.Mutex
	var report reporter
	found, kinds := make(members, len(held)), kindsOf(r.Session, nil)
	changes := lifecycle.OutsideChanges{}
	maps.Copy(changes, state.Memory.OutsideChanges)
	inParallel(ctx, c.Parallelism(), held.sorted(), func(before *member) {
		m := before
		if !r.isUnchangedTable(ctx, c, m, &report) {
			m = r.refreshMember(ctx, c, kinds, m, &report)
		}
		m = r.refreshMark(ctx, c, before, m)
		subjects := changedSubjects(before, m)
		mu.Lock()
		defer mu.Unlock()
		changes.Note(before.id, subjects...)
		if m != nil {
			found[m.id] = m
		}
	})
	report.failed("read the objects", ctx.Err())
	report.add(warnOfOtherMetastore(held, found))
	synced := storedTables{}
	wereSynced, _ := split(slices.Collect(maps.Values(found)), func(m *member) bool { return m.Sync != nil })
	report.add(synced.read(ctx, c.Writer, wereSynced))
	if !report.hasError() {
		state.Memory.OutsideChanges = changes
		state.Value.Undeclared, ps = r.undeclaredBeside(ctx, c.Writer, found, state.Value)
		report.add(ps)
	}
	return found, synced, report.problems()
}

func heldCatalog(record lifecycle.Record[plan.DDL]) lifecycle.Held {
	key, _ := record.Value.Key()
	return lifecycle.Held{Catalog: record.Memory.Held.Catalog, Key: key}
}

func keysOf(held []*member) []catalog.Key {
	keys := make([]catalog.Key, len(held))
	for i, m := range held {
		keys[i] = m.key()
	}
	return keys
}

// isUnchangedTable is a quick refresh of a table or view that has not drifted, as most have not. It need not parse the statement.
func (r resource) isUnchangedTable(ctx context.Context, c lifecycle.Connection, m *member, report *reporter) bool {
	if m.Kind != ddl.Table && m.Kind != ddl.View || m.Memory.RenamingTo != "" || m.Memory.Unfinished {
		return false
	}
	key := m.key()
	stored, err := c.Table(ctx, key.Database, key.Table)
	if err != nil || stored.IsUnfinished() || m.Kind == ddl.Table && stored.IsView() || m.Kind == ddl.View && !stored.IsPlainView() {
		return false
	}
	owned := &ddl.Object{Kind: ddl.Table, Table: m.Memory.Owned.Narrow(stored)}
	if m.Kind == ddl.View {
		r.NoteStored(stored)
		if !strings.Contains(m.statement, "\nAS\n"+stored.SQL) { // A view that the files have made has the statement's own text.
			owned.Table.SQL = ddl.CanonicalQuery(stored.AsDeclared())
		}
		owned = ddl.CanonicalView(owned.Table)
	}
	// The statement may not have the location, so the plan cannot tell the run.
	report.about(nil, r.Run().ClaimDirectories(run.OccupantOf(stored)))
	if stored.Origin != m.origin || statementOf(owned) != m.statement {
		return false
	}
	r.Run().NoteRefresh(run.Refreshed{Key: key, Origin: stored.Origin}, m.Memory.Formerly...)
	return true
}

// refreshMember returns nil if the object is gone, or with an error.
func (r resource) refreshMember(ctx context.Context, c lifecycle.Connection, kinds map[ddl.Kind]objectKind, m *member, report *reporter) *member {
	prior, ps := m.recall()
	if report.about(nil, ps) {
		return nil
	}
	found, ps := kinds[prior.Value.Kind].refresh(ctx, *prior)
	if report.about(nil, ps) || found == nil {
		return nil
	}
	notes, key := *m.ObjectNotes, ddl.KeyOf(found.Value.ID())
	found.Value.Constraints = refreshConstraints(ctx, c, key, prior.Value.Constraints, report)
	found.Value.Partitions, notes.Partitions = r.refreshPartitions(ctx, key, *prior, notes.Partitions, report)
	found.Value.PartitionFormats = refreshPartitionFormats(ctx, c, key, prior.Value.PartitionFormats, report)
	return keepingSpelling(newMemberAfter(m, *found, notes), m, prior.Value)
}

func isDatabase(m *member) bool { return m.Kind == ddl.Database }

// splitDatabases returns the two groups in the order in which they can be dropped.
func splitDatabases(drops []*member) (contents, databases []*member) {
	databases, contents = split(drops, isDatabase)
	return contents, databases
}

func split(held []*member, matches func(*member) bool) (matching, others []*member) {
	for _, m := range held {
		if matches(m) {
			matching = append(matching, m)
		} else {
			others = append(others, m)
		}
	}
	return matching, others
}

func idsOf(held []*member) []string {
	ids := make([]string, len(held))
	for i, m := range held {
		ids[i] = m.id
	}
	return ids
}
