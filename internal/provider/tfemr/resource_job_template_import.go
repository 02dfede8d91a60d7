package tfemr

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-metastore/internal/emr"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

var jobTemplateARN = regexp.MustCompile(`^arn:[\w-]+:emr-containers:([\w-]+):\d{12}:/jobtemplates/(\w+)$`)

// parseJobTemplateID takes an id, id@region or an ARN.
func parseJobTemplateID(text string) (id, region string) {
	text = strings.TrimSpace(text)
	if match := jobTemplateARN.FindStringSubmatch(text); match != nil {
		return match[2], match[1]
	}
	id, region, _ = strings.Cut(text, "@")
	return id, region
}

func (r *jobTemplateResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	const summary = "Cannot import the job template"
	id, region := parseJobTemplateID(req.ID)
	if req.ID == "" {
		var identity jobTemplateIdentity
		resp.Diagnostics.Append(req.Identity.Get(ctx, &identity)...)
		id, region = identity.ID.ValueString(), identity.Region.ValueString()
	}
	if !emr.IDForm.Pattern.MatchString(id) {
		resp.Diagnostics.AddError(summary, fmt.Sprintf("%.100q is not %s. Give a template's id, id@region or ARN; "+
			"`aws emr-containers list-job-templates` shows them.", id, emr.IDForm.Wanted))
		return
	}
	region, err := r.AWS.Region(ctx, region)
	if err != nil {
		resp.Diagnostics.AddError(summary, err.Error())
		return
	}
	locateJobTemplate(ctx, id, region, &resp.State, resp.Identity, &resp.Diagnostics)
}

// MoveState takes only the id and the region from hashicorp/aws, and leaves the rest to Read:
// that state has the arguments sorted, and may have properties that never reached AWS.
func (r *jobTemplateResource) MoveState(context.Context) []resource.StateMover {
	move := func(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
		if req.SourceTypeName != "aws_emrcontainers_job_template" || !strings.HasSuffix(req.SourceProviderAddress, "/hashicorp/aws") {
			return
		}
		var source struct {
			ARN string `json:"arn"`
		}
		// Every version of that provider records the ARN, but only the later ones the region.
		if req.SourceRawState == nil || json.Unmarshal(req.SourceRawState.JSON, &source) != nil || !jobTemplateARN.MatchString(source.ARN) {
			resp.Diagnostics.AddError("Cannot move the job template",
				"The resource's state holds no template's ARN. Take it out of the state with a removed block, and import the template.")
			return
		}
		id, region := parseJobTemplateID(source.ARN)
		locateJobTemplate(ctx, id, region, &resp.TargetState, resp.TargetIdentity, &resp.Diagnostics)
	}
	return []resource.StateMover{{StateMover: move}}
}

func locateJobTemplate(ctx context.Context, id, region string, state *tfsdk.State, identity *tfsdk.ResourceIdentity, diags *diag.Diagnostics) {
	diags.Append(state.SetAttribute(ctx, path.Root("id"), id)...)
	diags.Append(state.SetAttribute(ctx, path.Root("region"), region)...)
	diags.Append(identity.Set(ctx, jobTemplateIdentity{ID: tfvalue.TextOrNull(id), Region: tfvalue.TextOrNull(region)})...)
}
