package sqlfiles

import (
	"context"
	"maps"
	"slices"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/writer"
)

// Create leaves no state if it fails, since Terraform would taint the resource and then replace all of it.
func (r resource) Create(ctx context.Context, _, planned plan.DDL) (*lifecycle.Record[plan.DDL], problem.List) {
	reached, ps := r.Update(ctx, lifecycle.Record[plan.DDL]{}, planned, planned)
	if !ps.HasError() {
		return &reached, ps
	}
	if made := slices.Sorted(maps.Keys(reached.Value.Objects.Content)); len(made) > 0 {
		checks.PartlyCreated.Warnf(&ps, nil, "Created objects stay in the metastore",
			"The metastore now has %s. The next apply adopts each such object, and until then the state does not record it.", catalog.Sample(made))
	}
	return nil, ps
}

// Update goes by the plan's arguments, since the configuration that an apply gets ignores ignore_changes.
func (r resource) Update(ctx context.Context, prior lifecycle.Record[plan.DDL], _, planned plan.DDL) (_ lifecycle.Record[plan.DDL], ps problem.List) {
	prior.Memory = prior.Memory.Applied()
	if planned.Cascade.IsUnknown() { // SettleCascade has left it open, in case nothing changed. An update takes the default.
		planned.Cascade = plan.Set(true)
	}
	a, ps := r.beginApply(ctx, prior, planned)
	if a == nil {
		return prior, ps
	}
	if a.read() {
		if a.checkFence(); a.pair(ctx) {
			a.workOutSteps(ctx)
		}
	}
	if a.report.hasError() {
		return prior, append(a.report.problems(), lifecycle.NoLongerHolds()...)
	}
	if ps.Add(checkAsPlanned(r.veil.shown(a.objects()), planned.Objects.Content)) {
		return prior, ps
	}
	changes := a.lastChanges()
	if !planned.LastChanges.Content.Allows(changes.Content) {
		checks.StalePlan.Errorf(&ps, nil, "The plan is stale",
			"The files or the metastore have changed since the plan. "+
				"They no longer lead to the drops, renames, adoptions and registrations that the plan showed in last_changes. "+
				"Nothing was changed. Plan again.")
		return prior, ps
	}
	planned.LastChanges = changes
	a.report = newReporter(planned) // The plan has given the warnings.
	a.update(ctx)
	if planned.Undeclared.IsUnknown() {
		planned.Undeclared, ps = r.undeclaredBeside(ctx, a.connection.Writer, a.reached, planned)
		a.report.add(ps)
	}
	return a.finish(ctx, prior, planned), a.report.problems()
}

// finish syncs the partitions, and returns the state that the apply has reached.
func (a *applier) finish(ctx context.Context, prior lifecycle.Record[plan.DDL], planned plan.DDL) lifecycle.Record[plan.DDL] {
	a.syncPartitions(ctx, prior.Value.Drift)
	planned.Drift = plan.NoDrift()
	if a.report.hasError() {
		planned.Drift = prior.Value.Drift
	}
	reached := a.reached.record(planned, a.connection.Catalog)
	reached.Memory.Folders = a.foldersOf(a.reached, prior.Memory.Folders)
	if a.report.hasError() {
		reached.Memory.OutsideChanges = prior.Memory.OutsideChanges
	}
	return reached
}

func checkAsPlanned(found, planned map[string]plan.Text) (ps problem.List) {
	both := maps.Clone(found)
	maps.Copy(both, planned)
	maps.DeleteFunc(both, func(id string, _ plan.Text) bool { return found[id].IsSet() && found[id] == planned[id] })
	if len(both) > 0 {
		checks.StalePlan.Errorf(&ps, nil, "The plan is stale",
			"The files, or the tables that their views read, no longer give %s as the plan showed it. "+
				"Nothing was changed. Plan again.", catalog.Sample(slices.Sorted(maps.Keys(both))))
	}
	return ps
}

func (r resource) Delete(ctx context.Context, prior lifecycle.Record[plan.DDL]) problem.List {
	a, ps := r.beginApply(ctx, prior, prior.Value)
	if a == nil {
		return ps
	}
	a.dropAll()
	a.total = len(a.drops)
	a.dropLeavers(ctx)
	return a.report.problems()
}

// An applier carries out a draft. It starts nothing further after an error.
type applier struct {
	*draft
	// Session takes the place of the draft's, whose snapshot the writes would outdate.
	*lifecycle.Session
	connection lifecycle.Connection
	kinds      map[ddl.Kind]objectKind

	mu          sync.Mutex
	reached     members
	done, total int
}

func (r resource) beginApply(ctx context.Context, prior lifecycle.Record[plan.DDL], arguments plan.DDL) (_ *applier, ps problem.List) {
	c, ok := r.ConnectTo(ctx, heldCatalog(prior), &ps)
	if !ok {
		return nil, ps
	}
	d := r.newDraft(arguments, membersOf(prior), func() *writer.Writer { return c.Writer }, newReporter(arguments))
	r.veil.draft = d
	return &applier{draft: d, Session: r.Session, connection: c, kinds: kindsOf(r.Session, nil), reached: maps.Clone(d.held)}, ps
}

