package tfemr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/emr"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/backend"
	"terraform-provider-metastore/internal/provider/earlycheck"
	"terraform-provider-metastore/internal/provider/warnonly"
)

const jobRunDefaultTimeout = "2h"

var (
	_ action.ActionWithConfigure      = (*jobRunAction)(nil)
	_ action.ActionWithModifyPlan     = (*jobRunAction)(nil)
	_ action.ActionWithValidateConfig = (*jobRunAction)(nil)
)

type jobRunAction struct {
	*backend.Backends
}

type jobRunModel struct {
	JobTemplateID    types.String      `tfsdk:"job_template_id"`
	VirtualClusterID types.String      `tfsdk:"virtual_cluster_id"`
	Name             types.String      `tfsdk:"name"`
	Parameters       map[string]string `tfsdk:"parameters"`
	Tags             map[string]string `tfsdk:"tags"`
	Region           types.String      `tfsdk:"region"`
	Timeout          types.String      `tfsdk:"timeout"`
	MaxAttempts      types.Int32       `tfsdk:"max_attempts"`
	CancelUnfinished types.Bool        `tfsdk:"cancel_unfinished"`
	WarnOnly         warnonly.Names    `tfsdk:"warn_only"`
}

// NewJobRunAction returns the action metastore_emr_job_run.
func NewJobRunAction() action.Action { return &jobRunAction{} }

func (m jobRunModel) run() emr.Run {
	run := emr.Run{
		Name:             m.Name.ValueString(),
		VirtualClusterID: m.VirtualClusterID.ValueString(),
		TemplateID:       m.JobTemplateID.ValueString(),
		Parameters:       m.Parameters,
		Tags:             m.Tags,
	}
	if !m.MaxAttempts.IsNull() {
		run.Retry = &emr.RetryPolicy{MaxAttempts: m.MaxAttempts.ValueInt32()}
	}
	return run
}

func (a *jobRunAction) Metadata(_ context.Context, req action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_emr_job_run"
}

func (a *jobRunAction) Configure(_ context.Context, req action.ConfigureRequest, _ *action.ConfigureResponse) {
	a.Backends, _ = req.ProviderData.(*backend.Backends)
}

func (a *jobRunAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Starts a run from a job template, and waits for the run to end. The action fails unless the run completes.",
		Attributes: map[string]schema.Attribute{
			"job_template_id":    schema.StringAttribute{MarkdownDescription: "The id of the template to run.", Required: true, Validators: emrID},
			"virtual_cluster_id": schema.StringAttribute{MarkdownDescription: "The id of the virtual cluster to run on.", Required: true, Validators: emrID},
			"name":               attribute.OptionalText("The run's name. Defaults to the template's name."),
			"parameters":         attribute.OptionalTextMap("Values for the template's parameters. A parameter that you leave out gets the template's default."),
			"tags":               attribute.OptionalTextMap("Tags for this run. Defaults to none."),
			"region":             attribute.OptionalText("The region of the template and the cluster. Defaults to the provider's region."),
			"timeout": schema.StringAttribute{
				MarkdownDescription: "How long to wait for the run. The action fails if the run takes longer. Defaults to `" +
					jobRunDefaultTimeout + "`.",
				Optional:   true,
				Validators: []validator.String{attribute.AWSDuration},
			},
			"max_attempts": schema.Int32Attribute{
				MarkdownDescription: "How many times EMR may attempt the job, on EMR 6.9 or later. EMR tries again if Spark's driver fails " +
					"or its pod is deleted. Each attempt is billed as a run. By default, EMR does not try again.",
				Optional: true,
			},
			"cancel_unfinished": schema.BoolAttribute{
				MarkdownDescription: "Whether to cancel the run when `timeout` passes or Terraform is interrupted. " +
					"Defaults to `false`, which lets the run go on.",
				Optional: true,
			},
			"warn_only": warnonly.Attribute(),
		},
	}
}

func (a *jobRunAction) ValidateConfig(ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	var m jobRunModel
	earlycheck.ReadWithStandIns(ctx, req.Config, &m, &resp.Diagnostics)
	if !resp.Diagnostics.HasError() {
		m.WarnOnly.Report(&resp.Diagnostics, m.run().Check())
	}
}

