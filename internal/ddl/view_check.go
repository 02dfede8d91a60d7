package ddl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl/query"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

// Check holds the query against its sources, and the view's columns against the query. What was wrong before the run only warns.
// A column whose name or type is empty is not known yet.
func (v LoneView) Check(columns []catalog.Column, in Surroundings) (ps problem.List) {
	o := v.object
	v.past.before = in.Before
	result := o.examine(in.Now)
	ofQuery, ofColumns := v.queryFaults(result, in), v.columnFaults(result, columns, false)
	var standing []query.Fault
	if !v.past.hasQuery {
		ps = v.checkNewQuery(in)
	} else if len(ofQuery)+len(ofColumns) > 0 {
		was := o.examine(in.Before)
		standing = slices.Concat(was.Faults, was.Refusals)
		if !v.past.view.RunsInANSIMode() {
			standing = append(standing, v.columnFaults(was, v.past.view.Columns, false)...)
		} else if catalog.SameTypes(columns, v.past.view.Columns) { // Other types end that mode, and what it has let pass.
			ofColumns = v.columnFaults(result, columns, sameOutputs(result, was))
			standing = append(standing, v.columnFaults(was, v.past.view.Columns, true)...)
		}
	}
	report := func(check problem.Check, attribute, summary string, faults []query.Fault) {
		switch fresh := beyond(faults, standing); {
		case len(fresh) > 0 && v.past.hasQuery && catalog.SameColumns(columns, v.past.view.Columns):
			check.Errorf(&ps, problem.Path{attribute}, summary, "%s %s.", v.describe(fresh), thePlanBreaksIt)
		case len(fresh) > 0:
			check.Errorf(&ps, problem.Path{attribute}, summary, "%s", v.describe(fresh))
		case len(faults) > 0:
			check.Warnf(&ps, problem.Path{attribute}, summary, "%s", v.describe(faults))
		}
	}
	report(checks.ViewQuery, "sql", queryFails, ofQuery)
	report(checks.ViewOutputs, "columns", "The columns do not fit the query", ofColumns)
	return ps
}

// checkNewQuery has the findings that are not repeated for a query that stays.
func (v LoneView) checkNewQuery(in Surroundings) (ps problem.List) {
	o := v.object
	if o.engines.Among(o.Table.Dialect.Engines()) == engines.None {
		return nil
	}
	findings := o.Unchecked()
	if o.Table.Dialect == catalog.HiveDialect && o.query.Unread() == nil {
		isFunction := func(id string) bool { return DatabaseOf(id) != "default" && in.HasFunction(KeyOf(functionID(id))) }
		findings = append(findings, o.bareFunctions(o.query.BareCallsOfCatalog(), isFunction)...)
	}
	for _, f := range findings {
		f.Check.Errorf(&ps, problem.Path{"sql"}, f.Summary, "At %s: %s.", f.Position, f.Detail).Warning = f.Warning
	}
	return ps
}

// Recheck is for a view that was planned before another resource changed what it reads. in.Before is what the view saw.
// isWritten says that the plan writes columns which it has worked out from that.
func (v LoneView) Recheck(columns []catalog.Column, isWritten bool, in Surroundings) (ps problem.List) {
	o := v.object
	result, was := o.examine(in.Now), o.examine(in.Before)
	ofQuery, ofColumns := v.freshFaults(result, was, columns, in)
	const inOrder = "If the view's columns are worked out from its query, have the view's resource refer to this resource, " +
		"or name this resource in its depends_on. The view then follows the change."
	switch {
	case len(ofQuery) > 0:
		checks.ViewQuery.Errorf(&ps, nil, "The change would break a view", "The query of %s would fail. %s Change or remove the view too.", o.viewID(), v.describe(ofQuery))
	case len(ofColumns) > 0:
		checks.ViewOutputs.Errorf(&ps, nil, "The change would break a view's columns",
			"The columns of %s would not fit its query. %s Change the view's columns too. %s", o.viewID(), v.describe(ofColumns), inOrder)
	case isWritten && !sameOutputs(result, was):
		checks.ViewOutputs.Errorf(&ps, nil, "A view was planned before its table",
			"The plan of %s has the view's columns as they were before this change. %s", o.viewID(), inOrder)
	}
	return ps
}

