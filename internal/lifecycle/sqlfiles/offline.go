package sqlfiles

import (
	"context"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/writer"
)

// This file has no checks of its own. It plans the creation of all that the files declare, in a session of
// [lifecycle.NewOfflineSession], and hands on what that plan finds.

// A Finding is a problem at its place in the files. One of the paths or of another argument has no place.
// Its Detail includes the advice.
type Finding struct {
	ddl.Position
	problem.Problem
}

// Check returns each finding by itself, in the order of the files. The arguments must be known and valid.
func Check(ctx context.Context, offline *lifecycle.Session, config plan.DDL) []Finding {
	v, found := planOffline(ctx, offline, config)
	var places []ddl.Position
	var ps problem.List
	for _, p := range found.others {
		places, ps = append(places, ddl.Position{}), append(ps, p)
	}
	for _, line := range found.distinctLines() {
		places, ps = append(places, line.at), append(ps, line.Problem)
	}
	for i, p := range ps {
		ps[i].Detail, ps[i].Remedy, ps[i].Alternatives = p.Explanation(problem.Remedy.InSQL), nil, nil
	}
	findings := make([]Finding, len(ps))
	for i, p := range v.conceal(ps, config.VariablesWO) {
		findings[i] = Finding{places[i], p}
	}
	return findings
}

// Validate is Check for terraform validate, which has no state either, but must fail no configuration that a plan would pass.
// A plan accepts an object that is in a bad way already. So only what reading the files finds is an error, and the rest is a warning.
func Validate(ctx context.Context, offline *lifecycle.Session, config plan.DDL) problem.List {
	arguments := withPlaceholders(config, writeOnlyNames(config)).WithDefaults()
	if arguments.UnknownScope() != "" {
		return nil
	}
	read := resource{Session: offline}.newDraft(arguments, nil, func() *writer.Writer { return nil }, newReporter(arguments))
	if read.read() {
		read.checkFence()
	}
	lifecycle.KeepForPlan(offline, read.reading.subject, read.reading)
	certain, proviso := read.report.distinctLines(), "A plan refuses this, unless the metastore already has the object like that."
	if read.hasUnknownValues() { // A value may be any part of a statement, such as a list of columns.
		certain, proviso = nil, "Some variables are not known to terraform validate, so only a plan can tell whether this is an error."
	}

	v, found := planOffline(ctx, offline, config)
	kept, softened := &reporter{others: found.others}, new(reporter)
	for _, line := range found.distinctLines() {
		if _, isCertain := slices.BinarySearchFunc(certain, line, compareLines); isCertain || line.Warning {
			kept.lines = append(kept.lines, line)
		} else {
			softened.lines = append(softened.lines, line)
		}
	}
	warnings := softened.problems().AsWarnings()
	for i := range warnings {
		warnings[i].Detail += "\n\n" + proviso
	}
	return v.conceal(append(kept.problems(), warnings...), config.VariablesWO)
}

// planOffline returns the plan's findings before they are merged, and the veil that must conceal their values.
func planOffline(ctx context.Context, offline *lifecycle.Session, config plan.DDL) (*veil, *reporter) {
	r, _ := veiled{resource{Session: offline}}.beneath(record{})
	r.Plan(ctx, lifecycle.Proposal[plan.DDL]{Config: withPlaceholders(config, writeOnlyNames(config))})
	d := r.veil.draft
	if d == nil { // An argument is not known.
		return r.veil, new(reporter)
	}
	d.warnOfOutsideTables()
	return r.veil, d.report
}

// warnOfOutsideTables points at the views that read something undeclared in the files' own databases, which may be a slip of the pen.
// That a view reads the tables of other databases is usual.
func (d *draft) warnOfOutsideTables() {
	own := map[string]bool{}
	for _, step := range d.steps {
		own[step.key().Database] = true
	}
	for _, step := range d.steps {
		if step.declared == nil || step.declared.Kind != ddl.View || !d.sql.IsUnread(step.id) {
			continue
		}
		var outside []string
		for _, key := range step.declared.AsLone().Tables() {
			if id := ddl.IDOf(key); own[key.Database] && d.stepOf[id] == nil && !slices.Contains(d.sql.Skipped, id) && !hasStandIn(id) {
				outside = append(outside, id)
			}
		}
		if len(outside) > 0 {
			var ps problem.List
			checks.ViewUnchecked.Warnf(&ps, nil, "A view reads what the files do not declare",
				"%s reads %s. Only a plan can check its query, and fails unless the metastore has that.", step.id, catalog.Sample(outside))
			d.report.about(step.declared, ps)
		}
	}
}
