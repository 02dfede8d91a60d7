package iceberg

import (
	"cmp"
	"context"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// A Registration brings a table back from a metadata file, and then makes it as declared.
// An empty comment and a nil list leave that part as the file has it.
type Registration struct {
	Table                    Table
	MetadataFile             string
	AllowUnsafeColumnChanges bool
}

// CheckMetadataFile checks the spelling of a metadata file's location.
func CheckMetadataFile(at problem.Path, file string) (ps problem.List) {
	switch {
	case textcheck.HasCredentials(file):
		ps.Errorf(at, "Invalid metadata file", "It holds credentials, which anyone who can read the catalog would see. Give them to the provider instead.")
	case catalog.LocationScheme(file) == "" || !isMetadataFile(file) || textcheck.IsPadded(file):
		ps.Errorf(at, "Invalid metadata file", "Give the whole location of one file, such as s3://lake/events/metadata/00007-<uuid>.metadata.json, unlike %.200q.", file)
	}
	return ps
}

// change returns the way from the file's metadata to the declared table.
func (r Registration) change(m Metadata) Change {
	before, after := m.Describe(), r.Table
	before.Database, before.Name, before.Owner, before.Comment, before.Properties = after.Database, after.Name, after.Owner, "", nil
	ifDeclared := func(stored, declared []string) []string {
		if declared == nil {
			return nil
		}
		return stored
	}
	before.PartitionBy, before.SortBy = ifDeclared(before.PartitionBy, after.PartitionBy), ifDeclared(before.SortBy, after.SortBy)
	before.IdentifierColumns = ifDeclared(before.IdentifierColumns, after.IdentifierColumns)
	return Change{Before: before, After: after, UUID: m.UUID, AllowUnsafeColumnChanges: r.AllowUnsafeColumnChanges}
}

// CheckRegister checks that the file's table can become the declared one. It also returns the file's metadata.
func (ts Tables) CheckRegister(ctx context.Context, r Registration) (Metadata, problem.List, error) {
	server, err := ts.Metastore.Server(ctx)
	if err != nil {
		return Metadata{}, nil, err
	}
	m, ps, err := ts.checkRegistration(ctx, r, server)
	if err == nil && !ps.HasError() {
		ps = append(ps, ts.checkIsLast(ctx, r.MetadataFile)...)
	}
	return m, ps, err
}

func (ts Tables) checkRegistration(ctx context.Context, r Registration, server catalog.Server) (m Metadata, ps problem.List, err error) {
	if m, err = ReadMetadata(ctx, ts.Files, r.MetadataFile); err != nil {
		ps.Errorf(problem.Path{"register_from"}, "Unreadable metadata file", "%v.", err)
		return m, ps, nil
	}
	if ps = append(checkUnencrypted(m, r.Table.Key()), r.Table.checkFor(server)...); ps.HasError() {
		return m, ps, nil
	}
	ps, err = ts.checkChange(ctx, r.change(m), Stored{Entry: newEntry(r.Table), Metadata: m}, server)
	return m, ps, err
}

// checkIsLast only warns, since a commit that failed leaves a file with a later number too.
func (ts Tables) checkIsLast(ctx context.Context, file string) (ps problem.List) {
	directory := file[:strings.LastIndex(file, "/")+1]
	last := file
	for entry := range ts.Files.List(ctx, directory) { // Reading the file does not take the right to list.
		if isMetadataFile(entry.Name) && fileVersion(entry.Name) > fileVersion(last) {
			last = directory + entry.Name
		}
	}
	if last != file {
		ps.Warnf(problem.Path{"register_from"}, "There is later metadata",
			"%s comes after this file. If it is of the same table, the commits in between will be missing.", last)
	}
	return ps
}

// Register returns hmsclient.ErrExists rather than overwrite a table. If the table is registered but
// cannot then be changed, it is returned with the error.
func (ts Tables) Register(ctx context.Context, r Registration) (Stored, error) {
	server, _, err := ts.prepare(ctx, r.Table)
	if err != nil {
		return Stored{}, err
	}
	m, ps, err := ts.checkRegistration(ctx, r, server)
	if err := cmp.Or(err, ps.Err()); err != nil {
		return Stored{}, err
	}
	c := r.change(m)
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
func (s Stored) IsAheadOf(file string, m Metadata) bool {
	return s.Metadata.follows(file) || s.Metadata.UUID == m.UUID && fileVersion(s.MetadataFile()) > fileVersion(file) && fileVersion(file) >= 0
}
