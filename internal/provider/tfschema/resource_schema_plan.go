package tfschema

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/provider/private"
	"terraform-provider-metastore/internal/sqlschema"
	"terraform-provider-metastore/internal/sqlschema/rds"
)

// ModifyPlan asks the database what an apply would do, so that the plan shows it or fails.
func (r *schemaResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() || r.Backends == nil {
		return
	}
	var plan schemaModel
	var prior record
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	if !req.State.Raw.IsNull() {
		resp.Diagnostics.Append(req.State.Get(ctx, &prior.schemaModel)...)
		prior.identity = private.Load[memory](ctx, req.Private, &resp.Diagnostics).Database
	}
	if plan.SnapshotBeforeUpgrade.ValueBool() && !r.SQL.Unresolved && r.SQL.Settings.Identifier == "" {
		resp.Diagnostics.AddAttributeError(path.Root("snapshot_before_upgrade"), "Nothing to take a snapshot of",
			"Set rds_identifier in the provider's sql settings to the RDS instance or cluster.")
	}
	if resp.Diagnostics.HasError() {
		return
	}

	mayUpgrade := !prior.Version.IsNull() && !plan.Version.Equal(prior.Version)
	if !mayUpgrade || plan.SnapshotBeforeUpgrade.Equal(types.BoolValue(false)) {
		plan.SnapshotID = prior.SnapshotID
	}
	if !prior.ServerID.IsNull() {
		plan.ServerID = prior.ServerID
	}
	if req.Config.Raw.IsFullyKnown() {
		r.preview(ctx, &plan, prior, &resp.Diagnostics)
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
}

// preview puts into the plan what the database has to say, if it can be asked.
func (r *schemaResource) preview(ctx context.Context, plan *schemaModel, prior record, diags *diag.Diagnostics) {
	timeout, timeoutDiags := plan.Timeouts.Read(ctx, schemaReadTimeout)
	diags.Append(timeoutDiags...)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	var work *sqlschema.Plan
	request := plan.request(prior)
	db, err := r.database(ctx, *plan)
	if err == nil {
		err = prior.checkName(db)
	}
	if err == nil {
		work, err = db.Plan(ctx, request)
	}
	mayNotExistYet := prior.ID.IsNull() && (errors.Is(err, sqlschema.ErrUnreachable) || errors.Is(err, rds.ErrNotFound))
	switch {
	case err == nil:
		describeSchemaPlan(diags, work, request)
		if work.Action != sqlschema.Keep {
			plan.Drift = types.ListUnknown(schemaFindingType) // this is what turns drift into an update
		}
		if prior.ID.IsNull() {
			plan.ID, plan.ServerID = schemaID(db), serverID(work.State.Identity)
		}
	case errors.Is(err, lifecycle.ErrUnresolved):
	case mayNotExistYet:
		diags.AddWarning("The database was not checked", err.Error()+"\n\nThis is expected if the same apply creates the database. "+
			"The apply makes the checks again.")
	default:
		reportSchemaError(diags, "Cannot plan the schema", err)
	}
}

// describeSchemaPlan uses warnings, as they are the only text that a provider can add to a plan.
func describeSchemaPlan(diags *diag.Diagnostics, work *sqlschema.Plan, request sqlschema.Request) {
	found := work.State
	switch {
	case work.Action == sqlschema.Upgrade:
		detail := "Stop every metastore that uses the database first. An upgrade cannot be undone, other than from a backup."
		if len(found.Findings) > 0 {
			detail += "\n\n" + schemaFindings(found.Findings)
		}
		diags.AddAttributeWarning(path.Root("version"), fmt.Sprintf("The schema will be upgraded from %s to %s", found.Version, request.Version),
			detail+schemaSQL("Apply will run", work.Statements))
	case work.Action == sqlschema.Complete:
		diags.AddWarning("The schema will be completed", found.Findings[0].Description+schemaSQL("Apply will run", work.Statements))
	case work.OwnerAdvice != "":
		diags.AddWarning("The schema may get the wrong owner", work.OwnerAdvice)
	case work.Action == sqlschema.Create:
	case request.Managed == "" && found.Condition != sqlschema.Installed:
		diags.AddAttributeWarning(path.Root("version"), "The schema will be recorded but not checked",
			"The provider has no model of schema "+found.Version+", so it will notice only a change of version, and will never alter the schema.")
	case len(found.Findings) == 0:
	case request.Managed == "":
		diags.AddWarning("The existing schema has drifted",
			schemaFindings(found.Findings)+"\n\nThis apply adopts the schema as it is. The next plan shows the repairs.")
	default:
		diags.AddWarning("The schema has drifted", schemaFindings(found.Findings)+
			schemaSQL("Apply will run", work.Statements)+
			schemaSQL("A missing table or column means lost data, so recover it from a backup if you can. Naming it in restore would run", work.Withheld)+
			"\n\nTo accept a finding, name it in ignore_drift.")
	}
}

func schemaFindings(findings []sqlschema.Finding) string {
	lines := []string{"Findings:", ""}
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("  %s (%s)", f.Name, schemaRemedies[f.Remedy]), "    "+f.Description)
	}
	return strings.Join(lines, "\n")
}

// schemaSQL indents each statement, which keeps Terraform from wrapping it.
func schemaSQL(introduction string, statements []string) string {
	if len(statements) == 0 {
		return ""
	}
	return "\n\n" + introduction + ":\n\n  " + strings.Join(statements, ";\n  ") + ";"
}
