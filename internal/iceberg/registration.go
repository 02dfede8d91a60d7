package iceberg

import (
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
			"It holds credentials, which anyone who can read the catalog would see. Give them to the provider instead.")
	case catalog.LocationScheme(file) == "" || !IsMetadataFile(file) || textcheck.IsPadded(file):
		checks.IcebergMetadata.Errorf(&ps, at, "Invalid metadata file",
			"Give the whole location of one file, such as s3://lake/events/metadata/00007-<uuid>.metadata.json, unlike %.200q.", file)
	}
	return ps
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
