package lifecycle

import (
	"context"
	"errors"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
)

func (p partitions) Plan(ctx context.Context, proposal Proposal[plan.Partitions]) (_ Planned[plan.Partitions], ps problem.List) {
	config, memory := proposal.Config, proposal.Memory
	value, action := plan.ForPartitions(config, proposal.State, memory.Unconfirmed)
	planned := Planned[plan.Partitions]{Value: value, Memory: memory}
	to, named := value.Key()
	change, leaving := plan.Partitions{}.ChangeTo(config, false), plan.PartitionsChange{}

	if action == plan.Create && memory.IsReplacement() {
		// The first plan of the replacement has made the claims, and the partitions that exist will have been dropped.
		p.checkAgainstTable(ctx, config, nil, false, &ps)
		return planned, ps
	}
	if named {
		ps.Add(p.run.Claim(to, run.ReliesOn))
		ps.Add(p.run.ListPartitions(to, change.Listed()))
		ps.Add(p.run.LocatePartitions(to, change.Locations()))
	}
	if !named || config.Entries.IsUnknown() {
		ps.Add(p.run.ListUnknownPartitions())
	}

	if action == plan.Create {
		planned.Memory = p.memoryIfTainted(to)
	} else {
		from, _ := proposal.State.Key()
		planned.Memory.PlannedFrom = from
		switch {
		case p.run.Has(from, run.Replaces):
			planned.Value.ID, planned.ReplacedFor = plan.Unknown[string](), "id"
			checks.PartitionsReplaced.Warnf(&ps, nil, "Partitions are replaced with their table",
				"This plan replaces %s, so the partitions that are listed here are dropped and added again, without their statistics.", from)
			return planned, ps
		case to == from && p.droppedTables.of(from).Load():
			// The plan could not see this coming: a tainted table whose name is unknown looks like any new one.
			checks.StalePlan.Errorf(&ps, problem.Path{"table"}, "The partitions were dropped with their table",
				"This apply has dropped %s, which the plan of these partitions could not know. The next apply adds the partitions again.", from)
			return planned, ps
		case action == plan.Nothing:
			return planned, ps
		case !named || p.staysOn(from, to):
			change = proposal.State.ChangeTo(config, memory.Unconfirmed)
			p.claimDrops(ctx, from, memory.Marks, change, &ps)
			if !named || config.Entries.IsUnknown() {
				// If they prove unchanged there is no update, so nothing would put back what another resource drops.
				ps.Add(p.run.ListUnsurePartitions(from, proposal.State.Except(change.Dropped())))
			}
			if !named {
				checks.PartitionsTableUnknown.Warnf(&ps, problem.Path{"table"}, "The partitions' table is not known yet",
					"The table may prove to be neither %s nor a new name for that table. "+
						"The partitions are then added to the new table, and dropped from %[1]s.", from)
			}
		default:
			leaving = proposal.State.ChangeTo(plan.Partitions{}, memory.Unconfirmed)
			warnOfLeaving(from, to, p.claimDrops(ctx, from, memory.Marks, leaving, &ps), &ps)
		}
	}
	p.checkAgainstTable(ctx, config, change.ByName(), len(leaving.Dropped()) > 0, &ps)
	return planned, ps
}

// memoryIfTainted is the memory of a planned create. If the resource is tainted, its Delete gets this memory and no other.
// Unless a refresh has found the partitions, they are marked as unconfirmed, so that the Delete drops none.
func (p partitions) memoryIfTainted(table catalog.Key) Memory {
	table = p.run.NameBeforeRun(table)
	found := p.run.RefreshedPartitions(table)
	return Memory{
		Held:        Held{Key: table, Origin: found.Table, Newest: found.Newest},
		Unconfirmed: found.Unconfirmed || found.Table == catalog.Origin{} && found.Newest == 0,
		Marks:       found.Marks,
	}
}

// claimDrops returns the partitions that the change will drop.
func (p partitions) claimDrops(ctx context.Context, table catalog.Key, marks catalog.Marks, change plan.PartitionsChange, ps *problem.List) []string {
	ps.Add(change.Warnings())
	ps.Add(p.run.DropPartitions(table, change.Dropped()))
	return p.OwnPartitions(ctx, table, marks, change.Dropped(), ps)
}

