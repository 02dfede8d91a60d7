//go:build liveaws

package glue_test

import (
	"os"
	"testing"
	"time"

	"terraform-provider-metastore/internal/awsconfig"
)

// newAccount returns the real account that a profile leads to.
func newAccount(t *testing.T) account {
	settings := awsconfig.Settings{Profile: os.Getenv("METASTORE_TEST_AWS_PROFILE"), Region: os.Getenv("METASTORE_TEST_AWS_REGION")}
	if settings.Profile == "" || settings.Region == "" {
		t.Fatal("the tests on a real account need METASTORE_TEST_AWS_PROFILE and METASTORE_TEST_AWS_REGION")
	}
	config, err := awsconfig.Load(t.Context(), settings)
	if err != nil {
		t.Fatal(err)
	}
	return account{config, func() { time.Sleep(time.Second) }}
}
