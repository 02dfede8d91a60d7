package lifecycle

import (
	"context"
	"errors"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// To a metastore a view is a table with a query and no storage, so the two share their operations.
type tables struct {
	*Session
	view  bool
	batch *Batch
}

// Tables returns the operations of metastore_table.
func (s *Session) Tables() Operations[plan.Table] {
	return watchingTable(keepingSecrets(s, guardingViews[plan.Table](s, tables{Session: s})))
}

func (t tables) kind() string {
	if t.view {
		return "view"
	}
	return "table"
}

func (t tables) Create(ctx context.Context, config, planned plan.Table) (_ *Record[plan.Table], ps problem.List) {
	c, ok := t.Connect(ctx, &ps)
	if !ok {
		return nil, ps
	}
	key, _ := planned.Key()
	declared, ok := t.asSuccessor(ctx, c, config, planned, &ps)
	if !ok {
		return nil, ps
	}
	stored, err := c.Waiving(plan.Waivers(planned)).CreateTable(ctx, declared)
	if errors.Is(err, store.ErrExists) {
		return nil, alreadyExists(t.kind(), key, "metastore_"+t.kind()+"."+planned.Name.Content)
	}
	// A table that may exist goes into state, tainted, and the next refresh finds out whether it does.
	if ps.Failed("create "+t.kind()+" "+key.String(), err) && !writer.IsUnconfirmed(err) {
		return nil, ps
	}
	state, owned := planned.Created(config, stored)
	return &Record[plan.Table]{state, Memory{Owned: owned, Held: c.Holding(key, stored.Origin)}}, ps
}

func (t tables) Refresh(ctx context.Context, prior Record[plan.Table]) (_ *Record[plan.Table], ps problem.List) {
	key, _ := prior.Value.Key()
	c, ok := t.ConnectForRefresh(ctx, key.String(), &ps)
	if !ok {
		t.run.NoteRefresh(run.Refreshed{Key: key})
		return &prior, ps
	}
	memory := prior.Memory.Applied()
	stored, renamed, err := finder[catalog.StoredTable]{
		read:      func(database, name string) (catalog.StoredTable, error) { return c.Table(ctx, database, name) },
		isMissing: isNotFound,
		isAnother: func(found catalog.StoredTable) bool { return memory.Held.Origin.Differs(found.Origin) },
	}.find(key.Database, key.Table, memory.RenamingTo)
	if renamed {
		memory = memory.withFormerName(key)
	}
	// An object of the other kind under this name is someone else's.
	if errors.Is(err, store.ErrNotFound) || err == nil && stored.CheckKind(t.view).HasError() {
		return nil, ps
	}
	if ps.Failed("read "+t.kind()+" "+key.String(), err) || ps.Add(c.CheckCatalog(memory.Held)) {
		return &prior, ps
	}

	memory = memory.migratedFromFirstRelease(key)
	if warning := madeAnew(memory.Held, stored.Origin); len(warning) > 0 {
		ps, memory.Formerly = append(ps, warning...), nil
	}
	memory.Held, memory.RenamingTo, memory.Unfinished = c.Holding(stored.Key(), stored.Origin), "", stored.IsUnfinished()
	ps.Add(c.warnOfStored(ctx, stored))
	t.run.NoteRefresh(run.Refreshed{Key: stored.Key(), Origin: stored.Origin, Iceberg: stored.IcebergMetadataFile() != ""}, memory.Formerly...)
	t.NoteStored(stored)
	ps.Add(t.run.ClaimDirectories(run.OccupantOf(stored)))
	return &Record[plan.Table]{prior.Value.Refreshed(stored, memory.Owned), memory}, ps
}

func (t tables) Update(ctx context.Context, prior Record[plan.Table], config, planned plan.Table) (_ Record[plan.Table], ps problem.List) {
	prior.Memory = prior.Memory.Applied()
	from, _ := prior.Value.Key()
	c, ok := t.ConnectTo(ctx, prior.Memory.Held, &ps)
	if !ok {
		return prior, ps
	}
	if to, _ := planned.Key(); planned.ID.IsUnknown() { // That is how the plan has shown that the partitions are still to follow.
		planned.ID = plan.Set(to.String())
	}
	change := prior.Value.ChangeTo(planned, prior.Memory.Owned)
	change.Origin = prior.Memory.heldAs(from).Origin
	stored, err := c.Waiving(plan.Waivers(planned)).UpdateTable(ctx, change)
	if writer.IsUnconfirmed(err) && change.Renames() {
		prior.Memory.RenamingTo = change.After.ID()
	}
	if FailedToChange(&ps, "update "+t.kind()+" "+from.String(), from, err) {
		return prior, ps
	}
	ps.Add(t.carryPartitions(ctx, c.Writer, from, stored))

	memory := prior.Memory
	if change.Renames() {
		memory = memory.withFormerName(from)
		memory.Formerly = slices.DeleteFunc(memory.Formerly, func(key catalog.Key) bool { return key == stored.Key() })
		t.run.NoteRefresh(run.Refreshed{Key: stored.Key(), Origin: stored.Origin}, from)
	}
	memory.Owned, memory.Held, memory.Unfinished = config.Owns(memory.Owned), c.Holding(stored.Key(), stored.Origin), false
	return Record[plan.Table]{planned, memory}, ps
}

func (t tables) Delete(ctx context.Context, prior Record[plan.Table]) (ps problem.List) {
	key, _ := prior.Value.Key()
	c, held, ok := t.beginDrop(ctx, key, prior.Memory, &ps, run.ReliesOn)
	if !ok || !t.beginReplacement(ctx, c, key, prior.Memory, &ps) {
		return ps
	}
	drop := catalog.TableDrop{Table: key, View: t.view, Origin: held.Origin, Force: prior.Value.ForceDestroy.Content || prior.Memory.Forced}
	err := c.DropTable(ctx, drop)
	t.droppedTables.of(key).Store(err == nil)
	ps.Failed("drop "+t.kind()+" "+key.String(), err)
	return ps
}

func (t tables) Import(ctx context.Context, key catalog.Key) (_ *Record[plan.Table], ps problem.List) {
	c, ok := t.Connect(ctx, &ps)
	if !ok {
		return nil, ps
	}
	stored, err := c.Table(ctx, key.Database, key.Table)
	if ps.Failed("import "+t.kind()+" "+key.String(), err) || ps.Add(stored.CheckKind(t.view)) {
		return nil, ps
	}
	state, warnings := plan.ImportTable(stored)
	return &Record[plan.Table]{state, Memory{Held: c.Holding(key, stored.Origin), Unfinished: stored.IsUnfinished()}}, append(warnings, c.warnOfStored(ctx, stored)...)
}
