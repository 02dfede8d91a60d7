package partitionsync

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/storage"
	"terraform-provider-metastore/internal/store"
)

func (s partitionSync) Plan(ctx context.Context, proposal lifecycle.Proposal[plan.PartitionSync]) (_ lifecycle.Planned[plan.PartitionSync], ps problem.List) {
	config := proposal.Config
	key, named := config.Key()
	var change *plan.TablePlan
	if named {
		ps.Add(s.Run().Claim(key, run.ReliesOn))
		planned, _ := s.Run().Planned(key)
		change = planned.Table
	}
	tableChanges := change != nil && change.MayOutdatePartitions(config.Traits())
	value, action := plan.ForPartitionSync(config, proposal.State, tableChanges)
	planned := lifecycle.Planned[plan.PartitionSync]{Value: value, Memory: s.claimTraits(proposal, action, &ps)}
	if named && action != plan.Nothing && !ps.Stops() {
		ps.Add(s.CheckWritableWithin(ctx, key))
	}
	// An apply compares in any case, and once is enough.
	if ps.Stops() || proposal.Applying {
		return planned, ps
	}

	var refreshed *comparison
	var seen lifecycle.Memory
	if proposal.State != nil && (!named || s.isSameTable(*proposal.State, proposal.Memory, key)) {
		from, _ := proposal.State.Key()
		refreshed, _ = lifecycle.TakeFromRefresh[*comparison](s.Session, from)
		seen = proposal.Memory
		if plan.Maybe(config.DropMissing) && len(seen.Droppable.Fingerprints) > 0 {
			ps.Add(s.Run().NoteSyncDrops(from, recordedIn(seen.Droppable)))
		}
	}
	inDrift := named && refreshed != nil && !tableChanges && refreshed.settings.ComparesAs(config)
	var c *comparison
	if inDrift {
		c = refreshed
	} else if action != plan.Nothing && named && !s.Files().Unresolved {
		c = s.preview(ctx, key, change, config, seen, &ps)
	}
	if c != nil && c.err == nil {
		ps.Add(s.checkInheriting(ctx, c))
		s.announce(c, key, config, seen, inDrift, &ps)
	} else {
		refused := c != nil && ps.Add(c.failure(tableChanges))
		if !refused && refreshed != nil && len(refreshed.gone) > 0 && plan.Maybe(config.DropMissing) {
			checks.SyncMayDrop.Warnf(&ps, problem.Path{"drop_missing"}, "Partitions may be dropped",
				"%s of %s have no directory. The apply drops those partitions if their directories are still missing.",
				examplesOf(refreshed.gone), refreshed.table.ID())
		}
	}
	if proposal.State != nil {
		ps = lifecycle.WithDestroyAdvice(ps)
		if !named {
			key, named = proposal.State.Key()
		}
	}
	if named && !s.Run().Has(key, run.Creates, run.Replaces) {
		ps.Add(s.Run().WantPartitions(key, c.mayHaveDirectory))
	}
	return planned, ps
}

// mayHaveDirectory is true of every partition if there is no comparison to go by.
func (c *comparison) mayHaveDirectory(name string) bool {
	return c == nil || c.err != nil || c.directoryOf(name) != ""
}

// preview compares the table as the run leaves it. It returns nil if that cannot be done before the apply.
func (s partitionSync) preview(
	ctx context.Context, key catalog.Key, change *plan.TablePlan, config plan.PartitionSync, seen lifecycle.Memory, ps *problem.List,
) *comparison {
	if planned, _ := s.Run().Planned(key); planned.Iceberg {
		checks.ProtectedTable.Errorf(ps, atTable, "Protected table", "%s keeps its partitions in its own Iceberg metadata.", key)
		return nil
	}
	live, ok := s.ServerForPlan(ctx, ps)
	if !ok {
		return nil
	}
	var present catalog.StoredTable
	if change == nil || change.Action == plan.Update {
		before := s.Run().NameBeforeRun(key)
		var err error
		present, err = live.Table(ctx, before.Database, before.Table)
		if errors.Is(err, store.ErrNotFound) {
			ps.Add(lifecycle.NoSuchTable(key).AsWarnings()) // Something outside this provider may still create it.
			return nil
		} else if ps.Failed("read table "+key.String(), err) {
			return nil
		}
	}
	table, known := present, true
	if change != nil {
		table, known = change.Outcome(present)
	}
	if !known || ps.Add(checkSyncable(table)) || change != nil && table.Location == "" {
		return nil
	}
	return s.compare(ctx, live.Writer, present, table, config, seen)
}