// Breakage is for a stored view that no resource manages. It returns the first way in which the run would break that, or "".
func (v LoneView) Breakage(in Surroundings) string {
	o := v.object
	ofQuery, ofColumns := v.freshFaults(o.examine(in.Now), o.examine(in.Before), o.Table.Columns, in)
	switch {
	case len(ofQuery) > 0:
		return ofQuery[0].Message
	case len(ofColumns) > 0:
		return "its query would no longer give the columns, or the types, that are stored with it"
	}
	return ""
}

// freshFaults returns those that a view has with one result of its query, and did not have with an earlier one.
func (v LoneView) freshFaults(result, was query.Result, columns []catalog.Column, in Surroundings) (ofQuery, ofColumns []query.Fault) {
	standing := slices.Concat(was.Faults, was.Refusals, v.columnFaults(was, columns, false))
	return beyond(v.queryFaults(result, in), standing), beyond(v.columnFaults(result, columns, false), standing)
}

func (v LoneView) queryFaults(result query.Result, in Surroundings) []query.Fault {
	o := v.object
	return concerning(o.engines, slices.Concat(o.failingAll(result.Faults), result.Refusals, o.missingFunctions(result.Calls, o.engines, in.HasFunction, in.Now)))
}

func outputsNamed(result query.Result, name string) []query.Column {
	return slices.DeleteFunc(slices.Clone(result.Columns), func(output query.Column) bool { return !catalog.SameName(output.Name, name) })
}

// columnFaults finds the columns for which the query gives no value, or one that engines would not convert.
// Spark finds an output by its name, and Trino wants them all in order. Hive reads no stored type.
func (v LoneView) columnFaults(result query.Result, columns []catalog.Column, sparesComputed bool) (faults []query.Fault) {
	o := v.object
	if len(result.Faults) > 0 || o.query.Unread() != nil || columns == nil {
		return nil
	}
	fail := func(by engines.Set, offset int, format string, args ...any) {
		faults = append(faults, query.Fault{Offset: offset, Engines: by, Message: fmt.Sprintf(format, args...)})
	}
	readers, isTrinos := o.Table.Dialect.Engines(), o.isTrinoView()
	if isTrinos && result.Unknown != nil {
		return nil
	} else if isTrinos && len(columns) != len(result.Columns) {
		fail(readers, 0, "the view has %d columns, and its query returns %d", len(columns), len(result.Columns))
		return concerning(o.engines, faults)
	}
	wanted := o.Table
	wanted.Columns = columns
	names, byPosition := catalog.Stored(v.past.view).OutputNames(wanted), result.Unknown == nil && v.readsByPosition(result, columns)
	hasUnnamed := len(outputsNamed(result, "")) > 0
	for i, column := range columns {
		var found []query.Column
		if !byPosition && !isTrinos {
			found = outputsNamed(result, names[i])
		} else if output := result.Columns[i]; byPosition || catalog.SameName(output.Name, column.Name) {
			found = append(found, output)
		}
		switch {
		case column.Name == "", len(found) == 0 && (result.Unknown != nil || hasUnnamed && mayBeMadeUp(names[i])):
		case len(found) == 0:
			fail(readers, result.Columns[min(i, len(result.Columns)-1)].Offset, "the query returns nothing named %.200s; name its output with AS", names[i])
		case len(found) > 1:
			fail(readers, found[1].Offset, "the query returns several columns named %.200s; name the others differently", names[i])
		case column.Type != "" && (!sparesComputed || !found[0].IsComputed()) && !found[0].Fits(o.asStored(column).Type):
			fail(readers&^engines.Hive, found[0].Offset, "%.200s is stated as %.200s, and the query gives %.200s, "+
				"which is not converted to the stated type; state the query's type, write a CAST, or leave columns out",
				column.Name, column.Type, cmp.Or(found[0].Type, found[0].Given.String()))
		}
	}
	return concerning(o.engines, faults)
}

// mayBeMadeUp reports whether an engine could have given this name to an output without one, as Hive gives _c0 and Spark sum(fare).
func mayBeMadeUp(name string) bool {
	return strings.HasPrefix(name, "_c") || strings.ContainsAny(name, "( ") || strings.Trim(name, "0123456789.") == ""
}
