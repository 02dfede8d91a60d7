package hmsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/store"
)

const keepStatistics = "DO_NOT_UPDATE_STATS"

// AddTable creates a table or view.
func (c *Client) AddTable(ctx context.Context, fresh catalog.StoredTable) error {
	release, err := c.release(ctx)
	if err != nil {
		return err
	}
	// This keeps the server from listing every file under the location. It does not store the parameter.
	if release.TakesWriteOptions() && !fresh.IsView() && len(fresh.PartitionKeys) == 0 {
		fresh = withParameter(fresh, keepStatistics, "true")
	}
	return c.send(ctx, createTable, patchTable(blankTable().With(tableCatalog, c.catalogName()), fresh))
}

// PutTable alters a table or view. A server without compare-and-set ignores the condition.
func (c *Client) PutTable(ctx context.Context, was store.Table, now catalog.StoredTable, how store.Put) error {
	release, err := c.release(ctx)
	if err != nil {
		return err
	}
	database, name, table := c.qualified(was.Database), lower(was.Name), patchTable(rawOf(was.Handle), withNextDDLTime(now))
	if release.MayStrandStatisticsInMove() && lower(now.Database) != lower(was.Database) {
		// Without the name of a column, this takes those of all columns, as the move itself does on Hive 1.2.
		if err := store.IgnoreNotFound(c.send(ctx, dropStatistics, database, name)); err != nil {
			return fmt.Errorf("deleting the column statistics of %s before its move: %w", was.ID(), err)
		}
	}
	if how.Cascade && !release.TakesWriteOptions() {
		return c.send(ctx, alterTableCascade, database, name, table, wire.Bool(true))
	}
	options := map[string]string{keepStatistics: "true"}
	if how.Cascade {
		options["CASCADE"] = "true"
	}
	if version, has := was.Parameters[was.VersionParameter()]; has && !how.Unconditional {
		options[conditionKey], options[conditionValue] = was.VersionParameter(), version
	}
	return c.send(ctx, alterTable, database, name, table, wire.Args(wire.StringMap(options)))
}

// The options that make an alter conditional on one of the table's parameters.
const (
	conditionKey   = "expected_parameter_key"
	conditionValue = "expected_parameter_value"
)

// ComparesAndSets asks the server once, where its release leaves that open.
func (c *Client) ComparesAndSets(ctx context.Context, table store.Table) (bool, error) {
	release, err := c.release(ctx)
	if err != nil || release.AlwaysComparesAndSets() {
		return err == nil, err
	}
	return c.facts.comparesFirst.get(func() (bool, error) { return c.probeComparison(ctx, table) })
}

// probeComparison tells Hive 2.3.10 from the releases before it, which look the same. It sends an
// alter that both must refuse, with a false condition and an extra partition key, and sees which
// of the two the server objects to.
func (c *Client) probeComparison(ctx context.Context, table store.Table) (bool, error) {
	impossible := table.StoredTable
	impossible.PartitionKeys = append([]catalog.Column{{Name: "compare_and_set_probe", Type: "string"}}, impossible.PartitionKeys...)
	options := wire.StringMap(map[string]string{keepStatistics: "true", conditionKey: table.VersionParameter(), conditionValue: "never this value"})
	probe := reading(alterTable.Name, alterTable.Throws...)
	err := c.send(ctx, probe, c.qualified(table.Database), lower(table.Name), patchTable(rawOf(table.Handle), impossible), wire.Args(options))
	if !errors.Is(err, store.ErrRefused) {
		return false, cmp.Or(err, fmt.Errorf("the server let the partition keys of %s change", table.ID()))
	}
	return errors.Is(err, store.ErrConflict), nil
}

// withNextDDLTime advances the DDL time even within one second, as other writers compare it.
func withNextDDLTime(t catalog.StoredTable) catalog.StoredTable {
	last, _ := strconv.ParseInt(t.Parameters[catalog.DDLTimeParameter], 10, 64) // Absent or malformed counts as zero.
	return withParameter(t, catalog.DDLTimeParameter, strconv.FormatInt(max(time.Now().Unix(), last+1), 10))
}

func withParameter(t catalog.StoredTable, key, value string) catalog.StoredTable {
	parameters := make(map[string]string, len(t.Parameters)+1)
	maps.Copy(parameters, t.Parameters)
	parameters[key] = value
	t.Parameters = parameters
	return t
}

// RemoveTable leaves the table's files.
func (c *Client) RemoveTable(ctx context.Context, was store.Table) error {
	database, name, raw := c.qualified(was.Database), lower(was.Name), rawOf(was.Handle)
	// Some clients give a view the location "", and the server cannot drop it until that is unset.
	if storage := raw.Struct(tableStorage); was.Location == "" && storage.Get(storageLocation) != nil {
		repaired := raw.With(tableStorage, storage.With(storageLocation, nil))
		if err := c.send(ctx, alterTable, database, name, repaired, wire.Args(wire.StringMap(nil))); err != nil {
			return err
		}
	}
	const deleteData = wire.Bool(false)
	return explainFailedDrop(c.send(ctx, dropTable, database, name, deleteData))
}
