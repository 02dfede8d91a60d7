package lifecycle

import (
	"context"
	"errors"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
)

// This file has the checks of a plan that only some servers need, and that read more than the object itself.

// CheckWritableWithin refuses to write a table, view or function, or a table's partitions, in a database that is a link.
func (s *Session) CheckWritableWithin(ctx context.Context, object catalog.Key) (ps problem.List) {
	if live, ok := s.ServerForPlan(ctx, &ps); ok && live.HasLinks && !s.run.Has(object.Parent(), run.Creates, run.Arrives) {
		ps.Failed("read database "+object.Database, live.CheckWritableWithin(ctx, object))
	}
	return ps
}

// checkPlaceOfCreate checks the database of a new table or view, and the object that it replaces.
func (s *Session) checkPlaceOfCreate(ctx context.Context, key catalog.Key, named bool, memory Memory) (ps problem.List) {
	if named && ps.Add(s.CheckWritableWithin(ctx, key)) || !memory.IsReplacement() {
		return ps
	}
	return append(ps, s.checkRemovable(ctx, memory.PlannedFrom, true)...)
}

// checkPlaceOfIceberg is checkPlaceOfCreate for an Iceberg table. One that is registered has the location of its metadata.
func (s *Session) checkPlaceOfIceberg(ctx context.Context, live LiveServer, p plan.IcebergPlan, memory Memory) problem.List {
	key, named := p.Planned.Key()
	ps := s.checkPlaceOfCreate(ctx, key, named, memory)
	if named && p.Planned.RegisterFrom.IsNull() && p.DefaultsLocation() {
		ps.Add(s.checkHasDefaultLocation(ctx, live, key))
	}
	return ps
}

// checkRemovable finds what keeps a table or view from being dropped or replaced, even with force_destroy.
func (s *Session) checkRemovable(ctx context.Context, key catalog.Key, isReplaced bool) (ps problem.List) {
	live, ok := s.ServerForPlan(ctx, &ps)
	if !ok || !live.HasLinks || ps.Add(s.CheckWritableWithin(ctx, key)) {
		return ps
	}
	stored, err := live.Table(ctx, key.Database, key.Table)
	if errors.Is(err, store.ErrNotFound) || ps.Failed("read "+key.String(), err) || ps.Add(stored.CheckWritable()) {
		return ps
	}
	indexes, err := live.PartitionIndexes(ctx, stored)
	ps.Failed("read the partition indexes of "+key.String(), err)
	if isReplaced {
		return append(ps, stored.CheckReplaceWithIndexes(indexes)...)
	}
	return append(ps, stored.CheckDropWithIndexes(indexes)...)
}

// checkHasDefaultLocation refuses a new table that needs a default location, if its database is known to have none.
// The server may be one that is only described, and has no writer.
func (s *Session) checkHasDefaultLocation(ctx context.Context, live LiveServer, table catalog.Key) problem.List {
	if live.LacksDefaultLocations && s.lacksLocation(ctx, live, table.Parent()) {
		return catalog.NoDefaultLocation(table, live.Server)
	}
	return nil
}

func (s *Session) lacksLocation(ctx context.Context, live LiveServer, database catalog.Key) bool {
	switch planned, _ := s.run.Planned(database); {
	case planned.DefaultsLocation:
		return true
	case planned.Location != "" || planned.LocationUnknown || live.Writer == nil:
		return false
	}
	stored, err := live.Database(ctx, database.Database) // Other checks report a failure.
	return err == nil && stored.Location == ""
}

// warnOfStored has what a refresh or an import says of a table or view that engines may harm, or fail on.
func (c Connection) warnOfStored(ctx context.Context, stored catalog.StoredTable) problem.List {
	ps := stored.WarnIfUnmarked()
	if stored.IsOwnerlessView() {
		server, err := c.Server(ctx)
		ps.Failed("read view "+stored.ID(), err)
		ps.Add(stored.CheckViewOwner(server).AsWarnings())
	}
	return ps
}

// A functionCount has the functions that a run creates, and those that their databases hold already.
type functionCount struct {
	mu        sync.Mutex
	databases map[string]bool
	total     int
	warned    bool
}

// warnOfFunctionQuota only warns, since no call of the catalog tells whether the account has been given more.
func (s *Session) warnOfFunctionQuota(ctx context.Context, live LiveServer, fresh catalog.Key) (ps problem.List) {
	if live.FunctionQuota == 0 {
		return nil
	}
	count := &s.functions
	count.mu.Lock()
	defer count.mu.Unlock()
	if count.databases == nil {
		count.databases = map[string]bool{}
	}
	if !count.databases[fresh.Database] && live.Writer != nil {
		names, _ := live.FunctionNames(ctx, fresh.Database) // The database may be new, and other checks report a failure.
		count.databases[fresh.Database], count.total = true, count.total+len(names)
	}
	if count.total++; count.total > live.FunctionQuota && !count.warned {
		count.warned = true
		checks.FunctionQuota.Warnf(&ps, nil, "The quota of functions may be reached",
			"With %s, the account would have more than %d functions, which is what %s allows by default. "+
				"Unless that quota has been raised, the apply will stop. Ask AWS for more in Service Quotas.", fresh, live.FunctionQuota, live.Server)
	}
	return ps
}
