package tables

import (
	"context"
	"errors"
	"io/fs"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/storage"
)

// Surroundings finds, on storage, the Iceberg table in whose directory another would lie. It lists each
// directory once, since thousands of tables have the same ones around them. A nil one remembers nothing.
type Surroundings struct {
	// listings has a func() (history, error) for each location.
	listings sync.Map
}

// Check refuses a directory for a table that is not Iceberg, if it is that of an Iceberg table or lies within it.
func (s *Surroundings) Check(ctx context.Context, files storage.Reader, table catalog.Key, directory catalog.Directory) problem.List {
	return s.check(ctx, files, table, "", directory)
}

// check takes the table's own UUID, if it has one.
func (s *Surroundings) check(ctx context.Context, files storage.Reader, table catalog.Key, uuid string, directory catalog.Directory) (ps problem.List) {
	inReach := false
	for location := range directory.Upwards() {
		h, err := s.historyAt(ctx, files, storage.Join(location, "metadata"))
		// Other checks report a store that is out of reach, and rights to a table's directory give none to those around it.
		if err != nil && inReach && !errors.Is(err, fs.ErrPermission) {
			checks.IcebergLocationUnchecked.Warnf(&ps, nil, "The directories around the location were not checked",
				"Make sure that %s, where %s would have files, is not the directory of an Iceberg table. The provider failed in %v.", location, table, err)
			break
		}
		inReach = inReach || err == nil
		if len(h) == 0 {
			continue
		}
		// The metadata may be there by write.metadata.path, or as a copy, while its table lies elsewhere.
		newest, m, err := h.newest(ctx, files)
		if err != nil && !errors.Is(err, ErrNotMetadata) && !errors.Is(err, fs.ErrNotExist) {
			checks.IcebergLocationUnchecked.Warnf(&ps, nil, "The location may belong to an Iceberg table",
				"Make sure that %s, where %s would have files, is not the directory of an Iceberg table. "+
					"The directory has such a table's metadata, and the provider failed in %v.",
				location, table, err)
		}
		if m.Directories().Contain(directory) && (uuid == "" || m.UUID != uuid) && !h.isLeftBy(ctx, files, table) {
			checks.IcebergSharedDirectory.Errorf(&ps, nil, "The location belongs to an Iceberg table",
				"%s would have files in %s, and %s is the directory of an Iceberg table whose newest metadata file is %s. "+
					"Spark's or Trino's remove_orphan_files on that table would delete those files, "+
					"and neither table would have the other's rows.",
				table, directory, location, newest).Advise(remedy.UseEmptyDirectory)
			break
		}
	}
	return ps
}

func (s *Surroundings) historyAt(ctx context.Context, files storage.Reader, location string) (history, error) {
	list := func() (history, error) { return listHistory(ctx, files, location) }
	if s != nil {
		shared, _ := s.listings.LoadOrStore(location, sync.OnceValues(list))
		list, _ = shared.(func() (history, error))
	}
	return list()
}
