package hmsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// Field ids of a Function, and of each of its resources.
const (
	functionName       = 1
	functionDatabase   = 2
	functionClass      = 3
	functionOwner      = 4
	functionOwnerType  = 5
	functionCreateTime = 6
	functionType       = 7
	functionResources  = 8
	functionCatalog    = 9

	resourceKind = 1
	resourceURI  = 2
)

const (
	functionIsJava = wire.I32(1)

	resourceIsJar     = wire.I32(1)
	resourceIsFile    = wire.I32(2)
	resourceIsArchive = wire.I32(3)
)

func decodeFunction(raw wire.Struct) catalog.Function {
	uris := map[wire.I32][]string{}
	for _, resource := range raw.List(functionResources).Structs() {
		kind := wire.As[wire.I32](resource.Get(resourceKind))
		uris[kind] = append(uris[kind], resource.Text(resourceURI))
	}
	return catalog.Function{
		Database: raw.Text(functionDatabase),
		Name:     raw.Text(functionName),
		Class:    raw.Text(functionClass),
		Owner:    raw.Text(functionOwner),
		Jars:     uris[resourceIsJar],
		Files:    uris[resourceIsFile],
		Archives: uris[resourceIsArchive],
		Origin:   catalog.Origin{Created: int64(wire.As[wire.I32](raw.Get(functionCreateTime)))},
	}
}

// patchFunction returns raw with the fields in which it differs from to replaced.
func patchFunction(raw wire.Struct, to catalog.Function) wire.Struct {
	from, resources := decodeFunction(raw), slices.Clone(raw.List(functionResources).Structs())
	patchResources := func(kind wire.I32, stored, wanted []string) {
		if slices.Equal(stored, wanted) {
			return
		}
		resources = slices.DeleteFunc(resources, func(resource wire.Struct) bool { return resource.Get(resourceKind) == kind })
		for _, uri := range wanted {
			resources = append(resources, wire.Args(kind, wire.String(uri)))
		}
		raw = raw.With(functionResources, wire.Structs(resources))
	}
	patchResources(resourceIsJar, from.Jars, to.Jars)
	patchResources(resourceIsFile, from.Files, to.Files)
	patchResources(resourceIsArchive, from.Archives, to.Archives)
	raw = patchText(raw, functionDatabase, to.Database)
	raw = patchText(raw, functionName, to.Name)
	raw = patchText(raw, functionClass, to.Class)
	return patchText(raw, functionOwner, to.Owner)
}

func (c *Client) rawFunction(ctx context.Context, key catalog.Key) (wire.Struct, error) {
	if _, err := c.EffectiveCatalog(ctx); err != nil {
		return nil, err
	}
	reply, err := c.Call(ctx, getFunction, wire.Args(c.qualified(key.Database), lower(key.Function)))
	// Hive 1 wraps the exception in another.
	if errors.Is(err, ErrMeta) && serverSaid(err, "NoSuchObjectException") {
		return nil, fmt.Errorf("%w: the function %s", ErrNotFound, key)
	}
	return objectNamed(reply, functionName, key.Function, err)
}

// Function returns a function, or ErrNotFound.
func (c *Client) Function(ctx context.Context, database, name string) (catalog.Function, error) {
	raw, err := c.rawFunction(ctx, catalog.FunctionKey(database, name))
	return decodeFunction(raw), err
}

// FunctionNames lists a database's functions in order.
func (c *Client) FunctionNames(ctx context.Context, database string) ([]string, error) {
	return c.sortedNames(ctx, getFunctions, wire.Args(c.qualified(database), wire.String("*")))
}

// CreateFunction creates a function and returns it as stored. It returns ErrExists rather than overwrite one.
func (c *Client) CreateFunction(ctx context.Context, declared catalog.Function) (catalog.Function, error) {
	defer c.locks.lock(declared.Key())()
	if _, err := c.EffectiveCatalog(ctx); err != nil {
		return catalog.Function{}, err
	}
	// Older servers keep the time of creation that they are given. Hive 3 puts in its own.
	blank := wire.Struct{}.With(functionOwnerType, ownerIsUser).With(functionCreateTime, wire.I32(time.Now().Unix())).
		With(functionType, functionIsJava).With(functionResources, wire.Structs(nil)).With(functionCatalog, c.catalogName())
	fresh := catalog.FunctionChange{After: declared}.Apply(catalog.Function{Owner: c.config.User})
	return c.createFunction(ctx, patchFunction(blank, fresh))
}

