package lifecycle

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

func (l sqlLakes) Plan(ctx context.Context, proposal Proposal[plan.DDL]) (_ Planned[plan.DDL], ps problem.List) {
	config := proposal.Config.WithDefaults()
	config.ID, config.Objects = plan.Unknown[string](), plan.Unknown[map[string]plan.Text]()
	// The plan of a create remembers nothing, so the Delete of a tainted lake drops nothing, and the create takes it over.
	planned, held := Planned[plan.DDL]{Value: config}, members{}
	if proposal.State != nil {
		planned.Memory, held = proposal.Memory, membersOf(Record[plan.DDL]{*proposal.State, proposal.Memory})
		planned.Memory.PlannedFrom, _ = proposal.State.Key()
	} else if proposal.Memory.isReplacement() {
		ps.Errorf(nil, "A lake is not replaced as a whole",
			"That would drop every object in it. Plan without -replace or replace_triggered_by: any plan repairs what differs from the files.")
		return planned, ps
	}
	l.declares.Store(true)
	if argument := config.UnknownScope(); argument != "" {
		return planned, cannotSayWhatIsDropped(held, problem.Path{argument}, argument+" is")
	}
	report := new(lakeReport)
	d := l.newDraft(config, held, l.serverOnDemand(ctx, report), report)
	if !d.read() {
		return planned, report.problems()
	}
	if d.pair(); slices.ContainsFunc(d.steps, func(step *objectStep) bool { return hasStandIn(step.id) }) {
		report.add(cannotSayWhatIsDropped(held, problem.Path{"variables"}, "the names of some objects are"))
		return planned, report.problems()
	}
	d.check(d.complete(ctx))
	planned.Value = config.Holding(d.objects())
	// An apply plans again without a refresh, and must then keep to the arguments that the first plan showed.
	if proposal.State != nil && l.refreshed.Load() && d.isEmpty() && config.DestroysAlike(*proposal.State) {
		planned.Value = *proposal.State
	} else {
		d.explain()
	}
	return planned, report.problems()
}

func (l sqlLakes) serverOnDemand(ctx context.Context, report *lakeReport) func() *hmsclient.Client {
	return sync.OnceValue(func() *hmsclient.Client {
		var ps problem.List
		live, ok := l.serverForPlan(ctx, &ps)
		if report.add(ps); !ok {
			return nil
		}
		return live.Client
	})
}

func cannotSayWhatIsDropped(held members, at problem.Path, subject string) (ps problem.List) {
	if len(held) > 0 {
		ps.Errorf(at, "The plan cannot say what is dropped",
			"An apply drops only what its plan showed, and %s not known until apply. First apply what that depends on, with -target.", subject)
	}
	return ps
}

// isEmpty reports whether an apply would have nothing to do.
func (d *lakeDraft) isEmpty() bool {
	return len(d.drops) == 0 &&
		!slices.ContainsFunc(d.forgotten, func(m *member) bool { return !m.Unexported }) &&
		!slices.ContainsFunc(d.steps, func(step *objectStep) bool { return step.changes() || step.statement == "" })
}

// check makes the claims and the checks of every step, in the order of the apply.
func (d *lakeDraft) check(ctx context.Context) {
	// After a slip in the files, what seems to have left them may only be unreadable.
	misread := d.report.hasError()
	var changed []*objectStep
	touched := keysOf(d.drops)
	for _, step := range d.steps {
		if !step.changes() {
			d.claim(step)
			continue
		}
		changed = append(changed, step)
		if d.held[step.id] != nil {
			touched = append(touched, step.key())
		}
		if step.isRename() {
			touched = append(touched, step.held.key())
		}
	}
	if len(changed)+len(d.drops) == 0 || !d.fetch(ctx, (*hmsclient.Snapshot).Read, touched) {
		return
	}
	d.checkDatabasesExist(ctx, changed)
	kinds := kindsOf(d.Session, &lakeUpdate{droppedConstraints: d.checkConstraints(ctx, changed)})
	checkStep := func(step *objectStep) { d.checkStep(ctx, kinds, step) }
	checkDrop := func(m *member) { d.checkDrop(ctx, kinds, m) }
	databases, renames, others := d.inOrder(changed)
	inParallel(ctx, d.parallelism(), databases, checkStep)
	inParallel(ctx, 1, renames, checkStep)
	inParallel(ctx, d.parallelism(), others, checkStep)
	if contents, databases := splitDatabases(d.drops); !misread {
		inParallel(ctx, d.parallelism(), contents, checkDrop)
		inParallel(ctx, d.parallelism(), databases, checkDrop)
	}
	d.report.failed("plan the lake", ctx.Err())
}

