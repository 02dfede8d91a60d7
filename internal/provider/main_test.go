package provider

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-metastore/internal/testenv"
)

// providerFactories serves the provider to Terraform from within the test binary. Each call makes
// a provider of its own, so that parallel tests share no configuration.
var providerFactories = map[string]func() (tfprotov6.ProviderServer, error){
	"metastore": func() (tfprotov6.ProviderServer, error) {
		return NewServer("test"), nil
	},
}

func TestMain(m *testing.M) {
	testenv.Main(m)
}
