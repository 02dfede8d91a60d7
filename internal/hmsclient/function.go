package hmsclient

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/rpc"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/store"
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
	// Before Hive 4 a name is stored as it is sent, and is then never found.
	raw = patchText(raw, functionDatabase, to.Key().Database)
	raw = patchText(raw, functionName, to.Key().Function)
	raw = patchText(raw, functionClass, to.Class)
	return patchText(raw, functionOwner, to.Owner)
}

// Function reads a function.
func (c *Client) Function(ctx context.Context, key catalog.Key) (store.Function, error) {
	reply, err := c.Call(ctx, getFunction, wire.Args(c.qualified(key.Database), lower(key.Function)))
	// Hive 1 wraps the exception in another.
	if refusal, refused := errors.AsType[*rpc.ServerError](err); refused && refusal.Exception == errMeta &&
		strings.Contains(refusal.Message, "NoSuchObjectException") {
		return store.Function{}, fmt.Errorf("%w: the function %s", store.ErrNotFound, key)
	}
	raw, err := objectNamed(reply, functionName, key.Function, err)
	return store.Function{Function: decodeFunction(raw), Handle: raw}, err
}

// FunctionNames lists a database's functions in order.
func (c *Client) FunctionNames(ctx context.Context, database string) ([]string, error) {
	return c.sortedNames(ctx, getFunctions, wire.Args(c.qualified(database), wire.String("*")))
}

// AddFunction creates a function.
func (c *Client) AddFunction(ctx context.Context, fresh store.Function) error {
	base := rawOf(fresh.Handle)
	if base == nil {
		// Older servers keep the time of creation that they are given. Hive 3 puts in its own.
		base = wire.Struct{}.With(functionOwnerType, ownerIsUser).With(functionCreateTime, wire.I32(time.Now().Unix())).
			With(functionType, functionIsJava).With(functionResources, wire.Structs(nil)).With(functionCatalog, c.catalogName())
	}
	return c.send(ctx, createFunction, patchFunction(base, fresh.Function))
}

// PutFunction alters a function. The server ignores new resources while it reports success.
func (c *Client) PutFunction(ctx context.Context, was store.Function, now catalog.Function) error {
	return c.send(ctx, alterFunction, c.qualified(was.Database), lower(was.Name), patchFunction(rawOf(was.Handle), now))
}

// RemoveFunction leaves the function's jars and files.
func (c *Client) RemoveFunction(ctx context.Context, key catalog.Key) error {
	return c.send(ctx, dropFunction, c.qualified(key.Database), lower(key.Function))
}
