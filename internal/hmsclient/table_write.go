package hmsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"sync"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hiverelease"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// CreateTable creates an external table or a view and returns it as stored.
// It returns ErrExists rather than overwrite one.
func (c *Client) CreateTable(ctx context.Context, declared catalog.Table) (catalog.StoredTable, error) {
	defer c.locks.lock(declared.Key())()
	server, err := c.Server(ctx)
	if err != nil {
		return catalog.StoredTable{}, err
	}
	if err := declared.CheckCreate(server).Err(); err != nil {
		return catalog.StoredTable{}, err
	}

	owned := declared
	owned.Owner = cmp.Or(declared.Owner, c.config.User)
	fresh := owned.New()
	args := wire.Args(patchTable(blankTable().With(tableCatalog, c.catalogName()), withoutStatistics(fresh, server)))
	var stored catalog.StoredTable
	err = c.converge(ctx, func(ctx context.Context, sent bool) (*pendingWrite, error) {
		raw, err := c.rawTable(ctx, declared.Database, declared.Name)
		if errors.Is(err, ErrNotFound) {
			return c.pending([]string{"existence"}, createTable, args), nil
		}
		stored = decodeTable(raw)
		return nil, cmp.Or(err, checkCreated(sent, stored.Differences(catalog.TableChange{After: declared}.Apply(stored))))
	})
	if errors.Is(err, ErrInvalidObject) || errors.Is(err, ErrNotFound) {
		if _, lookup := c.rawDatabase(ctx, declared.Database); errors.Is(lookup, ErrNotFound) {
			return stored, catalog.MissingDatabase(declared.Database).Err()
		}
	}
	return stored, err
}

const keepStatistics = "DO_NOT_UPDATE_STATS"

// withoutStatistics keeps a create from listing every file under the location. Only Hive 2 and
// later take the request, as a parameter that they do not store.
func withoutStatistics(t catalog.StoredTable, server catalog.Server) catalog.StoredTable {
	if (hiverelease.Release{Major: server.MajorVersion}).TakesWriteOptions() && !t.IsView() && len(t.PartitionKeys) == 0 {
		t.Parameters = maps.Clone(t.Parameters)
		t.Parameters[keepStatistics] = "true"
	}
	return t
}

// UpdateTable applies a change to the table or view as it now is, and returns it as stored.
func (c *Client) UpdateTable(ctx context.Context, change catalog.TableChange) (catalog.StoredTable, error) {
	if change.Cascades() && change.Renames() {
		// Hive 4 ignores the cascade in a call that also renames.
		first, rename := change.SplitRename()
		if stored, err := c.UpdateTable(ctx, first); err != nil {
			return stored, err
		}
		change = rename
	}
	defer c.locks.lock(change.Before.Key())()
	server, err := c.Server(ctx)
	if err != nil {
		return catalog.StoredTable{}, err
	}
	if change.ChangesColumns() && !change.After.IsView() {
		return c.alterColumns(ctx, change, server)
	}
	if change.Renames() {
		c.constraintLock.RLock()
		defer c.constraintLock.RUnlock()
	}
	return c.alterTable(ctx, change, server)
}

func (c *Client) alterTable(ctx context.Context, change catalog.TableChange, server catalog.Server) (stored catalog.StoredTable, err error) {
	err = c.converge(ctx, func(ctx context.Context, sent bool) (*pendingWrite, error) {
		raw, err := c.rawTable(ctx, change.Before.Database, change.Before.Name)
		if errors.Is(err, ErrNotFound) && sent && change.Renames() {
			raw, err = c.rawTable(ctx, change.After.Database, change.After.Name)
		}
		if err != nil {
			return nil, err
		}
		stored = decodeTable(raw)
		if err := change.Origin.CheckUnchanged(stored.ID(), stored.Origin).Err(); err != nil {
			return nil, err
		}
		wanted := change.Apply(stored)
		differences := stored.Differences(wanted)
		if len(differences) == 0 {
			return nil, nil
		}
		alter := tableAlter{client: c, server: server, raw: raw, current: stored, wanted: wanted, cascade: change.Cascades()}
		return &pendingWrite{differences: differences, send: alter.send}, change.Check(stored, server).Err()
	})
	return stored, err
}

// A tableAlter is one attempt to replace a table that has just been read.
type tableAlter struct {
	client          *Client
	server          catalog.Server
	raw             wire.Struct
	current, wanted catalog.StoredTable
	cascade         bool
}

// Phrases in the answers to a conditional alter.
const (
	comparisonFailed  = "The table has been modified"
	directSQLDisabled = "SQL is not operational"
)

func (a tableAlter) send(ctx context.Context) error {
	if err := a.requireComparison(ctx); err != nil {
		return err
	}
	table := patchTable(a.raw, withNextDDLTime(a.wanted))
	if a.cascade && !(hiverelease.Release{Major: a.server.MajorVersion}).TakesWriteOptions() {
		// Hive 1 ignores the CASCADE property.
		_, err := a.client.Call(ctx, alterTableCascade, a.args(table, wire.Bool(true)))
		return err
	}

	version, conditional := a.current.Parameters[a.current.VersionParameter()]
	_, err := a.client.Call(ctx, alterTable, a.args(table, a.environment(conditional, version)))
	if serverSaid(err, directSQLDisabled) && a.current.TableFormat() == "" {
		_, err = a.client.Call(ctx, alterTable, a.args(table, a.environment(false, "")))
	}
	if serverSaid(err, comparisonFailed) {
		return errStale
	}
	return err
}

