package internal_test

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// depguard sees only direct imports. This holds all that a package links.
func TestLayersLinkNothingAboveThem(t *testing.T) {
	// The cache of test results knows only the directories that the test itself has read.
	if err := filepath.WalkDir(".", func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
		t.Fatal(err)
	}
	for _, rule := range []struct{ packages, forbidden, reason string }{
		{
			"./catalog ./plan ./ddl ./iceberg ./lineage ./avroschema ./javaregex ./engines ./projection",
			`(?i)thrift|github\.com/aws/|hdfs|gokrb5|terraform-plugin|/internal/(glue|hmsclient|kerberos|storage|store|writer)(/|$)`,
			"plain values link no I/O",
		},
		{"./lifecycle/... ./iceberg/... ./storage ./store ./writer", `/internal/(glue$|hmsclient(/|$))`, "only the provider chooses a store"},
		{"./lifecycle/sqlfiles/migrationtest/model ./glue/gluetest", `^terraform-provider-metastore/`, "a judge shares no code with what it judges"},
		{"./storage", `/internal/clientconfig(/|$)`, "files lie below the settings of engines"},
	} {
		list := exec.CommandContext(t.Context(), "go", append([]string{"list", "-f", `{{.ImportPath}} {{join .Deps " "}}`}, strings.Fields(rule.packages)...)...)
		list.Stderr = t.Output()
		output, err := list.Output()
		if err != nil || len(output) == 0 {
			t.Fatalf("%s: %v", list, err)
		}
		forbidden := regexp.MustCompile(rule.forbidden)
		for line := range strings.Lines(string(output)) {
			paths := strings.Fields(line)
			for _, linked := range paths[1:] {
				if forbidden.MatchString(linked) {
					t.Errorf("%s links %s, but %s", paths[0], linked, rule.reason)
				}
			}
		}
	}
}