// inOrder separates the steps that others wait for.
func (d *lakeDraft) inOrder(steps []*objectStep) (databases, renames, others []*objectStep) {
	for _, step := range steps {
		if step.declared.Kind == ddl.Database {
			databases = append(databases, step)
		} else if !step.isRename() {
			others = append(others, step)
		}
	}
	return databases, slices.DeleteFunc(slices.Clone(d.renames), func(step *objectStep) bool { return !step.changes() }), others
}

// claim stands in for the plan of an object that is not written, or that is not known yet.
func (d *lakeDraft) claim(step *objectStep) {
	key := step.key()
	var ps problem.List
	switch {
	case step.isRename() || step.reusesName || step.displaced != nil: // It is not known yet, and the apply will claim it.
	// The checks of other resources take a database that is created for an empty one.
	case step.held != nil || step.isTakeover() && key == key.Parent():
		ps = d.run.Claim(key, plan.Keeps)
	default:
		ps = d.run.Claim(key, plan.Creates)
	}
	if key != key.Parent() {
		ps.Add(d.run.Claim(key.Parent(), plan.ReliesOn))
	}
	if step.statement == "" {
		ps.Add(d.checkUnknown(step))
	} else if !step.changes() && len(step.declared.Partitions) > 0 {
		ps.Add(d.run.ListPartitions(key, slices.Collect(maps.Keys(step.declared.Partitions))))
	}
	d.report.about(step.declared, ps)
}

// checkUnknown refuses to leave a statement unknown if that could hide a drop.
func (d *lakeDraft) checkUnknown(step *objectStep) problem.List {
	if step.held == nil || step.held.Kind != ddl.Table && step.declared != nil && step.declared.Kind == step.held.Kind || d.report.hasError() {
		return nil
	}
	prior, ps := step.held.recall()
	if prior == nil || step.displaced == nil && step.declared != nil && dropsNothingOf(prior.Value, step.declared) {
		return ps
	}
	return cannotSayWhatIsDropped(d.held, nil, "the statement of "+step.id+", which may replace it or drop partitions, is")
}

func dropsNothingOf(prior, declared *ddl.Object) bool {
	for name := range prior.Partitions {
		if _, kept := declared.Partitions[name]; !kept {
			return false
		}
	}
	return prior.Kind == declared.Kind && slices.EqualFunc(prior.Table.PartitionKeys, declared.Table.PartitionKeys, catalog.Column.SameShape)
}

func (d *lakeDraft) checkDatabasesExist(ctx context.Context, changed []*objectStep) {
	seen := map[catalog.Key]bool{}
	for _, step := range changed {
		database := step.key().Parent()
		if seen[database] || step.held != nil && !step.isRename() || d.stepOf[database.Database] != nil || d.server() == nil {
			continue
		}
		seen[database] = true
		if _, err := d.server().Database(ctx, database.Database); errors.Is(err, hmsclient.ErrNotFound) && !d.run.Has(database, plan.Creates, plan.Arrives) {
			var ps problem.List
			ps.Errorf(nil, "No such database", "The metastore has no database %q.\n"+
				"Add its CREATE DATABASE to the files or, if a resource creates it, name that in depends_on.", database.Database)
			d.report.about(step.declared, ps)
		}
	}
}

