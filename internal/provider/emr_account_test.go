package provider

import (
	"context"
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/emrcontainers"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/acctest"

	"terraform-provider-metastore/internal/emr/emrtest"
)

type emrFactory = func() (tfprotov6.ProviderServer, error)

// An emrAccount is where a test keeps its templates. Tests named TestAccEMRAccount get theirs from
// newEMRAccount, which gives the stand-in unless they are built with the tag liveaws.
type emrAccount struct {
	// settings are the lines of the provider's aws attribute.
	settings  string
	factories map[string]emrFactory
	// api reaches the account behind the provider's back.
	api *emrcontainers.Client

	region, roleARN, keyARN, clusterID string
	// prefix keeps the test's templates apart from any others.
	prefix string
}

func emrTestPrefix() string {
	return "tf-acc-" + acctest.RandString(8) + "-"
}

func newEMRStandIn(t *testing.T) (emrAccount, *emrtest.Server) {
	server := emrtest.New(t)
	server.PutCluster(emrtest.Cluster{ID: "cluster1", Name: "analytics", State: "RUNNING", EKSCluster: "blue", Namespace: "jobs"})
	return emrAccount{
		settings: fmt.Sprintf(`
    region                  = %[1]q
    access_key              = "test"
    secret_key              = "test"
    skip_metadata_api_check = true
    endpoints               = { emrcontainers = %[2]q, rds = %[2]q, secretsmanager = %[2]q, sts = %[2]q }`, emrtest.Region, server.URL),
		factories: map[string]emrFactory{
			"metastore": providerserver.NewProtocol6WithError(emrStandInProvider{&metastoreProvider{version: "test"}, server.URL}),
		},
		api:       emrcontainers.NewFromConfig(server.Config()),
		region:    emrtest.Region,
		roleARN:   "arn:aws:iam::" + emrtest.Account + ":role/etl",
		keyARN:    "arn:aws:kms:" + emrtest.Region + ":" + emrtest.Account + ":key/1234abcd",
		clusterID: "cluster1",
		prefix:    emrTestPrefix(),
	}, server
}

// emrStandInProvider is the provider on the stand-in's clock. It refuses settings with which it could reach AWS.
type emrStandInProvider struct {
	*metastoreProvider
	endpoint string
}

func (p emrStandInProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	p.metastoreProvider.Configure(ctx, req, resp)
	b, configured := resp.ResourceData.(*backends)
	if !configured || b.aws.unresolved {
		return
	}
	b.aws.second = emrtest.Second
	if s := b.aws.settings; s.Endpoints.EMRContainers != p.endpoint || s.Endpoints.STS != p.endpoint || !s.SkipMetadataAPICheck {
		resp.Diagnostics.AddError("Test not isolated", "The provider's aws settings do not point at the stand-in.")
	}
}

// provider returns the provider's block, with more lines for its aws attribute.
func (a emrAccount) provider(more string) string {
	return fmt.Sprintf("provider \"metastore\" {\n  aws = {%s\n    %s\n  }\n}\n", a.settings, more)
}

// template returns a resource with the three required attributes and the given lines.
func (a emrAccount) template(name, lines string) string {
	return fmt.Sprintf(`
resource "metastore_emr_job_template" %q {
  name               = %q
  execution_role_arn = %q
  release_label      = "emr-7.5.0-latest"
  %s
}
`, name, a.prefix+name, a.roleARN, lines)
}

func (a emrAccount) workspace(t *testing.T, config string) *workspace {
	t.Helper()
	w := newWorkspace(t, a.factories)
	w.write("provider.tf", a.provider(""))
	w.write("main.tf", config)
	w.succeeds("init")
	return w
}
