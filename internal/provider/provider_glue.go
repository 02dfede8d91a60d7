package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/provider/backend"
)

var errOnGlue = errors.New("the provider is set to glue, which has no Thrift service")

type glueModel struct {
	CatalogID types.String `tfsdk:"catalog_id"`
}

func glueAttribute() schema.Attribute {
	return schema.SingleNestedAttribute{
		MarkdownDescription: "Makes the provider work in the AWS Glue Data Catalog, in place of a Hive Metastore. `glue = {}` is enough, because the credentials " +
			"and the region come from `aws`. You cannot combine `glue` with `uris` or the other Thrift settings, and `HIVE_METASTORE_URIS` is then ignored. Defaults to off.",
		Optional:   true,
		Validators: []validator.Object{withoutThrift{}},
		Attributes: map[string]schema.Attribute{
			"catalog_id": awsString("The account that owns the catalog. By default, the provider asks STS which account the credentials belong to.",
				stringvalidator.RegexMatches(regexp.MustCompile(`^\d{12}$`), "must be the 12 digits of an AWS account, in quotes if they begin with 0")),
		},
	}
}

// thriftOnly has the settings that Glue has no use for, each with what takes its place. The others also serve HDFS.
var thriftOnly = []struct {
	setting path.Path
	instead string
}{
	{path.Root("uris"), "To work in both, declare the provider twice, with an alias."},
	{path.Root("catalog"), "Another account's catalog is chosen with glue.catalog_id."},
	{path.Root("retries"), "Calls to Glue follow aws.max_retries."},
	{path.Root("tls"), "Calls to Glue follow aws.custom_ca_bundle."},
	{path.Root("timeout"), ""},
	{path.Root("max_connections"), ""},
	{path.Root("transport"), ""},
	{path.Root("protocol"), ""},
	{path.Root("plain"), ""},
	{path.Root("http"), ""},
	{path.Root("kerberos").AtName("service_principal"), "The other keys of kerberos still log in to HDFS."},
}

// withoutThrift refuses the settings that would have no effect.
type withoutThrift struct{}

func (withoutThrift) Description(context.Context) string { return "excludes the settings of Thrift" }

func (v withoutThrift) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (withoutThrift) ValidateObject(ctx context.Context, req validator.ObjectRequest, resp *validator.ObjectResponse) {
	if req.ConfigValue.IsNull() || req.ConfigValue.IsUnknown() {
		return
	}
	for _, other := range thriftOnly {
		var value attr.Value
		resp.Diagnostics.Append(req.Config.GetAttribute(ctx, other.setting, &value)...)
		if value != nil && !value.IsNull() && !value.IsUnknown() {
			resp.Diagnostics.AddAttributeError(other.setting, "Not a setting of Glue",
				fmt.Sprintf("%s is for a Hive Metastore, and glue takes the place of a Hive Metastore. Remove one of the two. %s", other.setting, other.instead))
		}
	}
}

func readGlueModel(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) (model *glueModel) {
	diags.Append(config.GetAttribute(ctx, path.Root("glue"), &model)...)
	return model
}

// configureGlue returns nil unless the provider is known to work in Glue.
func configureGlue(ctx context.Context, config tfsdk.Config, b *backend.Backends, diags *diag.Diagnostics) *backend.Glue {
	if b.Thrift.Unresolved() {
		return nil
	}
	model := readGlueModel(ctx, config, diags)
	if model == nil {
		return nil
	}
	// Trino fails on a view in Hive's form that has no owner, and a container may give its user no name.
	return &backend.Glue{AWS: b.AWS, CatalogID: model.CatalogID.ValueString(), User: cmp.Or(b.Thrift.Config.User, "terraform")}
}
