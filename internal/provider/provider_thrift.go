package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

type thriftBackend struct{}

func thriftAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{}
}

func configureThrift(_ context.Context, _ tfsdk.Config, _ *diag.Diagnostics) *thriftBackend {
	return &thriftBackend{}
}
