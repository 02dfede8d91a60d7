package hmsclient

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/rpc"
)

// A Snapshot holds databases and tables that were read in bulk. In the context that Within returns,
// [Client.Database] and [Client.Table] answer from it, so code that is written for one object serves
// thousands at the cost of a few calls. Never write in that context. The zero value is ready.
type Snapshot struct {
	// A nil value stands for an object that does not exist.
	databases, tables sync.Map
}

type snapshotKey struct{}

// Within returns a context in which reads are answered from the snapshot, as far as it can.
func (s *Snapshot) Within(ctx context.Context) context.Context {
	return context.WithValue(ctx, snapshotKey{}, s)
}

// Hide makes a table look as if it were gone already.
func (s *Snapshot) Hide(table catalog.Key) {
	s.tables.Store(table, nil)
}

// fromSnapshot returns false if the server must be asked.
func fromSnapshot[T any](ctx context.Context, key catalog.Key) (object T, answered bool, _ error) {
	s, _ := ctx.Value(snapshotKey{}).(*Snapshot)
	if s == nil {
		return object, false, nil
	}
	entry, answered := s.entriesFor(key).Load(key)
	object, exists := entry.(T)
	if answered && !exists {
		return object, true, ErrNotFound
	}
	return object, answered, nil
}

func (s *Snapshot) entriesFor(key catalog.Key) *sync.Map {
	if key.Table == "" {
		return &s.databases
	}
	return &s.tables
}

// Parallelism is how many calls can be in flight at once.
func (c *Client) Parallelism() int {
	return cmp.Or(c.config.MaxConnections, rpc.DefaultMaxConnections)
}

// Read adds to a snapshot those of the databases and tables that it lacks. It passes over functions.
//
// What a bulk reply leaves out, or the server refuses, stays unanswered, as [Client.Table] explains.
func (s *Snapshot) Read(ctx context.Context, c *Client, keys []catalog.Key) error {
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(c.Parallelism())
	databases, tables := s.lacking(keys)
	for _, database := range databases {
		reads.Go(func() error {
			stored, err := c.Database(ctx, database.Database)
			if err == nil {
				s.databases.Store(database, stored)
			} else if errors.Is(err, ErrNotFound) {
				s.databases.Store(database, nil)
			}
			return unlessRefused(err)
		})
	}
	for database, names := range tables {
		for batch := range slices.Chunk(names, tablesPerCall) {
			reads.Go(func() error {
				found, err := c.Tables(ctx, database, batch)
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
func (s *Snapshot) Seek(ctx context.Context, c *Client, keys []catalog.Key) error {
	listings, listing := errgroup.WithContext(ctx)
	listings.SetLimit(c.Parallelism())
	_, tables := s.lacking(keys)
	for database, names := range tables {
		keys = append(slices.Clip(keys), catalog.DatabaseKey(database))
		listings.Go(func() error {
			listed, err := c.TableNames(listing, database)
			for _, name := range names {
				if _, exists := slices.BinarySearch(listed, name); !exists && err == nil {
					s.Hide(catalog.TableKey(database, name))
				}
			}
			return unlessRefused(err)
		})
	}
	if err := listings.Wait(); err != nil {
		return err
	}
	return s.Read(ctx, c, keys)
}

// lacking returns the tables by their databases.
func (s *Snapshot) lacking(keys []catalog.Key) (databases []catalog.Key, tables map[string][]string) {
	tables, seen := map[string][]string{}, make(map[catalog.Key]bool, len(keys))
	for _, key := range keys {
		switch _, has := s.entriesFor(key).Load(key); {
		case has, seen[key], key.Function != "":
		case key.Table == "":
			databases = append(databases, key)
		default:
			tables[key.Database] = append(tables[key.Database], key.Table)
		}
		seen[key] = true
	}
	return databases, tables
}

func unlessRefused(err error) error {
	if _, refused := errors.AsType[*ServerError](err); refused {
		return nil
	}
	return err
}