func warnOfLeaving(from, to catalog.Key, dropped []string, ps *problem.List) {
	if len(dropped) > 0 {
		checks.PartitionsChangeTable.Warnf(ps, problem.Path{"table"}, "Partitions are dropped from their old table",
			"%s is a different table from %s, and not a new name for it. Once the partitions are added to the new table, %s will be dropped from %s.",
			to, from, catalog.Sample(dropped), from)
	}
}

func (p partitions) PlanDestroy(ctx context.Context, prior Record[plan.Partitions]) (ps problem.List) {
	// Under create_before_destroy an apply plans the destroy after the create, whose partitions Delete will spare.
	if p.wrotePartitions.Load() {
		return nil
	}
	key, _ := prior.Value.Key()
	change := prior.Value.ChangeTo(plan.Partitions{}, prior.Memory.Unconfirmed)
	p.run.DestroyPartitions(key, p.claimDrops(ctx, key, prior.Memory.Marks, change, &ps))
	if len(change.Dropped()) > 0 && !ps.Stops() {
		ps.Add(p.CheckWritableWithin(ctx, key))
	}
	return ps
}

// checkAgainstTable uses the table as this plan leaves it, or else as the server has it. A missing table
// is only a warning, since something outside this provider may still create it. It is an error with mustExist, which is
// set when the partitions would be dropped from their old table.
func (p partitions) checkAgainstTable(ctx context.Context, config plan.Partitions, changes map[string]catalog.PartitionChange, mustExist bool, ps *problem.List) {
	key, named := config.Key()
	if !named || ps.Stops() {
		return
	}
	ps.Add(p.checkAthenaReaches(changes))
	live, ok := p.ServerForPlan(ctx, ps)
	planned, isPlanned := p.run.Planned(key)
	if planned.KeysKnown {
		ps.Add(config.Declared().CheckAgainst(planned.PartitionKeys, live.Server))
	}
	if !ok || ps.Stops() || p.run.Has(key, run.Replaces) {
		return
	}

	present := p.run.NameBeforeRun(key)
	table, err := live.Table(ctx, present.Database, present.Table)
	ps.Add(p.warnOfUnprojected(table, planned.Table, changes))
	if errors.Is(err, store.ErrNotFound) {
		if isPlanned {
			return
		}
		missing := NoSuchTable(key)
		if !mustExist {
			missing = missing.AsWarnings()
		}
		ps.Add(missing)
		return
	}
	if ps.Failed("read table "+key.String(), err) || ps.Add(table.CheckPartitionable()) {
		return
	}
	if !isPlanned && ps.Add(config.Declared().CheckAgainst(table.PartitionKeys, live.Server)) {
		return
	}
	if len(changes) > 0 && ps.Add(p.CheckWritableWithin(ctx, key)) || ps.Add(checkAdded(ctx, live, config, table, isPlanned, changes)) {
		return
	}
	checkTakeover(ctx, live, table, changes, ps)
}

// checkAdded finds the new partitions that a stored table cannot take. One that the plan changes may yet get a location.
func checkAdded(
	ctx context.Context, live LiveServer, config plan.Partitions, table catalog.StoredTable, isPlanned bool, changes map[string]catalog.PartitionChange,
) (ps problem.List) {
	added, someLackLocation := catalog.DeclaredPartitions{}, false
	for name, change := range changes {
		if change.Before == nil {
			added[name], someLackLocation = *change.After, someLackLocation || change.After.Location == ""
		}
	}
	if someLackLocation && live.LacksDefaultLocations && table.Location == "" && !isPlanned && len(plan.Unknowns(config)) == 0 {
		checks.ServerSupport.Errorf(&ps, problem.Path{"partitions"}, "A partition would have no directory",
			"%s has no location. Give a location to the table, or to each new partition.", table.ID())
	}
	ps.Failed("check the partitions of "+table.ID(), live.CheckIndexed(ctx, table, added))
	return ps
}

// checkTakeover refuses to add a partition over a different one of its name.
func checkTakeover(ctx context.Context, live LiveServer, table catalog.StoredTable, changes map[string]catalog.PartitionChange, ps *problem.List) {
	maps.DeleteFunc(changes, func(_ string, change catalog.PartitionChange) bool {
		return change.Before != nil || change.After.Location == "" && len(change.After.Parameters) == 0
	})
	existing, err := live.Partitions(ctx, table, slices.Sorted(maps.Keys(changes)))
	if ps.Failed("read the partitions of "+table.ID(), err) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(existing)) {
		if ps.Add(changes[name].CheckExisting(name, existing[name])) {
			return
		}
	}
}
