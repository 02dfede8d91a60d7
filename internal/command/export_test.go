package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
)

func settingsFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestExportRefusesBadArguments(t *testing.T) {
	t.Setenv("HIVE_METASTORE_URIS", "")
	dir := filepath.Join(t.TempDir(), "sql")
	for wanted, c := range map[string]struct {
		status int
		args   []string
	}{
		"name a folder":              {StatusUsage, nil},
		"have the same value":        {StatusUsage, []string{"-var", "a=hunter2", "-var", "b=hunter2", dir}},
		"is empty":                   {StatusUsage, []string{"-var", "a=", dir}},
		"give only one":              {StatusUsage, []string{"-glue", "-uris", "thrift://localhost:1", dir}},
		"is not empty":               {StatusFailed, []string{filepath.Dir(settingsFile(t, "{}"))}},
		"no metastore is configured": {StatusFailed, []string{dir}},
		"is not a JSON object":       {StatusFailed, []string{"-settings", settingsFile(t, `{"plain": {"password": hunter2}}`), dir}},
		`Did you mean "uris"?`:       {StatusFailed, []string{"-settings", settingsFile(t, `{"uri": "x"}`), dir}},
		"max_connections":            {StatusFailed, []string{"-settings", settingsFile(t, "\ufeff"+`{"max_connections": 0}`), dir}},
	} {
		got := runCommand(t.Context(), append([]string{"export"}, c.args...)...)
		if got.status != c.status || got.stdout != "" || !strings.Contains(got.stderr, wanted) || strings.Contains(got.stderr, "hunter2") {
			t.Errorf("%q gave %+v, want status %d and %q", c.args, got, c.status, wanted)
		}
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was made")
	}
}

func TestTheConfigurationOfAnExport(t *testing.T) {
	exported := sqlfiles.Exported{
		Objects: []*ddl.Object{
			{Kind: ddl.Database, Database: catalog.Database{Name: "sales"}},
			{Kind: ddl.Iceberg, Iceberg: &iceberg.Table{Database: "sales", Name: "events"}},
			{Kind: ddl.Database, Database: catalog.Database{Name: "web"}},
		},
		WarnOnly: []string{"table_not_synced:web.a", "table_not_synced:web.b"},
	}
	got := configurationOf("sql", exported, map[string]string{"env": `"${prod}"`, "<bucket>": "lake"})
	const want = `resource "metastore_ddl" "lake" {
  paths = ["sql"]

  variables = {
    "<bucket>" = "lake"
    env        = "\"$${prod}\""
  }

  # An Iceberg table that the metastore lacks comes back from the metadata at its location.
  register_existing = ["*"]

  # The exported objects already have faults that these checks refuse.
  warn_only = [
    "table_not_synced:web.a",
    "table_not_synced:web.b",
  ]
}

# Keep this block to manage the metastore that the files came from.
# Delete it to create the objects in an empty metastore, or in another environment.
import {
  to = metastore_ddl.lake
  id = "sales,web"
}
`
	if got != want || string(hclwrite.Format([]byte(got))) != got {
		t.Errorf("got:\n%s", got)
	}
}