func (a tableAlter) args(table wire.Struct, last wire.Value) wire.Struct {
	return wire.Args(a.client.qualified(a.current.Database), lower(a.current.Name), table, last)
}

// environment holds an alter's options. A server without compare-and-set ignores the condition.
func (a tableAlter) environment(conditional bool, version string) wire.Struct {
	properties := map[string]string{keepStatistics: "true"}
	if a.cascade {
		properties["CASCADE"] = "true"
	}
	if conditional {
		properties["expected_parameter_key"] = a.current.VersionParameter()
		properties["expected_parameter_value"] = version
	}
	return wire.Args(wire.StringMap(properties))
}

// requireComparison refuses to alter an Iceberg or Delta table unless the server has compare-and-set.
func (a tableAlter) requireComparison(ctx context.Context) error {
	if a.current.TableFormat() == "" || (hiverelease.Release{Major: a.server.MajorVersion}).AlwaysComparesAndSets() {
		return nil
	}
	compares, err := a.client.facts.comparesFirst.get(func() (bool, error) { return a.probeComparison(ctx) })
	if err == nil && !compares {
		return catalog.NoCompareAndSet(a.current, a.server).Err()
	}
	return err
}

// probeComparison tells Hive 2.3.10 from the releases before it, which look the same. It sends an
// alter that both must refuse, with a false condition and an extra partition key, and sees which
// of the two the server objects to.
func (a tableAlter) probeComparison(ctx context.Context) (bool, error) {
	impossible := a.current
	impossible.PartitionKeys = append([]catalog.Column{{Name: "compare_and_set_probe", Type: "string"}}, impossible.PartitionKeys...)
	probe := reading(alterTable.Name, alterTable.Throws...)
	_, err := a.client.Call(ctx, probe, a.args(patchTable(a.raw, impossible), a.environment(true, "never this value")))
	if _, refused := errors.AsType[*ServerError](err); !refused {
		return false, cmp.Or(err, fmt.Errorf("the server let the partition keys of %s change", a.current.ID()))
	}
	return serverSaid(err, comparisonFailed), nil
}

// withNextDDLTime advances the DDL time even within one second, as other writers compare it.
func withNextDDLTime(t catalog.StoredTable) catalog.StoredTable {
	last, _ := strconv.ParseInt(t.Parameters[catalog.DDLTimeParameter], 10, 64) // Absent or malformed counts as zero.
	t.Parameters = maps.Clone(t.Parameters)
	t.Parameters[catalog.DDLTimeParameter] = strconv.FormatInt(max(time.Now().Unix(), last+1), 10)
	return t
}

// DropTable removes a table or view from the catalog and leaves its files. A missing one is no error.
// Unless forced, it refuses a table whose entry holds something that the files do not.
func (c *Client) DropTable(ctx context.Context, drop catalog.TableDrop) error {
	defer c.locks.lock(drop.Table)()
	err := c.dropTable(ctx, drop, c.constraintLock.RLocker())
	// Drops of tables with constraints can deadlock in the server's SQL database, and Hive 4.1 then fails the loser, which it should repeat.
	if errors.Is(err, ErrMeta) && !IsUnconfirmed(err) {
		err = c.dropTable(ctx, drop, &c.constraintLock)
	}
	return err
}

func (c *Client) dropTable(ctx context.Context, drop catalog.TableDrop, constraints sync.Locker) error {
	constraints.Lock()
	defer constraints.Unlock()
	return c.converge(ctx, func(ctx context.Context, sent bool) (*pendingWrite, error) {
		raw, err := c.rawTable(ctx, drop.Table.Database, drop.Table.Table)
		if err != nil {
			return nil, ignoreNotFound(err)
		}
		stored := decodeTable(raw)
		if stale := drop.Origin.CheckUnchanged(stored.ID(), stored.Origin); stale.HasError() {
			return nil, staleUnlessSent(stale.Err(), sent)
		}
		hasPartitions, err := c.HasPartitions(ctx, stored)
		if err == nil && !drop.Force {
			err = stored.CheckDrop(hasPartitions).Err()
		}
		if err := cmp.Or(err, stored.CheckKind(drop.View).Err()); err != nil {
			return nil, err
		}
		return &pendingWrite{differences: []string{"existence"}, send: func(ctx context.Context) error {
			return c.sendDrop(ctx, raw, stored)
		}}, nil
	})
}

func (c *Client) sendDrop(ctx context.Context, raw wire.Struct, stored catalog.StoredTable) error {
	database, name := c.qualified(stored.Database), lower(stored.Name)
	// Some clients give a view the location "", and the server cannot drop it until that is unset.
	if storage := raw.Struct(tableStorage); stored.Location == "" && storage.Get(storageLocation) != nil {
		repaired := raw.With(tableStorage, storage.With(storageLocation, nil))
		if _, err := c.Call(ctx, alterTable, wire.Args(database, name, repaired, wire.Args(wire.StringMap(nil)))); err != nil {
			return err
		}
	}
	const deleteData = wire.Bool(false)
	_, err := c.Call(ctx, dropTable, wire.Args(database, name, deleteData))
	return err
}
