package provider_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-metastore/internal/provider"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// `go test -run` passes if it matches nothing, so a renamed test would otherwise leave the list unnoticed.
func TestOpenTofuRunsATestOfEveryResource(t *testing.T) {
	const list = "tools/opentofu-tests.txt"
	resources := providertest.Must(provider.NewServer("test").GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})).ResourceSchemas
	tested := map[string]bool{}
	for line := range strings.Lines(string(providertest.Must(os.ReadFile(filepath.Join(testenv.Root(), list))))) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Fields(line)
		if len(fields) != 3 || resources[fields[0]] == nil {
			t.Errorf("%s: %q is not a resource, a package and a test", list, line)
			continue
		}
		resource, folder, test := fields[0], fields[1], fields[2]
		if !declaresTest(folder, test) {
			t.Errorf("%s: %s has no %s", list, folder, test)
		}
		tested[resource] = true
	}
	for resource := range resources {
		if !tested[resource] {
			t.Errorf("%s has no test of %s", list, resource)
		}
	}
}

func declaresTest(folder, test string) bool {
	files := providertest.Must(filepath.Glob(filepath.Join(testenv.Root(), folder, "*_test.go")))
	return slices.ContainsFunc(files, func(file string) bool {
		return strings.Contains(string(providertest.Must(os.ReadFile(file))), "\nfunc "+test+"(t *testing.T)")
	})
}
