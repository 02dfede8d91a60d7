package lifecycle

import (
	"context"
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/store"
)

func (t tables) Plan(ctx context.Context, proposal Proposal[plan.Table]) (_ Planned[plan.Table], ps problem.List) {
	p := plan.ForTable(proposal.Config, proposal.State, proposal.Memory.Owned)
	planned := Planned[plan.Table]{Value: p.Planned, Memory: proposal.Memory}
	to, named := p.Planned.Key()
	if named && p.Action != plan.Nothing {
		keys, known := p.PartitionKeys()
		t.run.Plan(to, run.PlannedObject{PartitionKeys: keys, KeysKnown: known, Columns: p.Columns(), Table: &p})
	}
	if named && !proposal.Memory.IsReplacement() {
		ps.Add(t.run.Claim(to.Parent(), run.ReliesOn))
	}
	if p.Action == plan.Create {
		planned.Memory = t.planCreate(ctx, p, proposal, &ps)
		return planned, ps
	}

	state := *proposal.State
	from, _ := state.Key()
	planned.Memory.PlannedFrom, planned.Memory.Forced = from, state.ForceDestroy.Content || p.Planned.ForceDestroy.Content
	ps.Add(t.claimExisting(from, to, named))
	ps.Add(t.warnOfIgnoredParameters(from, proposal.Config))
	if state.Location.IsSet() {
		ps.Add(t.run.Occupy(state.Location.Content, from))
	}
	if moved := p.Planned.Location; moved.IsSet() && !catalog.SameLocation(moved.Content, state.Location.Content) {
		t.checkMovedDirectory(ctx, p, from, &ps)
	}
	if proposal.Memory.Unfinished && p.Action != plan.Replace {
		planned.Value.ID = plan.Unknown[string]() // Terraform applies only what shows a difference.
		checks.PartitionsUnfinished.Warnf(&ps, nil, "The partitions have yet to follow their table",
			"An earlier apply gave %s new columns, and its partitions may not all have followed. This update gives the columns to every partition.", from)
	}
	switch {
	case p.Action == plan.Nothing:
		ps.Add(p.StandingHazards(t.engines))
	case p.Action == plan.Replace:
		planned.ReplacedFor = "partition_keys"
		t.checkRepartition(ctx, from, proposal, &ps)
		t.warnOfNewFiles(ctx, p, &ps)
		ps.Add(t.waivedInReplacement(ctx, from, p, proposal.Config))
	case p.Action == plan.Update && !ps.Stops():
		ps.Add(append(p.Warnings(), p.CheckKeepsDialect()...))
		t.checkUpdate(ctx, from, p, proposal.Memory.Formerly, &ps)
	}
	return planned, ps
}

// planCreate returns the memory for the Delete, in case the create is half of a replacement.
func (t tables) planCreate(ctx context.Context, p plan.TablePlan, proposal Proposal[plan.Table], ps *problem.List) Memory {
	key, named := p.Planned.Key()
	memory := t.claimCreation(key, named, proposal.Memory, ps)
	memory.Forced = memory.Forced || p.Planned.ForceDestroy.Content

	live, ok := t.ServerForPlan(ctx, ps)
	ps.Add(p.CheckCreate(live.Server))
	if live.LacksDefaultLocations && named && !proposal.Config.Location.IsUnknown() && p.Planned.Declared().NeedsDefaultLocation() {
		ps.Add(t.checkHasDefaultLocation(ctx, live, key))
	}
	if ps.Stops() || ps.Add(t.checkPlaceOfCreate(ctx, key, named, memory)) {
		return memory
	}
	t.checkNewDirectory(ctx, p, memory.PlannedFrom, ps)
	t.checkNewFiles(ctx, p, p.Planned.Location.Content, ps)
	if !ok {
		if live.IsKnown() && named && !t.view && proposal.Config.Location.IsNull() {
			t.checkDefaultLocation(ctx, live, p, catalog.StoredTable{}, ps)
		}
		return memory
	}
	if named && key != memory.PlannedFrom && t.nameIsTaken(ctx, live, key, ps) {
		ps.Add(alreadyExists(t.kind(), key, "metastore_"+t.kind()+"."+p.Planned.Name.Content))
	} else if !t.view {
		t.checkNewTable(ctx, live, p, proposal.Config, &memory, ps)
	}
	return memory
}

// checkNewTable finds what a new table would lose: its predecessor's partitions, settings or directory, or another table's files.
func (t tables) checkNewTable(ctx context.Context, live LiveServer, p plan.TablePlan, config plan.Table, memory *Memory, ps *problem.List) {
	var predecessor catalog.StoredTable
	if memory.IsReplacement() {
		found, exists := t.inspect(ctx, memory.PlannedFrom, ps)
		predecessor = found.stored
		if exists && !memory.Forced && !plan.Maybe(config.ForceDestroy) {
			ps.Add(predecessor.CheckReplace(found.hasPartitions))
		}
		if exists {
			memory.Replacement = t.planReplacement(config, p.Planned, found, memory.Owned, ps)
		}
	}
	ps.Add(predecessor.CheckNamesItsDirectory(config.Location.Content))
	if _, named := config.Key(); named && config.Location.IsNull() {
		t.checkNewFiles(ctx, p, t.checkDefaultLocation(ctx, live, p, predecessor, ps), ps)
	}
}

