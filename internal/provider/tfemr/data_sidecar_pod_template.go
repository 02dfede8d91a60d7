package tfemr

import (
	"context"
	"fmt"
	"math"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	resourceschema "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/emr"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/earlycheck"
	"terraform-provider-metastore/internal/provider/warnonly"
)

var _ datasource.DataSourceWithValidateConfig = (*sidecarPodDataSource)(nil)

type sidecarPodDataSource struct{}

type sidecarPodModel struct {
	Base        types.String          `tfsdk:"base"`
	Image       types.String          `tfsdk:"image"`
	Command     []string              `tfsdk:"command"`
	Database    *sidecarDatabaseModel `tfsdk:"database"`
	Environment map[string]string     `tfsdk:"environment"`
	ConfigMaps  map[string]string     `tfsdk:"config_maps"`
	CPU         types.String          `tfsdk:"cpu"`
	Memory      types.String          `tfsdk:"memory"`
	YAML        types.String          `tfsdk:"yaml"`

	DriverStartSeconds types.Int64           `tfsdk:"driver_start_timeout_seconds"`
	SecurityContext    *sidecarSecurityModel `tfsdk:"security_context"`
	WarnOnly           warnonly.Names        `tfsdk:"warn_only"`
}

type sidecarSecurityModel struct {
	RunAsUser                *int64       `tfsdk:"run_as_user"`
	RunAsGroup               *int64       `tfsdk:"run_as_group"`
	RunAsNonRoot             *bool        `tfsdk:"run_as_non_root"`
	AllowPrivilegeEscalation *bool        `tfsdk:"allow_privilege_escalation"`
	DropCapabilities         []string     `tfsdk:"drop_capabilities"`
	SeccompProfile           types.String `tfsdk:"seccomp_profile"`
}

type sidecarDatabaseModel struct {
	Engine     types.String `tfsdk:"engine"`
	SecretName types.String `tfsdk:"secret_name"`
	Host       types.String `tfsdk:"host"`
	Port       types.Int64  `tfsdk:"port"`
	Name       types.String `tfsdk:"name"`
}

// NewSidecarPodDataSource returns the data source metastore_sidecar_pod_template.
func NewSidecarPodDataSource() datasource.DataSource { return &sidecarPodDataSource{} }

func (d *sidecarPodDataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_sidecar_pod_template"
}

func (d *sidecarPodDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Renders a pod template that runs a metastore beside Spark's driver, and stops the metastore when the job ends. " +
			"The data source contacts no server.",
		Attributes: map[string]schema.Attribute{
			"image": attribute.RequiredText("The metastore's container image. The image must have `/bin/sh`, `date` and `sleep`."),
			"command": attribute.OptionalTextList("The command that runs the metastore in the foreground. Defaults to `" + emr.DefaultSidecarCommand +
				"`, as in AWS's sample image."),
			"database": schema.SingleNestedAttribute{
				MarkdownDescription: "The metastore's SQL database. The sidecar gets these settings in the variables `HIVE_DB_*`. Defaults to none.",
				Optional:            true,
				Attributes: map[string]schema.Attribute{
					"engine": attribute.RequiredText("The kind of database: `mysql`, `mariadb` or `postgres`. It sets `HIVE_DB_DRIVER`. " +
						"AWS's sample image has only MySQL's driver."),
					"secret_name": attribute.RequiredText("The Kubernetes secret whose keys `username` and `password` give `HIVE_DB_USER` and `HIVE_DB_PASS`."),
					"host":        attribute.OptionalText("The server's host name, for `HIVE_DB_HOST`. Defaults to the secret's key `host`."),
					"port":        attribute.OptionalPort("The server's port, for `HIVE_DB_PORT`. Defaults to the secret's key `port`."),
					"name":        attribute.OptionalText("The database's name, for `HIVE_DB_NAME`. Defaults to the secret's key `dbname`."),
				},
			},
			"environment": attribute.OptionalTextMap("More environment variables for the sidecar. As in any pod, `$(HIVE_DB_PASS)` stands for that variable's value, " +
				"and `$$` stands for a dollar sign. Defaults to none."),
			"config_maps": attribute.OptionalTextMap("The config maps to mount in the sidecar. Each key is a folder, and its value is a config map's name. Defaults to none."),
			"cpu":         attribute.OptionalText("The CPU that the sidecar requests. Defaults to `" + emr.DefaultSidecarCPU + "`."),
			"memory":      attribute.OptionalText("The memory that the sidecar requests, which is also its limit. Defaults to `" + emr.DefaultSidecarMemory + "`."),
			"base": attribute.OptionalText("Your own pod template for the driver, as YAML, to which the sidecar is added. " +
				"Use it for settings such as tolerations and node selectors. It may have only the fields that EMR allows. Defaults to an empty pod."),
			"driver_start_timeout_seconds": schema.Int64Attribute{
				MarkdownDescription: fmt.Sprintf("How many seconds the sidecar waits for Spark's container to start. The sidecar then stops. Defaults to `%d`.",
					emr.DefaultDriverStartSeconds),
				Optional:   true,
				Validators: []validator.Int64{int64validator.AtLeast(1)},
			},
			"security_context": attribute.OptionalObject("The `securityContext` of the sidecar's container, for a namespace that "+
				"enforces a Pod Security Standard. Defaults to none.", sidecarSecurityAttributes()),
			"warn_only": warnonly.Attribute(),
			"yaml":      schema.StringAttribute{MarkdownDescription: "The pod template. It is sensitive, because it may repeat a sensitive argument.", Computed: true, Sensitive: true},
		},
	}
}

