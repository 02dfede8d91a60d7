package hmsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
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

func (c *Client) rawDatabase(ctx context.Context, name string) (wire.Struct, error) {
	catalogName, err := c.EffectiveCatalog(ctx)
	if err != nil {
		return nil, err
	}
	// Without this capability Hive 4 reports another location than the one that it stores.
	untransformed := wire.Strings([]string{"MANAGE_RAW_METADATA"})
	reply, err := c.callFirstKnown(ctx,
		variant{Method: getDatabaseReq, Args: wire.Args(wire.Args(lower(name), lower(catalogName), untransformed))},
		variant{Method: getDatabase, Args: wire.Args(c.qualified(name))},
	)
	return objectNamed(reply, databaseName, name, err)
}

// objectNamed refuses a reply that is not the object asked for, which must not pass for an empty one.
func objectNamed(reply wire.Value, nameField int16, name string, err error) (wire.Struct, error) {
	raw := wire.As[wire.Struct](reply)
	if err == nil && !catalog.SameName(raw.Text(nameField), name) {
		return nil, fmt.Errorf("the server was asked for %q and answered with %q", name, raw.Text(nameField))
	}
	return raw, err
}

// Database returns a database, or ErrNotFound.
func (c *Client) Database(ctx context.Context, name string) (catalog.Database, error) {
	if stored, answered, err := fromSnapshot[catalog.Database](ctx, catalog.DatabaseKey(name)); answered {
		return stored, err
	}
	raw, err := c.rawDatabase(ctx, name)
	return decodeDatabase(raw), err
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

// CreateDatabase creates a database and returns it as stored. It returns ErrExists rather than overwrite one.
func (c *Client) CreateDatabase(ctx context.Context, declared catalog.Database) (catalog.Database, error) {
	stored, err := c.createDatabase(ctx, declared)
	if refusal, ok := errors.AsType[*ServerError](err); !ok || declared.ManagedLocation == "" || !managedDirectoryExists.MatchString(refusal.Message) {
		return stored, err
	}
	bare := declared
	bare.ManagedLocation = ""
	if stored, err = c.createDatabase(ctx, bare); err != nil {
		return stored, err
	}
	completed, err := c.UpdateDatabase(ctx, catalog.DatabaseChange{Before: bare, After: declared, Origin: stored.Origin})
	if err != nil && !IsUnconfirmed(err) {
		return stored, &UnconfirmedError{Err: err}
	}
	return completed, err
}

// managedDirectoryExists is how Hive 4 refuses to create a database on a managed directory that is
// there already, as after a destroy. It takes that directory in an alter. Any other failure has a cause after the name.
var managedDirectoryExists = regexp.MustCompile(`^Unable to create database managed directory .*, failed to create database \w+$`)

func (c *Client) createDatabase(ctx context.Context, declared catalog.Database) (catalog.Database, error) {
	defer c.locks.lock(declared.Key())()
	server, err := c.Server(ctx)
	if err := cmp.Or(err, declared.CheckCreate(server).Err()); err != nil {
		return catalog.Database{}, err
	}
	change := catalog.DatabaseChange{After: declared}
	var stored catalog.Database
	err = c.converge(ctx, func(ctx context.Context, sent bool) (*pendingWrite, error) {
		var err error
		stored, err = c.Database(ctx, declared.Name)
		if !errors.Is(err, ErrNotFound) {
			return nil, cmp.Or(err, checkCreated(sent, stored.Differences(change.Apply(stored))))
		}
		fresh := change.Apply(catalog.Database{Name: strings.ToLower(declared.Name), Owner: c.config.User})
		raw := wire.Struct{}.With(databaseOwnerType, ownerIsUser).With(databaseCatalog, c.catalogName())
		return c.pending([]string{"existence"}, createDatabase, wire.Args(patchDatabase(raw, fresh))), nil
	})
	return stored, err
}

// checkCreated judges an object that a create found on the server.
func checkCreated(sent bool, differences []string) error {
	switch {
	case !sent:
		return ErrExists
	case len(differences) > 0:
		return mismatch(differences)
	}
	return nil
}

// pending makes a write of a single call.
func (c *Client) pending(differences []string, m Method, args wire.Struct) *pendingWrite {
	return &pendingWrite{differences: differences, send: func(ctx context.Context) error {
		_, err := c.Call(ctx, m, args)
		return err
	}}
}

// UpdateDatabase applies a change to the database as it now is, and returns it as stored.
func (c *Client) UpdateDatabase(ctx context.Context, change catalog.DatabaseChange) (catalog.Database, error) {
	name := change.Before.Name
	defer c.locks.lock(catalog.DatabaseKey(name))()
	server, err := c.Server(ctx)
	if err != nil {
		return catalog.Database{}, err
	}
	var stored catalog.Database
	err = c.converge(ctx, func(ctx context.Context, _ bool) (*pendingWrite, error) {
		raw, err := c.rawDatabase(ctx, name)
		if err != nil {
			return nil, err
		}
		stored = decodeDatabase(raw)
		if err := change.Origin.CheckUnchanged(name, stored.Origin).Err(); err != nil {
			return nil, err
		}
		wanted := change.Apply(stored)
		differences := stored.Differences(wanted)
		if len(differences) == 0 {
			return nil, nil
		}
		args := wire.Args(c.qualified(name), patchDatabase(raw, wanted))
		return c.pending(differences, alterDatabase, args), change.Check(stored, server).Err()
	})
	return stored, err
}

// Contents lists a database's tables and views, and then its functions.
func (c *Client) Contents(ctx context.Context, database string) (contents []catalog.Key, _ error) {
	tables, err := c.TableNames(ctx, database)
	if err != nil {
		return nil, err
	}
	for _, name := range tables {
		contents = append(contents, catalog.TableKey(database, name))
	}
	functions, err := c.FunctionNames(ctx, database)
	for _, name := range functions {
		contents = append(contents, catalog.FunctionKey(database, name))
	}
	return contents, err
}

// DropDatabase removes an empty database and leaves its directory. A missing one is no error.
func (c *Client) DropDatabase(ctx context.Context, name string, planned catalog.Origin) error {
	defer c.locks.lock(catalog.DatabaseKey(name))()
	return c.converge(ctx, func(ctx context.Context, sent bool) (*pendingWrite, error) {
		stored, err := c.Database(ctx, name)
		if err != nil {
			return nil, ignoreNotFound(err)
		}
		if stale := planned.CheckUnchanged(name, stored.Origin); stale.HasError() {
			return nil, staleUnlessSent(stale.Err(), sent)
		}
		contents, err := c.Contents(ctx, name)
		if err != nil {
			return nil, err
		}
		const deleteData, cascade = wire.Bool(false), wire.Bool(false)
		args := wire.Args(c.qualified(name), deleteData, cascade)
		return c.pending([]string{"existence"}, dropDatabase, args), catalog.CheckDatabaseDrop(name, contents).Err()
	})
}

// staleUnlessSent judges a newer object that a drop finds in place of its own. After a drop was sent, its own is gone as intended.
func staleUnlessSent(stale error, sent bool) error {
	if sent {
		return nil
	}
	return stale
}

func ignoreNotFound(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
