package lifecycle

import (
	"context"
	"maps"

	"terraform-provider-metastore/internal/catalog"
	icetables "terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/writer"
)

// MarkedTable reads a table or view together with its [catalog.StoredTable.Mark]. In Glue only the metadata of an
// Iceberg table can keep that, since each of Trino's commits replaces the parameters of the entry.
func (s *Session) MarkedTable(ctx context.Context, w *writer.Writer, key catalog.Key) (catalog.StoredTable, error) {
	entry, err := w.Table(ctx, key.Database, key.Table)
	if err != nil || entry.IcebergMetadataFile() == "" {
		return entry, err
	}
	if server, err := w.Server(ctx); err != nil || !server.GlueIcebergEntries {
		return entry, err
	}
	if s.files.Unresolved {
		return entry, ErrUnresolved
	}
	mark, known := s.icebergMarks.Load(entry.IcebergMetadataFile())
	if !known {
		stored, err := s.Iceberg(w).Load(ctx, entry)
		if err != nil {
			return entry, err
		}
		mark = s.noteMark(stored)
	}
	entry.Parameters = maps.Clone(entry.Parameters)
	entry.Parameters[catalog.LineageParameter], _ = mark.(string)
	return entry, nil
}

// noteMark spares MarkedTable a second read of a metadata file.
func (s *Session) noteMark(stored icetables.Stored) string {
	mark := stored.Metadata.Properties[catalog.LineageParameter]
	s.icebergMarks.Store(stored.MetadataFile(), mark)
	return mark
}
