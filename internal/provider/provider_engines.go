package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/engines"
)

func enginesAttribute() schema.Attribute {
	return schema.ListAttribute{
		MarkdownDescription: "The engines that read and write your tables. The choices are `" + strings.Join(engines.All.Names(), "`, `") + "`. " +
			"A plan refuses whatever would make a listed engine fail or return wrong rows. A check that concerns no listed engine is silent. " +
			"Defaults to `" + strings.Join(engines.Default.Names(), "`, `") + "`.",
		ElementType: types.StringType,
		Optional:    true,
		Validators: []validator.List{
			listvalidator.SizeAtLeast(1), // An empty list would turn every check of rows off.
			listvalidator.NoNullValues(),
			listvalidator.ValueStringsAre(stringvalidator.OneOfCaseInsensitive(engines.All.Names()...)),
		},
	}
}

func configureEngines(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) engines.Listed {
	if !settingsKnown(config, "engines") {
		return engines.Unknown()
	}
	at := path.Root("engines")
	var names []string
	diags.Append(config.GetAttribute(ctx, at, &names)...)
	if len(names) == 0 {
		return engines.List(engines.Default)
	}
	set, err := engines.Named(names...)
	if err != nil {
		diags.AddAttributeError(at, "Unknown engine", err.Error()+".")
	}
	return engines.List(set)
}
