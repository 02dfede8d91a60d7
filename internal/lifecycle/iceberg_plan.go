package lifecycle

import (
	"context"
	"errors"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/iceberg"
	icetables "terraform-provider-metastore/internal/iceberg/tables"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
	"terraform-provider-metastore/internal/run"
)

func (t icebergTables) Plan(ctx context.Context, proposal Proposal[plan.IcebergTable]) (_ Planned[plan.IcebergTable], ps problem.List) {
	p := plan.ForIcebergTable(proposal.Config, proposal.State, proposal.Memory.Owned)
	planned := Planned[plan.IcebergTable]{Value: p.Planned, Memory: proposal.Memory}
	to, named := p.Planned.Key()
	if named && p.Action != plan.Nothing {
		t.run.Plan(to, plannedIceberg(p.Columns(), p.Planned.Declared()))
	}
	if named && !proposal.Memory.IsReplacement() {
		ps.Add(t.run.Claim(to.Parent(), run.ReliesOn))
	}
	ps.Add(p.Hazards(t.engines))
	if p.Action == plan.Create {
		planned.Memory = t.claimCreation(to, named, proposal.Memory, &ps)
		planned.Memory.Forced = planned.Memory.Forced || p.Planned.ForceDestroy.Content
		t.checkCreate(ctx, p, planned.Memory, &ps)
		return planned, ps
	}

	state := *proposal.State
	from, _ := state.Key()
	planned.Memory.PlannedFrom, planned.Memory.Forced = from, state.ForceDestroy.Content || p.Planned.ForceDestroy.Content
	ps.Add(t.claimExisting(from, to, named))
	ps.Add(t.run.ClaimDirectories(icebergOccupant(from, state)))
	if p.Action == plan.Update {
		t.noteStoredIceberg(from, state.Declared().Columns)
		t.claimMovedDirectories(ctx, state, p.Planned, &ps)
	}
	if uuid := proposal.Memory.Held.UUID; uuid != "" {
		ps.Add(t.run.KeepIceberg(uuid, from))
	}
	if proposal.Memory.Unfinished && p.Action == plan.Nothing {
		planned.Value.ID = plan.Unknown[string]() // Terraform applies only what shows a difference.
		checks.IcebergUnfinished.Warnf(&ps, nil, "A commit is to be finished",
			"The last change to %s was made, but the metastore's copy of its columns is incomplete. This update completes the copy.", from)
	}
	ps.Add(checkMoveIsComplete(from, proposal.Memory))
	if p.Action == plan.Update && !ps.Stops() {
		ps.Add(p.Warnings())
		t.checkUpdate(ctx, p, proposal.Memory.heldAs(from), &ps)
	}
	return planned, ps
}

// plannedIceberg has known partition keys, since to the metastore the table has none.
func plannedIceberg(entryColumns []catalog.Column, table iceberg.Table) run.PlannedObject {
	return run.PlannedObject{KeysKnown: true, Columns: entryColumns, Iceberg: true, IcebergColumns: table.Columns}
}

func checkMoveIsComplete(key catalog.Key, memory Memory) (ps problem.List) {
	if memory.Moved {
		checks.IcebergMetadata.Errorf(&ps, nil, "The move needs a refresh",
			"The state of a metastore_table does not hold the Iceberg metadata of %s. Plan with a refresh, and with the provider's settings known.", key)
	}
	return ps
}

// icebergForPlan is [Session.ServerForPlan] for checks that read files too.
func (s *Session) icebergForPlan(ctx context.Context, ps *problem.List) (LiveServer, bool) {
	live, ok := s.ServerForPlan(ctx, ps)
	return live, ok && !s.files.Unresolved
}

