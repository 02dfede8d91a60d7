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
	var lines []reportLine
	for _, p := range found.others {
		if p.Check == checks.SQLFiles { // Its advice is on the paths of a Terraform configuration.
			p.Remedy = nil
		}
		lines = append(lines, reportLine{Problem: p})
	}
	lines = append(lines, found.distinctLines()...)
	ps := make(problem.List, len(lines))
	for i, line := range lines {
		ps[i] = merged([]reportLine{{Problem: line.Problem}}, 1) // That puts the advice where the veil looks.
	}
	findings := make([]Finding, len(ps))
	for i, p := range v.conceal(ps, config.VariablesWO) {
		findings[i] = Finding{lines[i].at, p}
	}
	return findings
}

// Validate is Check for terraform validate, which has no state either, but must fail no configuration that a plan would pass.
// A plan accepts an object that is in a bad way already. So only what reading the files finds is an error, and the rest is a warning.
func Validate(ctx context.Context, offline *lifecycle.Session, config plan.DDL) problem.List {
	if config.UnknownScope() != "" { // The files can be read without these.
		var none plan.DDL
		config.Databases, config.Forget, config.SyncPartitions = none.Databases, none.Forget, none.SyncPartitions
		config.Renamed, config.AppliedThrough = none.Renamed, none.AppliedThrough
	}
	arguments := withPlaceholders(config, writeOnlyNames(config)).WithDefaults()
	if arguments.UnknownScope() != "" {
		return nil
	}
	certain, proviso := certainFindings(offline, arguments)
	v, found := planOffline(ctx, offline, config)
	kept, softened := &reporter{others: found.others}, new(reporter)
	for _, line := range found.distinctLines() {
		if _, isCertain := slices.BinarySearchFunc(certain, line, compareLines); isCertain || line.Warning {
			kept.lines = append(kept.lines, line)
		} else {
			softened.lines = append(softened.lines, line)
		}
	}
	ps := kept.problems()
	for _, p := range softened.problems() {
		p.Check.Warnf(&ps, nil, p.Summary, "%s\n\n%s", p.Detail, proviso)
	}
	return v.conceal(ps, config.VariablesWO)
}

// certainFindings returns those that every plan would have too, and says why a plan may not have any other.
// It leaves its reading of the files to the session's plan.
func certainFindings(offline *lifecycle.Session, arguments plan.DDL) (_ []reportLine, proviso string) {
	d := resource{Session: offline}.newDraft(arguments, nil, func() *writer.Writer { return nil }, newReporter(arguments))
	if d.read() {
		d.checkFence()
	}
	lifecycle.KeepForPlan(offline, d.reading.subject, d.reading)
	if !d.hasUnknownValues() {
		return d.report.distinctLines(), "A plan refuses this, unless the metastore already has the object as the files declare it."
	}
	certain := newReporter(arguments)
	certain.inFiles(slices.DeleteFunc(slices.Clone(d.reading.findings), func(f ddl.Finding) bool { return !f.HoldsForAnyValues }))
	return certain.distinctLines(), "Some variables are not known to terraform validate, so only a plan can tell whether this is an error."
}

// planOffline returns the plan's findings before they are merged, and the veil that must conceal their values.
func planOffline(ctx context.Context, offline *lifecycle.Session, config plan.DDL) (*veil, *reporter) {
	r, _ := veiled{resource{Session: offline}}.beneath(record{})
	r.Plan(ctx, lifecycle.Proposal[plan.DDL]{Config: withPlaceholders(config, writeOnlyNames(config))})
	d := r.veil.draft
	if d == nil { // An argument is not known.
		return r.veil, new(reporter)
	}
	d.warnOfUndeclaredSources()
	return r.veil, d.report
}

// warnOfUndeclaredSources points at the views that use something undeclared in the files' own databases, which may be a slip of the pen.
// That a view reads the tables of other databases is usual.
func (d *draft) warnOfUndeclaredSources() {
	own := map[string]bool{}
	for _, step := range d.steps {
		own[step.key().Database] = true
	}
	for _, step := range d.steps {
		if step.declared == nil || step.declared.Kind != ddl.View {
			continue
		}
		var outside []string
		view := step.declared.AsLone()
		for _, key := range slices.Concat(view.Tables(), view.Functions()) {
			if id := ddl.IDOf(key); own[key.Database] && d.stepOf[id] == nil && !slices.Contains(d.sql.Skipped, id) && !hasStandIn(id) {
				outside = append(outside, id)
			}
		}
		if len(outside) > 0 {
			var ps problem.List
			checks.ViewUnchecked.Warnf(&ps, nil, "A view uses what the files do not declare",
				"%s uses %s. Only a plan can check its query, and the plan fails unless the metastore has each such object.",
				step.id, catalog.Sample(outside))
			d.report.about(step.declared, ps)
		}
	}
}
