package glue

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// Table implements [store.Tables]. It never answers from a listing.
func (s *Store) Table(ctx context.Context, key catalog.Key) (store.Table, error) {
	key = catalog.TableKey(key.Database, key.Table)
	reply, err := read(ctx, s, s.client.GetTable, &sdk.GetTableInput{CatalogId: s.catalogID, DatabaseName: &key.Database, Name: &key.Table})
	if err != nil {
		return store.Table{}, err
	} else if reply.Table == nil {
		return store.Table{}, errNoObject
	}
	return store.Table{StoredTable: decodeTable(key, reply.Table), Handle: reply.Table}, nil
}

// tablePages lists whole tables, since a page of names alone is no longer.
func (s *Store) tablePages(database string) pager[catalog.StoredTable] {
	return func(ctx context.Context, token *string) (map[string]catalog.StoredTable, *string, error) {
		reply, err := read(ctx, s, s.client.GetTables, &sdk.GetTablesInput{
			CatalogId: s.catalogID, DatabaseName: &database, MaxResults: aws.Int32(objectsPerPage), NextToken: token,
		})
		if err != nil {
			return nil, nil, err
		}
		page := make(map[string]catalog.StoredTable, len(reply.TableList))
		for _, raw := range reply.TableList {
			key := catalog.TableKey(database, aws.ToString(raw.Name))
			page[key.Table] = decodeTable(key, &raw)
		}
		return page, reply.NextToken, nil
	}
}

// TableNames implements [store.Tables]. A missing database has none, which spares a plan of its creation a read of each table.
func (s *Store) TableNames(ctx context.Context, database string) ([]string, error) {
	names, err := s.tableListing(strings.ToLower(database)).names(ctx, noLimit)
	return names, store.IgnoreNotFound(err)
}

// SharedTable implements [store.SharedReads]. Only the store of a plan has a listing to share.
func (s *Store) SharedTable(ctx context.Context, key catalog.Key) (catalog.StoredTable, error) {
	key = catalog.TableKey(key.Database, key.Table)
	readAlone := func() (catalog.StoredTable, error) {
		found, err := s.Table(ctx, key)
		return found.StoredTable, err
	}
	table, err := s.tableListing(key.Database).one(ctx, key.Table, readAlone)
	if s.plan != nil && isLink(table) {
		return readAlone()
	}
	return table, err
}

// isLink reports whether a listed table may lack the columns and the format that a read of its own takes from its target.
func isLink(table catalog.StoredTable) bool { return table.ReadOnly == catalog.ResourceLink }

// Tables implements [store.Tables].
func (s *Store) Tables(ctx context.Context, database string, names []string) ([]catalog.StoredTable, error) {
	names = slices.Compact(slices.Sorted(slices.Values(convert(names, strings.ToLower))))
	tables, unlisted, err := s.tableListing(strings.ToLower(database)).find(ctx, names)
	if err != nil {
		return nil, err
	}
	for _, table := range tables {
		if isLink(table) {
			unlisted = append(unlisted, table.Name)
		}
	}
	tables = slices.DeleteFunc(tables, isLink)
	var appending sync.Mutex
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(parallelism)
	for _, name := range unlisted {
		reads.Go(func() error {
			found, err := s.Table(ctx, catalog.TableKey(database, name))
			if err == nil {
				appending.Lock()
				defer appending.Unlock()
				tables = append(tables, found.StoredTable)
			} else if errors.Is(err, store.ErrRefused) { // A listing leaves it out too.
				return nil
			}
			return err
		})
	}
	err = reads.Wait()
	return tables, err
}
