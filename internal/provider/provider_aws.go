package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

type awsBackend struct{}

func awsAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{}
}

func configureAWS(_ context.Context, _ tfsdk.Config, _ string, _ *diag.Diagnostics) *awsBackend {
	return &awsBackend{}
}
