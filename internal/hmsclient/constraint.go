package hmsclient

import (
	"cmp"
	"context"
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/rpc"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// Constraints reads the constraints of one kind that a table states.
func (c *Client) Constraints(ctx context.Context, table catalog.Key, kind catalog.ConstraintKind) ([]catalog.BoundConstraint, error) {
	catalogName, err := c.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	codec := codecOf(kind)
	return c.readConstraints(ctx, codec, codec.request(catalogName, table))
}

// ReferringKeys asks each database in turn where the server needs one named.
func (c *Client) ReferringKeys(ctx context.Context, table catalog.Key) (keys []catalog.BoundConstraint, _ error) {
	release, errRelease := c.release(ctx)
	catalogName, errCatalog := c.Catalog(ctx)
	databases, err := []string{""}, cmp.Or(errRelease, errCatalog)
	if err == nil && !release.FindsReferringKeys() {
		databases, err = c.DatabaseNames(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, database := range databases {
		request := wire.Args(lower(table.Database), lower(table.Table), wire.OptionalText(database), nil, lower(catalogName))
		found, err := c.readConstraints(ctx, codecOf(catalog.ForeignKey), request)
		if err != nil {
			return nil, err
		}
		keys = append(keys, found...)
	}
	return keys, nil
}

func (c *Client) readConstraints(ctx context.Context, codec constraintCodec, request wire.Struct) ([]catalog.BoundConstraint, error) {
	reply, err := c.Call(ctx, codec.get, wire.Args(request))
	if errors.Is(err, rpc.ErrUnknownMethod) {
		return nil, nil // Hive 2.0.
	}
	return codec.decode(wire.As[wire.Struct](reply).List(1).Structs()), err
}

// AddConstraint gives a table a constraint.
func (c *Client) AddConstraint(ctx context.Context, constraint catalog.BoundConstraint) error {
	catalogName, err := c.Catalog(ctx)
	if err != nil {
		return err
	}
	codec := codecOf(constraint.Kind)
	return c.send(ctx, codec.add, wire.Args(wire.Structs(codec.encode(catalogName, constraint))))
}

// RemoveConstraint takes a constraint from a table.
func (c *Client) RemoveConstraint(ctx context.Context, constraint catalog.BoundConstraint) error {
	catalogName, err := c.Catalog(ctx)
	if err != nil {
		return err
	}
	table := constraint.Table
	return c.send(ctx, dropConstraint, wire.Args(lower(table.Database), lower(table.Table), lower(constraint.Name), lower(catalogName)))
}
