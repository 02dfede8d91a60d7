package main

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

var project = os.DirFS("../../..")

func read(t *testing.T, file string) string {
	t.Helper()
	content, err := fs.ReadFile(project, file)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestThePageIsCurrent(t *testing.T) {
	page, err := render(project)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Split(read(t, pageFile), "\n"), strings.Split(page, "\n")); diff != "" {
		t.Errorf("%s (-) differs from the doc comments (+). Edit the comments, and run make generate:\n%s", pageFile, diff)
	}
}

func TestNoPageIsWrittenUnlessEveryCheckIsDescribed(t *testing.T) {
	for _, c := range []struct{ name, declarations, want string }{
		{"no comment", "// Values.\nvar (\nObjectName = 0\n)", "ObjectName needs a doc comment"},
		{"another check's comment", "// Values.\nvar (\n// TextLength finds text.\nObjectName = 0\n)", "ObjectName needs a doc comment"},
		{"an unfinished comment", "// Values.\nvar (\n// ObjectName finds\nObjectName = 0\n)", "ObjectName needs a doc comment"},
		{"no introduction", "var (\n// ObjectName finds names.\nObjectName = 0\n)", "the group of checks needs a doc comment"},
		{"a misnamed variable", "// Values.\nvar (\n// BadName finds names.\nBadName = 0\n)", "BadName is not named after a check"},
		{"checks in another file", "// Values.\nvar (\n// ObjectName finds names.\nObjectName = 0\n)", "is in no section of the page"},
	} {
		edited := fstest.MapFS{}
		for _, section := range sections {
			edited[section.file] = &fstest.MapFile{Data: []byte(read(t, section.file))}
		}
		edited["internal/checks/values.go"].Data = []byte("package checks\n\n" + c.declarations)
		if _, err := render(edited); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}