func (t icebergTables) checkCreate(ctx context.Context, p plan.IcebergPlan, memory Memory, ps *problem.List) {
	ps.Add(p.CheckCreate())
	live, ok := t.icebergForPlan(ctx, ps)
	if ps.Stops() || ps.Add(t.checkPlaceOfIceberg(ctx, live, p, memory)) {
		return
	}
	declared := p.Planned.Declared()
	if p.Planned.RegisterFrom.IsNull() {
		declared.Location = t.claimNewDirectories(ctx, p, memory.PlannedFrom, ps)
	}
	if !ok {
		if live.IsKnown() && p.Planned.RegisterFrom.IsNull() && !ps.Stops() {
			ps.Add(p.Proven(icetables.CheckFor(declared, live.Server)))
		}
		return
	}
	key, named := p.Planned.Key()
	if named && key != memory.PlannedFrom && (tables{Session: t.Session}).nameIsTaken(ctx, live, key, ps) {
		ps.Add(icebergTableExists(key, p.Planned.Name.Content))
		return
	}
	if memory.IsReplacement() && !memory.Forced && !plan.Maybe(p.Planned.ForceDestroy) {
		t.checkIcebergDrop(ctx, live, icetables.Drop{Table: memory.PlannedFrom, Replaces: true}, ps)
	}
	switch {
	case p.Planned.RegisterFrom.IsSet():
		t.checkRegistration(ctx, live, p, memory.PlannedFrom, ps)
	case p.Planned.RegisterFrom.IsNull() && !ps.Stops():
		found, err := t.Iceberg(live.Writer).CheckCreate(ctx, declared)
		ps.Add(p.Proven(found))
		ps.Failed("check table "+key.String(), err)
	}
}

func (t icebergTables) checkUpdate(ctx context.Context, p plan.IcebergPlan, held Held, ps *problem.List) {
	change, writes := p.Change()
	if !writes {
		return
	}
	live, ok := t.icebergForPlan(ctx, ps)
	if !ok {
		ps.Add(p.Proven(append(change.Check(), change.DeclaredHazards(t.engines)...)))
		return
	}
	from := change.Before.Key()
	change.UUID = held.UUID
	found, err := t.Iceberg(live.Writer).CheckUpdate(ctx, change)
	if FailedToChange(ps, "read table "+from.String(), from, staleIfOtherKind(from, err)) {
		return
	}
	ps.Add(p.Proven(found))
	ps.Add(t.CheckWritableWithin(ctx, from))
	if to, named := p.Planned.Key(); named && to != from && (tables{Session: t.Session}).nameIsTaken(ctx, live, to, ps) {
		ps.Add(catalog.NameTaken(to))
	}
}

func (t icebergTables) PlanDestroy(ctx context.Context, prior Record[plan.IcebergTable]) (ps problem.List) {
	key, _ := prior.Value.Key()
	ps.Add(t.run.ClaimDirectories(icebergOccupant(key, prior.Value)))
	if ps.Add(t.run.Claim(key, run.Drops)) || ps.Add(checkMoveIsComplete(key, prior.Memory)) || ps.Add(t.checkRemovable(ctx, key, false)) ||
		prior.Value.ForceDestroy.Content {
		return ps
	}
	if live, ok := t.icebergForPlan(ctx, &ps); ok {
		t.checkIcebergDrop(ctx, live, icetables.Drop{Table: key, UUID: prior.Memory.heldAs(key).UUID}, &ps)
	}
	return ps
}

func (s *Session) checkIcebergDrop(ctx context.Context, live LiveServer, drop icetables.Drop, ps *problem.List) {
	found, err := s.Iceberg(live.Writer).CheckDrop(ctx, drop)
	// The plan of a create can only guess that the table of its name is its own, and tainted. One of another kind is not.
	if drop.Replaces && errors.Is(err, icetables.ErrNotIceberg) {
		ps.Add(icebergTableExists(drop.Table, drop.Table.Table))
		return
	}
	ps.Add(found)
	ps.Failed("read table "+drop.Table.String(), staleIfOtherKind(drop.Table, err))
}

// warnOfIgnoredParameters is for a metastore_table that the refresh found to be an Iceberg table.
func (s *Session) warnOfIgnoredParameters(key catalog.Key, config plan.Table) (ps problem.List) {
	if found, _ := s.run.Refreshed(key); found.Iceberg && (len(config.Parameters.Content) > 0 || config.Parameters.IsUnknown()) {
		checks.IcebergParameters.Warnf(&ps, problem.Path{"parameters"}, "Engines ignore these parameters",
			"%s is an Iceberg table. Engines read its properties from its metadata, and parameters sets only the metastore's copy.", key).
			Advise(remedy.MoveToIceberg{Label: key.Table})
	}
	return ps
}
