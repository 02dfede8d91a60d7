package tables

import (
	"cmp"
	"context"
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// CheckUpdate checks a change against the table as it now is, and against the server.
func (ts Tables) CheckUpdate(ctx context.Context, c iceberg.Change) (problem.List, error) {
	server, err := ts.Metastore.Server(ctx)
	if err != nil {
		return nil, err
	}
	current, err := ts.Read(ctx, c.Before.Key())
	if err != nil {
		return nil, err
	}
	ps, err := ts.checkChange(ctx, c, current, server)
	return append(ps, c.Hazards(current.Metadata, server.Engines)...), err
}

func (ts Tables) checkChange(ctx context.Context, c iceberg.Change, current Stored, server catalog.Server) (problem.List, error) {
	guards, err := ts.expectedGuards(ctx, c.Before.Key(), server)
	if err != nil {
		return nil, err
	}
	next, needed, ps := planChange(c, current, server, guards)
	if needed && !blocks(ps) {
		ps = append(ps, checkLaterCommits(c.After.Key(), next, server, guards)...)
	}
	return append(ps, ts.checkPlace(ctx, placement{c.After.Key(), current.Metadata, next}, needed)...), nil
}

// expectedGuards trusts that a Hive 2 is 2.3.10, as only a write can tell that from the releases before it.
func (ts Tables) expectedGuards(ctx context.Context, table catalog.Key, server catalog.Server) (writer.Guards, error) {
	locks, err := ts.Metastore.CanLock(ctx, table)
	return writer.Guards{Lock: locks, CompareAndSet: server.MayCompareAndSet}, err
}

// toleratedInEntry are the checks that refuse no change if the table fails them already. A comment may be an engine's, which the entry does without.
var toleratedInEntry = []problem.Check{checks.CommentLength, checks.TextLength, checks.TextCharacter, checks.IcebergName}

// planChange returns the metadata to commit, if a commit is needed.
//
// A new owner or name gets a new metadata file too. An engine that commits by compare-and-set at that
// moment then has to read the entry again, and cannot write the old owner back.
func planChange(c iceberg.Change, current Stored, server catalog.Server, guards writer.Guards) (next iceberg.Metadata, needed bool, ps problem.List) {
	next, needed, ps = c.Apply(current.Metadata)
	renames := current.Entry.Key() != c.After.Key()
	needed = needed || renames || ownerAfter(c, current.Entry) != current.Entry.Owner
	if !needed {
		return next, false, ps
	}
	ps.Add(append(current.Entry.CheckWritable(), server.CheckRename(current.Entry.Key(), c.After.Key(), remedy.RenameInEngine)...))
	if renames && !server.LacksRenames && current.Entry.RenameMovesFiles() {
		checks.ProtectedTable.Errorf(&ps, problem.Path{"name"}, "Protected table",
			"%s is managed, or was created as a managed table, so the server would move its directory with its name, "+
				"away from the paths in its metadata. Keep the name.", current.Entry.ID())
	}
	standing := c.Before.CheckEntry(server).Of(toleratedInEntry...)
	ps = append(ps, CheckFor(c.After, server).Tolerating(standing)...)
	ps = append(ps, current.Metadata.CheckComplete(current.Entry.Key())...)
	ps = append(ps, checkUnencrypted(current.Metadata, current.Entry.Key())...)
	return next, true, append(ps, checkGuards(current.Entry.Key(), current.Metadata, next, server, guards)...)
}

func ownerAfter(c iceberg.Change, entry catalog.StoredTable) string {
	return cmp.Or(c.After.Owner, entry.Owner)
}

const unsafeCommit = "The commit would not be safe"

// checkGuards refuses a commit that would not exclude the engines' own.
//
// Engines lock unless they are told not to. A server that lacks the tables for locks refuses the calls in the
// same words as one that has a passing fault, so only the table's own word shows that no engine relies on a lock.
func checkGuards(table catalog.Key, current, next iceberg.Metadata, server catalog.Server, guards writer.Guards) (ps problem.List) {
	const noLocks = "the server refuses calls about locks, as it does if its SQL schema lacks the transaction tables, such as HIVE_LOCKS"
	switch mode := current.Properties[iceberg.LockProperty]; {
	case server.VersionsTables: // No engine takes a lock there, whatever the property says.
		if !guards.CompareAndSet {
			checks.IcebergCommit.Errorf(&ps, nil, unsafeCommit,
				"%s gives %s no version, so a change could undo an engine's commit. Check that the endpoint is AWS's own.", server, table)
		}
	case current.IsLockless() && !guards.CompareAndSet:
		checks.IcebergCommit.Errorf(&ps, nil, unsafeCommit,
			"%s has %s = false, so engines commit to it without a lock, and this %s server has no working compare-and-set. "+
				"Use %s with direct SQL on, or stop the writers and remove the property through an engine.",
			table, iceberg.LockProperty, server, server.Successors.ComparesAndSets)
	case next.IsLockless() && !guards.CompareAndSet && server.MayCompareAndSet: // On any other server, checkFor has said so.
		checks.IcebergCommit.Errorf(&ps, nil, unsafeCommit,
			"With %s = false, commits to %s would undo each other, as this server has no working compare-and-set. "+
				"Remove the property, or use %s with direct SQL on.", iceberg.LockProperty, table, server.Successors.ComparesAndSets)
	case current.IsLockless() || guards.Lock:
	case mode != "":
		checks.IcebergCommit.Errorf(&ps, nil, unsafeCommit, "%s has %s = true, and %s. See the server's log.", table, iceberg.LockProperty, noLocks)
	case !guards.CompareAndSet:
		checks.IcebergCommit.Errorf(&ps, nil, unsafeCommit,
			"A change to %s could undo an engine's commit: there is no working compare-and-set on this %s, and %s. "+
				"Add the transaction tables, or use %s.", table, server, noLocks, server.Successors.ComparesAndSets)
	case !next.IsLockless():
		checks.IcebergCommit.Errorf(&ps, nil, unsafeCommit,
			"Engines lock %s by default, and %s. Add the transaction tables. "+
				`Or, if every engine commits without a lock, say so with the property %q = "false".`, table, noLocks, iceberg.LockProperty)
	}
	return ps
}

// checkLaterCommits is for metadata that can be committed, but after which no commit would be safe. It only warns
// where the table leaves locking to the engines, whose own settings the metastore does not show.
func checkLaterCommits(table catalog.Key, m iceberg.Metadata, server catalog.Server, guards writer.Guards) (ps problem.List) {
	for _, refusal := range checkGuards(table, m, m, server, guards) {
		checks.IcebergLaterCommits.Errorf(&ps, nil, "Later changes would be refused",
			"%s", refusal.Detail).DependsOn(problem.Path{"properties", problem.MapKey(iceberg.LockProperty)})
	}
	if m.Properties[iceberg.LockProperty] == "" {
		return ps.AsWarnings()
	}
	return ps
}

func checkUnencrypted(m iceberg.Metadata, table catalog.Key) (ps problem.List) {
	if m.IsEncrypted() {
		checks.ProtectedTable.Errorf(&ps, nil, "Protected table",
			"%s is encrypted, and engines check its metadata against a hash that only Iceberg's own library can make. "+
				"Change the table through an engine.", table)
	}
	return ps
}

// Update commits a change, a rename included, and returns the table as stored.
//
// If an engine commits first, the change is applied again to that commit. Each such try leaves a
// metadata file that nothing points at, as no file is ever deleted.
func (ts Tables) Update(ctx context.Context, c iceberg.Change) (Stored, error) {
	server, err := ts.Metastore.Server(ctx)
	if err != nil {
		return Stored{}, err
	}
	u := update{Tables: ts, change: c, server: server}
	err = ts.Metastore.CommitTable(ctx, writer.Commit{Table: c.Before.Key(), Renamed: c.After.Key(), Times: ts.LockTimes, Next: u.next})
	return u.current, err
}

// An update is one run of [Tables.Update].
type update struct {
	Tables
	change  iceberg.Change
	server  catalog.Server
	current Stored
	// file is the last metadata file written, and base the one that it succeeds.
	file, base string
}

func (u *update) next(ctx context.Context, entry catalog.StoredTable, guards writer.Guards) (_ *catalog.StoredTable, err error) {
	if u.current, err = u.Load(ctx, entry); err != nil {
		return nil, err
	}
	m, file := u.current.Metadata, u.current.MetadataFile()
	if u.file != "" && file != u.file && m.Follows(u.file) {
		return nil, nil // It landed, and someone has built on it.
	}
	if entry.Key() != u.change.Before.Key() && u.file == "" && u.change.UUID == "" {
		return nil, store.ErrNotFound // Nothing shows that the table of the new name is this one.
	}
	next, needed, ps := planChange(u.change, u.current, u.server, guards)
	if blocks(ps) || u.refusal(ps) != nil {
		return nil, ps.Err()
	}
	if !needed {
		// Glue takes any columns in one write, and Trino may be set to copy none.
		if !u.current.EntryLacksColumns() || u.server.GlueIcebergEntries || checkGuards(entry.Key(), m, m, u.server, guards).HasError() {
			return nil, nil
		}
		entry.Columns = m.HiveColumns(entry.Columns)
		return &entry, nil
	}

	if u.base != file { // Otherwise the last write did not land, and its file still fits.
		if err := u.checkNewName(ctx, entry); err != nil {
			return nil, err
		}
		if err := u.requirePlace(ctx, placement{u.change.After.Key(), m, next}); err != nil {
			return nil, err
		}
		if u.file, err = u.writeMetadata(ctx, u.change.After.Key(), next, file); err != nil {
			return nil, err
		}
		u.base = file
	}
	key := u.change.After.Key()
	entry.Database, entry.Name, entry.Owner = key.Database, key.Table, ownerAfter(u.change, entry)
	entry, err = iceberg.PointEntry(entry, m, next, u.file, u.server)
	return &entry, err
}

func (u *update) checkNewName(ctx context.Context, entry catalog.StoredTable) error {
	key := u.change.After.Key()
	if key == entry.Key() {
		return nil
	}
	_, err := u.checkFree(ctx, key)
	if errors.Is(err, store.ErrExists) {
		var ps problem.List
		checks.AlreadyExists.Errorf(&ps, problem.Path{"name"}, "The name is taken",
			"%s cannot be renamed, as %s exists already.", entry.ID(), key)
		return ps.Err()
	}
	return err
}
