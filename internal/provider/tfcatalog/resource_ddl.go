package tfcatalog

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/managed"
)

// NewDDLResource returns the resource metastore_ddl.
func NewDDLResource() resource.Resource {
	return &managed.Resource[plan.DDL]{
		Name: "ddl", Describe: ddlSchema, Identity: managed.Identity{"databases"}, Operations: sqlfiles.New, InSQL: true,
	}
}

func ddlSchema() schema.Schema {
	// An argument either decides how the files are read, or only steers what an apply may do.
	const (
		reads  = " A change never replaces the resource, but it can change, replace or drop the objects that the files declare."
		steers = " Changing only this argument writes nothing to the metastore."
	)
	ids := func(description, effect string) schema.ListAttribute {
		return schema.ListAttribute{
			Optional: true, Computed: true, ElementType: types.StringType,
			MarkdownDescription: description + " In an id, `*` matches any run of characters. By default the list is empty." + effect,
		}
	}
	flag := func(description string) schema.BoolAttribute {
		return schema.BoolAttribute{Optional: true, Computed: true, MarkdownDescription: description}
	}
	return schema.Schema{
		MarkdownDescription: "Manages the databases, tables, views and functions that your SQL files declare. " +
			"The provider reads the files itself, so no engine runs them. Neither a change nor a destroy ever deletes or moves a data file.",
		Attributes: map[string]schema.Attribute{
			"id": computedText("The names of the databases that hold the objects, joined by commas."),
			"paths": schema.ListAttribute{
				Required: true, ElementType: types.StringType,
				MarkdownDescription: "The SQL files and folders, which are read [in order](../guides/migration-tools.md#the-order-of-files). " +
					"A folder stands for its `.sql`, `.hql`, `.ddl` and `.q` files, at any depth. Each path must exist, and must hold a statement." + reads,
			},
			"variables": ownableTextMap("The values of [the variables in the files](../guides/sql-variables.md), such as `${name}` and `${hivevar:name}`. " +
				"A key can also be a whole placeholder, such as `<bucket>`. " +
				"`objects` hides a value that stands in a string or a query, but the state holds the value, so put secrets in `variables_wo`. " +
				"By default there are no variables." + reads),
			"file_variables": schema.MapAttribute{
				Optional: true, Computed: true, ElementType: types.MapType{ElemType: types.StringType},
				MarkdownDescription: "[Variables for single files or folders](../guides/sql-variables.md#other-values-for-each-file), which win over `variables`. " +
					"Each key is a path under one of `paths`, such as `sales/orders.sql`. By default there are no such variables." + reads,
			},
			"variables_wo": schema.MapAttribute{
				ElementType: types.StringType, Optional: true, WriteOnly: true,
				MarkdownDescription: "Variables for [secrets](../guides/secrets.md), which may stand only in the values of properties. " +
					"Neither a plan nor the state holds their values. By default there are no such variables. " +
					"The provider writes new values, in place, when `variables_wo_version` changes.",
			},
			"variables_wo_version": writeOnlyVersion("`variables_wo`"),
			"database":             ownableText("The database in which each file starts. It holds for unqualified names until the file has a `USE`. Defaults to `default`." + reads),
			"databases": schema.ListAttribute{
				Optional: true, ElementType: types.StringType,
				MarkdownDescription: "The only [databases to which the files may write](../guides/teams.md). The plan refuses a statement that writes to any other database. " +
					"An object outside these databases stays in the metastore when its statement leaves the files. " +
					"In a name, `*` matches any run of characters. By default the files may write to any database." + steers,
			},
			"dialect": ownableText("The engine that the files were [written for](../guides/dialects.md): `hive`, `spark` or `trino`. Use `trino` for Athena too. " +
				"A line such as `-- dialect: trino` sets the dialect of one file. Defaults to `hive`. " +
				"If you name no dialect, the plan refuses a new table whose statement means different things to different engines." + reads),
			"trino_catalogs": schema.ListAttribute{
				Optional: true, Computed: true, ElementType: types.StringType,
				MarkdownDescription: "The names of [the Trino catalogs that use this metastore](../guides/trino-views.md#catalogs). " +
					"In a view for Trino, a table's name without a catalog gets the first entry. " +
					"Defaults to `hive`, or to `awsdatacatalog` if the provider's `engines` has Athena and not Trino." + reads,
			},
			"skip_unsupported": flag("Whether to [skip a statement that needs an engine](../guides/refused-sql.md#skipping-a-refused-statement), such as `INSERT`, with a warning. " +
				"Defaults to `false`, which makes such a statement an error." + reads),
			"renamed": ownableTextMap("The tables and views to rename in place, after you have edited their names in the files. Each key is an old id, and its value is the new id. " +
				"All entries take effect at once, so two tables can swap names. An entry may stay after it is applied. By default the map is empty."),
			"applied_through": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "The last file that has been run on this metastore, such as `V7__swap.sql`, or the last line, such as `lake.sql:40`. " +
					"Set this argument only if the plan [cannot tell how far the metastore has come](../guides/migrations.md#when-the-plan-cannot-tell), " +
					"and remove it after one apply. By default it is not set. A change never replaces the resource.",
			},
			"cascade": flag("Whether a table's existing partitions get the table's new columns. An `ALTER` that ends with `CASCADE` or `RESTRICT` overrides this argument. " +
				"Defaults to `true`." + steers),
			"allow_unsafe_column_changes": ids("The ids of the tables whose columns, format or bucketing may change even if an engine would then misread the existing data files. "+
				"These tables may also lose a column without a `DROP COLUMN`.", steers),
			"force_destroy": ids("The ids of the tables that may be dropped or replaced although more than their definition would be lost. "+
				"List an Iceberg table, and a table with partitions that the files do not add by name, such as synced partitions. "+
				"On Glue, a database is dropped only if its name is listed too.", steers),
			"sync_partitions": ids("The ids of the tables whose [partitions follow their directories](../guides/sql-partitions.md), "+
				"as if the files had an `MSCK REPAIR TABLE` for each table.", " A change updates the resource in place."),
			"register_existing": ids("The ids of the Iceberg tables that are [registered from the metadata at their locations](../guides/registering.md) "+
				"if the metastore lacks them. A registered table has all its rows and snapshots.", steers),
			"max_drop": schema.Int64Attribute{
				Optional: true, Computed: true,
				MarkdownDescription: "How many objects one plan [may drop without a `DROP` statement](../guides/sql-drops.md). " +
					"The limit does not apply to a destroy. Defaults to `5`." + steers,
			},
			"forget": ids("The ids of the objects that stay in the metastore when their statements leave the files, or when this resource is destroyed. "+
				"A database's id does not cover the objects in the database. A function's id ends in `()`.", steers),
			"objects": computedTextMap("The statement of each object, in one canonical spelling with a column on each line. " +
				"Each key is an object's id: `database`, `database.name`, or `database.name()` for a function. " +
				"The text is meant for diffs. An engine cannot run it, because a comma follows the last item of each list too."),
			"objects_continued": computedTextMap("The rest of each statement that has more than 1,000 lines, in pieces. " +
				"Terraform needs gigabytes of memory to compare a longer text, and the plan shows only the piece that changes. " +
				"Each piece but the last ends with a comment that gives the key of the next piece."),
			"drift": schema.MapAttribute{
				Computed: true, ElementType: types.ListType{ElemType: types.StringType},
				MarkdownDescription: "What an apply would do to the partitions of each table with a partition sync. " +
					"Each key is a table's id, and its value is a few lines with counts and examples. A table whose partitions match its directories has no entry.",
			},
			"undeclared": schema.ListAttribute{
				Computed: true, ElementType: types.StringType,
				MarkdownDescription: "The ids of the tables, views and functions in `databases` [that the files do not declare](../guides/teams.md#objects-that-nobody-declared). " +
					"The list is sorted, and has at most 5,000 ids. A refresh updates the list without planning a change. It is null if `databases` is not set.",
			},
			"last_changes": schema.SingleNestedAttribute{
				Computed: true,
				MarkdownDescription: "The drops, renames and other actions of this plan, [for a pipeline to test](../guides/sql-drops.md#approval-in-a-pipeline). " +
					"Every plan starts with empty maps. The apply of a saved plan stops if it would do anything other than the maps say.",
				Attributes: map[string]schema.Attribute{
					"dropped":    computedTextMap("The objects that are dropped. Each key is an id, and its value is the kind of object, such as `table`."),
					"replaced":   computedTextMap("The objects that are dropped and created again. Each key is an id, and its value is the kind of object."),
					"forgotten":  computedTextMap("The objects that leave the state and stay in the metastore. Each key is an id, and its value is the kind of object."),
					"renamed":    computedTextMap("The objects that are renamed in place. Each key is an old id, and its value is the new id."),
					"taken_over": computedTextMap("The existing objects that are adopted. Each key is an id, and its value is the kind of object."),
					"registered": computedTextMap("The Iceberg tables that are registered. Each key is an id, and its value is the table's metadata file."),
				},
			},
			"warn_only": warnOnly("An entry such as `typed_csv:sales.t` applies only to the object with that id. In the id, `*` matches any run of characters. "),
		},
	}
}
