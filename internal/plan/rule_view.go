package plan

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// definitionRules are those of the attributes whose meaning depends on a view's dialect.
var definitionRules = map[catalog.Dialect]rules[Table]{
	catalog.HiveDialect: {
		text("sql", func(t *Table) *Text { return &t.SQL }, catalog.SameSQL, alwaysKept),
		hiveColumns,
	},
	catalog.TrinoDialect: {
		text("sql", func(t *Table) *Text { return &t.SQL }, catalog.SameTrinoSQL, alwaysKept),
		whole[Table, []Value[Column]]{
			name: "columns", field: func(t *Table) *List[Column] { return &t.Columns },
			respell: respellColumns(catalog.SameName, catalog.SameTrinoType),
			same:    func(a, b List[Column]) bool { return catalog.SameTrinoColumns(declaredColumns(a), declaredColumns(b)) },
		},
		text("default_catalog", func(t *Table) *Text { return &t.DefaultCatalog }, catalog.SameName, absenceOwned),
		text("default_schema", func(t *Table) *Text { return &t.DefaultSchema }, catalog.SameName, absenceOwned),
		whole[Table, bool]{
			name: "run_as_invoker", field: func(t *Table) *Flag { return &t.RunAsInvoker }, leftOut: absenceOwned,
			same: func(a, b Flag) bool { return a.Content == b.Content },
		},
	},
}

// dialect is Hive's where the attribute is null, as it is in a state of 0.1.0.
func (t Table) dialect() catalog.Dialect {
	dialect, _ := catalog.DialectNamed(t.Dialect.Content)
	return dialect
}

// viewDefinition is the rule of a view's dialect and of all that depends on it. No spelling
// carries over from one dialect to the other: varchar is a type of its own in each.
type viewDefinition struct{}

func (viewDefinition) Plan(planned, state *Table, owned Ownership) {
	inSameDialect := definitionRules[state.dialect()].plan(*planned, *state, owned)
	switch {
	case planned.Dialect.IsUnknown():
		unknownUnless(&planned.SQL, inSameDialect.SQL)
		unknownUnless(&planned.Columns, inSameDialect.Columns)
		unknownUnless(&planned.DefaultCatalog, inSameDialect.DefaultCatalog)
		unknownUnless(&planned.DefaultSchema, inSameDialect.DefaultSchema)
		unknownUnless(&planned.RunAsInvoker, inSameDialect.RunAsInvoker)
	case planned.dialect() != state.dialect():
		planned.Dialect = planned.Dialect.Or(catalog.HiveDialect.String())
	default:
		*planned = inSameDialect
		if planned.Dialect.IsNull() || state.Dialect.IsSet() {
			planned.Dialect = state.Dialect
		}
	}
}

// unknownUnless leaves a value only if it is also the other that a plan may come to.
func unknownUnless[T any](value *Value[T], other Value[T]) {
	if !Equal(*value, other) {
		*value = Unknown[T]()
	}
}

func (viewDefinition) Refresh(state, stored *Table, owned Ownership) {
	if state.dialect() == stored.dialect() {
		*state = definitionRules[state.dialect()].refresh(*state, *stored, owned)
		return
	}
	state.Dialect, state.SQL, state.Columns = stored.Dialect, stored.SQL, stored.Columns
	state.DefaultCatalog, state.DefaultSchema, state.RunAsInvoker = stored.DefaultCatalog, stored.DefaultSchema, stored.RunAsInvoker
}

func (viewDefinition) Own(config *Table, owned, previous Ownership, created bool) {
	if !config.Dialect.IsNull() {
		owned["dialect"] = nil
	}
	for _, r := range definitionRules[config.dialect()] {
		r.Own(config, owned, previous, created)
	}
}

func (viewDefinition) Release(_, _ *Table, _ Ownership) problem.List { return nil }

func (t Table) checkDialect(ps *problem.List) {
	if _, known := catalog.DialectNamed(t.Dialect.Content); t.Dialect.IsSet() && !known {
		checks.ArgumentValue.Errorf(ps, problem.Path{"dialect"}, "Unknown dialect",
			`%.50q is neither "hive", which is Spark's too, nor "trino".`, t.Dialect.Content)
	}
	checkNotEmpty(ps, problem.Path{"default_catalog"}, t.DefaultCatalog)
	checkNotEmpty(ps, problem.Path{"default_schema"}, t.DefaultSchema)
}

// CheckKeepsDialect refuses to take a view from Trino only because its configuration has never named a dialect.
func (p TablePlan) CheckKeepsDialect() (ps problem.List) {
	if p.state.dialect() == catalog.TrinoDialect && p.config.Dialect.IsNull() && !p.owned.has("dialect") {
		checks.ViewDialect.Errorf(&ps, problem.Path{"dialect"}, "The view is Trino's",
			`%s is stored in Trino's form. Set dialect = "trino" to keep that form, or "hive" to rewrite the view in Hive's form.`, p.state.ID.Content)
	}
	return ps
}

// KnowsQuery reports whether all is known that gives a view's query its meaning.
func (t Table) KnowsQuery() bool {
	return !slices.ContainsFunc([]Text{t.Database, t.SQL, t.Dialect, t.DefaultCatalog, t.DefaultSchema}, Text.IsUnknown)
}

// WithDerivedColumns returns the configuration of a view with the columns that its query gives.
// Each keeps the comment that the state has for it, unless the configuration had given that.
func (t Table) WithDerivedColumns(columns []catalog.Column, state *Table, owned Ownership) Table {
	comments := map[string]string{}
	if state != nil && !owned.has("columns") {
		for _, column := range declaredColumns(state.Columns) {
			comments[strings.ToLower(column.Name)] = column.Comment
		}
	}
	columns = slices.Clone(columns)
	for i, column := range columns {
		columns[i].Comment = comments[strings.ToLower(column.Name)]
	}
	t.Columns = ColumnsOf(columns)
	return t
}
