package tables

import (
	"cmp"
	"context"
	"path"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// CheckRegister checks that the file's table can become the declared one. It also returns the file's metadata.
func (ts Tables) CheckRegister(ctx context.Context, r iceberg.Registration) (iceberg.Metadata, problem.List, error) {
	server, err := ts.Metastore.Server(ctx)
	if err != nil {
		return iceberg.Metadata{}, nil, err
	}
	m, ps, err := ts.checkRegistration(ctx, r, server)
	if err == nil && !ps.Stops() {
		ps.Add(r.Change(m).Hazards(m, server.Engines))
	}
	return m, ps, err
}

func (ts Tables) checkRegistration(ctx context.Context, r iceberg.Registration, server catalog.Server) (m iceberg.Metadata, ps problem.List, err error) {
	if m, err = ReadMetadata(ctx, ts.Files, r.MetadataFile); err != nil {
		checks.IcebergMetadata.Errorf(&ps, problem.Path{"register_from"}, "Unreadable metadata file", "%v.", err)
		return m, ps, nil
	}
	ps = slices.Concat(m.CheckComplete(r.Table.Key()), checkUnencrypted(m, r.Table.Key()), CheckFor(r.Table, server))
	if blocks(ps) {
		return m, ps, nil
	}
	ps, err = ts.checkChange(ctx, r.Change(m), Stored{Entry: iceberg.NewEntry(r.Table), Metadata: m}, server)
	return m, append(ps, ts.checkIsLast(ctx, r, m)...), err
}

// mostLaterFiles bounds how many files of other tables checkIsLast reads before it comes to the registered table's.
const mostLaterFiles = 100

// checkIsLast refuses a file whose table has had commits since.
func (ts Tables) checkIsLast(ctx context.Context, r iceberg.Registration, m iceberg.Metadata) (ps problem.List) {
	table, file := r.Table.Key(), r.MetadataFile
	at, number := problem.Path{"register_from"}, iceberg.FileNumber(file)
	var h history
	for _, directory := range r.LaterDirectories(m) {
		found, err := listHistory(ctx, ts.Files, directory)
		if err != nil && ps == nil { // Reading the file does not take the right to list.
			checks.IcebergLaterMetadata.Warnf(&ps, at, "Later metadata not looked for",
				"Make sure that the table has had no commit since this metadata file was written. The provider failed in %v.", err)
		}
		h = append(h, found...)
	}
	h.sort()
	if len(h) == 0 {
		return ps
	}
	candidates := slices.DeleteFunc(slices.Clone(h), func(other listedFile) bool { return other.number <= number })
	candidates = candidates[:min(len(candidates), mostLaterFiles)]
	// Numbers begin again at zero after a file that a catalog did not name.
	if last := h.lastWritten(); last.location != file && last.number <= number {
		candidates = append(candidates, last)
	}
	for _, candidate := range candidates {
		other, err := ReadMetadata(ctx, ts.Files, candidate.location)
		isSameTable, isHigher := err == nil && other.UUID == m.UUID, candidate.number > number
		isLater := other.Follows(file) || isSameTable && isHigher && !other.IsOlderThan(m)
		switch {
		case isLater && !ts.isMissing(ctx, other.ManifestList()): // A commit that fails deletes that, and may leave its metadata.
			ps = nil
			checks.IcebergLaterMetadata.Errorf(&ps, at, "There is later metadata",
				"The table has had commits since this metadata file was written, and every engine would miss the rows of those commits.").
				Advise(remedy.RegisterLater{Table: table.String(), File: candidate.location})
			return ps
		case (isLater || isHigher && !isSameTable) && ps == nil:
			checks.IcebergLaterMetadata.Warnf(&ps, at, "There may be later metadata",
				"%s has a higher number than this file, but cannot be read, lacks its manifests or belongs to another table. "+
					"Make sure that no commit is left out.", candidate.location)
		}
	}
	return ps
}

// Register returns store.ErrExists rather than overwrite a table. A table that is declared otherwise than
// its file has it gets a new file first, so that the metastore never has it half made.
func (ts Tables) Register(ctx context.Context, r iceberg.Registration) (Stored, error) {
	server, _, err := ts.prepare(ctx, r.Table)
	if err != nil {
		return Stored{}, err
	}
	m, ps, err := ts.checkRegistration(ctx, r, server)
	if err := cmp.Or(err, ts.refusal(ps)); err != nil {
		return Stored{}, err
	}
	next, changes, _ := r.Change(m).Apply(m)
	if !changes {
		return ts.register(ctx, r.Table, m, r.MetadataFile, server)
	}
	if err := ts.requirePlace(ctx, placement{r.Table.Key(), m, next}); err != nil {
		return Stored{}, err
	}
	file, err := ts.writeMetadata(ctx, r.Table.Key(), next, r.MetadataFile)
	if err != nil {
		return Stored{}, err
	}
	return ts.register(ctx, r.Table, next, file, server)
}

// IsAheadOf reports whether the table is the one of a metadata file, and has had commits since.
func (s Stored) IsAheadOf(file string, m iceberg.Metadata) bool {
	return s.Metadata.Follows(file) || s.Metadata.UUID == m.UUID && iceberg.FileVersion(s.MetadataFile()) > iceberg.FileVersion(file) && iceberg.FileVersion(file) >= 0
}

// GoesOnFrom reports whether a metadata file is the table's present one, or an earlier one beside which the present one lies.
// The log may spell their directory otherwise.
func (s Stored) GoesOnFrom(file string) bool {
	return isOneDirectory(iceberg.DirectoryOf(file), iceberg.DirectoryOf(s.MetadataFile())) &&
		slices.ContainsFunc(append(s.Metadata.Forerunners(), s.MetadataFile()), func(had string) bool { return path.Base(had) == path.Base(file) })
}
