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
	const reads, steers = " Changes in place, as far as the objects do.", " A change by itself writes nothing."
	ids := func(description string) schema.ListAttribute {
		return schema.ListAttribute{
			Optional: true, Computed: true, ElementType: types.StringType,
			MarkdownDescription: description + " In an id, `*` stands for a part or for all of it. By default there are none.",
		}
	}
	flag := func(description string) schema.BoolAttribute {
		return schema.BoolAttribute{Optional: true, Computed: true, MarkdownDescription: description}
	}
	return schema.Schema{
		MarkdownDescription: "The databases, tables, views and functions that some SQL files declare. " +
			"No engine runs the files, and no change, and no destroy, ever deletes or moves a data file.",
		Attributes: map[string]schema.Attribute{
			"id": computedText("The names of the databases that the objects are in, joined by commas."),
			"paths": schema.ListAttribute{
				Required: true, ElementType: types.StringType,
				MarkdownDescription: "Files, or folders of `.sql`, `.hql`, `.ddl` and `.q` files at any depth, read [in order](../guides/migration-tools.md). Each must hold a statement." + reads,
			},
			"variables": ownableTextMap("The values of `${name}`, `${hivevar:name}`, `${hiveconf:name}` and `${var:name}`. " +
				"A key that is no plain name, such as `<bucket>`, is [replaced as it stands](../guides/sql-variables.md). " +
				"`objects` [shows no value](../guides/secrets.md#variables-of-sql-files) that stands in a string or a query, but the state holds it. By default there are none." + reads),
			"file_variables": schema.MapAttribute{
				Optional: true, Computed: true, ElementType: types.MapType{ElemType: types.StringType},
				MarkdownDescription: "[Variables of single files or folders](../guides/sql-variables.md#other-values-for-each-file), which win over `variables`. " +
					"A key is a path within one of `paths`, such as `sales/orders.sql`. By default there are none." + reads,
			},
			"variables_wo": schema.MapAttribute{
				ElementType: types.StringType, Optional: true, WriteOnly: true,
				MarkdownDescription: "More variables, for [secrets](../guides/secrets.md) in the values of properties: no plan and no state holds these values. " +
					"By default there are none. Changes in place when `variables_wo_version` does.",
			},
			"variables_wo_version": writeOnlyVersion("`variables_wo`"),
			"database":             ownableText("The database of unqualified names, where no `USE` applies. Defaults to `default`." + reads),
			"databases": schema.ListAttribute{
				Optional: true, ElementType: types.StringType,
				MarkdownDescription: "The [databases that the files are kept to](../guides/teams.md). A statement that writes to another one is refused, " +
					"and an object outside them stays in the metastore when it leaves the files. In a name, `*` stands for a part or for all of it. By default there is no such limit." + steers,
			},
			"dialect": ownableText("The engine that the files were [written for](../guides/dialects.md): `hive`, `spark`, or `trino`, which is Athena's too. " +
				"A line `-- dialect: trino` sets one file's. Defaults to `hive`; while it is left out, a new table that engines would read differently is refused." + reads),
			"trino_catalogs": schema.ListAttribute{
				Optional: true, Computed: true, ElementType: types.StringType,
				MarkdownDescription: "The names of [Trino's catalogs over this metastore](../guides/views.md#catalogs). The first completes the names of tables in its views. " +
					"Defaults to `hive`, or to `awsdatacatalog` where `engines` has Athena and not Trino." + reads,
			},
			"skip_unsupported": flag("Pass over a statement that needs an engine, such as `AS SELECT` or `INSERT`, with a warning, not an error. Defaults to `false`." + reads),
			"renamed": ownableTextMap("The new id of each table or view that is to be renamed in place, by its old one. " +
				"All entries take effect at once, so two can swap names. An entry may stay once it is applied. By default there are none."),
			"applied_through": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "The last file that has been run on this metastore, such as `V7__swap.sql`, or a line of it, such as `lake.sql:40`. " +
					"It counts only where a plan [cannot tell that itself](../guides/migrations.md#when-the-plan-cannot-tell). Take it out after one apply. " +
					"By default there is none, and a change of it is made in place.",
			},
			"cascade": flag("Give existing partitions a table's columns whenever they change, unless the `ALTER` says `CASCADE` or `RESTRICT` itself. " +
				"Defaults to `true`." + steers),
			"allow_unsafe_column_changes": ids("The ids of the tables whose columns, format or bucketing may change " +
				"so that existing files are misread, and whose columns may go without a `DROP COLUMN`." + steers),
			"force_destroy": ids("The ids of the tables that may be dropped or replaced while they have partitions which the files do not add by name, such as synced ones. " +
				"On Glue, a database is dropped only if its name is listed too." + steers),
			"sync_partitions": ids("The ids of the tables whose [partitions follow their directories](../guides/sql-partitions.md), " +
				"as if the files had `MSCK REPAIR TABLE` for each. Changes in place."),
			"register_existing": ids("The ids of the Iceberg tables that are [registered from the metadata at their locations](../guides/registering.md), " +
				"with their rows and snapshots, if the metastore lacks them." + steers),
			"max_drop": schema.Int64Attribute{
				Optional: true, Computed: true,
				MarkdownDescription: "The most objects that one plan may drop without a `DROP` statement. Defaults to `5`. A destroy is not limited." + steers,
			},
			"forget": ids("The ids of the objects that stay in the metastore when they leave the files, or when this resource is destroyed. " +
				"A database's id does not cover what is in it, and a function's ends in `()`." + steers),
			"objects": computedTextMap("Each object's statement in one canonical spelling, with a column on each line, by its id: " +
				"`database`, `database.name` or, for a function, `database.name()`. It is for diffs, not for an engine: a comma follows the last item of a list too."),
			"objects_continued": computedTextMap("The rest of each statement of more than 1,000 lines, in pieces, since Terraform's diff of a long text " +
				"takes gigabytes. Such a statement, and each piece but its last, ends with a comment that has the key of the next."),
			"drift": schema.MapAttribute{
				Computed: true, ElementType: types.ListType{ElemType: types.StringType},
				MarkdownDescription: "What an apply would do to the partitions of each synced table, as a few findings with counts and examples, by its id. " +
					"A table whose partitions are in step has no entry.",
			},
			"undeclared": schema.ListAttribute{
				Computed: true, ElementType: types.StringType,
				MarkdownDescription: "The ids of the [other tables, views and functions](../guides/teams.md#objects-that-nobody-declared) in `databases`, in order, " +
					"up to 5,000 of them. A refresh updates it, and that is no change. It is null without `databases`.",
			},
			"last_changes": schema.SingleNestedAttribute{
				Computed: true,
				MarkdownDescription: "What this plan does beyond what `objects` tells, for a pipeline to test. Every plan starts with its maps empty. " +
					"The apply of a saved plan stops if it would do otherwise.",
				Attributes: map[string]schema.Attribute{
					"dropped":    computedTextMap("The kind of each object that is dropped, such as `table`, by its id."),
					"replaced":   computedTextMap("The kind of each object that is dropped and made anew, by its id."),
					"forgotten":  computedTextMap("The kind of each object that leaves the state and stays in the metastore, by its id."),
					"renamed":    computedTextMap("The new id of each object that is renamed in place, by its old one."),
					"taken_over": computedTextMap("The kind of each object that is new in the files and in the metastore already, by its id."),
					"registered": computedTextMap("The metadata file from which each Iceberg table is registered, by its id."),
				},
			},
			"warn_only": warnOnly("An entry such as `typed_csv:sales.t` holds only for that id, in which `*` stands for a part or for all of it. "),
		},
	}
}