// update drops last, so that an apply which fails has dropped as little as it could.
func (a *applier) update(ctx context.Context) {
	for _, m := range a.forgotten {
		delete(a.reached, m.id)
	}
	var changed []*objectStep
	for _, step := range a.steps {
		if step.changes() {
			changed = append(changed, step)
		} else {
			a.confirm(step)
		}
	}
	a.total = len(changed) + len(a.drops)
	apply := func(step *objectStep) { a.applyStep(ctx, step) }
	databases, renames, _ := a.inOrder(changed)
	eachUntilError(ctx, a, a.parallelism(), databases, apply)
	a.dropConstraints(ctx, changed)
	eachUntilError(ctx, a, 1, renames, apply)
	eachUntilError(ctx, a, 1, a.rings, func(ring []*objectStep) { a.turnRing(ctx, ring) })
	for _, stage := range a.sql.Stages() {
		var steps []*objectStep
		for _, o := range stage {
			if step := a.stepOf[o.ID()]; step.changes() && !step.isRename() && o.Kind != ddl.Database {
				steps = append(steps, step)
			}
		}
		eachUntilError(ctx, a, a.parallelism(), steps, apply)
	}
	a.addConstraints(ctx, changed)
	a.dropLeavers(ctx)
}

func eachUntilError[T any](ctx context.Context, a *applier, width int, items []T, do func(T)) {
	inParallel(ctx, width, items, func(item T) {
		if !a.report.hasError() {
			do(item)
		}
	})
	if len(items) > 0 && !a.report.hasError() {
		a.report.failed("finish the apply", context.Cause(ctx))
	}
}

// notesAfterApply returns the notes and the memory of an object that this apply has found in the files.
func (a *applier) notesAfterApply(step *objectStep, memory lifecycle.Memory) (lifecycle.ObjectNotes, lifecycle.Memory) {
	notes := lifecycle.ObjectNotes{Kind: step.declared.Kind, Listed: true, Removals: step.declared.Removals()}
	notes.RegisteredFrom = step.registeredFrom()
	a.noteLineage(step, &notes)
	if step.held != nil && step.action != plan.Replace {
		notes.Partitions = step.held.Partitions
	}
	memory.Owned = a.kinds[notes.Kind].owns(step.declared, memory.Owned).With(ownedConstraints, slotsOf(step.declared.Constraints))
	return notes, memory
}

// confirm notes what the files now own of an object that needs no write.
func (a *applier) confirm(step *objectStep) {
	notes, memory := a.notesAfterApply(step, step.held.Memory)
	notes.Memory, notes.Object = memory, step.held.Object
	a.reached[step.id] = &member{id: step.id, statement: step.statement, origin: step.held.origin, ObjectNotes: &notes}
}

// replace takes one member out of the state that the apply has reached, and puts another in. Either may be nil.
func (a *applier) replace(old, now *member) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if old != nil {
		delete(a.reached, old.id)
	}
	if now != nil {
		a.reached[now.id] = now
	}
}

func (a *applier) progress(ctx context.Context, what string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.done++
	lifecycle.LogProgress(ctx, "%s (%d of %d)", what, a.done, a.total)
}

var actionsDone = map[plan.Action]string{plan.Nothing: "Updated", plan.Create: "Created", plan.Update: "Updated", plan.Replace: "Replaced"}

func (a *applier) applyStep(ctx context.Context, step *objectStep) {
	change, held := a.changeOf(step), step.held
	if step.displaced != nil {
		if dropped := a.makeRoom(ctx, step.displaced, a.switchesFor(a.idsOfLeaver(step.displaced)...)); !dropped {
			return
		}
	}
	if step.action == plan.Replace {
		if dropped := a.makeRoom(ctx, held, change.switches); !dropped {
			return
		}
		change.prior, held = nil, nil
	}
	var memory *lifecycle.Memory
	var ps problem.List
	if step.action == plan.Nothing {
		memory = &step.prior.Memory
	} else {
		memory, ps = a.kinds[step.declared.Kind].write(ctx, change)
	}
	failed := a.report.about(step.declared, ps)
	if failed && held != nil {
		a.replace(held, newMember(heldObject{Value: step.prior.Value, Memory: *memory}, *held.ObjectNotes))
		return
	}
	if memory == nil {
		return
	}
	// Constraints are recorded before they are added. If that fails, the next refresh finds them missing.
	notes, owning := a.notesAfterApply(step, *memory)
	reached := withParts(step.planned, &ddl.Object{Constraints: step.planned.Constraints})
	if !failed {
		reached.Partitions, notes.Partitions = a.writePartitions(ctx, step, owning, notes.Partitions)
		a.writePartitionFormats(ctx, step, reached)
	}
	a.replace(held, newMember(heldObject{Value: reached, Memory: owning}, notes))
	if step.isTakeover() {
		a.progress(ctx, "Took over "+step.id)
	} else if !failed {
		a.progress(ctx, actionsDone[step.action]+" "+step.id)
	}
}

// makeRoom drops a member whose id the files declare again.
func (a *applier) makeRoom(ctx context.Context, m *member, with switches) bool {
	defer a.Run().Suspend(m.key())()
	return a.drop(ctx, m, with)
}

func (a *applier) drop(ctx context.Context, m *member, with switches) bool {
	prior, ps := m.recall()
	if prior != nil && len(prior.Value.Partitions) > 0 {
		ps.Add(a.dropPartitions(ctx, m, *prior, with))
	}
	if prior != nil && !ps.HasError() {
		ps.Add(a.kinds[prior.Value.Kind].drop(ctx, *prior, with))
	}
	if a.report.about(nil, ps) {
		return false
	}
	a.replace(m, nil)
	return true
}

func (a *applier) dropLeavers(ctx context.Context) {
	drop := func(m *member) {
		if a.drop(ctx, m, a.switchesFor(a.idsOfLeaver(m)...)) {
			a.progress(ctx, "Dropped "+m.id)
		}
	}
	contents, databases := splitDatabases(a.drops)
	constrained, others := split(contents, (*member).hasConstraints)
	// Their drops delete each other's foreign keys, and so would deadlock in the server's SQL database.
	eachUntilError(ctx, a, 1, constrained, drop)
	eachUntilError(ctx, a, a.parallelism(), others, drop)
	eachUntilError(ctx, a, a.parallelism(), databases, drop)
}
