package sqlfiles

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/run"
	"terraform-provider-metastore/internal/writer"
)

// The partitions that the files add go through the operations of metastore_partitions.

func recallPartitions(n lifecycle.PartitionNotes, table catalog.Key, of lifecycle.Memory, listed catalog.DeclaredPartitions) lifecycle.Record[plan.Partitions] {
	held := lifecycle.Held{Catalog: of.Held.Catalog, Key: table, Origin: of.Held.Origin, Newest: n.Newest}
	return lifecycle.Record[plan.Partitions]{Value: plan.PartitionsOf(table, listed), Memory: lifecycle.Memory{Held: held, Unconfirmed: n.Unconfirmed, Marks: n.Marks}}
}

func heldPartitions(record lifecycle.Record[plan.Partitions]) (catalog.DeclaredPartitions, lifecycle.PartitionNotes) {
	if len(record.Value.Entries.Content) == 0 {
		return nil, lifecycle.PartitionNotes{}
	}
	return record.Value.Listed(), lifecycle.PartitionNotes{Newest: record.Memory.Held.Newest, Unconfirmed: record.Memory.Unconfirmed, Marks: record.Memory.Marks}
}

func (r resource) refreshPartitions(ctx context.Context, table catalog.Key, prior heldObject, notes lifecycle.PartitionNotes, report *reporter) (catalog.DeclaredPartitions, lifecycle.PartitionNotes) {
	if len(prior.Value.Partitions) == 0 {
		return nil, lifecycle.PartitionNotes{}
	}
	found, ps := r.Partitions().Refresh(ctx, recallPartitions(notes, table, prior.Memory, prior.Value.Partitions))
	if report.about(nil, ps) || found == nil {
		return nil, lifecycle.PartitionNotes{}
	}
	return heldPartitions(*found)
}

// recordedPartitions returns those that the step's table has from earlier applies, and that are not handed to its sync.
func (d *draft) recordedPartitions(step *objectStep) catalog.DeclaredPartitions {
	if step.held == nil || step.action == plan.Replace {
		return nil
	}
	return d.notHandedOver(step, step.prior.Value.Partitions)
}

func (d *draft) plannedPartitions(step *objectStep) catalog.DeclaredPartitions {
	state := plan.PartitionsOf(step.key(), d.recordedPartitions(step))
	planned, _ := plan.ForPartitions(plan.PartitionsOf(step.key(), step.declared.Partitions), &state, step.held.Partitions.Unconfirmed)
	return planned.Listed()
}

// leaveProtectedPartitions is for a table whose partitions are not the provider's to write, such as a managed one. While it has
// those that the files add, the step leaves them out. So the same files serve that table, and the external one that they make elsewhere.
// It reports whether the step then has another declaration.
func (d *draft) leaveProtectedPartitions(ctx context.Context, step *objectStep) bool {
	declared, key := step.declared, step.key()
	isRecorded := step.held != nil && step.held.Partitions.Marks != nil
	if len(declared.Partitions) == 0 || isRecorded || step.reusesName || step.displaced != nil || d.server() == nil {
		return false
	}
	table, found := d.storedTable(ctx, key)
	if !found || !table.IsPlainTable() || !table.CheckPartitionable().HasError() {
		return false
	}
	has, err := hasListedPartitions(ctx, d.server(), table, declared)
	if d.report.failed("read the partitions of "+step.id, err) || !has {
		return false
	}
	step.declared = withParts(declared, &ddl.Object{Constraints: declared.Constraints})
	return true
}

// hasListedPartitions reports whether a stored table has each partition that the files add, as they say it.
func hasListedPartitions(ctx context.Context, client *writer.Writer, table catalog.StoredTable, declared *ddl.Object) (bool, error) {
	matching := 0
	err := client.ScanPartitions(ctx, table, slices.Sorted(maps.Keys(declared.Partitions)), func(name string, p catalog.StoredPartition) {
		if location := declared.Partitions[name].Location; (location == "" || catalog.SameLocation(location, p.Location)) && declared.PartitionFormats[name].IsOf(p) {
			matching++
		}
	})
	return matching == len(declared.Partitions), err
}

