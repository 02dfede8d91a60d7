package sqlfiles

import (
	"cmp"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/plan"
)

type databaseTranslation struct{}

func (databaseTranslation) Configure(o *ddl.Object, with switches) plan.Database {
	d := plan.DatabaseOf(o.Database)
	d.WarnOnly, d.ForceDestroy = with.warnOnly, with.force
	return d
}

func (databaseTranslation) Describe(d plan.Database) *ddl.Object {
	return &ddl.Object{Kind: ddl.Database, Database: d.Declared()}
}

func (databaseTranslation) Decide(config plan.Database, state *plan.Database, owned plan.Ownership) (plan.Database, plan.Action) {
	return plan.ForDatabase(config, state, owned)
}

// tableTranslation serves views too.
type tableTranslation struct{}

func (tableTranslation) Configure(o *ddl.Object, with switches) plan.Table {
	t := plan.TableOf(o.Table)
	t.WarnOnly, t.Lineage, t.SparkCopy = with.warnOnly, o.Table.Lineage, o.SparkCopy()
	if o.Table.Columns == nil {
		t.Columns = plan.List[plan.Column]{}
	}
	if t.View {
		t.ExpandedSQL = cmp.Or(o.ExpandedSQL, o.Table.SQL)
	} else {
		t.Cascade, t.AllowUnsafe, t.ForceDestroy = with.cascade, with.allowUnsafe, with.force
		t.StatedIntent = o.ColumnIntent()
	}
	return t
}

func (tableTranslation) Describe(t plan.Table) *ddl.Object {
	o := &ddl.Object{Kind: ddl.Table, Table: t.Declared()}
	o.Table.Storage, o.Table.Lineage, o.Table.SparkCopy = ddl.StorageAsStated(o.Table.Storage), catalog.Lineage{}, nil
	if t.View {
		o.Kind, o.Table.ExpandedSQL = ddl.View, ""
	}
	return o
}

func (tableTranslation) Decide(config plan.Table, state *plan.Table, owned plan.Ownership) (plan.Table, plan.Action) {
	p := plan.ForTable(config, state, owned)
	return p.Planned, p.Action
}

type functionTranslation struct{}

// Configure gives empty lists, since a statement names all of a function's resources.
func (functionTranslation) Configure(o *ddl.Object, _ switches) plan.Function {
	f := plan.FunctionOf(o.Function)
	f.Jars, f.Files, f.Archives = plan.TextList(o.Function.Jars), plan.TextList(o.Function.Files), plan.TextList(o.Function.Archives)
	return f
}

func (functionTranslation) Describe(f plan.Function) *ddl.Object {
	return &ddl.Object{Kind: ddl.Function, Function: f.Declared()}
}

func (functionTranslation) Decide(config plan.Function, state *plan.Function, owned plan.Ownership) (plan.Function, plan.Action) {
	return plan.ForFunction(config, state, owned)
}
