package provider

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-metastore/internal/testenv"
)

// serverFactories make the providers that Terraform is served from within the test binary, by name.
type serverFactories = map[string]func() (tfprotov6.ProviderServer, error)

// serving makes a provider for each call, so that parallel tests share no configuration.
func serving(newServer func() tfprotov6.ProviderServer) serverFactories {
	return serverFactories{"metastore": func() (tfprotov6.ProviderServer, error) { //nolint:unparam // The testing library sets the signature.
		return newServer(), nil
	}}
}

var providerFactories = serving(func() tfprotov6.ProviderServer { return NewServer("test") })

func TestMain(m *testing.M) {
	testenv.Main(m)
}
