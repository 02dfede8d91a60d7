package sqlfiles

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/writer"
)

func (r resource) Plan(ctx context.Context, proposal lifecycle.Proposal[plan.DDL]) (lifecycle.Planned[plan.DDL], problem.List) {
	planned, ps := r.planObjects(ctx, proposal)
	if proposal.State != nil {
		planned.Value = planned.Value.SettleCascade(proposal.Config, *proposal.State)
	}
	return planned, ps
}

func (r resource) planObjects(ctx context.Context, proposal lifecycle.Proposal[plan.DDL]) (_ lifecycle.Planned[plan.DDL], ps problem.List) {
	config := proposal.Config.WithDefaults()
	config.ID, config.Objects = plan.Unknown[string](), plan.Unknown[map[string]plan.Text]()
	config.LastChanges, config.Drift = plan.Unknown[plan.DDLChanges](), plan.Unknown[map[string]plan.List[string]]()
	config.Undeclared = plan.Unknown[[]plan.Text]()
	var drift plan.Map[[]plan.Text]
	// The plan of a create remembers nothing, so the Delete of a tainted resource drops nothing, and the create takes it over.
	planned, held := lifecycle.Planned[plan.DDL]{Value: config}, members{}
	if proposal.State != nil {
		planned.Memory, held = proposal.Memory, membersOf(lifecycle.Record[plan.DDL]{Value: *proposal.State, Memory: proposal.Memory})
		planned.Memory.PlannedFrom, _ = proposal.State.Key()
		drift = proposal.State.Drift
	} else if proposal.Memory.IsReplacement() {
		checks.ReplaceAll.Errorf(&ps, nil, "The resource is not replaced as a whole",
			"Replacing the resource would drop every object in it. "+
				"Plan without -replace or replace_triggered_by, since any plan repairs what differs from the files.")
		return planned, ps
	}
	r.NoteDeclared()
	if argument := config.UnknownScope(); argument != "" {
		return planned, cannotSayWhatIsDropped(held, problem.Path{argument}, argument+" is")
	}
	report := newReporter(config)
	d := r.newDraft(config, held, r.serverOnDemand(ctx, report), report)
	r.veil.draft = d
	d.namesDialect = proposal.Config.Dialect.IsSet()
	d.isReplanned = proposal.Applying
	if !d.read() {
		return planned, report.problems()
	}
	if d.checkFence(); !d.pair(ctx) {
		return planned, report.problems()
	}
	r.Run().NoteForgotten(keysOf(d.forgotten)...)
	if slices.ContainsFunc(d.steps, func(step *objectStep) bool { return hasStandIn(step.id) }) {
		report.add(cannotSayWhatIsDropped(held, problem.Path{"variables"}, "the names of some objects are"))
		return planned, report.problems()
	}
	d.workOutSteps(ctx)
	// If the files have an error, an object that seems to have left them may only be unreadable.
	filesHaveErrors := report.hasError()
	unreached := d.undeclaredTargets(ctx) // The checks hide each table whose name passes to another.
	d.check(ctx)
	d.checkForget()
	d.checkPurges()
	report.inFiles(unreached)
	// An apply compares in any case, and once is enough.
	syncs := !proposal.Applying && d.checkSyncs(ctx, r.Session, drift)
	if !filesHaveErrors {
		d.checkBrake(planned.Memory.Folders)
	}
	planned.Value = config.WithObjects(d.objects())
	planned.Value.LastChanges, planned.Value.Drift = d.lastChanges(), d.plannedDrift()
	planned.Value.Undeclared = d.plannedUndeclared(proposal.State, planned.Value.LastChanges.Content)
	report.add(d.warnOfUndone(planned.Memory.OutsideChanges))
	if !d.isReplanned {
		report.add(r.warnOfUndeclared(ctx, d, proposal.State))
	}
	if slices.ContainsFunc(d.steps, d.showsNoDifference) {
		planned.Value.ID = plan.Unknown[string]() // Terraform applies only what shows a difference.
	}
	// An apply plans again without a refresh, and must then keep to the arguments that the first plan showed.
	if proposal.State != nil && r.HasRefreshed() && d.isEmpty() && !syncs && config.MayKeep(*proposal.State) {
		planned.Value = *proposal.State
	} else {
		d.explain()
	}
	return planned, report.problems()
}

func (r resource) serverOnDemand(ctx context.Context, report *reporter) func() *writer.Writer {
	return func() *writer.Writer {
		var ps problem.List
		live, ok := r.ServerForPlan(ctx, &ps)
		report.add(ps)
		if !ok {
			return nil
		}
		return live.Writer
	}
}

