package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/lake"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// A sync keeps no partition in its state. Each refresh and each apply compares anew, so one that was interrupted resumes.
type partitionSync struct {
	*Session
}

// PartitionSync returns the operations of metastore_partition_sync.
func (s *Session) PartitionSync() Operations[plan.PartitionSync] { return partitionSync{s} }

// isSameTable reports whether a state is of the table that has this name once the run is over.
func (s partitionSync) isSameTable(state plan.PartitionSync, memory Memory, to catalog.Key) bool {
	from, _ := state.Key()
	return !s.run.Has(to, plan.Creates, plan.Replaces) &&
		(from == to || s.run.NameBeforeRun(to) == from || s.run.PresentName(from, memory.Held.Origin) == to)
}

// notCompared is the drift of a table whose comparison failed. The plan then reports why: an error in
// the refresh would also stop the plan that mends the location, or removes the resource.
const notCompared = "The partitions could not be compared with their directories"

func (s partitionSync) Refresh(ctx context.Context, prior Record[plan.PartitionSync]) (_ *Record[plan.PartitionSync], ps problem.List) {
	key, _ := prior.Value.Key()
	held := prior.Memory.Held
	conn, ok := s.connectForRefresh(ctx, "The sync of "+key.String(), &ps)
	if !ok || ps.Add(conn.checkCatalog(held)) {
		return &prior, ps
	}
	key, table, err := s.tableOnceNamed(ctx, conn, key, held.Origin)
	if errors.Is(err, hmsclient.ErrNotFound) {
		return nil, ps
	} else if ps.Failed("read table "+key.String(), err) {
		return &prior, ps
	}
	if s.files.Unresolved {
		ps.Warnf(nil, "Not refreshed", "The directories of %s were not listed, because the provider's settings are not known yet. This plan cannot show their drift.", key)
		return &prior, ps
	}

	state, held := prior.Value.On(key), conn.holding(key, table.Origin)
	c := s.compare(ctx, conn.Client, table, table, state)
	s.comparisons.of(key).Store(c)
	if c.err != nil {
		return &Record[plan.PartitionSync]{state.WithDrift(notCompared), Memory{Held: held}}, c.failure(false).AsWarnings()
	}
	return &Record[plan.PartitionSync]{state.WithDrift(c.findings(c.toDrop())...), c.remember(held)}, ps
}

func (s partitionSync) Create(ctx context.Context, _, planned plan.PartitionSync) (*Record[plan.PartitionSync], problem.List) {
	return s.apply(ctx, Memory{}, planned)
}

func (s partitionSync) Update(ctx context.Context, prior Record[plan.PartitionSync], _, planned plan.PartitionSync) (Record[plan.PartitionSync], problem.List) {
	seen := prior.Memory
	if key, _ := planned.Key(); !s.isSameTable(prior.Value, prior.Memory, key) {
		seen = Memory{}
	}
	synced, ps := s.apply(ctx, seen, planned)
	if synced == nil {
		return prior, ps
	}
	return *synced, ps
}

// apply returns nil with an error. Seen is what the refresh left, or zero if none has seen this table.
func (s partitionSync) apply(ctx context.Context, seen Memory, planned plan.PartitionSync) (_ *Record[plan.PartitionSync], ps problem.List) {
	key, _ := planned.Key()
	conn, ok := s.connectTo(ctx, seen.Held, &ps)
	if !ok {
		return nil, ps
	}
	lock := s.partitionLocks.of(s.run.NameBeforeRun(key))
	lock.Lock()
	defer lock.Unlock()
	table, err := conn.Table(ctx, key.Database, key.Table)
	if errors.Is(err, hmsclient.ErrNotFound) {
		return nil, append(noSuchTable(key), NoLongerHolds()...)
	} else if ps.Failed("read table "+key.String(), err) || ps.Add(seen.Held.Origin.CheckUnchanged(key.String(), table.Origin)) {
		return nil, ps
	}

	c := s.compare(ctx, conn.Client, table, table, planned)
	if ps.Add(c.failure(false)) {
		return nil, append(ps, NoLongerHolds()...)
	}
	// An apply is not shown the resources that stay as they are, so the plan has counted what those list.
	drops, _ := c.drops(seen)
	if gone := max(len(drops), len(c.gone)+c.spared-seen.Droppable.Spared); len(drops) > 0 &&
		ps.Add(planned.CheckDrops(key, gone, c.registered, examplesOf(c.gone))) {
		return nil, append(ps, NoLongerHolds()...)
	}
	if ps.Add(c.warnings()); failedToChange(&ps, "sync the partitions of "+key.String(), key, c.write(ctx, conn.Client, drops)) {
		return nil, ps
	}
	return &Record[plan.PartitionSync]{planned.WithDrift(), Memory{Held: conn.holding(key, table.Origin)}}, ps
}

// write drops first, while it is still fresh that those directories are gone.
func (c *comparison) write(ctx context.Context, client *hmsclient.Client, drops []string) error {
	behind := slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(c.behind))...))))
	// Names that some databases cannot hold come last, so as not to hold up the rest.
	isPadded := func(name string) bool { return strings.HasSuffix(name, " ") }
	plain, padded := slices.DeleteFunc(slices.Clone(c.unregistered), isPadded), slices.DeleteFunc(c.unregistered, func(name string) bool { return !isPadded(name) })
	log := newProgressLog(ctx, c.table.Key())
	for _, stage := range []struct {
		name   string
		names  []string
		revise hmsclient.Reviser
	}{
		{"Dropping partitions", drops, c.dropped},
		{"Registering partitions", plain, c.added},
		{"Updating partitions", behind, c.inherited},
	} {
		report := func(done int) { log.note(stage.name, done, len(stage.names)) }
		if err := client.RevisePartitions(ctx, c.table, stage.names, stage.revise, report); err != nil {
			return err
		}
	}
	if err := client.RevisePartitions(ctx, c.table, padded, c.added, func(int) {}); err != nil {
		return fmt.Errorf("only %s are left, which end in a space. A metastore on MySQL or Derby cannot tell such a name from "+
			"the one without; if both directories exist, merge them. The cause: %w", examplesOf(padded), err)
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
	if heir, taken := c.inheritance.Apply(*current, c.destinationOf(name)); len(taken) > 0 {
		return &heir
	}
	return current
}

// Delete changes nothing: the partitions stay as they are.
func (partitionSync) Delete(context.Context, Record[plan.PartitionSync]) problem.List {
	return nil
}

func (s partitionSync) Import(ctx context.Context, key catalog.Key) (_ *Record[plan.PartitionSync], ps problem.List) {
	conn, ok := s.Connect(ctx, &ps)
	if !ok {
		return nil, ps
	}
	table, err := conn.Table(ctx, key.Database, key.Table)
	if ps.Failed("import the sync of "+key.String(), err) || ps.Add(checkSyncable(table)) {
		return nil, ps
	}
	return &Record[plan.PartitionSync]{plan.PartitionSync{}.On(key).WithDrift(), Memory{Held: conn.holding(key, table.Origin)}}, ps
}
