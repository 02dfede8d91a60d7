package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

type sqlBackend struct{}

func sqlAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{}
}

func configureSQL(_ context.Context, _ tfsdk.Config, _ *awsBackend, _ *diag.Diagnostics) *sqlBackend {
	return &sqlBackend{}
}