func (c *Client) createFunction(ctx context.Context, raw wire.Struct) (stored catalog.Function, err error) {
	wanted := decodeFunction(raw)
	err = c.converge(ctx, func(ctx context.Context, sent bool) (*pendingWrite, error) {
		found, err := c.rawFunction(ctx, wanted.Key())
		if errors.Is(err, ErrNotFound) {
			return c.pending([]string{"existence"}, createFunction, wire.Args(raw)), c.checkDatabaseExists(ctx, wanted.Database)
		}
		stored = decodeFunction(found)
		return nil, cmp.Or(err, checkCreated(sent, stored.Differences(wanted)))
	})
	return stored, err
}

func (c *Client) checkDatabaseExists(ctx context.Context, name string) error {
	_, err := c.rawDatabase(ctx, name)
	if errors.Is(err, ErrNotFound) {
		return catalog.MissingDatabase(name).Err()
	}
	return err
}

// UpdateFunction applies a change to the function as it now is, and returns it as stored.
func (c *Client) UpdateFunction(ctx context.Context, change catalog.FunctionChange) (stored catalog.Function, err error) {
	from, to := change.Before.Key(), change.After.Key()
	defer c.locks.lock(from)()
	var raw wire.Struct
	err = c.converge(ctx, func(ctx context.Context, sent bool) (_ *pendingWrite, err error) {
		if raw, err = c.rawFunction(ctx, from); errors.Is(err, ErrNotFound) && sent && change.Renames() {
			raw, err = c.rawFunction(ctx, to)
		}
		stored = decodeFunction(raw)
		if err := cmp.Or(err, change.Origin.CheckUnchanged(from.String(), stored.Origin).Err()); err != nil {
			return nil, err
		}
		wanted := change.Apply(stored)
		if stored.Key() != wanted.Key() {
			if err := c.checkFunctionNameIsFree(ctx, to); err != nil {
				return nil, err
			}
		}
		differences := stored.Differences(wanted)
		if len(differences) == 0 || !stored.SameResources(wanted) {
			return nil, nil
		}
		return c.pending(differences, alterFunction, wire.Args(c.qualified(stored.Database), lower(stored.Name), patchFunction(raw, wanted))), nil
	})
	if wanted := change.Apply(stored); err == nil && !stored.SameResources(wanted) {
		return c.remakeFunction(ctx, raw, patchFunction(raw, wanted))
	}
	return stored, err
}

// checkFunctionNameIsFree stands in for the server, which leaves that check of a rename to its SQL database.
func (c *Client) checkFunctionNameIsFree(ctx context.Context, key catalog.Key) error {
	_, err := c.rawFunction(ctx, key)
	if errors.Is(err, ErrNotFound) {
		return c.checkDatabaseExists(ctx, key.Database)
	}
	return cmp.Or(err, catalog.NameTaken(key).Err())
}

// remakeFunction is the only way to change a function's resources, which alter_function ignores while it reports success.
// The new function has all else of the old one, though perhaps not its origin. If the server refuses it, the old one is put back.
func (c *Client) remakeFunction(ctx context.Context, old, wanted wire.Struct) (catalog.Function, error) {
	current := decodeFunction(old)
	if ctx.Err() != nil {
		return current, context.Cause(ctx)
	}
	// An interruption must not fall between the two writes.
	ctx, cancel := withGrace(ctx)
	defer cancel()
	if err := c.dropFunction(ctx, current.Key(), current.Origin); err != nil {
		return current, err
	}
	stored, err := c.createFunction(ctx, wanted)
	if err == nil || IsUnconfirmed(err) {
		return stored, err
	}
	if _, restore := c.createFunction(ctx, old); restore != nil {
		return current, &UnconfirmedError{Err: fmt.Errorf("%s was dropped to change its resources, and could not be made again: %w", current.Key(), err)}
	}
	return current, err
}

// DropFunction removes a function and leaves its jars and files. A missing one is no error.
func (c *Client) DropFunction(ctx context.Context, key catalog.Key, planned catalog.Origin) error {
	defer c.locks.lock(key)()
	return c.dropFunction(ctx, key, planned)
}

func (c *Client) dropFunction(ctx context.Context, key catalog.Key, planned catalog.Origin) error {
	return c.converge(ctx, func(ctx context.Context, sent bool) (*pendingWrite, error) {
		raw, err := c.rawFunction(ctx, key)
		if err != nil {
			return nil, ignoreNotFound(err)
		}
		if stale := planned.CheckUnchanged(key.String(), decodeFunction(raw).Origin); stale.HasError() {
			return nil, staleUnlessSent(stale.Err(), sent)
		}
		return c.pending([]string{"existence"}, dropFunction, wire.Args(c.qualified(key.Database), lower(key.Function))), nil
	})
}
