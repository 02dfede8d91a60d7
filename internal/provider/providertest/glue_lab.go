package providertest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/testenv"
)

// A GlueLab is one test's stand-in for Glue, with a database name and a directory. It starts no program.
type GlueLab struct {
	corner
	Glue *gluetest.Server
	// S3, if set, is where the provider looks for locations on S3.
	S3 *testenv.S3
	// More are further lines for the provider's block.
	More string
}

// NewGlueLab starts an empty stand-in.
func NewGlueLab(t *testing.T) *GlueLab {
	return &GlueLab{corner: newCorner(t, t.TempDir()), Glue: gluetest.Start(t)}
}

// Settings are the provider's, but for More.
func (l *GlueLab) Settings() Literal {
	settings := GlueSettings(l.Glue.URL())
	if l.S3 != nil {
		settings["storage"] = Literal{"s3": Literal{"endpoint": l.S3.URL(), "use_path_style": true}}
	}
	return settings
}

// GlueSettings are those of a provider for which one endpoint is Glue and STS. Their key may also write to the tests' S3.
func GlueSettings(endpoint string) Literal {
	return Literal{
		"glue": Literal{},
		"aws": Literal{
			"region": gluetest.Region, "access_key": testenv.S3Writer.ID, "secret_key": testenv.S3Writer.Secret,
			"skip_metadata_api_check": true, "endpoints": Literal{"glue": endpoint, "sts": endpoint},
		},
	}
}

// ProviderBlock returns the provider's block with these settings, and more lines.
func ProviderBlock(settings Literal, more string) string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		fmt.Fprintf(&lines, "  %s = %s\n", name, Must(json.Marshal(settings[name]))) // A value in JSON is one in HCL too.
	}
	return fmt.Sprintf("provider \"metastore\" {\n%s  %s\n}\n", lines.String(), more)
}

// Config joins the provider's block and the expanded parts.
func (l *GlueLab) Config(parts ...string) string {
	return ProviderBlock(l.Settings(), l.More) + l.Expand(strings.Join(parts, "\n"))
}

// Run takes the steps.
func (l *GlueLab) Run(steps ...resource.TestStep) {
	l.T.Helper()
	resource.Test(l.T, resource.TestCase{ProtoV6ProviderFactories: Factories, Steps: steps})
}

// Workspace holds the lab's provider configuration and the given resources.
func (l *GlueLab) Workspace(parts ...string) *Workspace {
	l.T.Helper()
	return l.workspace(l.Config(parts...))
}

// Call makes a call behind Terraform's back, which must succeed.
func (l *GlueLab) Call(operation string, request gluetest.Object) gluetest.Object {
	l.T.Helper()
	answer, err := l.Glue.Do(operation, request)
	l.Must(err)
	return answer
}
