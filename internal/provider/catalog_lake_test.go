package provider

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"

	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/testenv"
)

// A lake is one test's corner of a real metastore: a database name, a directory, and a second
// client that reads and changes objects behind Terraform's back.
type lake struct {
	t      *testing.T
	hive   *testenv.Hive
	client *hmsclient.Client
	db     string
	dir    string
}

var lakeCount atomic.Int64

func newLake(t *testing.T, hive *testenv.Hive) *lake {
	t.Helper()
	client, err := hmsclient.New(hmsclient.Config{URIs: []string{hive.URI()}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	db := fmt.Sprintf("lake_%d", lakeCount.Add(1))
	return &lake{t: t, hive: hive, client: client, db: db, dir: filepath.Join(filepath.Dir(hive.Warehouse()), db)}
}

// onEveryHive runs a test on each release under Terraform, and on one under OpenTofu.
func onEveryHive(t *testing.T, test func(t *testing.T, l *lake)) {
	t.Parallel()
	versions := testenv.HiveVersions
	if testenv.OpenTofu() {
		versions = []testenv.HiveVersion{testenv.Hive31}
	}
	for _, version := range versions {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			test(t, newLake(t, testenv.SharedHive(t, version)))
		})
	}
}

// lakeOn is for a test whose outcome does not depend on the release.
func lakeOn(t *testing.T, version testenv.HiveVersion) *lake {
	t.Parallel()
	return newLake(t, testenv.SharedHive(t, version))
}

func (l *lake) atLeast(version testenv.HiveVersion) bool {
	return l.hive.Version() >= version
}

// expand puts the lake's database name and directory in place of $DB and $DIR.
func (l *lake) expand(text string) string {
	return strings.NewReplacer("$DB", l.db, "$DIR", l.dir).Replace(text)
}

func (l *lake) config(parts ...string) string {
	return fmt.Sprintf("provider \"metastore\" {\n  uris = [%q]\n  user = \"terraform\"\n}\n", l.hive.URI()) + l.expand(strings.Join(parts, "\n"))
}

const lakeDatabase = `
resource "metastore_database" "db" {
  name     = "$DB"
  location = "file://$DIR"
}`

// run takes the steps. On one release, every answer of the short path is also held against the framework's.
func (l *lake) run(steps ...resource.TestStep) {
	l.t.Helper()
	factories := providerFactories
	if l.hive.Version() == testenv.Hive31 {
		factories = comparingFactories(l.t)
	}
	resource.Test(l.t, resource.TestCase{ProtoV6ProviderFactories: factories, Steps: steps})
}

// plant writes a data file into each directory, given relative to the lake's.
func (l *lake) plant(dirs ...string) {
	l.t.Helper()
	for _, dir := range dirs {
		l.must(os.MkdirAll(filepath.Join(l.dir, dir), 0o755))
		l.must(os.WriteFile(filepath.Join(l.dir, dir, "data"), []byte(dir), 0o644))
	}
}

func (l *lake) wantPlanted(dirs ...string) {
	l.t.Helper()
	for _, dir := range dirs {
		if content, err := os.ReadFile(filepath.Join(l.dir, dir, "data")); err != nil || string(content) != dir {
			l.t.Errorf("the file in %q was deleted, moved or changed: %q, %v", dir, content, err)
		}
	}
}

func (l *lake) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *lake) want(what string, got, want any) {
	l.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		l.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// then runs assertions that report through the test itself.
func then(assert func()) resource.TestCheckFunc {
	return func(*terraform.State) error {
		assert()
		return nil
	}
}

func plansAction(address string, action plancheck.ResourceActionType) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}}
}

var plansNothing = resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectEmptyPlan()}}

// saying matches a message that has these phrases in order, wherever Terraform wraps its lines.
func saying(phrases ...string) *regexp.Regexp {
	for i, phrase := range phrases {
		phrases[i] = strings.Join(strings.Fields(regexp.QuoteMeta(phrase)), `\s+`)
	}
	return regexp.MustCompile("(?s)" + strings.Join(phrases, ".*"))
}

// refusedPlan is a step whose plan, and not just its apply, must fail.
func refusedPlan(config string, phrases ...string) resource.TestStep {
	return resource.TestStep{Config: config, PlanOnly: true, ExpectError: saying(phrases...)}
}
