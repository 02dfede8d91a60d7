// Package tables reads, commits, registers and drops Iceberg tables, beside engines that write to them.
// The only files that it writes are new metadata files.
package tables

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/storage"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// Tables reads and commits the Iceberg tables of one metastore. It is safe for concurrent use.
//
// Each write has a Check that finds, without writing, what the write would refuse. A refusal by a
// write is a *problem.Error.
type Tables struct {
	Metastore *writer.Writer
	// Files takes the keys on S3 as they are written.
	Files     storage.Reader
	Creator   storage.Creator
	LockTimes store.LockTimes
	// Surroundings may be nil.
	Surroundings *Surroundings
	// waivers hold for the checks that come before a write.
	waivers problem.Waivers
}

// Waiving returns tables whose writes go ahead in spite of the errors which the plan has shown as warnings.
func (ts Tables) Waiving(waivers problem.Waivers) Tables {
	ts.waivers = waivers
	return ts
}

// refusal returns the errors that are not waived, or nil.
func (ts Tables) refusal(found problem.List) error { return ts.waivers.Apply(found).Err() }

// Stored is a table as it now is.
type Stored struct {
	Entry    catalog.StoredTable
	Metadata iceberg.Metadata
}

// MetadataFile returns the location of the current metadata.
func (s Stored) MetadataFile() string { return s.Entry.IcebergMetadataFile() }

// EntryLacksColumns reports whether a commit has left columns out of the metastore's copy, for a second write to add.
func (s Stored) EntryLacksColumns() bool {
	return len(s.Entry.Columns) < s.Metadata.ColumnCount()
}

// IsUnfinished reports whether the last commit is this provider's, and its second write was not made.
func (s Stored) IsUnfinished() bool {
	return s.EntryLacksColumns() && iceberg.IsWrittenFor(s.MetadataFile(), s.Entry.Key())
}

// Describe returns what the table would be declared as, with all its properties that can be.
func (s Stored) Describe() iceberg.Table {
	t := s.Metadata.Describe()
	t.Database, t.Name, t.Owner = s.Entry.Database, s.Entry.Name, s.Entry.Owner
	return t
}

// ErrNotIceberg marks a table or view of another kind.
var ErrNotIceberg = errors.New("not an Iceberg table")

// Read returns a table. Only a missing entry gives store.ErrNotFound: missing metadata does not.
func (ts Tables) Read(ctx context.Context, table catalog.Key) (Stored, error) {
	entry, err := ts.Metastore.Table(ctx, table.Database, table.Table)
	if err != nil {
		return Stored{}, err
	}
	return ts.Load(ctx, entry)
}

// mostRereads bounds how often Load follows an entry that has moved on.
const mostRereads = 10

// Load reads the metadata that an entry points at. A job may have committed since the entry was read,
// and deleted that file as an old one. The result then has the later entry.
func (ts Tables) Load(ctx context.Context, entry catalog.StoredTable) (Stored, error) {
	for rereads := 0; ; rereads++ {
		file := entry.IcebergMetadataFile()
		if file == "" {
			return Stored{}, fmt.Errorf("%s is %w of this metastore: its entry points at no metadata file", entry.ID(), ErrNotIceberg)
		}
		m, err := ReadMetadata(ctx, ts.Files, file)
		if !errors.Is(err, fs.ErrNotExist) || rereads == mostRereads {
			return Stored{Entry: entry, Metadata: m}, err
		}
		now, errOfEntry := ts.Metastore.Store().Table(ctx, entry.Key()) // A snapshot would give the same entry again.
		if errOfEntry != nil {
			return Stored{}, errOfEntry
		} else if now.IcebergMetadataFile() == file {
			return Stored{Entry: entry}, err
		}
		entry = now.StoredTable
	}
}

// CheckCreate checks a new table against the server and against what lies at its location.
// Its name may still be taken, and its database missing: the same run can change both.
func (ts Tables) CheckCreate(ctx context.Context, t iceberg.Table) (problem.List, error) {
	server, err := ts.Metastore.Server(ctx)
	if err != nil {
		return nil, err
	}
	m, ps := t.NewMetadata()
	ps = append(ps, CheckFor(t, server)...)
	if blocks(ps) {
		return ps, nil
	}
	if t.Location != "" {
		ps = append(ps, ts.checkPlace(ctx, placement{table: t.Key(), next: m}, true)...)
	}
	guards, err := ts.expectedGuards(ctx, t.Key(), server)
	if err != nil {
		return ps, err
	}
	return append(ps, checkLaterCommits(t.Key(), m, server, guards)...), nil
}

