package ddl

import (
	"maps"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl/query"
)

// Lookups returns every id for which ResolveViews may ask, so that they can be fetched together.
func (ds *Declarations) Lookups() []string {
	ids := map[string]bool{}
	for _, o := range ds.Objects {
		if o.Kind != View {
			continue
		}
		ids[o.ID()] = true
		for _, id := range o.query.TableIDs() {
			if used := ds.byID[id]; used == nil || used.Kind == Table && used.Table.Columns == nil {
				ids[id] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(ids))
}

// ResolveViews gives each view its columns, and checks that all that it reads exists. A view sees its tables as all the files leave them.
// Call it once.
//
// outside has what [Declarations.Lookups] asks for: other tables as the run leaves them, and the views themselves as they were.
// It also has the functions that the run drops.
// before finds anything as the metastore has it. It is asked only about a view that seems to differ, and is nil where there is no metastore.
func (ds *Declarations) ResolveViews(outside Tables, before Lookup) Findings {
	if before == nil {
		before = Tables{}.Find
	}
	ds.outside = outside
	var findings Findings
	for _, o := range ds.Objects {
		if o.Kind != View || ds.unread[o.ID()] {
			continue
		}
		if slices.ContainsFunc(o.query.TableIDs(), func(id string) bool { return ds.unread[id] }) {
			ds.unread[o.ID()] = true
			continue
		}
		found := ds.resolve(o, outside, before)
		ds.unread[o.ID()] = found.HasBindingError()
		findings = append(findings, found...)
		if past := ds.countView(o); past != "" {
			ds.stopped = true
			return Findings{o.at.pastLimit("%s", past)}
		}
	}
	return findings.sorted()
}

// Sources finds what the files declare, and else what is outside them.
func (ds *Declarations) Sources(outside Tables) Lookup {
	return func(id string) (Source, bool) {
		switch o := ds.byID[id]; {
		case o == nil:
			return outside.Find(id)
		case o.Kind == Iceberg:
			return Source{Iceberg: o.Iceberg}, true
		case o.Table.Columns != nil || o.Table.ColumnsForSpark() != nil:
			return Source{Table: o.Table}, true
		}
		return Source{Table: outside[id].Table}, true // Its serde has told the metastore the columns.
	}
}

func (ds *Declarations) resolve(o *Object, outside Tables, before Lookup) Findings {
	o.engines = ds.engines
	past, isStandalone := ds.pastOf(o, outside, before)
	result := o.examine(ds.Sources(outside))
	o.Uses, o.refusals, o.calls = result.Uses, result.Refusals, result.Calls
	listed := o.Table.Columns
	outputs, columns, faults := o.workOutColumns(result, listed, past)
	if past.hasQuery && len(result.Faults)+len(result.Refusals) > 0 {
		was := o.examine(before)
		o.brokenByPlan = len(beyond(slices.Concat(result.Faults, result.Refusals), slices.Concat(was.Faults, was.Refusals))) > 0
		if len(result.Faults) > 0 && !o.brokenByPlan && (listed == nil || sameNames(listed, past.view.Columns)) {
			if o.keepBroken(faults, past.view); o.isTrinoView() {
				return o.finishTrinoView(nil)
			}
			return nil
		}
	}
	if len(faults) > 0 {
		return o.asOneFinding(faults)
	}
	for _, output := range outputs[min(len(o.columnPlaces), len(outputs)):] {
		o.columnPlaces = append(o.columnPlaces, o.queryPlace(output.Offset))
	}
	if o.Table.Columns = columns; !o.isTrinoView() {
		o.ExpandedSQL = expandedSQL(o.Table, outputs, columns)
	}
	if isStandalone && slices.EqualFunc(columns, past.view.Columns, catalog.Column.SameShape) {
		o.Table.SQL = CanonicalQuery(past.view)
	}
	if o.isTrinoView() {
		return o.finishTrinoView(outputs)
	}
	return o.Findings(o.Table.Validate())
}

func sameNames(a, b []catalog.Column) bool {
	return slices.EqualFunc(a, b, func(a, b catalog.Column) bool { return catalog.SameName(a.Name, b.Name) })
}

// keepBroken leaves a view as it is stored, whose tables had lost something that it reads before this plan.
func (o *Object) keepBroken(faults []query.Fault, stored catalog.Table) {
	listed := o.Table.Columns
	o.Table.Columns, o.isBroken = slices.Clone(stored.Columns), true
	for i := range o.Table.Columns {
		if o.Table.Columns[i].Comment = ""; listed != nil {
			o.Table.Columns[i].Comment = listed[i].Comment
		}
	}
	o.refusals = slices.Concat(o.refusals, o.failingAll(faults))
}

// IsBroken reports whether a view stays as it is stored, although it reads something that does not exist.
func (o *Object) IsBroken() bool { return o.isBroken }

// IsBrokenByPlan reports whether a view keeps its query, and the plan changes its tables so that engines would fail on that.
func (o *Object) IsBrokenByPlan() bool { return o.brokenByPlan }

// pastOf also reports whether the declared query is not the stored one itself, but the form in which an export writes that.
func (ds *Declarations) pastOf(o *Object, outside Tables, before Lookup) (past viewPast, isStandalone bool) {
	past.before = before
	for _, id := range append([]string{o.ID()}, o.FormerIDs...) {
		view := outside[id].Table
		if view.Type != catalog.VirtualView || view.Dialect != o.Table.Dialect || view.Dialect == catalog.HiveDialect && !catalog.Stored(view).IsPlainView() {
			continue
		}
		if view.SQL == o.Table.SQL || CanonicalQuery(view) == o.Table.SQL {
			return viewPast{view, true, before}, false
		}
		if stored, found := before(view.ID()); found && standaloneQuery(stored.Table, ds.hasFunction, ds.Sources(outside)) == o.Table.SQL {
			return viewPast{view, true, before}, true
		}
		if past.view.Columns == nil {
			past.view = view
		}
	}
	return past, false
}

func (ds *Declarations) hasFunction(id string) bool { return ds.byID[functionID(id)] != nil }
