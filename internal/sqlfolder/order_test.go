package sqlfolder

import (
	"errors"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/ddl"
)

const first = "CREATE TABLE t (a int);"

func add(column string) string { return "ALTER TABLE t ADD COLUMNS (" + column + " int);" }

func columnsOf(declarations *ddl.Declarations) (names string) {
	if t := declarations.Object("default.t"); t != nil {
		for _, column := range t.Table.Columns {
			names += column.Name
		}
	}
	return names
}

func TestOrderOfMigrationTools(t *testing.T) {
	const drop, up, changeset = "DROP TABLE t;", "-- migrate:up\n", "--liquibase formatted sql\n--changeset a:1\n"
	for name, c := range map[string]struct {
		paths string
		files map[string]string
		// columns show the order in which the files were read. Finding begins the only one.
		columns, finding string
	}{
		"versions across paths": {"a b", map[string]string{
			"a/V1__x.sql": first, "b/V1.1__x.sql": add("b"), "a/deep/V1_2__x.sql": add("c"), "b/V002.sql": add("d"), "a/V10__x.sql": add("e"),
			"a/V99999999999999999999__x.sql": add("f"),
		}, "abcdef", ""},
		"repeatable and undo": {"a", map[string]string{
			"a/R__b_2.sql": add("d"), "a/R__b_10.sql": add("c"), "a/R__bZ.sql": add("e"), "a/U2__x.sql": drop, "a/V1__x.sql": first, "a/V2__x.sql": add("b"), "a/views.sql": add("f"),
		}, "abcdef", ""},
		"an undo file as a path": {"a/U1__x.sql a/V1__x.sql", map[string]string{"a/U1__x.sql": drop, "a/V1__x.sql": first}, "a", ""},
		"callbacks": {"a", map[string]string{
			"a/beforeMigrate.sql": first, "a/V1__x.sql": add("${column}"), "a/afterVersioned.sql": add("c"), "a/R__x.sql": add("d"), "a/afterMigrate__1.sql": add("e"),
			"a/afterMigrate__2.sql": add("f"), "a/beforeClean.sql": drop, "a/afterMigrateError.sql": drop, "a/afterEachUndo__x.sql": drop, "a/beforeEachMigrate.sql": "SET column=b",
		}, "abcdef", ""},
		"a callback for each": {"a", map[string]string{"a/V1__x.sql": first, "a/afterEachMigrate.sql": add("b")}, "ab", "a/afterEachMigrate.sql:1:1: Flyway runs this callback with each"},
		"equal versions":      {"a b", map[string]string{"a/V1__x.sql": first, "b/V1.0__y.sql": add("b")}, "ab", "b/V1.0__y.sql:1:1: a/V1__x.sql has the same version"},
		"equal repeatables":   {"a b", map[string]string{"a/R__x.sql": first, "b/R__x.sql": add("b")}, "ab", "b/R__x.sql:1:1: a/R__x.sql has the same name"},
		"a misspelt version":  {"a", map[string]string{"a/V1__x.sql": first, "a/V2_x.sql": add("b"), "a/V3__x.sql": add("c")}, "abc", "a/V2_x.sql:1:1: Flyway does not run"},
		"a file among versions": {"a b", map[string]string{
			"a/V1__x.sql": first, "a/V3__x.sql": add("d"), "a/x.sql": add("c"), "b/V2__x.sql": add("b"),
		}, "abcd", "a/x.sql:1:1: this file stands among"},
		"a version before its table": {"a", map[string]string{"a/V1__x.sql": add("b"), "a/V2__x.sql": first}, "a", "a/V1__x.sql:1:13: default.t is created only later"},
		"migrations before an export": {"a", map[string]string{
			"a/migrations/1.sql": add("b"), "a/migrations/2.sql": "DROP TABLE u", "a/sales/t.sql": first, "a/sales/u.sql": "CREATE TABLE u LIKE t", "a/z.sql": "CREATE TABLE u (a int)",
		}, "ab", ""},
		"shouldExecute": {"a", map[string]string{
			"a/V1__x.sql": first, "a/V2__x.sql": drop, "a/V2__x.sql.conf": "shouldExecute=false\r\n", "a/V3__x.sql": add("b"), "a/V3__x.sql.conf": "shouldExecute=${env}==dev",
		}, "ab", "a/V3__x.sql:1:1: whether Flyway runs this"},
		"baselines alone": {"a", map[string]string{"a/B1__x.sql": "CREATE TABLE t (z int)", "a/B2__x.sql": first, "a/V3__x.sql": add("b")}, "ab", ""},
		"a baseline that differs": {"a", map[string]string{
			"a/V1__x.sql": "CREATE TABLE t (z int)", "a/B1__x.sql": first, "a/V2__x.sql": add("b"),
		}, "ab", "a/B1__x.sql:1:1: the migrations up to this baseline leave default.t with another definition"},
		"names that only look like Flyway's": {"a", map[string]string{"a/B1__x.sql": first, "a/U1__x.sql": add("b"), "a/afterClean.sql": add("c"), "a/v1__a.sql": add("d"), "a/v1__b.sql": add("e")}, "abcde", ""},

		"down files": {"a", map[string]string{
			"a/1_x.up.sql": first, "a/1_x.down.sql": drop, "a/2_x.UP.sql": add("b"), "a/2_x.Down.SQL": drop, "a/3_x/up.sql": add("c"), "a/3_x/down.sql": drop,
			"a/4_x_up.sql": add("d"), "a/4_x_down.sql": drop, "a/4_x.rollback.sql": drop, "a/tables/down.sql": add("e"), "a/tables/up.sql": add("f"),
		}, "abcdef", ""},
		"equal numbers":          {"a", map[string]string{"a/01_x.up.sql": first, "a/1_y.up.sql": add("b")}, "ab", "a/1_y.up.sql:1:1: a/01_x.up.sql has the same version"},
		"goose in two folders":   {"a b", map[string]string{"a/1_x.sql": "-- +goose Up\n" + first, "b/1_x.sql": "-- +goose Up\n" + add("b")}, "ab", ""},
		"goose from fileset()":   {"a/10_x.sql a/9_x.sql", map[string]string{"a/9_x.sql": "-- +goose Up\n" + first, "a/10_x.sql": "-- +goose Up\n" + add("b")}, "ab", ""},
		"changelogs in a folder": {"a", map[string]string{"a/9.sql": changeset + first, "a/10.sql": changeset + add("b")}, "ab", "a/10.sql:1:1: Liquibase orders"},
		"changelogs one by one":  {"a/9.sql a/10.sql", map[string]string{"a/9.sql": changeset + first, "a/10.sql": changeset + add("b")}, "ab", ""},
		"dbmate across paths":    {"a b", map[string]string{"a/1_x.sql": up + first, "a/3_x.sql": up + add("c"), "b/2_x.sql": up + add("b")}, "abc", ""},
		"dbmate's text order":    {"a", map[string]string{"a/9_x.sql": up + first, "a/10_x.sql": up + add("b")}, "ab", "a/10_x.sql:1:1: dbmate orders a folder's names as text"},
		"a root changelog": {"a", map[string]string{
			"a/x.sql": first, "a/db.changelog-master.yaml": "databaseChangeLog:\n- include:\n    file: x.sql", "a/changelog.xml": "<databaseChangeLog><includeAll/>",
		}, "a", "a/db.changelog-master.yaml:1:1: this changelog tells Liquibase"},
	} {
		t.Run(name, func(t *testing.T) {
			inFolderWith(t, c.files)
			declarations, findings, err := Read(strings.Fields(c.paths), ddl.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if got := columnsOf(declarations); got != c.columns {
				t.Errorf("the columns are %s, want %s", got, c.columns)
			}
			if len(findings) != min(len(c.finding), 1) || c.finding != "" && !strings.HasPrefix(findings[0].String(), c.finding) {
				t.Errorf("got %s, want %q", findings, c.finding)
			}
		})
	}
}

func TestVariablesOfFilesAndFolders(t *testing.T) {
	inFolderWith(t, map[string]string{"lake/sql/1.sql": first, "lake/sql/x/2.sql": add("${c}"), "lake/sql/x/3.sql": add("${c}"), "lake/sql/y/2.sql": add("${c}"), "z.sql": add("${c}")})
	options := ddl.Options{Variables: map[string]string{"c": "e"}, FileVariables: map[string]map[string]string{
		"x/": {"c": "c"}, "2.sql": {"c": "d"}, "./lake/sql/x/2.sql": {"c": "b"},
	}}
	declarations, findings, err := Read([]string{"./lake/sql", "z.sql"}, options)
	if err != nil || len(findings) > 0 || columnsOf(declarations) != "abcde" {
		t.Fatal(err, findings, declarations)
	}
	for _, key := range []string{"lake", ".sql", "x/4.sql"} {
		_, _, err := Read([]string{"lake/sql"}, ddl.Options{FileVariables: map[string]map[string]string{key: {}}})
		if wrong, ok := errors.AsType[*KeyError](err); !ok || wrong.Key != key {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

func TestAWaivableFindingHidesNoEmptyLake(t *testing.T) {
	inFolderWith(t, map[string]string{"x.sql": first + "INSERT INTO t VALUES (1); DROP TABLE t"})
	if _, _, err := Read([]string{"x.sql"}, ddl.Options{}); err == nil || !strings.Contains(err.Error(), "leave no object") {
		t.Errorf("got %v", err)
	}
}
