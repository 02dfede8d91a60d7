package sqlfolder

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"terraform-provider-metastore/internal/ddl"
)

func TestACommitIsAllOrNothing(t *testing.T) {
	inFolderWith(t, map[string]string{"real/a.sql": "a", "sql/b.sql": "b", "sql/c.sql": "c"})
	if err := os.Symlink("../real/a.sql", "sql/a.sql"); err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod("real/a.sql", 0o640); err != nil {
		t.Fatal(err)
	}
	want := func(entries ...string) {
		t.Helper()
		var found []string
		for _, pattern := range []string{"*/*", "*/*/*"} {
			paths, _ := filepath.Glob(pattern)
			for _, path := range paths {
				content, _ := os.ReadFile(path) // A folder has none.
				found = append(found, path+"="+string(content))
			}
		}
		if !slices.Equal(found, entries) {
			t.Errorf("got %q, want %q", found, entries)
		}
	}
	changes := []ddl.FileChange{
		{Path: "sql/a.sql", Before: "a", After: "A"}, {Path: "sql/b.sql", Before: "b"}, {Path: "sql/new/d.sql", After: "D"},
		{Path: "sql/c.sql", Before: "what an editor has since replaced", After: "C"},
	}
	if err := Commit(t.Context(), changes); err == nil {
		t.Error("a file that had changed was overwritten")
	}
	want("real/a.sql=a", "sql/a.sql=a", "sql/b.sql=b", "sql/c.sql=c")

	if err := Commit(t.Context(), changes[:3]); err != nil {
		t.Fatal(err)
	}
	want("real/a.sql=A", "sql/a.sql=A", "sql/c.sql=c", "sql/new=", "sql/new/d.sql=D")
	if info, err := os.Stat("real/a.sql"); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("the file is now %v, %v", info, err)
	}
}
