package sqlfiles

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/problem"
)

// resolveViews types each view from its tables as this run leaves them.
func (d *draft) resolveViews(ctx context.Context) {
	d.PlanViews(func(leaveWord func(*lifecycle.PlannedView, []catalog.Key)) {
		outside := d.findSources(ctx)
		d.report.inFiles(withoutStandIns(d.sql.ResolveViews(outside, d.Before(ctx))))
		for _, o := range d.sql.Objects {
			if o.Kind != ddl.View || d.sql.IsUnread(o.ID()) {
				continue
			}
			view, was := o.AsLone(), outside[o.ID()].Table
			reads := slices.DeleteFunc(slices.Concat(view.Tables(), view.Functions()), func(key catalog.Key) bool {
				return d.stepOf[ddl.IDOf(key)] != nil || d.held[ddl.IDOf(key)] != nil
			})
			if len(reads) > 0 {
				leaveWord(&lifecycle.PlannedView{
					View: view, Columns: o.Table.Columns, Saw: d.sql.Sources(outside), Waivers: d.report.waivers.For(o.ID()),
					IsWritten: was.SQL != o.Table.SQL || !catalog.SameTypes(was.Columns, o.Table.Columns),
				}, reads)
			}
		}
	})
}

// findSources returns what the views need from beyond the files, and withholds what is not known yet.
func (d *draft) findSources(ctx context.Context) ddl.Tables {
	gone, sources := map[string]bool{}, ddl.Tables{}
	for _, m := range d.drops {
		if gone[m.id] = true; m.Kind == ddl.Function {
			sources[m.id] = ddl.Source{Dropped: true}
		}
	}
	for _, step := range d.renames {
		gone[step.held.id] = d.stepOf[step.held.id] == nil
	}
	var ids []string
	var keys []catalog.Key
	for _, id := range d.sql.Lookups() {
		switch step := d.stepOf[id]; {
		case gone[id] && step == nil:
			sources[id] = ddl.Source{Dropped: true}
		case gone[id]: // The files declare its successor.
		case step == nil || step.held == nil:
			ids, keys = append(ids, id), append(keys, ddl.KeyOf(id))
		case step.held.Kind != ddl.View:
			ids, keys = append(ids, id), append(keys, step.held.key())
		default:
			sources[id] = ddl.Source{Table: d.heldView(step.held)}
		}
	}
	d.fetch(ctx, d.snapshot.Read, keys)
	var ps problem.List
	for i, id := range ids {
		find, isDeclared := d.Source, d.stepOf[id] != nil
		if isDeclared {
			find = d.StoredSource
		}
		switch source, presence := find(ctx, keys[i], &ps); {
		case presence == lifecycle.Present:
			sources[id] = source
		case presence == lifecycle.Pending && !isDeclared:
			d.sql.Withhold(id)
		}
	}
	d.report.add(ps)
	return sources
}

// heldView returns a member's query and columns. Most are as the refresh has just read them, which is cheaper than to parse the statement.
func (d *draft) heldView(m *member) catalog.Table {
	if stored, isNoted := d.Noted(m.key()); isNoted && d.HasRefreshed() && strings.HasSuffix(m.statement, "\nAS\n"+stored.SQL) {
		return stored.AsDeclared()
	}
	if view, _ := m.recall(); view != nil {
		return view.Value.Table
	}
	return catalog.Table{} // The step itself reports one that is damaged.
}

// checkOtherViews holds the views of other resources against what the files change.
func (d *draft) checkOtherViews(ctx context.Context, changed []*objectStep, formerKeys []catalog.Key) {
	keys := slices.Clone(formerKeys)
	for _, step := range changed {
		keys = append(keys, step.key())
	}
	d.report.add(d.CheckViewsOf(ctx, keys...))
	if !d.isReplanned && !d.report.hasError() {
		d.report.add(d.WarnOfOtherViews(ctx, formerKeys...))
	}
}

// checkCircles finds the circles that lead through a view outside the files. The reader of the files finds the others.
func (d *draft) checkCircles(ctx context.Context, changed []*objectStep) {
	isNew := func(key catalog.Key) bool { step := d.stepOf[key.String()]; return step != nil && step.hasNewQuery() }
	if !slices.ContainsFunc(changed, (*objectStep).hasNewQuery) {
		return
	}
	known := lifecycle.ViewReads{}
	for _, o := range d.sql.Objects {
		if known[ddl.KeyOf(o.ID())] = nil; o.Kind == ddl.View {
			known[ddl.KeyOf(o.ID())] = o.AsLone().Tables()
		}
	}
	for _, id := range d.sql.Lookups() {
		if d.stepOf[id] != nil {
			continue
		}
		circle := d.Circle(ctx, ddl.KeyOf(id), known)
		if at := slices.IndexFunc(circle, isNew); at >= 0 {
			d.report.about(d.stepOf[circle[at].String()].declared, lifecycle.RefuseCircle(slices.Concat(circle[at:], circle[:at])))
		}
	}
}

// hasNewQuery reports whether a step gives a view a query that the metastore does not have under its name.
func (s *objectStep) hasNewQuery() bool {
	return s.changes() && s.declared.Kind == ddl.View &&
		(s.prior == nil || s.isRename() || !catalog.SameSQL(s.prior.Value.Table.SQL, s.declared.Table.SQL))
}
