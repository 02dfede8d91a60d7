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
		MarkdownDescription: "Manages one view. The view is stored either for Spark and Hive, or for Trino and Athena.",
		Attributes: map[string]schema.Attribute{
			"id":       computedText("The view's id, which is `database.name` in lower case."),
			"database": attribute.RequiredText("The name of the view's database. A change moves the view to the other database, in place."),
			"name":     attribute.RequiredText("The view's name. It may have ASCII letters in either case, digits and `_`. A change renames the view in place."),
			"comment":  ownableText("A description of the view. By default there is none. A change updates the view in place."),
			"owner":    ownableText("The user who owns the view. By default, a new view belongs to the provider's `user`. A change updates the view in place."),
			"sql": attribute.RequiredText("The view's query. A table's name without a database means a table in the view's database. " +
				"In Trino's dialect, `default_catalog` and `default_schema` complete such a name. " +
				"White space and a closing semicolon make no difference. A change updates the view in place."),
			"dialect": ownableText("The SQL dialect of the query, which decides [which engines can read the view](#which-engine-reads-which-view). " +
				"Use `hive` for Hive and Spark, or `trino` for Trino and Athena. Defaults to `hive`. A change updates the view in place."),
			"default_catalog": ownableText("In Trino's dialect, the catalog of each table that the query names without a catalog. Give Trino's name for this metastore. " +
				"By default there is none. A change updates the view in place."),
			"default_schema": ownableText("In Trino's dialect, the database of each table that the query names without a database. It needs `default_catalog`. " +
				"By default there is none. A change updates the view in place."),
			"run_as_invoker": schema.BoolAttribute{
				Optional: true, Computed: true,
				MarkdownDescription: "In Trino's dialect, whether the query runs with the rights of its reader, as with `SECURITY INVOKER`. " +
					"By default the query runs with the rights of `owner`. A change updates the view in place.",
			},
			"columns": schema.ListNestedAttribute{
				Optional: true, Computed: true, NestedObject: columnSchema(),
				MarkdownDescription: "The columns that the query returns. By default the provider works them out from `sql`, and they follow the view's tables. " +
					"If you set the columns, their names must match the query's outputs. " +
					"In Trino's dialect their order must match too, and their types may be Trino's. A change updates the view in place.",
			},
			"parameters": ownableTextMap("The view's properties. The provider manages only the keys that you list here, and by default there are none. " +
				"A change updates the view in place."),
			"parameters_wo":         writeOnlyMap("parameters", "parameters_wo_version"),
			"parameters_wo_keys":    writeOnlyKeys("parameters_wo"),
			"parameters_wo_version": writeOnlyVersion("`parameters_wo`"),
			"warn_only":             warnOnly(""),
		},
	}
})
