// Package partitionsync makes a table's partitions follow its directories, for metastore_partition_sync and for SQL files.
package partitionsync

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/writer"
)

// A sync keeps no partition in its state. Each refresh and each apply compares anew, so one that was interrupted resumes.
type partitionSync struct {
	*lifecycle.Session
	// files is set only for a table of a metastore_ddl.
	files *scope
}

// New returns the operations of metastore_partition_sync.
func New(s *lifecycle.Session) lifecycle.Operations[plan.PartitionSync] {
	return partitionSync{Session: s}
}

// isSameTable reports whether a state is of the table that has this name once the run is over.
func (s partitionSync) isSameTable(state plan.PartitionSync, memory lifecycle.Memory, to catalog.Key) bool {
	from, _ := state.Key()
	return !s.Run().Has(to, run.Creates, run.Replaces) &&
		(from == to || s.Run().NameBeforeRun(to) == from || s.Run().PresentName(from, memory.Held.Origin) == to)
}

// notCompared is the drift of a table whose comparison failed. The plan then reports why: an error in
// the refresh would also stop the plan that mends the location, or removes the resource.
const notCompared = "The partitions could not be compared with their directories"

func (s partitionSync) Refresh(ctx context.Context, prior lifecycle.Record[plan.PartitionSync]) (_ *lifecycle.Record[plan.PartitionSync], ps problem.List) {
	key, _ := prior.Value.Key()
	held := prior.Memory.Held
	conn, ok := s.ConnectForRefresh(ctx, "The sync of "+key.String(), &ps)
	if !ok || ps.Add(conn.CheckCatalog(held)) {
		return &prior, ps
	}
	key, table, err := s.FollowRenamedTable(ctx, conn, key, held.Origin)
	if errors.Is(err, store.ErrNotFound) {
		return nil, ps
	} else if ps.Failed("read table "+key.String(), err) {
		return &prior, ps
	}
	if s.Files().Unresolved {
		checks.NotRefreshed.Warnf(&ps, nil, "Not refreshed",
			"The directories of %s were not listed, because the provider's settings are not known yet. This plan cannot show their drift.", key)
		return &prior, ps
	}

	state, held := prior.Value.On(key), conn.Holding(key, table.Origin)
	c := s.compare(ctx, conn.Writer, table, table, state, prior.Memory)
	lifecycle.KeepForPlan(s.Session, key, c)
	if c.err != nil {
		return &lifecycle.Record[plan.PartitionSync]{Value: state.WithDrift(notCompared), Memory: lifecycle.Memory{Held: held, Layout: prior.Memory.Layout}}, c.failure(false).AsWarnings()
	}
	return &lifecycle.Record[plan.PartitionSync]{Value: state.WithDrift(c.findings(c.toDrop())...), Memory: c.remember(held)}, ps
}

func (s partitionSync) Create(ctx context.Context, _, planned plan.PartitionSync) (*lifecycle.Record[plan.PartitionSync], problem.List) {
	return s.apply(ctx, lifecycle.Memory{}, planned, false)
}

func (s partitionSync) Update(ctx context.Context, prior lifecycle.Record[plan.PartitionSync], _, planned plan.PartitionSync) (lifecycle.Record[plan.PartitionSync], problem.List) {
	prior.Memory = prior.Memory.Applied()
	key, _ := planned.Key()
	seen, stays := prior.Memory, s.isSameTable(prior.Value, prior.Memory, key)
	if !stays {
		seen = lifecycle.Memory{}
	}
	synced, ps := s.apply(ctx, seen, planned, stays && len(prior.Value.Traits()) > 0)
	if synced == nil {
		return prior, ps
	}
	if !stays && synced.Memory.Held.Key != prior.Memory.Held.Key {
		ps.Add(s.unmark(ctx, prior))
	}
	return *synced, ps
}