// DefaultLocation is where Iceberg's own client puts a table of a database that has this location.
func DefaultLocation(databaseLocation string, table catalog.Key) string {
	return storage.Join(databaseLocation, table.Table)
}

// CheckFor finds what this server cannot hold or do.
func CheckFor(t iceberg.Table, server catalog.Server) problem.List {
	ps := t.CheckEntry(server)
	if strings.EqualFold(t.Properties[iceberg.LockProperty], "false") && !server.MayCompareAndSet {
		checks.IcebergCommit.Errorf(&ps, problem.Path{"properties", problem.MapKey(iceberg.LockProperty)}, unsafeCommit,
			"This %s server has no compare-and-set, so without locks commits would undo each other. Remove the property, or use %s.",
			server, server.Successors.ComparesAndSets)
	}
	return ps
}

// blocks reports whether any error keeps the metadata from being worked out. A long comment or an odd name concerns only the entry.
func blocks(ps problem.List) bool {
	return ps.Except(checks.CommentLength, checks.IcebergName).HasError()
}

// Create writes a table's first metadata and registers it. It returns store.ErrExists rather than overwrite a table.
func (ts Tables) Create(ctx context.Context, t iceberg.Table) (Stored, error) {
	server, database, err := ts.prepare(ctx, t)
	if err != nil {
		return Stored{}, err
	}
	if t.Location == "" && database.Location == "" {
		return Stored{}, catalog.NoDefaultLocation(t.Key(), server).Err()
	}
	t.Location = cmp.Or(t.Location, DefaultLocation(database.Location, t.Lineage.DirectoryOf(t.Key())))
	m, ps := t.NewMetadata()
	if ps.HasError() {
		return Stored{}, ps.Err()
	}
	if err := ts.requirePlace(ctx, placement{table: t.Key(), next: m}); err != nil {
		return Stored{}, err
	}
	file, err := ts.writeMetadata(ctx, t.Key(), m, "")
	if err != nil {
		return Stored{}, err
	}
	return ts.register(ctx, t, m, file, server)
}

// prepare makes sure that a table can be added, so that a refusal leaves no file behind.
func (ts Tables) prepare(ctx context.Context, t iceberg.Table) (server catalog.Server, database catalog.Database, err error) {
	if server, err = ts.Metastore.Server(ctx); err != nil {
		return server, database, err
	}
	if err := ts.refusal(CheckFor(t, server)); err != nil {
		return server, database, err
	}
	database, err = ts.checkFree(ctx, t.Key())
	return server, database, err
}

// checkFree returns the database of a name that no table has.
func (ts Tables) checkFree(ctx context.Context, table catalog.Key) (catalog.Database, error) {
	database, err := ts.Metastore.Database(ctx, table.Database)
	if errors.Is(err, store.ErrNotFound) {
		err = catalog.MissingDatabase(table.Database).Err()
	}
	if err != nil {
		return database, err
	}
	_, err = ts.Metastore.Table(ctx, table.Database, table.Table)
	if errors.Is(err, store.ErrNotFound) {
		return database, nil
	}
	return database, cmp.Or(err, fmt.Errorf("%s: %w", table, store.ErrExists))
}

func (ts Tables) register(ctx context.Context, t iceberg.Table, m iceberg.Metadata, file string, server catalog.Server) (Stored, error) {
	entry, err := iceberg.PointEntry(iceberg.NewEntry(t), iceberg.Metadata{}, m, file, server)
	if err != nil {
		return Stored{}, err
	}
	var found catalog.StoredTable
	err = ts.Metastore.RegisterTable(ctx, entry, func(stored catalog.StoredTable) bool {
		found = stored
		return stored.IcebergMetadataFile() == file || ts.hasUUID(ctx, stored, m.UUID) // An engine may have committed already.
	})
	if err != nil {
		return Stored{}, err
	}
	stored, err := ts.Load(ctx, found)
	if err != nil {
		return Stored{}, &writer.UnconfirmedError{Err: err}
	}
	return stored, nil
}

// hasUUID asks the metadata where the entry has no copy of the UUID, as in Glue.
func (ts Tables) hasUUID(ctx context.Context, entry catalog.StoredTable, uuid string) bool {
	found := entry.Parameters["uuid"]
	if found == "" {
		stored, _ := ts.Load(ctx, entry) // A table that cannot be read is not shown to have it.
		found = stored.Metadata.UUID
	}
	return uuid != "" && found == uuid
}
