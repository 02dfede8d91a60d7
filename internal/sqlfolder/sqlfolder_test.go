package sqlfolder

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
)

func inFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, content := range files {
		if err := create(path, content); err != nil {
			t.Fatal(err)
		}
	}
}

func link(t *testing.T, target, path string) {
	t.Helper()
	if err := os.Symlink(target, path); err != nil {
		t.Fatal(err)
	}
}

func TestFilesAreReadOnceInPathOrder(t *testing.T) {
	inFolderWith(t, map[string]string{
		"first.txt": "CREATE TABLE t (a int)", "sql/V1__x.SQL": add("b"), "sql/V1.1__x.hql": add("c"), "sql/V2__x.ddl": add("d"),
		"sql/V10/deep/x.q": add("e"), "shared/x.sql": add("f"),
		"sql/README.md": "no SQL", "sql/.terraform/x.sql": "no SQL", "sql/._V2__x.ddl": "no SQL",
	})
	link(t, "../shared", "sql/linked")
	link(t, "..", "sql/V10/up")
	declarations, findings, err := Read([]string{"first.txt", "sql", "./sql/V2__x.ddl"}, ddl.Options{})
	if err != nil || len(findings) > 0 {
		t.Fatal(err, findings)
	}
	var names []string
	for _, column := range declarations.Object("default.t").Table.Columns {
		names = append(names, column.Name)
	}
	if strings.Join(names, "") != "abcdef" {
		t.Errorf("the columns are %s", names)
	}
}

func TestAPathWithoutStatementsIsAnError(t *testing.T) {
	inFolderWith(t, map[string]string{
		"good.sql": "CREATE TABLE t (a int)", "empty.sql": "-- CREATE TABLE u (a int)", "docs/x.md": "", "jobs/x.sql": "SET a=b; SELECT 1",
		"broken/x.sql": "CREATE TABLE u (a int)", "huge.sql": "", "drop.sql": "DROP TABLE t",
	})
	link(t, "gone", "broken/tables")
	if err := os.Truncate("huge.sql", ddl.MaxTotalBytes+1); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"missing": "no such file", "*.sql": "a path is not a pattern", "empty.sql": "empty.sql holds no statement", "docs": "docs holds no .sql",
		"jobs": "jobs holds no statement", "broken": "broken/tables", "huge.sql": "limit of 256 MiB",
	} {
		_, _, err := Read([]string{"good.sql", path}, ddl.Options{})
		if wrong, ok := errors.AsType[*PathError](err); !ok || wrong.Index != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
	if _, _, err := Read([]string{"good.sql", "drop.sql"}, ddl.Options{}); err == nil || !strings.Contains(err.Error(), "leave no object") {
		t.Errorf("dropping everything: %v", err)
	}
	if _, _, err := Read(nil, ddl.Options{}); err == nil {
		t.Error("no paths are accepted")
	}
}

func TestWrite(t *testing.T) {
	inFolderWith(t, nil)
	objects := []*ddl.Object{
		{Kind: ddl.Database, Database: catalog.Database{Name: "sales"}},
		{Kind: ddl.Function, Function: catalog.Function{Database: "sales", Name: "t", Class: "F"}},
		{Kind: ddl.Table, Table: catalog.Table{Database: "sales", Name: "../t"}},
		{Kind: ddl.View, Table: catalog.Table{Database: "sales", Name: "v", SQL: "select a from t", Columns: []catalog.Column{{Name: "a", Type: "int"}}}},
	}
	var files []ddl.File
	for _, o := range objects {
		files = append(files, ddl.File{Path: PathOf(o), Text: o.Script()})
	}
	if err := Write(t.Context(), "sql", files); err != nil {
		t.Fatal(err)
	}
	inFolders, _ := filepath.Glob("sql/*/*/*")
	if want := []string{"sql/sales/functions/t.sql", "sql/sales/tables/%2E%2E%2Ft.sql", "sql/sales/views/v.sql"}; !slices.Equal(inFolders, want) {
		t.Errorf("wrote %s", inFolders)
	}
	for path, want := range map[string]string{
		"sql/sales/database.sql": "CREATE DATABASE `sales`;\n",
		"sql/sales/views/v.sql":  "CREATE VIEW `sales`.`v`\nAS\nSELECT\n  a\nFROM sales.t;\n",
	} {
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q, %v", path, got, err)
		}
	}
	if err := Write(t.Context(), "sql", files); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("writing again: %v", err)
	}
}

func TestAFolderThatFailsItsTrialIsRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	err := WriteAndTry(t.Context(), "new/sql", []ddl.File{{Path: "sales/database.sql"}}, func() error { return context.Canceled })
	if left, _ := filepath.Glob("*"); err == nil || left != nil {
		t.Errorf("got %v, and %q is left", err, left)
	}
}

func TestAWriteThatFailsLeavesNothing(t *testing.T) {
	good := ddl.File{Path: "sales/database.sql", Text: "CREATE DATABASE sales;"}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for _, folder := range []string{".", "lake/sql"} {
		inFolderWith(t, nil)
		for what, err := range map[string]error{
			"a name that is too long": Write(t.Context(), folder, []ddl.File{good, {Path: strings.Repeat("t", 300) + ".sql"}}),
			"an interrupt":            Write(interrupted, folder, []ddl.File{good}),
		} {
			if left, _ := os.ReadDir("."); err == nil || len(left) > 0 {
				t.Errorf("%s in %s gave %v, and left %v", what, folder, err, left)
			}
		}
	}
}
