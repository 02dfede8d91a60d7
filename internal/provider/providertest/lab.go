package providertest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/writer"
)

// A Lab is one test's corner of a real metastore: a database name, a directory, and a second
// client that reads and changes objects behind Terraform's back.
type Lab struct {
	corner
	Hive   *testenv.Hive
	client *hmsclient.Client
}

// NewLab picks an unused database name. It creates nothing.
func NewLab(t *testing.T, hive *testenv.Hive) *Lab {
	t.Helper()
	client, err := hmsclient.New(hmsclient.Config{URIs: []string{hive.URI()}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return &Lab{corner: newCorner(t, filepath.Dir(hive.Warehouse())), Hive: hive, client: client}
}

// OnEveryHive runs a test on each release under `make test-all`, and on one under `make test` or OpenTofu.
func OnEveryHive(t *testing.T, test func(t *testing.T, l *Lab)) {
	t.Parallel()
	versions := testenv.HiveVersions
	if !testenv.All() || testenv.OpenTofu() {
		versions = []testenv.HiveVersion{testenv.Hive31}
	}
	for _, version := range versions {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			test(t, NewLab(t, testenv.SharedHive(t, version)))
		})
	}
}

// LabOn is for a test whose outcome does not depend on the release.
func LabOn(t *testing.T, version testenv.HiveVersion) *Lab {
	t.Parallel()
	return NewLab(t, testenv.SharedHive(t, version))
}

// Client returns the second client, for what is too long-winded in Thrift's field numbers.
func (l *Lab) Client() *writer.Writer { return writer.New(l.client) }

// AtLeast reports whether the metastore is of that release or a later one.
func (l *Lab) AtLeast(version testenv.HiveVersion) bool {
	return l.Hive.Version() >= version
}

// Config joins the provider's block and the expanded parts.
func (l *Lab) Config(parts ...string) string {
	return fmt.Sprintf("provider \"metastore\" {\n  uris = [%q]\n  user = \"terraform\"\n}\n", l.Hive.URI()) + l.Expand(strings.Join(parts, "\n"))
}

// LabDatabase declares the lab's database.
const LabDatabase = `
resource "metastore_database" "db" {
  name     = "$DB"
  location = "file://$DIR"
}`

// Run takes the steps. On one release, every answer of the short path is also held against the framework's.
func (l *Lab) Run(steps ...resource.TestStep) {
	l.T.Helper()
	factories := Factories
	if l.Hive.Version() == testenv.Hive31 {
		factories = ComparingFactories(l.T)
	}
	resource.Test(l.T, resource.TestCase{ProtoV6ProviderFactories: factories, Steps: steps})
}

// Spark runs the statements and returns the last one's rows, with | between the columns.
func (l *Lab) Spark(statements ...string) (rows []string) {
	l.T.Helper()
	for _, statement := range statements {
		rows = nil
		for _, row := range testenv.SharedSpark(l.T).SQL(l.T, l.Expand(statement)) {
			rows = append(rows, strings.Join(row, "|"))
		}
	}
	return rows
}

// WantRows checks Spark's answer to a query.
func (l *Lab) WantRows(query string, rows ...string) {
	l.T.Helper()
	l.Want(query, l.Spark(query), rows)
}

// Workspace holds the lab's provider configuration and the given resources.
func (l *Lab) Workspace(parts ...string) *Workspace {
	l.T.Helper()
	return l.workspace(l.Config(parts...))
}