func (d *lakeDraft) checkStep(ctx context.Context, kinds map[ddl.Kind]objectKind, step *objectStep) {
	key := step.key()
	if step.displaced != nil {
		d.checkDrop(ctx, kinds, step.displaced)
		d.vacate(key)
	}
	if step.action == plan.Nothing {
		d.claim(step)
	} else if ps := kinds[step.declared.Kind].plan(ctx, d.changeOf(step)); d.report.about(step.declared, ps.Without(catalog.MissingDatabase(key.Database))) {
		return
	}
	d.report.about(step.declared, d.checkPartitions(ctx, step))
	if !step.isRename() || d.stepOf[step.held.id] == nil {
		return
	}
	// The table keeps its directory, which its successor must not get by default.
	if from := step.held.key(); d.server() != nil {
		if stored, err := d.server().Table(ctx, from.Database, from.Table); err == nil && !stored.IsView() {
			d.report.about(step.declared, d.run.Occupy(stored.AsDeclared().Location, key))
		}
	}
	d.vacate(step.held.key())
}

func (d *lakeDraft) vacate(key catalog.Key) {
	d.run.Vacate(key)
	d.snapshot.Hide(key)
}

func (d *lakeDraft) checkDrop(ctx context.Context, kinds map[ddl.Kind]objectKind, m *member) {
	prior, ps := m.recall()
	if prior != nil {
		ps.Add(d.claimPartitionDrops(m, *prior))
		ps.Add(kinds[m.Kind].planDrop(ctx, *prior, d.switchesFor(m.id)))
	}
	var statement ddl.Position
	if d.sql != nil { // A destroy reads no file.
		statement = d.sql.Dropped[m.id]
	}
	d.report.at(statement, ps...)
}

// explain says what Terraform's summary of one changed resource does not.
func (d *lakeDraft) explain() {
	dropped := idsOf(d.drops)
	var replaced, renamed, takenOver []string
	for _, step := range d.steps {
		switch {
		case step.action == plan.Replace:
			replaced = append(replaced, step.held.id)
		case step.isRename():
			renamed = append(renamed, step.held.id+" to "+step.id)
		case step.isTakeover():
			takenOver = append(takenOver, step.id)
		}
		if step.displaced != nil {
			replaced = append(replaced, step.id)
		}
	}
	var ps problem.List
	say := func(ids []string, summary, format string) {
		if len(ids) > 0 && !d.report.hasError() {
			ps.Warnf(nil, summary, format, catalog.Sample(ids))
		}
	}
	say(dropped, "Objects are dropped", "The files no longer declare %s, so this plan drops that from the metastore. No data file is deleted.")
	say(replaced, "Objects are replaced", "This plan drops %s from the metastore, and makes that anew. No data file is deleted.")
	say(renamed, "Objects are renamed", "This plan renames %s, in place. The diff shows a removal and an addition.")
	say(takenOver, "Objects are taken over", "The metastore already has %s, as the files have it. From this apply on, that is this resource's to change and to drop.")
	d.report.add(append(ps, warnOfForgotten(d.forgotten, d.forget)...))
}

func warnOfForgotten(forgotten []*member, forget plan.IDSet) (ps problem.List) {
	unasked := slices.DeleteFunc(idsOf(forgotten), func(id string) bool { return forget.Has(id).Content })
	if len(unasked) > 0 {
		ps.Warnf(nil, "Objects stay in the metastore",
			"The plan shows %s leaving the state, and Terraform only stops tracking that. It never drops the default database, "+
				"an object whose statement is skipped, or an imported one that no apply has found in the files.", catalog.Sample(unasked))
	}
	return ps
}

func (l sqlLakes) PlanDestroy(ctx context.Context, prior Record[plan.DDL]) problem.List {
	report := new(lakeReport)
	d := l.newDraft(prior.Value, membersOf(prior), l.serverOnDemand(ctx, report), report)
	d.drops, d.forgotten = droppable(d.held.sorted(), d.forget)
	if ctx = d.snapshot.Within(ctx); d.fetch(ctx, (*hmsclient.Snapshot).Read, keysOf(d.drops)) {
		kinds := kindsOf(l.Session, nil)
		contents, databases := splitDatabases(d.drops)
		for _, group := range [][]*member{contents, databases} {
			inParallel(ctx, d.parallelism(), group, func(m *member) { d.checkDrop(ctx, kinds, m) })
		}
	}
	report.failed("plan the lake", ctx.Err())
	report.add(warnOfForgotten(d.forgotten, d.forget))
	return report.problems()
}
