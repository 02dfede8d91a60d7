package sqlfiles

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
)

// icebergKind adds to metastore_iceberg_table what a statement cannot hold: which of the files'
// column renames have been applied, and that what every table has is no part of a statement without it.
type icebergKind struct {
	resourceKind[plan.IcebergTable]
}

func newIcebergKind(s *lifecycle.Session) icebergKind {
	return icebergKind{resourceKind[plan.IcebergTable]{s.IcebergTables(), icebergTranslation{}}}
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

// ownedRenames holds each rename that an apply has found in the files, as the two names with a line break between.
const ownedRenames = "renamed_columns"

func (k icebergKind) owns(declared *ddl.Object, previous plan.Ownership) plan.Ownership {
	var renames []string
	for from, to := range declared.Iceberg.RenamedColumns {
		renames = append(renames, from+"\n"+to)
	}
	slices.Sort(renames)
	return k.resourceKind.owns(declared, previous).With(ownedRenames, renames)
}

// withAppliedRenames gives the held table those renames of the files that must not be made again.
// The files lead each old name to the present one, which a later rename changes.
func withAppliedRenames(change objectChange) objectChange {
	if change.prior == nil {
		return change
	}
	renames, held := change.declared.Iceberg.RenamedColumns, *change.prior.Value.Iceberg
	held.RenamedColumns = map[string]string{}
	for _, applied := range change.prior.Memory.Owned[ownedRenames] {
		if from, to, _ := strings.Cut(applied, "\n"); renames[from] != "" && (renames[from] == to || renames[from] == renames[to]) {
			held.RenamedColumns[from] = renames[from]
		}
	}
	change.prior = &heldObject{Value: &ddl.Object{Kind: ddl.Iceberg, Iceberg: &held}, Memory: change.prior.Memory}
	return change
}

func (k icebergKind) plan(ctx context.Context, change objectChange) problem.List {
	ps := k.Configure(change.declared, change.switches).Validate()
	if !ps.Stops() {
		ps.Add(k.resourceKind.plan(ctx, withAppliedRenames(change)))
	}
	return ps
}

func (k icebergKind) write(ctx context.Context, change objectChange) (*lifecycle.Memory, problem.List) {
	return k.resourceKind.write(ctx, withAppliedRenames(change))
}

type icebergTranslation struct{}

// Configure always gives partition_by, since a statement without the clause is that of a table with no partitions.
func (icebergTranslation) Configure(o *ddl.Object, with switches) plan.IcebergTable {
	from := o.Iceberg
	declared := iceberg.Table{
		Database: from.Database, Name: from.Name, Comment: from.Comment, Location: from.Location, Owner: from.Owner, FormatVersion: from.FormatVersion,
		PartitionBy: from.PartitionBy, SortBy: from.SortBy, Properties: from.Properties, IdentifierColumns: slices.Clone(from.IdentifierColumns),
	}
	for _, c := range from.Columns {
		declared.Columns = append(declared.Columns, iceberg.Column(c))
		if at := slices.Index(from.IdentifierColumns, c.Name); at >= 0 {
			declared.IdentifierColumns[at] = iceberg.QuoteName(c.Name)
		}
	}
	t := plan.IcebergTableOf(declared)
	if len(from.SortBy) == 0 {
		t.SortBy = plan.List[string]{}
	}
	if len(from.IdentifierColumns) == 0 {
		t.IdentifierColumns = plan.List[string]{}
	}
	renames := map[string]string{}
	for old, present := range from.RenamedColumns {
		renames[iceberg.QuoteName(old)] = iceberg.QuoteName(present)
	}
	t.RenamedColumns, t.AllowUnsafe, t.ForceDestroy = plan.TextMap(renames), with.allowUnsafe, with.force
	return t
}

// Describe spells the table as the reader of SQL does, so that its statement reads back.
func (i icebergTranslation) Describe(t plan.IcebergTable) *ddl.Object {
	from := t.Declared()
	to := &ddl.IcebergTable{
		Database: from.Database, Name: from.Name, Comment: from.Comment, Location: from.Location, Owner: from.Owner, FormatVersion: from.FormatVersion,
		PartitionBy: from.PartitionBy, SortBy: from.SortBy, Properties: from.Properties, IdentifierColumns: from.IdentifierColumns,
	}
	for _, c := range from.Columns {
		to.Columns = append(to.Columns, ddl.IcebergColumn(c))
		if at := slices.Index(from.IdentifierColumns, iceberg.QuoteName(c.Name)); at >= 0 {
			to.IdentifierColumns[at] = c.Name
		}
	}
	o := &ddl.Object{Kind: ddl.Iceberg, Iceberg: to}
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
