package testenv

import (
	"context"
	"fmt"
	"os/exec"
)

// AWSProviderMirror installs hashicorp/aws on first use, and returns the directory for terraform init -plugin-dir.
func AWSProviderMirror(ctx context.Context) (string, error) {
	return cachePath("aws-provider", "plugins"), Run(exec.CommandContext(ctx, "make", "-C", Root(), "aws-provider"))
}

// AWSProviderBlock configures hashicorp/aws for a stand-in that is Glue and STS at one endpoint.
func AWSProviderBlock(region, endpoint string) string {
	return fmt.Sprintf(`
provider "aws" {
  region                  = %q
  access_key              = %q
  secret_key              = %q
  skip_metadata_api_check = true
  endpoints {
    glue = %[4]q
    iam  = %[4]q
    sts  = %[4]q
  }
}
`, region, S3Writer.ID, S3Writer.Secret, endpoint)
}