func cannotSayWhatIsDropped(held members, at problem.Path, subject string) (ps problem.List) {
	if len(held) > 0 {
		checks.DropsUnknown.Errorf(&ps, at, "The plan cannot say what is dropped",
			"An apply drops only what its plan showed, and %s not known until apply. "+
				"First apply the resources from which the unknown values come, with -target.", subject)
	}
	return ps
}

// showsNoDifference reports whether a step writes, while its id keeps its statement. So it is when two tables that are alike swap names.
func (d *draft) showsNoDifference(step *objectStep) bool {
	return step.isUnfinished() || step.changes() && d.held[step.id] != nil && d.held[step.id].statement == step.statement
}

// isEmpty reports whether an apply would have nothing to do.
func (d *draft) isEmpty() bool {
	return len(d.drops) == 0 &&
		!slices.ContainsFunc(d.forgotten, func(m *member) bool { return !m.Unexported }) &&
		!slices.ContainsFunc(d.steps, func(step *objectStep) bool { return step.changes() || step.statement == "" })
}

// explain says what Terraform's summary of one changed resource does not.
func (d *draft) explain() {
	changes := d.changes()
	sorted := func(byID map[string]string) []string { return slices.Sorted(maps.Keys(byID)) }
	var renamed []string
	for _, from := range sorted(changes.renamed) {
		renamed = append(renamed, from+" to "+changes.renamed[from])
	}
	var columns, renewed []string
	for _, step := range d.steps {
		if step.renewsRecord && !step.movesFields() && step.statement == step.held.statement {
			renewed = append(renewed, step.id)
		}
		if step.changes() && step.movesFields() {
			for _, rename := range step.fates.Renames() {
				columns = append(columns, step.id+"."+rename)
			}
		}
	}
	var ps problem.List
	say := func(check problem.Check, ids []string, summary, format string) {
		if len(ids) > 0 && !d.report.hasError() {
			check.Warnf(&ps, nil, summary, format, catalog.Sample(ids))
		}
	}
	say(checks.ObjectsDropped, sorted(changes.dropped), "Objects are dropped",
		"The files no longer declare %s, so this plan drops each such object from the metastore. No data file is deleted.")
	say(checks.ObjectsReplaced, sorted(changes.replaced), "Objects are replaced",
		"This plan drops %s from the metastore, and puts another object in its place. No data file is deleted.")
	say(checks.ObjectsRenamed, renamed, "Objects are renamed",
		"This plan renames %s, in place. The diff compares objects by name, and so does not show a rename.")
	say(checks.ColumnsRenamed, columns, "Columns are renamed",
		"This plan renames %s, and each column keeps its values. The diff compares columns by name, and so does not show a rename.")
	say(checks.LineageRenewed, renewed, "The history of some tables has changed",
		"Statements that were run on %s have left the files, as in a squash. "+
			"This plan records the new history, and changes nothing else in those tables.")
	say(checks.ObjectsTakenOver, sorted(changes.takenOver), "Objects are adopted",
		"The metastore already has %s, as the files have it. From this apply on, this resource can change and drop each such object. "+
			"If an object belongs to another team, remove its statement before you apply. "+
			"The argument databases keeps the files out of other teams' databases.")
	d.report.add(append(ps, warnOfForgotten(d.forgotten, d.forget)...))
}

func warnOfForgotten(forgotten []*member, forget plan.IDSet) (ps problem.List) {
	unasked := slices.DeleteFunc(idsOf(forgotten), func(id string) bool { return forget.Has(id).Content })
	if len(unasked) > 0 {
		checks.ObjectsStay.Warnf(&ps, nil, "Objects stay in the metastore",
			"The plan shows %s leaving the state, and Terraform only stops managing each such object. "+
				"The provider never drops the default database, an object outside databases, an object whose statement is skipped, "+
				"or an imported object that no apply has found in the files.", catalog.Sample(unasked))
	}
	return ps
}

func (r resource) PlanDestroy(ctx context.Context, prior lifecycle.Record[plan.DDL]) problem.List {
	report := new(reporter)
	d := r.newDraft(prior.Value, membersOf(prior), r.serverOnDemand(ctx, report), report)
	d.dropAll()
	r.Run().NoteForgotten(keysOf(d.forgotten)...)
	if d.fetch(ctx, d.snapshot.Read, keysOf(d.drops)) {
		kinds := kindsOf(d.Session, nil)
		contents, databases := splitDatabases(d.drops)
		for _, group := range [][]*member{contents, databases} {
			inParallel(ctx, d.parallelism(), group, func(m *member) { d.checkDrop(ctx, kinds, m) })
		}
		if !report.hasError() {
			report.add(d.WarnOfOtherViews(ctx, keysOf(contents)...))
		}
	}
	report.failed("plan the objects", ctx.Err())
	d.checkForget()
	report.add(warnOfForgotten(d.forgotten, d.forget))
	return report.problems()
}
