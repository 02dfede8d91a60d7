package store

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/catalog"
)

// A Snapshot holds databases and tables that were read in bulk, so that code which is written for
// one object serves thousands at the cost of a few calls. The zero value is ready.
type Snapshot struct {
	// A nil value stands for an object that does not exist.
	databases, tables sync.Map
}

// Over returns a store whose Database and SharedTable answer from the snapshot, as far as that can.
// All else goes to the store behind, whose optional calls it does not offer.
func (s *Snapshot) Over(behind Store) Store {
	return snapshotStore{Store: behind, snapshot: s}
}

type snapshotStore struct {
	Store
	snapshot *Snapshot
}

func (s snapshotStore) Database(ctx context.Context, name string) (Database, error) {
	if entry, answered := s.snapshot.databases.Load(catalog.DatabaseKey(name)); answered {
		return objectIn[Database](entry)
	}
	return s.Store.Database(ctx, name)
}

func (s snapshotStore) SharedTable(ctx context.Context, key catalog.Key) (catalog.StoredTable, error) {
	if entry, answered := s.snapshot.tables.Load(key); answered {
		return objectIn[catalog.StoredTable](entry)
	}
	return ReadTable(ctx, s.Store, key)
}

func objectIn[T any](entry any) (T, error) {
	object, exists := entry.(T)
	if !exists {
		return object, ErrNotFound
	}
	return object, nil
}

// Hide makes a table look as if it were gone already.
func (s *Snapshot) Hide(table catalog.Key) {
	s.tables.Store(table, nil)
}

// Read adds those of the databases and tables that the snapshot lacks. It passes over functions.
// What a bulk reply leaves out, or the server refuses, stays unanswered: only a single read can say that it is gone.
func (s *Snapshot) Read(ctx context.Context, from Store, keys []catalog.Key) error {
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(from.Options().Parallelism)
	databases, tables := s.lacking(keys)
	for _, database := range databases {
		reads.Go(func() error {
			stored, err := from.Database(ctx, database.Database)
			if err == nil {
				s.databases.Store(database, stored)
			} else if errors.Is(err, ErrNotFound) {
				s.databases.Store(database, nil)
			}
			return unlessRefused(err)
		})
	}
	for database, names := range tables {
		for batch := range slices.Chunk(names, from.Options().TablesPerCall) {
			reads.Go(func() error {
				found, err := from.Tables(ctx, database, batch)
				for _, table := range found {
					s.tables.Store(table.Key(), table)
				}
				return unlessRefused(err)
			})
		}
	}
	return reads.Wait()
}

// Seek is Read for names that are likely to be free. It takes a listing's word that a table is missing.
func (s *Snapshot) Seek(ctx context.Context, from Store, keys []catalog.Key) error {
	listings, listing := errgroup.WithContext(ctx)
	listings.SetLimit(from.Options().Parallelism)
	_, tables := s.lacking(keys)
	for database, names := range tables {
		keys = append(slices.Clip(keys), catalog.DatabaseKey(database))
		listings.Go(func() error {
			listed, err := from.TableNames(listing, database)
			if err != nil {
				return unlessRefused(err)
			}
			for _, name := range names {
				if _, exists := slices.BinarySearch(listed, name); !exists {
					s.Hide(catalog.TableKey(database, name))
				}
			}
			return nil
		})
	}
	if err := listings.Wait(); err != nil {
		return err
	}
	return s.Read(ctx, from, keys)
}

// lacking returns the tables by their databases.
func (s *Snapshot) lacking(keys []catalog.Key) (databases []catalog.Key, tables map[string][]string) {
	tables, seen := map[string][]string{}, make(map[catalog.Key]bool, len(keys))
	for _, key := range keys {
		if seen[key] || key.Function != "" {
			continue
		}
		seen[key] = true
		if key.Table == "" {
			if _, has := s.databases.Load(key); !has {
				databases = append(databases, key)
			}
		} else if _, has := s.tables.Load(key); !has {
			tables[key.Database] = append(tables[key.Database], key.Table)
		}
	}
	return databases, tables
}

func unlessRefused(err error) error {
	if errors.Is(err, ErrRefused) {
		return nil
	}
	return err
}
