package lifecycle

import (
	"context"
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	icetables "terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

type icebergTables struct {
	*Session
	// inFiles is set for the members of a metastore_ddl.
	inFiles bool
}

// IcebergTables returns the operations of metastore_iceberg_table.
func (s *Session) IcebergTables() Operations[plan.IcebergTable] {
	return watchingIceberg(keepingSecrets(s, guardingViews[plan.IcebergTable](s, icebergTables{Session: s})))
}

// IcebergTablesInFiles returns the operations for the Iceberg tables of SQL files.
func (s *Session) IcebergTablesInFiles() Operations[plan.IcebergTable] {
	return icebergTables{Session: s, inFiles: true}
}

// Iceberg returns the Iceberg tables of a metastore, with the session's view of files.
func (s *Session) Iceberg(client *writer.Writer) icetables.Tables {
	return icetables.Tables{Metastore: client, Files: s.files.Store.AsWritten(), Creator: s.files.Store.Creator(), Surroundings: &s.icebergSurroundings}
}

func (c Connection) holdingIceberg(key catalog.Key, stored icetables.Stored) Held {
	held := c.Holding(key, stored.Entry.Origin)
	held.UUID = stored.Metadata.UUID
	return held
}

func (t icebergTables) Create(ctx context.Context, config, planned plan.IcebergTable) (_ *Record[plan.IcebergTable], ps problem.List) {
	c, ok := t.Connect(ctx, &ps)
	if !ok {
		return nil, ps
	}
	key, _ := planned.Key()
	var stored icetables.Stored
	var err error
	if tables := t.Iceberg(c.Writer).Waiving(plan.Waivers(planned)); planned.RegisterFrom.IsSet() {
		stored, err = tables.Register(ctx, planned.Registration())
	} else {
		stored, err = tables.Create(ctx, planned.Declared())
	}
	if errors.Is(err, store.ErrExists) {
		return nil, icebergTableExists(key, planned.Name.Content)
	}
	// A table that may exist goes into state, tainted, and the next refresh finds out whether it does.
	failure := warnOfLeftLock(&ps, err)
	if ps.Failed("create table "+key.String(), failure) && !writer.IsUnconfirmed(err) && stored.MetadataFile() == "" {
		return nil, ps
	}
	made := stored.Describe()
	if planned.RegisterFrom.IsSet() && failure == nil { // Views have waited for its columns.
		t.run.Plan(key, plannedIceberg(made.EntryColumns(), made))
	}
	return &Record[plan.IcebergTable]{planned.Completed(made), Memory{Owned: config.Owns(nil), Held: c.holdingIceberg(key, stored)}}, ps
}

func icebergTableExists(key catalog.Key, label string) problem.List {
	return alreadyExists("table", key, "metastore_iceberg_table."+label)
}

// warnOfLeftLock returns the error of a write, unless the write was made and only its lock is left.
func warnOfLeftLock(ps *problem.List, err error) error {
	if left, ok := errors.AsType[*writer.LockLeftError](err); ok {
		checks.IcebergLockLeft.Warnf(ps, nil, "A lock may be left", "The change was made, but %v", left.Err)
		return nil
	}
	return err
}

// staleIfOtherKind explains the failure to change or drop an Iceberg table whose name has passed to a table of another kind.
func staleIfOtherKind(key catalog.Key, err error) error {
	if !errors.Is(err, icetables.ErrNotIceberg) || writer.IsUnconfirmed(err) {
		return err
	}
	var ps problem.List
	checks.StalePlan.Errorf(&ps, nil, "The plan is stale",
		"%s is no longer an Iceberg table, since another client has replaced it. The table is left as it is. Plan again, with a refresh.", key)
	return ps.Err()
}

// isNoIcebergTable is true also where a table of another kind has the name, which is then someone else's.
func isNoIcebergTable(err error) bool {
	return errors.Is(err, store.ErrNotFound) || errors.Is(err, icetables.ErrNotIceberg)
}

func (t icebergTables) Refresh(ctx context.Context, prior Record[plan.IcebergTable]) (_ *Record[plan.IcebergTable], ps problem.List) {
	key, _ := prior.Value.Key()
	c, ok := t.ConnectForRefresh(ctx, key.String(), &ps)
	if ok && t.files.Unresolved {
		checks.NotRefreshed.Warnf(&ps, nil, "Not refreshed",
			"The metadata of %s was not read, because %v. This plan cannot show its drift.", key, ErrUnresolved)
	}
	if !ok || t.files.Unresolved {
		t.run.NoteRefresh(run.Refreshed{Key: key})
		return &prior, ps
	}
	memory := prior.Memory.Applied()
	stored, err := t.readHeld(ctx, c, prior.Value, memory)
	switch {
	case memory.Moved && errors.Is(err, icetables.ErrNotIceberg):
		checks.ObjectKind.Errorf(&ps, nil, "Not an Iceberg table",
			"%v. A moved block does not convert a table. Remove the moved block, and keep the table as a metastore_table.", err)
		return &prior, ps
	case isNoIcebergTable(err):
		return nil, ps
	case err != nil && stored.MetadataFile() != "":
		return &prior, append(ps, t.unreadMetadata(key, memory.Held, err)...)
	}
	if ps.Failed("read table "+key.String(), err) || ps.Add(c.CheckCatalog(memory.Held)) {
		return &prior, ps
	}

	held := c.holdingIceberg(stored.Entry.Key(), stored)
	if was := memory.Held.UUID; was != "" && was != held.UUID {
		checks.MadeAnew.Warnf(&ps, nil, "Recreated by another client",
			"%s is now another table, whose UUID is %s. This plan is for the new table.", key, held.UUID)
	}
	ps.Add(stored.Metadata.PastHazards(t.engines))
	t.run.NoteRefresh(run.Refreshed{Key: held.Key, Origin: held.Origin, UUID: held.UUID})
	ps.Add(t.run.ClaimDirectories(run.Occupant{Table: held.Key, Iceberg: true, Directories: stored.Metadata.Directories()}))
	ps.Add(stored.Metadata.CheckComplete(held.Key).AsWarnings())
	described := stored.Describe()
	t.noteStoredIceberg(held.Key, described.Columns)
	t.noteMark(stored)
	inGlue := catalog.IsGlueCatalogName(c.Catalog)
	// In Glue, the commits of Trino and of Iceberg's own client clear the owner. Writing it back after each would never end.
	if described.Owner == "" && inGlue {
		described.Owner = prior.Value.Owner.Content
	}
	state := prior.Value.Refreshed(described, memory.Owned)
	if memory.Moved {
		imported, warnings := plan.ImportIcebergTable(described)
		imported.AllowUnsafe, imported.ForceDestroy, imported.WarnOnly = state.AllowUnsafe, state.ForceDestroy, state.WarnOnly
		state, ps = imported, append(ps, warnings...)
	}
	// A commit to Glue is one write, so columns that its entry lacks are an engine's doing.
	unfinished := !inGlue && (stored.IsUnfinished() || memory.Unfinished && stored.EntryLacksColumns())
	return &Record[plan.IcebergTable]{state, Memory{Owned: memory.Owned, Held: held, Unfinished: unfinished}}, ps
}

func (t icebergTables) Update(ctx context.Context, prior Record[plan.IcebergTable], config, planned plan.IcebergTable) (_ Record[plan.IcebergTable], ps problem.List) {
	prior.Memory = prior.Memory.Applied()
	from, _ := prior.Value.Key()
	memory := Memory{Owned: config.Owns(nil), Held: prior.Memory.Held}
	change, writes := prior.Value.ChangeTo(config, planned, prior.Memory.Owned)
	if !writes && !prior.Memory.Unfinished {
		return Record[plan.IcebergTable]{planned, memory}, nil
	}
	c, ok := t.ConnectTo(ctx, prior.Memory.Held, &ps)
	if !ok {
		return prior, ps
	}
	to := change.After.Key()
	change.UUID = prior.Memory.heldAs(from).UUID
	stored, err := t.Iceberg(c.Writer).Waiving(plan.Waivers(planned)).Update(ctx, change)
	if writer.IsUnconfirmed(err) {
		prior.Memory.Unfinished = true
		if to != from {
			prior.Memory.RenamingTo = to.String()
		}
	}
	failure := staleIfOtherKind(from, warnOfLeftLock(&ps, err))
	if FailedToChange(&ps, "update table "+from.String(), from, failure) {
		return prior, ps
	}
	memory.Held = c.holdingIceberg(to, stored)
	return Record[plan.IcebergTable]{planned.Completed(stored.Describe()), memory}, ps
}

func (t icebergTables) Delete(ctx context.Context, prior Record[plan.IcebergTable]) (ps problem.List) {
	key, _ := prior.Value.Key()
	c, held, ok := t.beginDrop(ctx, key, prior.Memory, &ps)
	if !ok {
		return ps
	}
	drop := icetables.Drop{Table: key, UUID: held.UUID, Force: prior.Value.ForceDestroy.Content || prior.Memory.Forced}
	if held.UUID == "" {
		drop.Origin = held.Origin
	}
	ps.Add(t.dropIceberg(ctx, c, drop))
	return ps
}

// dropIceberg drops a table. After a forced drop it says how to register the table again.
func (s *Session) dropIceberg(ctx context.Context, c Connection, drop icetables.Drop) (ps problem.List) {
	file, err := s.Iceberg(c.Writer).Drop(ctx, drop)
	ps.Failed("drop table "+drop.Table.String(), staleIfOtherKind(drop.Table, warnOfLeftLock(&ps, err)))
	if file != "" && drop.Force {
		// Terraform shows only the first of several warnings that have one summary.
		checks.IcebergUnregistered.Warnf(&ps, nil, "The files of "+drop.Table.String()+" stay", "None of its files was deleted.").
			Advise(remedy.RegisterFrom{Table: drop.Table.String(), File: file})
	}
	return ps
}

func (t icebergTables) Import(ctx context.Context, key catalog.Key) (_ *Record[plan.IcebergTable], ps problem.List) {
	c, ok := t.Connect(ctx, &ps)
	if !ok {
		return nil, ps
	}
	stored, err := t.Iceberg(c.Writer).Read(ctx, key)
	if errors.Is(err, icetables.ErrNotIceberg) {
		checks.ObjectKind.Errorf(&ps, nil, "Not an Iceberg table", "%v. Manage the object with metastore_table or metastore_view.", err)
		return nil, ps
	}
	if ps.Failed("import table "+key.String(), err) {
		return nil, ps
	}
	state, warnings := plan.ImportIcebergTable(stored.Describe())
	return &Record[plan.IcebergTable]{state, Memory{Held: c.holdingIceberg(key, stored)}}, warnings
}

// MoveToIceberg takes over the record of a metastore_table. It has no server to ask, so the next refresh imports
// the table. Nothing is owned, since the other resource set only the metastore's copy of the properties.
func MoveToIceberg(table Record[plan.Table]) Record[plan.IcebergTable] {
	return Record[plan.IcebergTable]{table.Value.AsIcebergTable(), Memory{Held: table.Memory.Held, Moved: true}}
}
