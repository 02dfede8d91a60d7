package tfschema

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/sqlschema"
)

func (r *schemaResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages the SQL tables in which a Hive Metastore keeps its data, on PostgreSQL, MySQL or MariaDB. " +
			"The resource creates or adopts that schema, finds and repairs drift in it, and upgrades it. " +
			"Destroying the resource changes nothing in the database.",
		Attributes: map[string]schema.Attribute{
			"version": schema.StringAttribute{
				MarkdownDescription: "The schema's version, which is one of `" + strings.Join(sqlschema.Versions(), "`, `") + "`. " +
					"Raising the version upgrades the schema in place, and lowering it is an error. " +
					"Any other version, such as a vendor's, is accepted only if the database holds that version already.",
				Required:   true,
				Validators: []validator.String{attribute.TextRule(checkSchemaVersion)},
			},
			"postgres_schema": schema.StringAttribute{
				MarkdownDescription: "The PostgreSQL schema that holds the tables. The apply creates it if it does not exist. Defaults to `public`. " +
					"A change replaces the resource, and leaves the old tables where they are.",
				Optional:      true,
				Computed:      true,
				Default:       stringdefault.StaticString(schemaDefaultNamespace),
				Validators:    []validator.String{attribute.TextRule(attribute.CheckSQLName)},
				PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()},
			},
			"create_database": schemaSwitch("Whether to create the database if it does not exist."),
			"complete_existing": schemaSwitch("Whether to complete a schema that is half built, or that a metastore has created for itself " +
				"with `datanucleus.schema.autoCreateTables`. The existing rows are kept."),
			"snapshot_before_upgrade": schemaSwitch("Whether to take an RDS snapshot before each upgrade, and wait until the snapshot is available. " +
				"This needs the provider's `sql.rds_identifier`."),
			"restore": schemaNames("The names of the `missing_table` and `missing_column` findings to repair, such as `missing_column:TBLS.OWNER`. "+
				"The apply creates each table or column again, without its data.",
				attribute.TextRule(checkSchemaRestorable)),
			"ignore_drift": schemaNames("The names of the findings that the provider should neither repair nor report.", attribute.TextRule(checkSchemaFinding)),
			"discard_tables": schemaNames("The tables that an upgrade may drop although they have rows. "+
				"You can name `IDXS` and `INDEX_PARAMS`, which the upgrade to 4.0.0 drops.",
				stringvalidator.OneOfCaseInsensitive("IDXS", "INDEX_PARAMS")),
			"timeouts": timeouts.Attributes(ctx, timeouts.Opts{
				Create: true, CreateDescription: "How long it may take to create, complete or adopt the schema. Defaults to `1h`.",
				Read: true, ReadDescription: "How long a refresh, or the checks of a plan, may take. Defaults to `20m`.",
				Update: true, UpdateDescription: "How long a repair or an upgrade may take, including the snapshot. Defaults to `6h`.",
			}),

			"id": schema.StringAttribute{
				MarkdownDescription: "The database's name. If `postgres_schema` is not `public`, a dot and the PostgreSQL schema's name follow.",
				Computed:            true,
				PlanModifiers:       []planmodifier.String{stringplanmodifier.UseStateForUnknown()},
			},
			"server_id": schema.StringAttribute{
				MarkdownDescription: "The identifier of the database's server. It is PostgreSQL's system identifier, MySQL's `server_uuid`, " +
					"or MariaDB's host name and port.",
				Computed: true,
			},
			"snapshot_id": schema.StringAttribute{
				MarkdownDescription: "The latest RDS snapshot that was taken before an upgrade, if there is any. The provider never deletes a snapshot.",
				Computed:            true,
			},
			"drift": schema.ListNestedAttribute{
				MarkdownDescription: "The differences between the database and the schema of `version`. Findings that `ignore_drift` names are left out.",
				Computed:            true,
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"name":        schema.StringAttribute{MarkdownDescription: "The finding's name, such as `missing_column:TBLS.OWNER`.", Computed: true},
					"description": schema.StringAttribute{MarkdownDescription: "A sentence that says what is wrong.", Computed: true},
					"remedy": schema.StringAttribute{
						MarkdownDescription: "How the finding is repaired. With `automatic`, the next apply repairs it. " +
							"With `on_request`, you must name it in `restore`. With `manual`, you must act yourself.",
						Computed: true,
					},
				}},
			},
		},
	}
}

func schemaSwitch(description string) schema.BoolAttribute {
	return schema.BoolAttribute{
		MarkdownDescription: description + " Defaults to `false`. A change never replaces the resource.",
		Optional:            true,
		Computed:            true,
		Default:             booldefault.StaticBool(false),
	}
}

func schemaNames(description string, each validator.String) schema.ListAttribute {
	return schema.ListAttribute{
		MarkdownDescription: description + " Defaults to none. A change never replaces the resource.",
		Optional:            true,
		ElementType:         types.StringType,
		Validators:          []validator.List{listvalidator.NoNullValues(), listvalidator.ValueStringsAre(each)},
	}
}

var schemaVersionForm = regexp.MustCompile(`^\d+\.\d+\.\d+\S*$`)

func checkSchemaVersion(version string) error {
	if shared, known := sqlschema.SchemaOfRelease(version); known && shared != version {
		return fmt.Errorf("patch releases of Hive share one schema, so for Hive %s set %q", version, shared)
	}
	if !schemaVersionForm.MatchString(version) {
		return fmt.Errorf("%q is not a schema version; use one of %s", version, strings.Join(sqlschema.Versions(), ", "))
	}
	return nil
}

func checkSchemaFinding(name string) error {
	_, err := sqlschema.RemedyOf(name)
	return err
}

func checkSchemaRestorable(name string) error {
	remedy, err := sqlschema.RemedyOf(name)
	if err == nil && remedy != sqlschema.OnRequest {
		return fmt.Errorf("%q is neither a missing table nor a missing column, which are all that is restored on request", name)
	}
	return err
}
