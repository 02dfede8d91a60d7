package tfemr

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/emr"
	"terraform-provider-metastore/internal/provider/backend"
	"terraform-provider-metastore/internal/provider/tfvalue"
)

var _ datasource.DataSourceWithConfigure = (*virtualClusterDataSource)(nil)

type virtualClusterDataSource struct {
	backend.DataSourceBase
}

type virtualClusterModel struct {
	ID                      types.String `tfsdk:"id"`
	Name                    types.String `tfsdk:"name"`
	EKSClusterName          types.String `tfsdk:"eks_cluster_name"`
	Region                  types.String `tfsdk:"region"`
	ARN                     types.String `tfsdk:"arn"`
	State                   types.String `tfsdk:"state"`
	Namespace               types.String `tfsdk:"namespace"`
	SecurityConfigurationID types.String `tfsdk:"security_configuration_id"`
	Tags                    types.Map    `tfsdk:"tags"`
}

// NewVirtualClusterDataSource returns the data source metastore_emr_virtual_cluster.
func NewVirtualClusterDataSource() datasource.DataSource { return &virtualClusterDataSource{} }

func (d *virtualClusterDataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_emr_virtual_cluster"
}

func (d *virtualClusterDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	selector := func(description string, validators ...validator.String) schema.Attribute {
		return schema.StringAttribute{
			MarkdownDescription: description,
			Optional:            true,
			Computed:            true,
			Validators:          append(validators, stringvalidator.LengthAtLeast(1)),
		}
	}
	result := func(description string) schema.Attribute {
		return schema.StringAttribute{MarkdownDescription: description, Computed: true}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Looks up a virtual cluster of EMR on EKS, by id or by name.",
		Attributes: map[string]schema.Attribute{
			"id": selector("The virtual cluster's id. There is no default, so set either `id` or `name`.", emrID...),
			"name": selector("The virtual cluster's name. Exactly one cluster must have this name, not counting terminated clusters. "+
				"Defaults to the name of the cluster that `id` selects.",
				stringvalidator.ExactlyOneOf(path.MatchRoot("id"))),
			"eks_cluster_name": selector("The EKS cluster that the virtual cluster runs on. Set it to narrow a search by `name`. "+
				"By default, the search covers every EKS cluster.",
				stringvalidator.ConflictsWith(path.MatchRoot("id"))),
			"region":                    selector("The cluster's region. Defaults to the provider's region."),
			"arn":                       result("The cluster's ARN."),
			"state":                     result("The cluster's state. A job can start only if the state is `RUNNING`."),
			"namespace":                 result("The Kubernetes namespace in which the cluster's jobs run and find their secrets."),
			"security_configuration_id": result("The id of the cluster's security configuration, or null if it has none."),
			"tags":                      schema.MapAttribute{MarkdownDescription: "The cluster's tags.", Computed: true, ElementType: types.StringType},
		},
	}
}

func (d *virtualClusterDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var m virtualClusterModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	region, err := d.AWS.Region(ctx, m.Region.ValueString())
	var cluster emr.VirtualCluster
	if err == nil {
		cluster, err = d.find(ctx, m, region)
	}
	if err != nil {
		resp.Diagnostics.AddError("Cannot read the virtual cluster", err.Error())
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, virtualClusterModel{
		ID:                      tfvalue.TextOrNull(cluster.ID),
		Name:                    tfvalue.TextOrNull(cluster.Name),
		EKSClusterName:          tfvalue.TextOrNull(cluster.EKSCluster),
		Region:                  tfvalue.TextOrNull(region),
		ARN:                     tfvalue.TextOrNull(cluster.ARN),
		State:                   tfvalue.TextOrNull(cluster.State),
		Namespace:               tfvalue.TextOrNull(cluster.Namespace),
		SecurityConfigurationID: tfvalue.TextOrNull(cluster.SecurityConfigurationID),
		Tags:                    emrMapValue(d.AWS.Tags.Visible(cluster.Tags)),
	})...)
}

func (d *virtualClusterDataSource) find(ctx context.Context, m virtualClusterModel, region string) (emr.VirtualCluster, error) {
	client, err := d.AWS.EMR(ctx, region)
	if err != nil {
		return emr.VirtualCluster{}, err
	}
	if m.ID.IsNull() {
		return client.VirtualClusterNamed(ctx, m.Name.ValueString(), m.EKSClusterName.ValueString())
	}
	return client.VirtualCluster(ctx, m.ID.ValueString())
}