func sidecarSecurityAttributes() map[string]resourceschema.Attribute {
	id := func(description string) resourceschema.Attribute {
		return resourceschema.Int64Attribute{
			MarkdownDescription: description + " Defaults to the id that the image sets.",
			Optional:            true,
			Validators:          []validator.Int64{int64validator.Between(0, math.MaxInt32)},
		}
	}
	flag := func(description string) resourceschema.Attribute {
		return resourceschema.BoolAttribute{MarkdownDescription: description, Optional: true}
	}
	return map[string]resourceschema.Attribute{
		"run_as_user":                id("The id of the user to run as."),
		"run_as_group":               id("The id of the group to run as."),
		"run_as_non_root":            flag("Whether Kubernetes refuses to run the container as root. Defaults to `false`."),
		"allow_privilege_escalation": flag("Whether a process may gain more privileges than its parent. Defaults to `true`."),
		"drop_capabilities":          attribute.OptionalTextList("The Linux capabilities to drop, such as `ALL`. Defaults to none."),
		"seccomp_profile":            attribute.OptionalText("The seccomp profile, `RuntimeDefault` or `Unconfined`. Defaults to the node's choice."),
	}
}

func (d *sidecarPodDataSource) ValidateConfig(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	var m sidecarPodModel
	earlycheck.ReadWithStandIns(ctx, req.Config, &m, &resp.Diagnostics)
	if !resp.Diagnostics.HasError() {
		m.WarnOnly.Report(&resp.Diagnostics, m.pod().Check())
	}
}

func (d *sidecarPodDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var m sidecarPodModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	rendered, err := m.pod().YAML()
	if err != nil {
		resp.Diagnostics.AddAttributeError(path.Root("base"), "Cannot render the pod template", err.Error())
		return
	}
	m.YAML = types.StringValue(rendered)
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func (m sidecarPodModel) pod() emr.SidecarPod {
	pod := emr.SidecarPod{
		Base:        m.Base.ValueString(),
		Image:       m.Image.ValueString(),
		Command:     m.Command,
		Environment: m.Environment,
		ConfigMaps:  m.ConfigMaps,
		CPU:         m.CPU.ValueString(),
		Memory:      m.Memory.ValueString(),

		DriverStartSeconds: int(m.DriverStartSeconds.ValueInt64()),
	}
	if c := m.SecurityContext; c != nil {
		pod.SecurityContext = &emr.SecurityContext{
			RunAsUser: c.RunAsUser, RunAsGroup: c.RunAsGroup, RunAsNonRoot: c.RunAsNonRoot, AllowPrivilegeEscalation: c.AllowPrivilegeEscalation,
		}
		pod.SecurityContext.Capabilities.Drop = c.DropCapabilities
		pod.SecurityContext.SeccompProfile.Type = c.SeccompProfile.ValueString()
	}
	if db := m.Database; db != nil {
		pod.Database = &emr.SidecarDatabase{
			Engine:     db.Engine.ValueString(),
			SecretName: db.SecretName.ValueString(),
			Host:       db.Host.ValueString(),
			Port:       int(db.Port.ValueInt64()),
			Name:       db.Name.ValueString(),
		}
	}
	return pod
}