// apply syncs the table, or returns nil with an error. It is given the memory of the refresh, which is zero if none has seen this table.
// inherited says that the sync has passed on some trait until now.
func (s partitionSync) apply(
	ctx context.Context, seen lifecycle.Memory, planned plan.PartitionSync, inherited bool,
) (_ *lifecycle.Record[plan.PartitionSync], ps problem.List) {
	key, _ := planned.Key()
	conn, ok := s.ConnectTo(ctx, seen.Held, &ps)
	if !ok {
		return nil, ps
	}
	defer s.LockPartitions(key)()
	table, err := conn.Table(ctx, key.Database, key.Table)
	if errors.Is(err, store.ErrNotFound) {
		return nil, append(lifecycle.NoSuchTable(key), lifecycle.NoLongerHolds()...)
	} else if ps.Failed("read table "+key.String(), err) || ps.Add(seen.Held.Origin.CheckUnchanged(key.String(), table.Origin)) {
		return nil, ps
	}

	c := s.compare(ctx, conn.Writer, table, table, planned, seen)
	if ps.Add(c.failure(false)) {
		return nil, append(ps, lifecycle.NoLongerHolds()...)
	}
	if ps.Add(plan.Waivers(planned).Apply(s.checkInheriting(ctx, c))); ps.HasError() {
		return nil, append(ps, lifecycle.NoLongerHolds()...)
	}
	// In an apply, a metastore_partitions that does not change is never planned, so its partitions are not spared here.
	// The count of those that the refresh spared keeps them from being counted against max_drop.
	drops, _ := c.drops(seen)
	if vanished, _ := c.byCause(drops); len(vanished) > 0 {
		gone := max(len(vanished), len(c.gone)+c.spared-seen.Droppable.Spared)
		ps.Add(plan.Waivers(planned).Apply(s.checkDrops(c, key, planned, gone)))
	}
	if ps.HasError() {
		return nil, append(ps, lifecycle.NoLongerHolds()...)
	}
	ps.Add(c.warnings())
	err = c.write(ctx, conn.Writer, drops)
	if lifecycle.FailedToChange(&ps, "sync the partitions of "+key.String(), key, err) {
		return nil, ps
	}
	// A sync that has never passed anything on leaves the mark of another.
	if traits := planned.Traits(); inherited || len(traits) > 0 {
		ps.Add(mark(ctx, conn.Writer, table, traits))
	}
	memory := lifecycle.Memory{Held: conn.Holding(key, table.Origin), Layout: c.layout(nil)}
	return &lifecycle.Record[plan.PartitionSync]{Value: planned.WithDrift(), Memory: memory}, ps
}

// write drops first, so that little time passes between finding a directory gone and dropping its partition.
func (c *comparison) write(ctx context.Context, client *writer.Writer, drops []string) error {
	behind := slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(c.behind))...))))
	// Names that some databases cannot hold come last, so as not to hold up the rest.
	isPadded := func(name string) bool { return strings.HasSuffix(name, " ") }
	plain := slices.DeleteFunc(slices.Clone(c.unregistered), isPadded)
	padded := slices.DeleteFunc(c.unregistered, func(name string) bool { return !isPadded(name) })
	log := newProgressLog(ctx, c.table.Key())
	for _, stage := range []struct {
		name   string
		names  []string
		revise writer.Reviser
	}{
		{"Dropping partitions", drops, c.dropped},
		{"Pointing partitions at their directories", c.stale, c.repointed},
		{"Registering partitions", plain, c.added},
		{"Updating partitions", behind, c.inherited},
	} {
		report := func(done int) { log.note(stage.name, done, len(stage.names)) }
		if err := client.RevisePartitions(ctx, c.table, stage.names, stage.revise, report); err != nil {
			return err
		}
	}
	if err := client.RevisePartitions(ctx, c.table, padded, c.added, func(int) {}); err != nil {
		return fmt.Errorf("only %s are left, which end in a space. A metastore on MySQL or Derby cannot tell such a name from the name "+
			"without the space. If both directories exist, merge them. The cause: %w", examplesOf(padded), err)
	}
	return nil
}

// dropped keeps a partition that a job has moved or made anew in the meantime.
func (c *comparison) dropped(name string, current *catalog.StoredPartition) *catalog.StoredPartition {
	if seen := c.missing[name]; current != nil && current.Location == seen.Location && current.Created == seen.Created {
		return nil
	}
	return current
}

func (c *comparison) added(name string, current *catalog.StoredPartition) *catalog.StoredPartition {
	if current != nil {
		return current
	}
	return &catalog.StoredPartition{Partition: catalog.Partition{Values: lake.Partition{Name: name}.Values(), Location: c.directoryOf(name)}}
}

func (c *comparison) inherited(name string, current *catalog.StoredPartition) *catalog.StoredPartition {
	if current == nil {
		return nil
	}
	if updated, taken := c.inheritance.Apply(*current, c.destinationOf(name)); len(taken) > 0 {
		return &updated
	}
	return current
}

// Delete leaves the partitions as they are.
func (s partitionSync) Delete(ctx context.Context, prior lifecycle.Record[plan.PartitionSync]) problem.List {
	if prior.Memory.IsReplacement() {
		return nil
	}
	return s.unmark(ctx, prior)
}

func (s partitionSync) Import(ctx context.Context, key catalog.Key) (_ *lifecycle.Record[plan.PartitionSync], ps problem.List) {
	conn, ok := s.Connect(ctx, &ps)
	if !ok {
		return nil, ps
	}
	table, err := conn.Table(ctx, key.Database, key.Table)
	if ps.Failed("import the partition sync of "+key.String(), err) || ps.Add(checkSyncable(table)) {
		return nil, ps
	}
	return &lifecycle.Record[plan.PartitionSync]{Value: plan.PartitionSync{}.On(key).WithDrift(), Memory: lifecycle.Memory{Held: conn.Holding(key, table.Origin)}}, ps
}
