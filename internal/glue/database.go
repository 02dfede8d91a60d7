package glue

import (
	"context"
	"maps"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// decodeDatabase takes the name that was asked for, since the reply for a link may have its target's.
func decodeDatabase(name string, raw *types.Database) store.Database {
	d := catalog.Database{
		Name: name, Comment: aws.ToString(raw.Description), Location: aws.ToString(raw.LocationUri),
		Parameters: parametersOf(raw.Parameters), Origin: originOf(raw.CreateTime),
	}
	switch {
	case raw.TargetDatabase != nil:
		d.ReadOnly = catalog.ResourceLink
	case raw.FederatedDatabase != nil:
		d.ReadOnly = catalog.FederatedObject
	}
	return store.Database{Database: d, Handle: raw}
}

// databaseInput returns raw with the fields in which it differs from to replaced.
func databaseInput(raw *types.Database, to catalog.Database) *types.DatabaseInput {
	return &types.DatabaseInput{
		Name:        lower(to.Name),
		Description: patchText(raw.Description, to.Comment),
		LocationUri: optional(to.Location),
		Parameters:  maps.Clone(to.Parameters),

		CreateTableDefaultPermissions: raw.CreateTableDefaultPermissions,
		FederatedDatabase:             raw.FederatedDatabase,
		TargetDatabase:                raw.TargetDatabase,
	}
}

func (s *Store) databasePage(ctx context.Context, token *string) (map[string]store.Database, *string, error) {
	reply, err := read(ctx, s, s.client.GetDatabases, &sdk.GetDatabasesInput{CatalogId: s.catalogID, MaxResults: aws.Int32(objectsPerPage), NextToken: token})
	if err != nil {
		return nil, nil, err
	}
	page := make(map[string]store.Database, len(reply.DatabaseList))
	for _, raw := range reply.DatabaseList {
		name := strings.ToLower(aws.ToString(raw.Name))
		page[name] = decodeDatabase(name, &raw)
	}
	return page, reply.NextToken, nil
}

// DatabaseNames implements [store.Databases].
func (s *Store) DatabaseNames(ctx context.Context) ([]string, error) {
	return s.databaseListing().names(ctx, noLimit)
}

// Database implements [store.Databases].
func (s *Store) Database(ctx context.Context, name string) (store.Database, error) {
	name = strings.ToLower(name)
	return s.databaseListing().one(ctx, name, func() (store.Database, error) {
		reply, err := read(ctx, s, s.client.GetDatabase, &sdk.GetDatabaseInput{CatalogId: s.catalogID, Name: &name})
		if err != nil {
			return store.Database{}, err
		} else if reply.Database == nil {
			return store.Database{}, errNoObject
		}
		return decodeDatabase(name, reply.Database), nil
	})
}

// AddDatabase implements [store.Databases]. Glue has no place for an owner.
func (s *Store) AddDatabase(ctx context.Context, fresh catalog.Database) error {
	_, err := write(ctx, s, s.client.CreateDatabase, &sdk.CreateDatabaseInput{CatalogId: s.catalogID, DatabaseInput: databaseInput(&types.Database{}, fresh)})
	return err
}

// PutDatabase implements [store.Databases].
func (s *Store) PutDatabase(ctx context.Context, was store.Database, now catalog.Database) error {
	raw, err := rawOf[types.Database](was.Handle)
	if err != nil {
		return err
	}
	now.Name = was.Name
	_, err = write(ctx, s, s.client.UpdateDatabase, &sdk.UpdateDatabaseInput{CatalogId: s.catalogID, Name: lower(was.Name), DatabaseInput: databaseInput(raw, now)})
	return err
}

// RemoveDatabase implements [store.Databases]. Glue removes whatever the database holds with it.
func (s *Store) RemoveDatabase(ctx context.Context, name string) error {
	_, err := write(ctx, s, s.client.DeleteDatabase, &sdk.DeleteDatabaseInput{CatalogId: s.catalogID, Name: lower(name)})
	return err
}