// ModifyPlan makes the checks of Invoke early, if the template exists already.
func (a *jobRunAction) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	if !req.Config.Raw.IsFullyKnown() || a.Backends == nil || a.AWS.Unresolved {
		return
	}
	var m jobRunModel
	earlycheck.ReadWithStandIns(ctx, req.Config, &m, &resp.Diagnostics)
	if !resp.Diagnostics.HasError() {
		a.prepare(ctx, m, &resp.Diagnostics)
	}
}

func (a *jobRunAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var m jobRunModel
	earlycheck.ReadWithStandIns(ctx, req.Config, &m, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	// Terraform does not validate an action again once its values are known.
	m.WarnOnly.Report(&resp.Diagnostics, m.run().Check())
	if resp.Diagnostics.HasError() {
		return
	}
	timeout, err := time.ParseDuration(cmp.Or(m.Timeout.ValueString(), jobRunDefaultTimeout))
	if err != nil {
		resp.Diagnostics.AddError("Invalid timeout", err.Error())
		return
	}
	client, run := a.prepare(ctx, m, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	id, err := client.Start(ctx, run)
	if err != nil {
		resp.Diagnostics.AddError("Cannot start the job run", err.Error())
		return
	}

	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = client.Follow(ctx, run.VirtualClusterID, id, func(state string) {
		resp.SendProgress(action.InvokeProgressEvent{Message: fmt.Sprintf("Run %s of %s is %s", id, run.Name, state)})
	})
	started := startedRun{client: client, clusterID: run.VirtualClusterID, id: id}
	switch {
	case err == nil:
	case ctx.Err() == nil:
		started.reportFailure(&resp.Diagnostics, err)
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		started.giveUp(ctx, m.CancelUnfinished.ValueBool(), fmt.Sprintf("The timeout of %s passed", timeout), &resp.Diagnostics)
	default:
		started.giveUp(ctx, m.CancelUnfinished.ValueBool(), "Terraform was interrupted", &resp.Diagnostics)
	}
}

type startedRun struct {
	client        *emr.Client
	clusterID, id string
}

func (r startedRun) command(verb string) string {
	return fmt.Sprintf("\n\n  aws emr-containers %s-job-run --virtual-cluster-id %s --id %s", verb, r.clusterID, r.id)
}

func (r startedRun) reportFailure(diags *diag.Diagnostics, err error) {
	diags.AddError("Job run did not complete", fmt.Sprintf("Following run %s: %s\n\nFor more:%s", r.id, err, r.command("describe")))
}

// giveUp reports on a run that is no longer followed, and says what became of it.
func (r startedRun) giveUp(ctx context.Context, cancel bool, cause string, diags *diag.Diagnostics) {
	const stillGoing = "Job run still going"
	cause = fmt.Sprintf("%s before run %s ended.", cause, r.id)
	if !cancel {
		diags.AddError(stillGoing, cause+" It was not cancelled, as cancel_unfinished is not set. To stop it:"+r.command("cancel"))
		return
	}
	switch state, err := r.client.Cancel(ctx, r.clusterID, r.id); {
	case err != nil:
		diags.AddError(stillGoing, fmt.Sprintf("%s Cancelling it failed: %s\n\nTo stop it:%s", cause, err, r.command("cancel")))
	case state == emr.StateFailed:
		r.reportFailure(diags, errors.New("the run ended as FAILED before it could be cancelled"))
	case state != emr.StateCompleted:
		diags.AddError("Job run cancelled", fmt.Sprintf("%s It was cancelled, and is now %s.", cause, state))
	}
}

// prepare checks the run against its template and its cluster, and gives it its name.
func (a *jobRunAction) prepare(ctx context.Context, m jobRunModel, diags *diag.Diagnostics) (*emr.Client, emr.Run) {
	run := m.run()
	client, err := a.AWS.EMR(ctx, m.Region.ValueString())
	var stored emr.Stored
	if err == nil {
		stored, err = client.Get(ctx, run.TemplateID)
	}
	switch {
	case err != nil:
		diags.AddError("Cannot read the job template", err.Error())
		return nil, run
	case stored.DecryptionError != "":
		diags.AddWarning("Parameters not checked", undecryptedDetail(stored))
	default:
		m.WarnOnly.Report(diags, run.CheckAgainst(stored.Template))
	}
	m.WarnOnly.Report(diags, checkClusterState(ctx, a.AWS, m.Region.ValueString(), run.VirtualClusterID))
	run.Name = cmp.Or(run.Name, stored.Name)
	return client, run
}
