package tfemr

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/emr"
	"terraform-provider-metastore/internal/provider/attribute"
)

type jobTemplateListModel struct {
	NamePrefix types.String `tfsdk:"name_prefix"`
	Region     types.String `tfsdk:"region"`
}

// NewJobTemplateList returns the list of metastore_emr_job_template.
func NewJobTemplateList() list.ListResource { return &jobTemplateResource{} }

func (r *jobTemplateResource) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Finds the job templates of a region, for `terraform query`.",
		Attributes: map[string]schema.Attribute{
			"name_prefix": attribute.OptionalText("Lists only the templates whose names begin with this prefix. By default, every template is listed."),
			"region":      attribute.OptionalText("The region to search. Defaults to the provider's region."),
		},
	}
}

func (r *jobTemplateResource) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	const summary = "Cannot list job templates"
	var filter jobTemplateListModel
	diags := req.Config.Get(ctx, &filter)
	region, err := r.AWS.Region(ctx, filter.Region.ValueString())
	var client *emr.Client
	if err == nil {
		client, err = r.AWS.EMR(ctx, region)
	}
	if err != nil {
		diags.AddError(summary, err.Error())
	}
	if diags.HasError() {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}

	stream.Results = func(push func(list.ListResult) bool) {
		for stored, err := range client.List(ctx) {
			if err != nil {
				push(list.ListResult{Diagnostics: diag.Diagnostics{diag.NewErrorDiagnostic(summary, err.Error())}})
				return
			}
			if strings.HasPrefix(stored.Name, filter.NamePrefix.ValueString()) && !push(r.listResult(ctx, req, stored, region)) {
				return
			}
		}
	}
}

func (r *jobTemplateResource) listResult(ctx context.Context, req list.ListRequest, stored emr.Stored, region string) list.ListResult {
	result := req.NewListResult(ctx)
	m, err := r.adopt(stored, region, &result.Diagnostics)
	if err != nil {
		// It could not be imported either, and must not cost the others their place in the list.
		return list.ListResult{Diagnostics: diag.Diagnostics{diag.NewWarningDiagnostic("Job template left out", err.Error())}}
	}
	result.DisplayName = fmt.Sprintf("%s (%s)", stored.Name, stored.ID)
	result.Diagnostics.Append(result.Identity.Set(ctx, m.identity())...)
	if req.IncludeResource {
		result.Diagnostics.Append(result.Resource.Set(ctx, m)...)
	}
	return result
}