// nameIsTaken reports whether the metastore has a table or function of this name.
// It also warns if the name's database is missing. Something outside this provider may still create it.
func (s *Session) nameIsTaken(ctx context.Context, live LiveServer, key catalog.Key, ps *problem.List) bool {
	if s.run.Has(key.Parent(), run.Creates, run.Arrives) {
		return false
	}
	var err error
	if key.Function != "" {
		_, err = live.Function(ctx, key.Database, key.Function)
	} else {
		_, err = live.Table(ctx, key.Database, key.Table)
	}
	if !errors.Is(err, store.ErrNotFound) {
		return !ps.Failed("read "+key.String(), err)
	}
	if _, err := live.Database(ctx, key.Database); errors.Is(err, store.ErrNotFound) {
		ps.Add(catalog.MissingDatabase(key.Database).AsWarnings())
	}
	return false
}

type inspectedTable struct {
	live          LiveServer
	stored        catalog.StoredTable
	hasPartitions bool
}

// inspect reads the table that a plan would change or drop. It returns false if there is nothing to check against.
func (t tables) inspect(ctx context.Context, key catalog.Key, ps *problem.List) (inspectedTable, bool) {
	live, ok := t.ServerForPlan(ctx, ps)
	if !ok {
		return inspectedTable{}, false
	}
	found := inspectedTable{live: live}
	var err error
	if found.stored, err = live.Table(ctx, key.Database, key.Table); err == nil {
		found.hasPartitions, err = live.HasPartitions(ctx, found.stored)
	}
	if errors.Is(err, store.ErrNotFound) || ps.Failed("read "+t.kind()+" "+key.String(), err) {
		return found, false
	}
	return found, true
}

func (t tables) checkUpdate(ctx context.Context, from catalog.Key, p plan.TablePlan, formerly []catalog.Key, ps *problem.List) {
	found, ok := t.inspect(ctx, from, ps)
	if !ok {
		return
	}
	t.NoteStored(found.stored)
	change := p.Change(found.stored)
	if t.batch != nil {
		change.DroppedConstraints = t.batch.DroppedConstraints
	}
	if !ps.Add(change.Check(found.stored, found.live.Server)) {
		ps.Add(found.live.CheckConstraints(ctx, change, found.stored, found.live.Server))
	}
	if found.live.HasLinks && len(found.stored.Differences(change.Apply(found.stored))) > 0 {
		ps.Add(t.CheckWritableWithin(ctx, from))
	}
	t.checkChangedFiles(ctx, p, found, ps)
	t.checkProjectionSwitch(ctx, p, found, ps)
	t.checkPartitionsFollow(ctx, p, change, found, formerly, ps)
	if to, named := p.Planned.Key(); named && to != from && t.nameIsTaken(ctx, found.live, to, ps) {
		ps.Add(catalog.NameTaken(to))
	}
}

func (t tables) checkRepartition(ctx context.Context, from catalog.Key, proposal Proposal[plan.Table], ps *problem.List) {
	// When Terraform applies a planned replacement, it plans again without a state, and so does not come here.
	// An apply that does come here was planned as an update in place.
	const summary = "Partition keys have proved different"
	const detail = "the plan showed an update in place, because the partition keys of %s were not known. They have proved " +
		"different, which means a replacement. The table is left as it is. Plan again."
	at := problem.Path{"partition_keys"}
	if t.batch == nil && !t.refreshed.Load() {
		if proposal.Applying {
			checks.KeysChanged.Errorf(ps, at, summary, "The apply cannot go on: "+detail, from)
			return
		}
		checks.KeysChanged.Warnf(ps, at, summary, "If this is an apply, it cannot go on: "+detail, from)
	}
	if found, ok := t.inspect(ctx, from, ps); ok {
		ps.Add(found.stored.CheckRepartition(found.hasPartitions, plan.Maybe(proposal.Config.ForceDestroy)))
	}
}

func (t tables) PlanDestroy(ctx context.Context, prior Record[plan.Table]) (ps problem.List) {
	key, _ := prior.Value.Key()
	if prior.Value.Location.IsSet() {
		ps.Add(t.run.Occupy(prior.Value.Location.Content, key))
	}
	if ps.Add(t.run.Claim(key, run.Drops)) || ps.Add(t.checkRemovable(ctx, key, false)) || t.view || prior.Value.ForceDestroy.Content {
		return ps
	}
	found, ok := t.inspect(ctx, key, &ps)
	if !ok || ps.Add(found.stored.CheckDrop(false)) || !found.hasPartitions {
		return ps
	}
	names, err := found.live.PartitionNames(ctx, found.stored)
	if !ps.Failed("list the partitions of "+key.String(), err) {
		someStay := len(t.run.NotDestroyed(key, names)) > 0
		ps.Add(t.softenUnlessDestroy(t.batch, found.stored.CheckDrop(someStay)))
	}
	return ps
}