// cascadeOf says whether a step's new columns go to the table's partitions: as its statements say, or else as the resource does.
func (d *draft) cascadeOf(step *objectStep) (plan.Flag, problem.List) {
	byDefault := d.arguments.Cascade
	if step.held == nil || step.prior == nil || step.action == plan.Replace || byDefault.IsUnknown() {
		return byDefault, nil
	}
	cascades, ps := step.declared.Cascades(step.prior.Value.Table.Columns, byDefault.Content)
	return plan.Set(cascades), ps
}

func (d *draft) checkPartitions(ctx context.Context, step *objectStep) problem.List {
	key, recorded := step.key(), d.recordedPartitions(step)
	_, warnings := d.cascadeOf(step)
	proposal := lifecycle.Proposal[plan.Partitions]{Config: plan.PartitionsOf(key, step.declared.Partitions)}
	switch {
	case len(recorded) > 0 && !d.Run().Has(key, run.Replaces): // A table that gets another's name keeps its own partitions.
		state := recallPartitions(step.held.Partitions, key, step.prior.Memory, recorded)
		proposal.State, proposal.Memory = &state.Value, state.Memory
	case len(step.declared.Partitions) == 0:
		return warnings
	}
	_, ps := d.Partitions().Plan(ctx, proposal)
	if !ps.Stops() {
		ps.Add(d.checkPartitionFormats(ctx, step))
	}
	return append(warnings, ps...)
}

// claimPartitionDrops lets a table be dropped although it has the partitions that the files added.
func (d *draft) claimPartitionDrops(ctx context.Context, m *member, prior heldObject) (ps problem.List) {
	if len(prior.Value.Partitions) > 0 {
		change := plan.PartitionsOf(m.key(), prior.Value.Partitions).ChangeTo(plan.Partitions{}, m.Partitions.Unconfirmed)
		ps.Add(d.Run().DropPartitions(m.key(), change.Dropped()))
		d.Run().DestroyPartitions(m.key(), d.OwnPartitions(ctx, m.key(), m.Partitions.Marks, change.Dropped(), &ps))
	}
	return ps
}

func (a *applier) writePartitions(ctx context.Context, step *objectStep, table lifecycle.Memory, notes lifecycle.PartitionNotes) (catalog.DeclaredPartitions, lifecycle.PartitionNotes) {
	prior, planned := recallPartitions(notes, step.key(), table, a.recordedPartitions(step)), plan.PartitionsOf(step.key(), step.planned.Partitions)
	if plan.Equal(prior.Value, planned) {
		return heldPartitions(prior)
	}
	planned = plan.PartitionsOf(step.key(), step.planned.PartitionsAsSpelt())
	planned.WarnOnly = a.switchesFor(step.id).warnOnly
	reached, ps := a.Partitions().Update(ctx, prior, planned, planned)
	a.report.about(step.declared, ps)
	return heldPartitions(reached)
}

// dropPartitions drops the listed partitions of a table that is to go, but none if others would keep the table from going.
// A table in force_destroy needs none of this, since its drop takes all partitions along.
func (a *applier) dropPartitions(ctx context.Context, m *member, prior heldObject, with switches) (ps problem.List) {
	if with.force.Content {
		return nil
	}
	key, listed := m.key(), recallPartitions(m.Partitions, m.key(), prior.Memory, prior.Value.Partitions)
	if ps.Add(a.CheckUnclaimed(key, run.ReliesOn)) {
		return ps
	}
	table, others, err := a.connection.ReadPartitions(ctx, key, func(names []string) []string {
		names = slices.DeleteFunc(names, func(name string) bool { return hasPartition(prior.Value, name) })
		return names[:min(len(names), 1)]
	})
	if err == nil && len(others) > 0 && !m.origin.Differs(table.Origin) {
		return table.CheckDrop(true)
	}
	return a.Partitions().Delete(ctx, listed)
}

func hasPartition(o *ddl.Object, name string) bool {
	_, found := o.Partitions[name]
	return found
}
