package tfcatalog

import (
	"context"
	"iter"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/provider/backend"
	"terraform-provider-metastore/internal/provider/managed"
	"terraform-provider-metastore/internal/provider/report"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

var _ list.ListResourceWithConfigure = (*catalogList)(nil)

// catalogList finds databases, tables, views or functions for `terraform query`.
type catalogList struct {
	backend.ResourceBase
	kind string
}

// NewDatabaseList returns the list of metastore_database.
func NewDatabaseList() list.ListResource { return &catalogList{kind: "database"} }

// NewTableList returns the list of metastore_table.
func NewTableList() list.ListResource { return &catalogList{kind: "table"} }

// NewViewList returns the list of metastore_view.
func NewViewList() list.ListResource { return &catalogList{kind: "view"} }

func (l *catalogList) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + l.kind
}

func (l *catalogList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	attributes := map[string]schema.Attribute{
		"name_regex": schema.StringAttribute{Optional: true, MarkdownDescription: nameRegexDescription},
	}
	if l.kind != "database" {
		attributes["database"] = schema.StringAttribute{Optional: true, MarkdownDescription: "The database to look in. By default the query looks in all databases."}
	}
	noun := strings.ReplaceAll(l.kind, icebergKind, "Iceberg table")
	resp.Schema = schema.Schema{MarkdownDescription: "Finds each " + noun + ", so that you can import it.", Attributes: attributes}
}

func (l *catalogList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	stream.Results = func(push func(list.ListResult) bool) {
		var diags diag.Diagnostics
		l.Session().OnlyReads() // Terraform starts the provider for a query alone.
		q, ok := newQuery(ctx, l.Backends, req.Config.Raw, &diags)
		if !ok {
			push(list.ListResult{Diagnostics: diags})
			return
		}
		identity, found := tableIdentity, l.findTables(ctx, q)
		switch l.kind {
		case "database":
			identity, found = databaseIdentity, findDatabases(ctx, q)
		case "function":
			found = findFunctions(ctx, q)
		}

		var count int64
		for attributes := range found {
			key, _ := attributes.Key()
			result := req.NewListResult(ctx)
			result.DisplayName = key.String()
			result.Diagnostics, diags = diags, nil
			identity.Record(result.Identity, q.Catalog, key)
			if t := result.Resource.Raw.Type(); req.IncludeResource {
				result.Resource.Raw = tfvalue.Encode(attributes, t).Value(t)
			}
			count++
			if !push(result) || count == req.Limit {
				return
			}
		}
		if len(diags) > 0 {
			push(list.ListResult{Diagnostics: diags})
		}
	}
}

func findDatabases(ctx context.Context, q query) iter.Seq[managed.Attributes] {
	return func(yield func(managed.Attributes) bool) {
		names, err := q.DatabaseNames(ctx)
		report.Failure(q.diags, "list the databases", err)
		for _, name := range q.matching(names) {
			stored, err := q.Database(ctx, name)
			imported, warnings := plan.ImportDatabase(stored)
			report.Problems(q.diags, warnings)
			if report.Failure(q.diags, "read database "+name, err) || !yield(imported.AsConfiguration()) {
				return
			}
		}
	}
}

func (q query) databasesToSearch(ctx context.Context) []string {
	if tfvalue.IsSet(q.config["database"]) {
		return []string{q.config.Text("database")}
	}
	names, err := q.DatabaseNames(ctx)
	report.Failure(q.diags, "list the databases", err)
	return names
}

func (l *catalogList) findTables(ctx context.Context, q query) iter.Seq[managed.Attributes] {
	return func(yield func(managed.Attributes) bool) {
		for _, database := range q.databasesToSearch(ctx) {
			tables, err := q.matchingTables(ctx, database)
			if report.Failure(q.diags, "list the tables of "+database, err) || q.diags.HasError() {
				return
			}
			for _, stored := range tables {
				if l.kind == icebergKind {
					if attributes, ok := l.describeIceberg(ctx, q, stored); ok && !yield(attributes) {
						return
					}
				} else if attributes, ok := l.describe(stored, q); ok && !yield(attributes) {
					return
				}
			}
		}
	}
}

// describe returns false for a table of the other kind, and for one that no configuration could hold.
func (l *catalogList) describe(stored catalog.StoredTable, q query) (plan.Table, bool) {
	if stored.IsView() != (l.kind == "view") {
		return plan.Table{}, false
	}
	if l.kind == "table" && stored.IcebergMetadataFile() != "" {
		return plan.Table{}, false // The list of metastore_iceberg_table has it.
	}
	declarable, _ := stored.Declarable()
	if err := append(stored.CheckKind(stored.IsView()), declarable.Validate()...).Err(); err != nil {
		q.leaveOut(stored.ID(), err)
		return plan.Table{}, false
	}
	imported, warnings := plan.ImportTable(stored)
	report.Problems(q.diags, warnings)
	return imported.AsConfiguration(), true
}

// leaveOut warns of an object that a query cannot give.
func (q query) leaveOut(id string, cause error) {
	var ps problem.List
	checks.LeftOut.Warnf(&ps, nil, "Left out "+id, "%v", cause)
	report.Problems(q.diags, ps)
}
