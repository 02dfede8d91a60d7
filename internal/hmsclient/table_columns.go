package hmsclient

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/problem"
)

// CheckConstraints finds the constraints that a change to the stored table current would lose, and warns of those that it sets again.
func (c *Client) CheckConstraints(ctx context.Context, change catalog.TableChange, current catalog.StoredTable, server catalog.Server) (ps problem.List) {
	atRisk, err := c.constraintsAtRisk(ctx, change, current, server)
	atRisk = slices.DeleteFunc(atRisk, change.DropsFirst)
	if ps.Failed("read the constraints of "+current.ID(), err) || len(atRisk) == 0 {
		return ps
	}
	if _, refusals := change.CarryConstraints(current, atRisk, server); !ps.Add(refusals) {
		ps.Warnf(problem.Path{"columns"}, "Constraints are set again",
			"%s cannot keep constraints through this change, so the apply drops these and adds them back:%s", server, listed(atRisk))
	}
	return ps
}

func (c *Client) constraintsAtRisk(ctx context.Context, change catalog.TableChange, current catalog.StoredTable, server catalog.Server) ([]catalog.BoundConstraint, error) {
	if current.IsView() || !server.StoresConstraint(catalog.PrimaryKey) || slices.Equal(current.Columns, change.Apply(current).Columns) {
		return nil, nil
	}
	constraints, err := c.ConstraintsAround(ctx, current.Key())
	if err == nil && server.StrandsPrimaryKeys {
		constraints, err = c.withParentKeys(ctx, current.Key(), constraints)
	}
	// One that an earlier alter has cut off from its column cannot be added again.
	return slices.DeleteFunc(constraints, func(c catalog.BoundConstraint) bool { return c.Columns == nil && c.Kind != catalog.Check }), err
}

// withParentKeys adds the primary keys that a table's foreign keys refer to, and the other foreign keys that refer to those.
func (c *Client) withParentKeys(ctx context.Context, table catalog.Key, constraints []catalog.BoundConstraint) ([]catalog.BoundConstraint, error) {
	all, seen := slices.Clone(constraints), map[catalog.Key]bool{table: true}
	for _, key := range constraints {
		parent := key.ParentKey()
		if key.Kind != catalog.ForeignKey || seen[parent] {
			continue
		}
		seen[parent] = true
		around, err := c.ConstraintsAround(ctx, parent)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(around, func(other catalog.BoundConstraint) bool {
			return other.Kind != catalog.PrimaryKey && (other.ParentKey() != parent || other.Table == table)
		})...)
	}
	return all, nil
}

// alterColumns makes a change of columns, with the care that the table's partitions and constraints need.
func (c *Client) alterColumns(ctx context.Context, change catalog.TableChange, server catalog.Server) (catalog.StoredTable, error) {
	raw, err := c.rawTable(ctx, change.Before.Database, change.Before.Name)
	if err != nil {
		return catalog.StoredTable{}, err
	}
	current := decodeTable(raw)
	if err := append(change.Origin.CheckUnchanged(current.ID(), current.Origin), change.Check(current, server)...).Err(); err != nil {
		return current, err
	}
	alter := func() (catalog.StoredTable, error) {
		// The partitions go first: until the table has changed, the next plan still shows the work.
		if err := c.cascadeSerdeSettings(ctx, change, current); err != nil {
			return current, err
		}
		return c.alterTable(ctx, change, server)
	}

	c.constraintLock.Lock()
	atRisk, err := c.constraintsAtRisk(ctx, change, current, server)
	if err == nil && len(atRisk) == 0 && !change.Renames() {
		c.constraintLock.Unlock()
		return alter()
	}
	defer c.constraintLock.Unlock()
	carried, refusals := change.CarryConstraints(current, atRisk, server)
	if err != nil || refusals.HasError() {
		return current, errors.Join(err, refusals.Err())
	}

	stored, err := current, c.dropConstraints(ctx, atRisk)
	if err == nil {
		stored, err = alter()
	}
	ctx = context.WithoutCancel(ctx) // An interrupt must not leave the table without them.
	if err != nil && !c.holdsColumns(ctx, change.Apply(current)) {
		carried = atRisk
	}
	if lost := c.restoreConstraints(ctx, carried); lost != nil {
		if err != nil {
			lost = fmt.Errorf("%w\n\nBefore that: %s", lost, err.Error())
		}
		return stored, &UnconfirmedError{Err: lost}
	}
	return stored, err
}

// holdsColumns settles whether an alter that failed took effect all the same.
func (c *Client) holdsColumns(ctx context.Context, wanted catalog.StoredTable) bool {
	raw, err := c.rawTable(ctx, wanted.Database, wanted.Name)
	found := decodeTable(raw)
	return err == nil && !wanted.Origin.Differs(found.Origin) && slices.Equal(found.Columns, wanted.Columns)
}

func (c *Client) restoreConstraints(ctx context.Context, constraints []catalog.BoundConstraint) error {
	var missing []catalog.BoundConstraint
	var cause error
	for _, constraint := range inOrderOfAdding(constraints) {
		if IsUnreachable(cause) {
			missing = append(missing, constraint)
		} else if err := c.addConstraint(ctx, constraint); err != nil {
			missing, cause = append(missing, constraint), err
		}
	}
	if cause == nil {
		return nil
	}
	return fmt.Errorf("these constraints were dropped for the change of columns, and must be added again by hand:%s\n\nThe cause: %s", listed(missing), cause.Error())
}

func listed(constraints []catalog.BoundConstraint) string {
	var lines strings.Builder
	for _, constraint := range constraints {
		lines.WriteString("\n  " + constraint.String())
	}
	return lines.String()
}

// cascadeSerdeSettings gives each partition the new columns together with the serde settings that
// describe them, which the server's own cascade leaves behind.
func (c *Client) cascadeSerdeSettings(ctx context.Context, change catalog.TableChange, current catalog.StoredTable) error {
	wanted := change.Apply(current)
	if !change.Cascades() || !current.HasColumnSettings() && !wanted.HasColumnSettings() {
		return nil
	}
	names, err := c.PartitionNames(ctx, current)
	if err != nil {
		return err
	}
	size, err := c.partitionBatchSize(ctx)
	if err != nil {
		return err
	}
	writer := &partitionWriter{client: c, table: current}
	for batch := range slices.Chunk(names, size) {
		err := c.converge(ctx, func(ctx context.Context, _ bool) (*pendingWrite, error) {
			found, err := c.rawPartitions(ctx, current, batch, nil)
			altered := withColumnSettings(found, wanted)
			if len(altered) == 0 {
				return nil, err
			}
			send := func(ctx context.Context) error { return writer.send(ctx, nil, altered, nil) }
			return &pendingWrite{differences: []string{"the partitions' serde parameters"}, send: send}, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// withColumnSettings returns, changed, those partitions that have the table's serde and other settings than it.
func withColumnSettings(partitions map[string]wire.Struct, table catalog.StoredTable) (altered []wire.Struct) {
	for _, raw := range partitions {
		storage := raw.Struct(partitionStorage)
		serde := storage.Struct(storageSerde)
		settings, changed := table.GiveColumnSettings(serde.Map(serdeParameters).Strings())
		if changed && serde.Text(serdeClass) == table.Storage.Serde {
			storage = patchColumns(storage, storageColumns, table.Columns).With(storageSerde, patchMap(serde, serdeParameters, settings))
			altered = append(altered, raw.With(partitionStorage, storage))
		}
	}
	return altered
}