// failure reports why a comparison failed. The rest of an apply may yet mend that if it changes the table: it may make
// the bucket, and the server completes a location that names no file system.
func (c *comparison) failure(tableChanges bool) (ps problem.List) {
	if _, refused := errors.AsType[*problem.Error](c.err); refused || c.err == nil {
		ps.Failed("compare the partitions", c.err)
		return ps
	}
	location := c.table.AsDeclared().Location
	incomplete := slices.Contains([]string{"", "hdfs"}, catalog.LocationScheme(location)) && errors.Is(c.err, storage.ErrUnsupported)
	if tableChanges && (incomplete || errors.Is(c.err, storage.ErrNoBucket)) {
		checks.SyncNotListed.Warnf(&ps, atTable, "Directories not listed yet",
			"The plan cannot show what the partition sync of %s will do: %v.", c.table.ID(), c.err)
	} else {
		checks.SyncFailed.Errorf(&ps, atTable, "Cannot compare the partitions with their directories",
			"The partitions of %s are left as they are: %v.", c.table.ID(), c.err)
	}
	return ps
}

// announce tells the run and the user what the apply will do. inDrift says that the plan's diff shows it already.
func (s partitionSync) announce(c *comparison, key catalog.Key, config plan.PartitionSync, seen lifecycle.Memory, inDrift bool, ps *problem.List) {
	ps.Add(c.warnings())
	if vanished, _ := c.byCause(c.toDrop()); ps.Add(s.checkDrops(c, key, config, len(vanished))) {
		return
	}
	now, later := c.drops(seen)
	ps.Add(s.Run().PlacePartitions(key, c.placement()))
	if findings := c.findings(now); !inDrift && len(findings) > 0 {
		checks.SyncPreview.Warnf(ps, atTable, "Partitions will be synced", "A comparison of the directories in %s with the partitions "+
			"of %s gives:\n- %s",
			c.survey.Location, key, strings.Join(findings, "\n- "))
	}
	if len(later) > 0 {
		checks.SyncDropsLater.Warnf(ps, problem.Path{"drop_missing"}, "Partitions are dropped by the next apply",
			"%s of %s are to be dropped. An apply drops only what a refresh of this resource has recorded, "+
				"so those partitions wait for the next plan.",
			examplesOf(later), key)
	}
	if len(c.stranded) > 0 && (!inDrift || len(c.behind[catalog.TraitLocation]) > 0) {
		checks.SyncNotRelocated.Warnf(ps, problem.Path{"inherit"}, "Partitions stay where they are",
			"%s has no files for %s of %s, so those partitions are not relocated. Copy their files there, and a later apply will relocate them.",
			c.survey.Location, examplesOf(c.stranded), key)
	}
}

func (c *comparison) placement() (placement run.Placement) {
	if len(c.unregistered) > 0 {
		placement.Adds = func(name string) string {
			if _, added := slices.BinarySearch(c.unregistered, name); added {
				return c.directoryOf(name)
			}
			return ""
		}
		byDirectory := sync.OnceValue(func() map[string]string {
			names := make(map[string]string, len(c.unregistered))
			for _, name := range c.unregistered {
				p, _ := c.survey.Find(name)
				names[p.Directory] = name
			}
			return names
		})
		placement.AddsAt = func(location string) string {
			if path, inside := c.within(location); inside {
				return byDirectory()[path]
			}
			return ""
		}
	}
	if slices.Contains(c.settings.Traits(), catalog.TraitLocation) {
		placement.Moves = c.destinationOf
	} else if len(c.stale) > 0 {
		placement.Moves = func(name string) string {
			if _, isStale := slices.BinarySearch(c.stale, name); isStale {
				return c.directoryOf(name)
			}
			return ""
		}
	}
	return placement
}

// PlanDestroy keeps a sync from going while a change of its table relies on it.
func (s partitionSync) PlanDestroy(_ context.Context, prior lifecycle.Record[plan.PartitionSync]) problem.List {
	key, _ := prior.Value.Key()
	return s.Run().GiveUpTraits(key, prior.Value.Traits())
}
