package lifecycle

import (
	"context"
	"errors"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// A directoryIndex knows where the tables of one database are. It is read once in a session.
type directoryIndex struct {
	once sync.Once
	// parent is the database's location, or "" if there is no such database.
	parent    string
	occupants map[string][]catalog.Key
}

func (s *Session) directoriesOf(ctx context.Context, live LiveServer, database catalog.Key, ps *problem.List) *directoryIndex {
	index := s.directories.of(database)
	index.once.Do(func() {
		if err := index.read(ctx, live.Writer, database.Database); err != nil && !errors.Is(err, store.ErrNotFound) {
			checks.DefaultLocationUnchecked.Warnf(ps, nil, "Default locations not checked",
				"The tables of %s could not be read, so a new table without a location may get the directory of one of them: %v", database, err)
		}
	})
	return index
}

func (d *directoryIndex) read(ctx context.Context, client *writer.Writer, database string) error {
	stored, err := client.Database(ctx, database)
	if err != nil {
		return err
	}
	d.parent, d.occupants = stored.Location, map[string][]catalog.Key{}
	names, err := client.TableNames(ctx, database)
	if err != nil {
		return err
	}
	found, err := client.Tables(ctx, database, names)
	for _, table := range found {
		location := catalog.CanonicalLocation(table.AsDeclared().Location)
		d.occupants[location] = append(d.occupants[location], table.Key())
	}
	return err
}

// checkDefaultLocation checks the directory that the server would choose for a new table. It must
// be that of the table which it replaces, if any, and must not be another table's. It returns the directory, or "".
func (s *Session) checkDefaultLocation(ctx context.Context, live LiveServer, key catalog.Key, predecessor catalog.StoredTable, ps *problem.List) string {
	index, parent := s.databaseDirectory(ctx, live, key.Parent(), ps)
	warehouse, err := live.Warehouse(ctx)
	if ps.Failed("read the server's warehouse settings", err) {
		return ""
	}
	location := catalog.DefaultTableLocation(warehouse.TableParent(key.Parent(), parent), key)
	refused := ps.Add(predecessor.CheckKeepsLocation(location))
	if !refused && location != "" {
		s.claimDirectory(ctx, live, index, key, location, ps)
	}
	return location
}

// databaseDirectory returns where a database's tables are, and the location that the run leaves it, if that is known.
func (s *Session) databaseDirectory(ctx context.Context, live LiveServer, database catalog.Key, ps *problem.List) (*directoryIndex, string) {
	index := s.directoriesOf(ctx, live, database, ps)
	if planned, changes := s.run.Planned(database); changes && (planned.Location != "" || s.run.Has(database, run.Creates, run.Arrives)) {
		return index, planned.Location
	}
	return index, index.parent
}

// claimDirectory gives a new table its default location, unless that is another's.
func (s *Session) claimDirectory(ctx context.Context, live LiveServer, index *directoryIndex, key catalog.Key, location string, ps *problem.List) {
	for _, occupant := range index.occupants[location] {
		if occupant == key {
			continue
		}
		// An earlier step of this apply may have moved it.
		now, err := live.Table(ctx, occupant.Database, occupant.Table)
		if err == nil && catalog.SameLocation(location, now.AsDeclared().Location) {
			ps.Add(catalog.SharedDirectory(key, occupant, location))
			return
		}
	}
	ps.Add(s.run.DefaultTo(location, key))
}
