package hmsclient

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/store"
)

// Field ids of a Database.
const (
	databaseName            = 1
	databaseDescription     = 2
	databaseLocation        = 3
	databaseParameters      = 4
	databaseOwner           = 6
	databaseOwnerType       = 7
	databaseCatalog         = 8
	databaseCreateTime      = 9
	databaseManagedLocation = 10
)

const ownerIsUser = wire.I32(1)

func decodeDatabase(raw wire.Struct) catalog.Database {
	return catalog.Database{
		Name:            raw.Text(databaseName),
		Comment:         raw.Text(databaseDescription),
		Location:        raw.Text(databaseLocation),
		ManagedLocation: raw.Text(databaseManagedLocation),
		Owner:           raw.Text(databaseOwner),
		Parameters:      raw.Map(databaseParameters).Strings(),
		Origin:          catalog.Origin{Created: int64(wire.As[wire.I32](raw.Get(databaseCreateTime)))},
	}
}

// patchDatabase returns raw with the fields in which it differs from to replaced.
func patchDatabase(raw wire.Struct, to catalog.Database) wire.Struct {
	raw = patchText(raw, databaseName, to.Name)
	raw = patchText(raw, databaseDescription, to.Comment)
	raw = patchText(raw, databaseLocation, to.Location)
	raw = patchText(raw, databaseManagedLocation, to.ManagedLocation)
	raw = patchText(raw, databaseOwner, to.Owner)
	return patchMap(raw, databaseParameters, to.Parameters)
}

// patchText leaves an absent field absent and an empty one empty, unless the text differs.
func patchText(raw wire.Struct, id int16, text string) wire.Struct {
	if raw.Text(id) == text {
		return raw
	}
	return raw.With(id, wire.OptionalText(text))
}

func patchMap(raw wire.Struct, id int16, entries map[string]string) wire.Struct {
	if maps.Equal(raw.Map(id).Strings(), entries) {
		return raw
	}
	return raw.With(id, wire.StringMap(entries))
}

// Database reads a database.
func (c *Client) Database(ctx context.Context, name string) (store.Database, error) {
	catalogName, err := c.Catalog(ctx)
	if err != nil {
		return store.Database{}, err
	}
	// Without this capability Hive 4 reports another location than the one that it stores.
	untransformed := wire.Strings([]string{"MANAGE_RAW_METADATA"})
	reply, err := c.callFirstKnown(ctx,
		variant{Method: getDatabaseReq, Args: wire.Args(wire.Args(lower(name), lower(catalogName), untransformed))},
		variant{Method: getDatabase, Args: wire.Args(c.qualified(name))},
	)
	raw, err := objectNamed(reply, databaseName, name, err)
	return store.Database{Database: decodeDatabase(raw), Handle: raw}, err
}

// objectNamed refuses a reply that is not the object asked for, which must not pass for an empty one.
func objectNamed(reply wire.Value, nameField int16, name string, err error) (wire.Struct, error) {
	raw := wire.As[wire.Struct](reply)
	if err == nil && !catalog.SameName(raw.Text(nameField), name) {
		return nil, fmt.Errorf("the server was asked for %q and answered with %q", name, raw.Text(nameField))
	}
	return raw, err
}

// DatabaseNames lists the databases in order.
func (c *Client) DatabaseNames(ctx context.Context) ([]string, error) {
	if c.catalog() == "" {
		return c.sortedNames(ctx, getAllDatabases, nil)
	}
	return c.sortedNames(ctx, getDatabases, wire.Args(c.qualified("*")))
}

func (c *Client) sortedNames(ctx context.Context, m Method, args wire.Struct) ([]string, error) {
	reply, err := c.Call(ctx, m, args)
	names := wire.As[wire.List](reply).Strings()
	slices.Sort(names)
	return names, err
}

// AddDatabase creates a database.
func (c *Client) AddDatabase(ctx context.Context, fresh catalog.Database) error {
	blank := wire.Struct{}.With(databaseOwnerType, ownerIsUser).With(databaseCatalog, c.catalogName())
	return c.send(ctx, createDatabase, patchDatabase(blank, fresh))
}

// PutDatabase alters a database.
func (c *Client) PutDatabase(ctx context.Context, was store.Database, now catalog.Database) error {
	return c.send(ctx, alterDatabase, c.qualified(was.Name), patchDatabase(rawOf(was.Handle), now))
}

// RemoveDatabase leaves the database's directory. The server refuses one that is not empty.
func (c *Client) RemoveDatabase(ctx context.Context, name string) error {
	const deleteData, cascade = wire.Bool(false), wire.Bool(false)
	return c.send(ctx, dropDatabase, c.qualified(name), deleteData, cascade)
}
