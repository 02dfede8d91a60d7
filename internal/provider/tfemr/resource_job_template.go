package tfemr

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/emr"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/provider/backend"
	"terraform-provider-metastore/internal/textcheck"
)

var (
	_ resource.ResourceWithConfigure      = (*jobTemplateResource)(nil)
	_ resource.ResourceWithIdentity       = (*jobTemplateResource)(nil)
	_ resource.ResourceWithImportState    = (*jobTemplateResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*jobTemplateResource)(nil)
	_ resource.ResourceWithMoveState      = (*jobTemplateResource)(nil)
	_ resource.ResourceWithUpgradeState   = (*jobTemplateResource)(nil)
	_ resource.ResourceWithValidateConfig = (*jobTemplateResource)(nil)
	_ list.ListResourceWithConfigure      = (*jobTemplateResource)(nil)
)

type jobTemplateResource struct {
	backend.ResourceBase
}

// NewJobTemplateResource returns the resource metastore_emr_job_template.
func NewJobTemplateResource() resource.Resource { return &jobTemplateResource{} }

func (r *jobTemplateResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_emr_job_template"
}

func (r *jobTemplateResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	const summary = "Cannot create the job template"
	var m jobTemplateModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	client, err := r.AWS.EMR(ctx, m.Region.ValueString())
	if err != nil {
		resp.Diagnostics.AddError(summary, err.Error())
		return
	}
	template := m.spec().Template()
	template.Tags = r.AWS.Tags.Merge(m.Tags)

	stored, err := client.Create(ctx, template)
	if stored.ID != "" {
		// Recorded even beside an error, so that Terraform replaces the template and does not lose it.
		m.ID, m.ARN = types.StringValue(stored.ID), types.StringValue(stored.ARN)
		m.save(ctx, &resp.State, resp.Identity, &resp.Diagnostics)
	}
	stored.Tags = r.AWS.Tags.Visible(stored.Tags)
	switch differences := m.recorded().Differences(stored.Template); {
	case err != nil:
		resp.Diagnostics.AddError(summary, err.Error())
	case stored.DecryptionError != "":
		warnUndecrypted(&resp.Diagnostics, stored)
	case len(differences) > 0:
		resp.Diagnostics.AddError("AWS holds a different job template",
			fmt.Sprintf("Template %s was read back with other values of %s. The next apply replaces it.", stored.ID, strings.Join(differences, ", ")))
	}
}

func (r *jobTemplateResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var m jobTemplateModel
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	// An import or a move leaves only the id and the region.
	adopting := m.Name.IsNull()
	resp.Diagnostics.Append(resp.Identity.Set(ctx, m.identity())...)

	stored, err := r.fetch(ctx, m)
	switch {
	case errors.Is(err, lifecycle.ErrUnresolved) && !adopting:
		backend.WarnNotRefreshed(&resp.Diagnostics, "Job template "+m.ID.ValueString())
		return
	case errors.Is(err, emr.ErrNotFound):
		resp.State.RemoveResource(ctx)
		return
	case err != nil:
		resp.Diagnostics.AddError("Cannot read the job template", err.Error())
		return
	case stored.DecryptionError != "" && !adopting:
		warnUndecrypted(&resp.Diagnostics, stored)
		return
	}

	found := stored.Template
	found.Tags = r.AWS.Tags.Visible(found.Tags)
	// What passes for a secret is in the state only if the configuration holds it.
	m.TagsAll = emrMapValue(catalog.ParametersAsSeen(found.Tags, emrMapOf(m.TagsAll)))
	// AWS never changes a template. So what an import has redacted stays as it is, also if that release knew other forms of a secret.
	if recorded := m.recorded(); !recorded.Equal(found) && !recorded.Equal(found.WithoutSecrets()) && !recorded.IsRedacted() {
		cluster, warnOnly := m.VirtualClusterID, m.WarnOnly
		if m, err = r.adopt(stored, m.Region.ValueString(), &resp.Diagnostics); err != nil {
			resp.Diagnostics.AddError("Cannot read the job template", err.Error())
			return
		}
		m.VirtualClusterID, m.WarnOnly = cluster, warnOnly
	}
	if setting, found := m.spec().WiringLeftInPlace(); found && adopting {
		resp.Diagnostics.AddWarning("Metastore wiring left in place", fmt.Sprintf("Template %s names its metastore with %s, "+
			"and is imported that way. Moving the setting to the metastore attribute changes what AWS holds, and so replaces the template.",
			stored.ID, setting))
	}
	m.save(ctx, &resp.State, resp.Identity, &resp.Diagnostics)
}

func (r *jobTemplateResource) fetch(ctx context.Context, m jobTemplateModel) (emr.Stored, error) {
	client, err := r.AWS.EMR(ctx, m.Region.ValueString())
	if err != nil {
		return emr.Stored{}, err
	}
	return client.Get(ctx, m.ID.ValueString())
}

// adopt describes a template that the state does not, and keeps its secrets out of the result.
func (r *jobTemplateResource) adopt(stored emr.Stored, region string, diags *diag.Diagnostics) (jobTemplateModel, error) {
	if stored.DecryptionError != "" {
		return jobTemplateModel{}, errors.New(undecryptedDetail(stored))
	}
	redacted := stored.WithoutSecrets()
	if leaks := redacted.Differences(stored.Template); len(leaks) > 0 {
		diags.AddWarning("Secret in a job template", fmt.Sprintf("Template %s holds a password, token or key in %s. "+
			"Terraform is shown %s in its place. Move the secret to Kubernetes, which replaces the template, and then change the secret. "+
			`If the value is not a secret, write it in the configuration and add "literal_secret" to warn_only.`,
			stored.ID, strings.Join(leaks, " and "), textcheck.Redacted))
	}
	stored.Template = redacted
	m, err := newJobTemplateModel(stored, region, r.AWS.Tags)
	if err != nil {
		return m, fmt.Errorf("template %s cannot be managed: %w", stored.ID, err)
	}
	return m, nil
}

// Update has only the state to change: whatever AWS would notice is planned as a replacement.
func (r *jobTemplateResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var m jobTemplateModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	if !resp.Diagnostics.HasError() {
		m.save(ctx, &resp.State, resp.Identity, &resp.Diagnostics)
	}
}

func (r *jobTemplateResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var m jobTemplateModel
	resp.Diagnostics.Append(req.State.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	client, err := r.AWS.EMR(ctx, m.Region.ValueString())
	if err == nil {
		err = client.Delete(ctx, m.ID.ValueString())
	}
	if err != nil {
		resp.Diagnostics.AddError("Cannot delete the job template", err.Error())
	}
}

func (m jobTemplateModel) save(ctx context.Context, state *tfsdk.State, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics) {
	m.StartJobRunJSON = m.startJobRunJSON()
	diags.Append(state.Set(ctx, m)...)
	diags.Append(identity.Set(ctx, m.identity())...)
}

func warnUndecrypted(diags *diag.Diagnostics, stored emr.Stored) {
	diags.AddWarning("Job template not compared", undecryptedDetail(stored)+" The state keeps what was sent.")
}

func undecryptedDetail(stored emr.Stored) string {
	return fmt.Sprintf("AWS cannot decrypt template %s: %s. Check that the key %s is enabled and that the caller has kms:Decrypt on it.",
		stored.ID, strings.TrimSuffix(stored.DecryptionError, "."), stored.KMSKeyARN)
}
