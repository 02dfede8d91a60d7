package tfcatalog

import (
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/managed"
)

// NewViewResource returns the resource metastore_view.
func NewViewResource() resource.Resource {
	return &managed.Resource[plan.Table]{
		Name: "view", Describe: viewSchema, Identity: tableIdentity, Operations: (*lifecycle.Session).Views, Blank: plan.Table{View: true},
		InAWS: managed.AWSTable,
	}
}

var viewSchema = sync.OnceValue(func() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A view, in the form that Spark and Hive query or in Trino's own.",
		Attributes: map[string]schema.Attribute{
			"id":       computedText("`database.name`, in lower case."),
			"database": attribute.RequiredText("The database's name. A change moves the view in place."),
			"name":     attribute.RequiredText("The name: ASCII letters, digits and `_`, in any case. A change renames the view in place."),
			"comment":  ownableText("A description. By default there is none. Changes in place."),
			"owner":    ownableText("The owner. By default, the provider's `user` at creation. Changes in place."),
			"sql": attribute.RequiredText("The query. A table without a database is in the view's. For Trino, `default_catalog` and `default_schema` complete a name. " +
				"White space and a closing semicolon make no difference. Changes in place."),
			"dialect": ownableText("The SQL that the query is written in, which decides [who can read the view](#which-engine-reads-which-view): " +
				"`hive`, the default, which is Spark's too, or `trino`. Changes in place."),
			"default_catalog": ownableText("For Trino: its name for the catalog of the tables that the query names without one. " +
				"By default there is none. Changes in place."),
			"default_schema": ownableText("For Trino: the database of the tables that the query names without one. It needs `default_catalog`. " +
				"By default there is none. Changes in place."),
			"run_as_invoker": schema.BoolAttribute{
				Optional: true, Computed: true,
				MarkdownDescription: "For Trino: run the query with its reader's rights, as `SECURITY INVOKER` does. " +
					"By default it runs with those of `owner`. Changes in place.",
			},
			"columns": schema.ListNestedAttribute{
				Optional: true, Computed: true, NestedObject: columnSchema(),
				MarkdownDescription: "What the query returns. By default they are worked out from `sql`, and follow its tables. " +
					"Stated ones are held against the query: engines match them to its outputs by name. " +
					"In Trino's dialect the order must match too, and types may be Trino's. Changes in place.",
			},
			"parameters":            ownableTextMap("Properties. Only the keys listed here are managed, and by default none is. Changes in place."),
			"parameters_wo":         writeOnlyMap("parameters", "parameters_wo_version"),
			"parameters_wo_keys":    writeOnlyKeys("parameters_wo"),
			"parameters_wo_version": writeOnlyVersion("`parameters_wo`"),
			"warn_only":             warnOnly(""),
		},
	}
})
