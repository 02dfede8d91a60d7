package tables

import (
	"cmp"
	"context"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/problem"
)

// CheckRegister checks that the file's table can become the declared one. It also returns the file's metadata.
func (ts Tables) CheckRegister(ctx context.Context, r iceberg.Registration) (iceberg.Metadata, problem.List, error) {
	server, err := ts.Metastore.Server(ctx)
	if err != nil {
		return iceberg.Metadata{}, nil, err
	}
	m, ps, err := ts.checkRegistration(ctx, r, server)
	if err == nil && !ps.HasError() {
		ps = append(ps, ts.checkIsLast(ctx, r.MetadataFile)...)
	}
	return m, ps, err
}

func (ts Tables) checkRegistration(ctx context.Context, r iceberg.Registration, server catalog.Server) (m iceberg.Metadata, ps problem.List, err error) {
	if m, err = ReadMetadata(ctx, ts.Files, r.MetadataFile); err != nil {
		checks.IcebergMetadata.Errorf(&ps, problem.Path{"register_from"}, "Unreadable metadata file", "%v.", err)
		return m, ps, nil
	}
	ps = append(checkUnencrypted(m, r.Table.Key()), checkFor(r.Table, server)...)
	if ps.HasError() {
		return m, ps, nil
	}
	ps, err = ts.checkChange(ctx, r.Change(m), Stored{Entry: iceberg.NewEntry(r.Table), Metadata: m}, server)
	return m, ps, err
}

// checkIsLast only warns, since a commit that failed leaves a file with a later number too.
func (ts Tables) checkIsLast(ctx context.Context, file string) (ps problem.List) {
	directory := file[:strings.LastIndex(file, "/")+1]
	last := file
	for entry := range ts.Files.List(ctx, directory) { // Reading the file does not take the right to list.
		if iceberg.IsMetadataFile(entry.Name) && iceberg.FileVersion(entry.Name) > iceberg.FileVersion(last) {
			last = directory + entry.Name
		}
	}
	if last != file {
		checks.IcebergLaterMetadata.Warnf(&ps, problem.Path{"register_from"}, "There is later metadata",
			"%s comes after this file. If it is of the same table, the commits in between will be missing.", last)
	}
	return ps
}

// Register returns store.ErrExists rather than overwrite a table. If the table is registered but
// cannot then be changed, it is returned with the error.
func (ts Tables) Register(ctx context.Context, r iceberg.Registration) (Stored, error) {
	server, _, err := ts.prepare(ctx, r.Table)
	if err != nil {
		return Stored{}, err
	}
	m, ps, err := ts.checkRegistration(ctx, r, server)
	if err := cmp.Or(err, ps.Err()); err != nil {
		return Stored{}, err
	}
	c := r.Change(m)
	registered, err := ts.register(ctx, r.Table, m, r.MetadataFile, server)
	if _, changes, _ := c.Apply(m); err != nil || !changes {
		return registered, err
	}
	updated, err := ts.Update(ctx, c)
	if updated.MetadataFile() == "" {
		return registered, err
	}
	return updated, err
}

// IsAheadOf reports whether the table is the one of a metadata file, and has had commits since.
func (s Stored) IsAheadOf(file string, m iceberg.Metadata) bool {
	return s.Metadata.Follows(file) || s.Metadata.UUID == m.UUID && iceberg.FileVersion(s.MetadataFile()) > iceberg.FileVersion(file) && iceberg.FileVersion(file) >= 0
}
