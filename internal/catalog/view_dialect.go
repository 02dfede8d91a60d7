package catalog

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/remedy"
)

// A Dialect is the SQL that a view is written in, and with it the form in which it is stored.
type Dialect uint8

// The dialects. Spark's views are Hive's. Private state holds their numbers, so a new one comes last.
const (
	HiveDialect Dialect = iota
	TrinoDialect
)

var dialectNames = []string{HiveDialect: "hive", TrinoDialect: "trino"}

func (d Dialect) String() string { return dialectNames[d] }

// DialectNamed takes a name in any letter case. For an unknown one it returns Hive's, and false.
func DialectNamed(name string) (Dialect, bool) {
	if strings.EqualFold(name, TrinoDialect.String()) {
		return TrinoDialect, true
	}
	return HiveDialect, strings.EqualFold(name, HiveDialect.String())
}

// trinoStamps say which query of Trino or its forebear made a table, view or partition. They change when a job makes it anew.
var trinoStamps = []string{"trino_version", "trino_query_id", "presto_version", "presto_query_id"}

// trinoMarks are the parameters that Trino and its forebear put on their views.
var trinoMarks = append([]string{trinoViewParameter, "trino_created_by"}, trinoStamps...)

// asTrinoView returns the parts of a declared view that go into Trino's definition.
func (t Table) asTrinoView() TrinoView {
	return TrinoView{SQL: t.SQL, Comment: t.Comment, Columns: t.Columns, Catalog: t.DefaultCatalog, Schema: t.DefaultSchema, RunAsInvoker: t.RunAsInvoker}
}

// declaredInTrino returns a stored view with Trino's definition in place of what stands in for it, if it has one that can be read.
func (t StoredTable) declaredInTrino() (Table, bool) {
	if !t.IsTrinoView() {
		return Table{}, false
	}
	v, err := t.TrinoView()
	declared := Table(t.Fields)
	declared.Dialect, declared.SQL, declared.Comment, declared.Columns = TrinoDialect, v.SQL, v.Comment, v.Columns
	declared.DefaultCatalog, declared.DefaultSchema, declared.RunAsInvoker = v.Catalog, v.Schema, v.RunAsInvoker
	return declared, err == nil
}

// checkDefinition checks a declared view's query and columns, which only its dialect can judge.
func (t Table) checkDefinition(limits *Limits) (ps problem.List) {
	if t.Dialect == TrinoDialect {
		ps = t.asTrinoView().Validate()
	} else {
		checkSQL(&ps, t.SQL)
		checkColumns(&ps, t.withoutSparksOwn().Columns, limits, nameSeparators)
		onlyForTrino := func(attribute string, isSet bool) {
			if isSet {
				checks.ViewDialect.Errorf(&ps, problem.Path{attribute}, "Only for Trino's views",
					`A view in Hive's form has no %s. Leave it out, or set dialect = "trino".`, attribute)
			}
		}
		onlyForTrino("default_catalog", t.DefaultCatalog != "")
		onlyForTrino("default_schema", t.DefaultSchema != "")
		onlyForTrino("run_as_invoker", t.RunAsInvoker)
	}
	for _, key := range trinoMarks {
		if value, set := t.Parameters[key]; set && (t.Dialect == TrinoDialect || key == trinoViewParameter && isTrue(value)) {
			checks.ReservedParameter.Errorf(&ps, problem.Path{"parameters", problem.MapKey(key)}, "Reserved parameter",
				`Remove %q: it is one of Trino's marks on its views.`, key).Advise(remedy.TrinoDialect)
		}
	}
	return restingOnDialect(ps)
}

func restingOnDialect(ps problem.List) problem.List {
	for i := range ps {
		ps[i].Needs = append(slices.Clone(ps[i].Needs), problem.Path{"dialect"})
	}
	return ps
}

// involvesTrino reports whether the shown view is in Trino's form, or is to be.
func (c TableChange) involvesTrino(shown Table) bool {
	return shown.Dialect == TrinoDialect || c.After.Dialect == TrinoDialect
}

// applyWithTrino is [TableChange.Apply] for a view that has Trino's form before or after.
func (c TableChange) applyWithTrino(current StoredTable, shown Table) StoredTable {
	wanted := c.merge(shown)
	current.Database, current.Name, current.Owner = wanted.Database, wanted.Name, wanted.Owner
	current.Parameters = mergeParameters(current.Parameters, c.Before.Parameters, c.After.Parameters)
	after := c.After.asTrinoView()
	after.Comment = wanted.Comment

	if shown.Dialect == c.After.Dialect {
		view := shown.asTrinoView().changed(c.Before.asTrinoView(), c.After.asTrinoView())
		if wanted.Owner == shown.Owner && len(view.Differences(shown.asTrinoView())) == 0 {
			return current
		}
		return current.WithTrinoView(view)
	}
	// What an engine noted about the old definition would mislead about the new.
	maps.DeleteFunc(current.Parameters, func(key, _ string) bool {
		_, declared := c.After.Parameters[key]
		return !declared && key != DDLTimeParameter && (IsVolatileParameter(key) || slices.Contains(trinoMarks, key))
	})
	if c.After.Dialect == TrinoDialect {
		return current.WithTrinoView(after)
	}
	current.SQL, current.Comment, current.Columns = CanonicalSQL(after.SQL), after.Comment, storedColumns(nil, after.Columns)
	current.finishForSpark(shown, c.After, c.After.Qualified)
	return current
}

// changed returns v with the parts that differ from before to after, unless it has them in some spelling.
func (v TrinoView) changed(before, after TrinoView) TrinoView {
	pending := v.Differences(after)
	for _, attribute := range before.Differences(after) {
		if !slices.Contains(pending, attribute) {
			continue
		}
		switch attribute {
		case "sql":
			v.SQL = after.SQL
		case "comment":
			v.Comment = after.Comment
		case "columns":
			v.Columns = after.Columns
		case "default_catalog":
			v.Catalog = after.Catalog
		case "default_schema":
			v.Schema = after.Schema
		case "run_as_invoker":
			v.RunAsInvoker = after.RunAsInvoker
		}
	}
	return v
}

// checkWithTrino is the part of [TableChange.Check] for a view that has Trino's form before or after.
func (c TableChange) checkWithTrino(current StoredTable, shown Table, listed engines.Listed) (ps problem.List) {
	at := problem.Path{"dialect"}
	switch {
	case shown.Dialect == c.After.Dialect:
		// The configuration may hold only one of the two.
		wanted := c.Apply(current).AsDeclared().asTrinoView()
		wanted.checkDefaults(&ps)
	case c.Before.Dialect == c.After.Dialect:
		checks.StalePlan.Errorf(&ps, at, "Dialect changed since the plan",
			"Someone has stored %s in the dialect %q, and this update would undo a change that the plan did not show. Plan again.",
			current.ID(), shown.Dialect)
	case listed.Among(shown.Dialect.Engines()) == engines.None:
	case c.After.Dialect == TrinoDialect:
		checks.ViewReaders.Warnf(&ps, at, "Other engines lose the view",
			"Once %s is in Trino's form, Spark and Hive cannot query it.", current.ID())
	default:
		checks.ViewReaders.Warnf(&ps, at, "Trino may lose the view",
			"Once %s is in Hive's form, Trino can query it only through a catalog with hive.hive-views.enabled=true.", current.ID())
	}
	return restingOnDialect(ps)
}
