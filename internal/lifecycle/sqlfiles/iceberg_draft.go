package sqlfiles

import (
	"context"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// isUnfinished reports whether a member's last write is yet to be completed, which takes a write that no statement shows.
func (s *objectStep) isUnfinished() bool { return s.held != nil && s.held.Memory.Unfinished }

// isConvertedAlready reports whether an engine has made an Iceberg table of the member that a new one would displace.
// That table has the rows, so it is taken over and not replaced.
func (d *draft) isConvertedAlready(ctx context.Context, step *objectStep) bool {
	if step.held != nil || step.displaced.Kind == ddl.Iceberg || step.declared.Kind != ddl.Iceberg || d.server() == nil {
		return false
	}
	stored, err := d.server().Table(ctx, step.key().Database, step.key().Table)
	return err == nil && stored.IcebergMetadataFile() != ""
}

// checkNamedMetadata refuses to create an empty table from a statement that points at a table elsewhere.
// A file in the new table's own directories is for the check of its location, which can name a newer one.
func (s *objectStep) checkNamedMetadata() (ps problem.List) {
	file := s.declared.MetadataFile()
	if s.action != plan.Create || !s.registerFrom.IsNull() || file == "" || hasStandIn(file) {
		return nil
	}
	named, _ := catalog.DirectoryAt(file)
	if table := s.declared.Iceberg; !iceberg.Directories(table.Location, table.Properties).Contain(named) {
		checks.IcebergOtherMetadata.Errorf(&ps, nil, "The statement names metadata",
			"The metadata_location of %s is %s, but a CREATE TABLE registers nothing, and every engine would find the new table empty. "+
				"For an empty table, remove the property.", s.id, named).Offer(remedy.RegisterFrom{Table: s.id, File: named.String()})
	}
	return ps
}
