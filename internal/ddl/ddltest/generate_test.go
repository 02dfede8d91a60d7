package ddltest_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/ddl/ddltest"
	"terraform-provider-metastore/internal/sqlfolder"
)

func statements(t *testing.T, declarations *ddl.Declarations, findings ddl.Findings) []string {
	t.Helper()
	if findings = append(findings, declarations.ResolveViews(nil, nil)...); len(findings) > 0 {
		t.Fatal(findings)
	}
	var all []string
	for _, o := range declarations.Objects {
		all = append(all, o.Statement())
	}
	return all
}

func TestGeneratedScriptsSurviveBeingWrittenOut(t *testing.T) {
	for seed := range uint64(20) {
		generated := ddltest.Generate(ddltest.Options{Seed: seed, Prefix: "dev", Root: "s3://lake", Steps: 30})
		declarations, findings := ddl.Read(generated.Files(), ddl.Options{Variables: generated.Variables})
		want := statements(t, declarations, findings)
		for _, statement := range want {
			if again := must(ddl.ParseStatement(statement))(t).Statement(); again != statement {
				t.Errorf("seed %d:\n%s\nparses to\n%s", seed, statement, again)
			}
		}

		written := filepath.Join(t.TempDir(), "sql")
		var files []ddl.File
		for _, o := range declarations.Objects {
			files = append(files, ddl.File{Path: sqlfolder.PathOf(o), Text: o.Script()})
		}
		if err := sqlfolder.Write(t.Context(), written, files); err != nil {
			t.Fatal(err)
		}
		declarations, findings, err := sqlfolder.Read([]string{written}, ddl.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, statements(t, declarations, findings)); diff != "" {
			t.Errorf("seed %d (-migrations +folder):\n%s", seed, diff)
		}
	}
}
