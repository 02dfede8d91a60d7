package hmsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// Constraints returns the constraints that a table states, by kind and then by name.
// Each kind takes a call, so some may be named. No server lists a foreign key that refers to anything but a primary key.
func (c *Client) Constraints(ctx context.Context, table catalog.Key, only ...catalog.ConstraintKind) (constraints []catalog.Constraint, _ error) {
	kinds := slices.DeleteFunc(slices.Clone(constraintCodecs), func(k constraintCodec) bool { return len(only) > 0 && !slices.Contains(only, k.kind) })
	bound, err := c.statedBy(ctx, table, kinds...)
	for _, constraint := range bound {
		constraints = append(constraints, constraint.Constraint)
	}
	return constraints, err
}

// ConstraintsAround returns a table's constraints, and then the foreign keys by which other tables refer to it.
func (c *Client) ConstraintsAround(ctx context.Context, table catalog.Key) ([]catalog.BoundConstraint, error) {
	own, err := c.statedBy(ctx, table, constraintCodecs...)
	if err != nil || len(own) == 0 {
		return nil, err
	}
	referring, err := c.referringTo(ctx, table)
	return append(own, slices.DeleteFunc(referring, func(key catalog.BoundConstraint) bool { return key.Table == table })...), err
}

func (c *Client) referringTo(ctx context.Context, table catalog.Key) (keys []catalog.BoundConstraint, _ error) {
	release, err := c.release(ctx)
	databases := []string{""}
	if err == nil && !release.FindsReferringKeys() {
		databases, err = c.DatabaseNames(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, database := range databases {
		found, err := c.readConstraints(ctx, constraintCodecs[constraintRank(catalog.ForeignKey)], func(catalogName string) wire.Struct {
			return wire.Args(lower(table.Database), lower(table.Table), wire.OptionalText(database), nil, lower(catalogName))
		})
		if err != nil {
			return nil, err
		}
		keys = append(keys, found...)
	}
	return keys, nil
}

func (c *Client) statedBy(ctx context.Context, table catalog.Key, kinds ...constraintCodec) (constraints []catalog.BoundConstraint, _ error) {
	for _, codec := range kinds {
		found, err := c.readConstraints(ctx, codec, func(catalogName string) wire.Struct { return codec.request(catalogName, table) })
		if err != nil {
			return nil, err
		}
		constraints = append(constraints, found...)
	}
	return constraints, nil
}

func (c *Client) readConstraints(ctx context.Context, codec constraintCodec, request func(catalogName string) wire.Struct) ([]catalog.BoundConstraint, error) {
	server, err := c.Server(ctx)
	if err != nil || !server.StoresConstraint(codec.kind) {
		return nil, err
	}
	catalogName, err := c.EffectiveCatalog(ctx)
	if err != nil {
		return nil, err
	}
	reply, err := c.Call(ctx, codec.get, wire.Args(request(catalogName)))
	if errors.Is(err, ErrUnknownMethod) {
		return nil, nil // Hive 2.0.
	}
	return codec.decode(wire.As[wire.Struct](reply).List(1).Structs()), err
}

// AddConstraints gives a table those of the constraints that it lacks, foreign keys last.
func (c *Client) AddConstraints(ctx context.Context, table catalog.Key, constraints []catalog.Constraint) error {
	c.constraintLock.Lock()
	defer c.constraintLock.Unlock()
	for _, constraint := range inOrderOfAdding(bind(table, constraints)) {
		if err := c.addConstraint(ctx, constraint); err != nil {
			return err
		}
	}
	return nil
}

// DropConstraints removes stored constraints from a table, foreign keys first. A missing one is no error.
func (c *Client) DropConstraints(ctx context.Context, table catalog.Key, constraints []catalog.Constraint) error {
	c.constraintLock.Lock()
	defer c.constraintLock.Unlock()
	return c.dropConstraints(ctx, bind(table, constraints))
}

func bind(table catalog.Key, constraints []catalog.Constraint) (bound []catalog.BoundConstraint) {
	for _, constraint := range constraints {
		bound = append(bound, catalog.BoundConstraint{Table: table, Constraint: constraint})
	}
	return bound
}

func inOrderOfAdding(constraints []catalog.BoundConstraint) []catalog.BoundConstraint {
	return slices.SortedStableFunc(slices.Values(constraints), func(a, b catalog.BoundConstraint) int {
		return cmp.Compare(constraintRank(a.Kind), constraintRank(b.Kind))
	})
}

func (c *Client) addConstraint(ctx context.Context, constraint catalog.BoundConstraint) error {
	server, err := c.Server(ctx)
	if err == nil && !server.StoresConstraint(constraint.Kind) {
		return fmt.Errorf("%s cannot store a %s constraint", server, constraint.Kind)
	}
	codec := constraintCodecs[constraintRank(constraint.Kind)]
	return c.convergeConstraint(ctx, constraint.Table, codec, func(stored []catalog.BoundConstraint, catalogName string) *pendingWrite {
		if slices.ContainsFunc(stored, func(found catalog.BoundConstraint) bool { return constraint.Describes(found.Constraint) }) {
			return nil
		}
		return c.pending([]string{constraint.String()}, codec.add, wire.Args(wire.Args(wire.Structs(codec.encode(catalogName, constraint)))))
	})
}

func (c *Client) dropConstraints(ctx context.Context, constraints []catalog.BoundConstraint) error {
	for _, constraint := range slices.Backward(inOrderOfAdding(constraints)) {
		table, codec := constraint.Table, constraintCodecs[constraintRank(constraint.Kind)]
		err := c.convergeConstraint(ctx, table, codec, func(stored []catalog.BoundConstraint, catalogName string) *pendingWrite {
			if !slices.ContainsFunc(stored, func(found catalog.BoundConstraint) bool { return catalog.SameName(found.Name, constraint.Name) }) {
				return nil
			}
			request := wire.Args(lower(table.Database), lower(table.Table), lower(constraint.Name), lower(catalogName))
			return c.pending([]string{constraint.String()}, dropConstraint, wire.Args(request))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// convergeConstraint converges on what decide makes of a table's constraints of one kind.
func (c *Client) convergeConstraint(ctx context.Context, table catalog.Key, codec constraintCodec, decide func([]catalog.BoundConstraint, string) *pendingWrite) error {
	catalogName, err := c.EffectiveCatalog(ctx)
	if err != nil {
		return err
	}
	return c.converge(ctx, func(ctx context.Context, _ bool) (*pendingWrite, error) {
		stored, err := c.statedBy(ctx, table, codec)
		return decide(stored, catalogName), err
	})
}
