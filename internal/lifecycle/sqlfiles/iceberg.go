package sqlfiles

import (
	"context"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// icebergKind adds to metastore_iceberg_table that what every table has is no part of a statement without it.
type icebergKind struct {
	resourceKind[plan.IcebergTable]
}

func newIcebergKind(s *lifecycle.Session) icebergKind {
	return icebergKind{resourceKind[plan.IcebergTable]{s.IcebergTablesInFiles(), icebergTranslation{}}}
}

func (k icebergKind) refresh(ctx context.Context, prior heldObject) (*heldObject, problem.List) {
	found, ps := k.resourceKind.refresh(ctx, prior)
	if found == nil {
		return nil, ps
	}
	was, now := prior.Value.Iceberg, found.Value.Iceberg
	if was.Owner == "" {
		now.Owner = ""
	}
	if was.FormatVersion == 0 {
		now.FormatVersion = 0
	}
	if _, owned := prior.Memory.Owned["comment"]; was.Comment == "" && !owned {
		now.Comment = ""
	}
	return found, ps
}

func (k icebergKind) plan(ctx context.Context, change objectChange) problem.List {
	ps := k.Configure(change.declared, change.switches).Validate()
	if !ps.Stops() {
		ps.Add(k.resourceKind.plan(ctx, change))
	}
	return ps
}

type icebergTranslation struct{}

// Configure always gives partition_by, since a statement without the clause is that of a table with no partitions.
func (icebergTranslation) Configure(o *ddl.Object, with switches) plan.IcebergTable {
	t := plan.IcebergTableOf(*o.Iceberg)
	if len(o.Iceberg.SortBy) == 0 {
		t.SortBy = plan.List[string]{}
	}
	if len(o.Iceberg.IdentifierColumns) == 0 {
		t.IdentifierColumns = plan.List[string]{}
	}
	t.Lineage, t.AllowUnsafe, t.ForceDestroy = o.Iceberg.Lineage, with.allowUnsafe, with.force
	t.WarnOnly, t.RegisterFrom = with.warnOnly, with.registerFrom
	return t
}

// Describe spells the table as the reader of SQL does, so that its statement reads back.
func (i icebergTranslation) Describe(t plan.IcebergTable) *ddl.Object {
	table := t.Declared()
	table.KeepsColumns, table.RenamedColumns, table.Lineage = false, nil, catalog.Lineage{} // No statement holds them.
	o := &ddl.Object{Kind: ddl.Iceberg, Iceberg: &table}
	again, err := ddl.ParseStatement(o.Statement())
	if err != nil || again.Kind != ddl.Iceberg || len(i.Configure(again, switches{}).Declared().Differences(i.Configure(o, switches{}).Declared())) > 0 {
		return o
	}
	return again
}

// Decide leaves the default format version to the create, since it says nothing about a table that exists.
func (icebergTranslation) Decide(config plan.IcebergTable, state *plan.IcebergTable, owned plan.Ownership) (plan.IcebergTable, plan.Action) {
	p := plan.ForIcebergTable(config, state, owned)
	if state == nil {
		p.Planned.FormatVersion = config.FormatVersion
	}
	return p.Planned, p.Action
}
