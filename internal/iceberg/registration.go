package iceberg

import (
	"cmp"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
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
		checks.IcebergMetadata.Errorf(&ps, at, "Invalid metadata file",
			"The location holds credentials, which anyone who can read the metastore would see. Give the credentials to the provider instead.")
	case catalog.LocationScheme(file) == "" || !IsMetadataFile(file) || textcheck.IsPadded(file):
		checks.IcebergMetadata.Errorf(&ps, at, "Invalid metadata file",
			"Give the whole location of one file, such as s3://lake/events/metadata/00007-<uuid>.metadata.json, unlike %.200q.", file)
	}
	return ps
}

// LaterDirectories returns where commits since the file would be: beside it, where its metadata m sends them, and where
// the declared table has its own. A commit that moves a table writes to the new directory already.
func (r Registration) LaterDirectories(m Metadata) []string {
	declared := Metadata{Location: cmp.Or(r.Table.Location, m.Location), Properties: r.Table.Properties}
	directories := []string{DirectoryOf(r.MetadataFile)}
	for _, directory := range []string{m.Directory(), declared.Directory()} {
		if !slices.ContainsFunc(directories, func(other string) bool { return catalog.SameLocation(other, directory) }) {
			directories = append(directories, directory)
		}
	}
	return directories
}

// Change returns the way from the file's metadata to the declared table.
func (r Registration) Change(m Metadata) Change {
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
