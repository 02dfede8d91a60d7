package ddl

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/catalog"
)

func TestViewsAgainstTheServer(t *testing.T) {
	stored := Tables{
		"d.t": {Table: catalog.Table{Columns: []catalog.Column{{Name: "a", Type: "int"}}}},
		"d.v": {Table: catalog.Table{Database: "d", Type: catalog.VirtualView, SQL: "select A, d.f(a) n, max(a) -- top\nfrom `t` group by a;",
			Columns: []catalog.Column{{Name: "a", Type: "smallint"}, {Name: "n", Type: "bigint"}, {Name: "_c2", Type: "int"}}}},
	}
	const view = "USE d; CREATE VIEW v AS SELECT a, d.f(a) AS n, max(a) FROM t GROUP BY a"
	declarations, findings := readResolved(Options{}, stored, view)
	assertFindings(t, findings)
	o := declarations.Object("d.v")
	want := []catalog.Column{{Name: "a", Type: "int"}, {Name: "n", Type: "bigint"}, {Name: "_c2", Type: "int"}}
	if !cmp.Equal(o.Table.Columns, want) || !cmp.Equal(declarations.Lookups(), []string{"d.t", "d.v"}) || !cmp.Equal(o.Uses, map[string][]string{"d.t": {"a"}}) {
		t.Errorf("got %+v", o)
	}
	_, findings = readResolved(Options{}, stored, view+", 1")
	assertFindings(t, findings, "1.sql:1:35: only an engine knows the type that f returns; write it as CAST(... AS type); the stored view has n as bigint. At 1:48: engines would each")
}

func TestQueryOfAViewThatSparkMadeFromAnotherDatabase(t *testing.T) {
	view := catalog.Table{Database: "d", SQL: "select a from t", Parameters: map[string]string{"view.catalogAndNamespace.part.1": "other"}}
	if got, want := CanonicalQuery(view), "SELECT\n  a\nFROM other.t"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestViewErrors(t *testing.T) {
	ds, findings := readResolved(testOptions, nil, `CREATE TABLE ${env}.t (a int, b int); USE prod;
CREATE VIEW gone AS SELECT a FROM ${env}.t WHERE b > 0; CREATE VIEW over AS SELECT a FROM gone;
CREATE VIEW nowhere AS SELECT a FROM u;
CREATE VIEW short (x, y) AS SELECT a FROM t;
CREATE VIEW bare AS SELECT CAST(a AS string) FROM t;
CREATE VIEW twice AS SELECT a, a FROM t;
CREATE VIEW c1 AS SELECT a FROM c2; CREATE VIEW c2 AS SELECT a FROM c1;
CREATE FUNCTION f AS 'F'; CREATE VIEW calls AS SELECT a FROM t WHERE f(a)`, "ALTER TABLE prod.t DROP COLUMN b")
	assertFindings(t, findings.sorted(), "1.sql:2:50: there is no column b in prod.t", "1.sql:3:38: the table prod.u exists neither",
		"1.sql:4:19: the view lists 2 columns", "1.sql:5:28: engines would each give", "1.sql:6:32: duplicate column",
		"1.sql:7:49: prod.c2 reads prod.c1, and so reads itself")
	assertFindings(t, ds.BareFunctions(ds.Object("prod.calls")), "1.sql:8:70: function without a database: write prod.f")
}

func TestAViewGivesOneErrorWithAllItsPlaces(t *testing.T) {
	_, findings := readResolved(Options{}, nil, "CREATE TABLE t (a int); CREATE VIEW v AS SELECT\n"+strings.Repeat("f(a) AS x,\n", 600)+"CAST(a AS date) FROM t")
	if len(findings) != 1 || !strings.Contains(findings[0].Detail, "(also at 3:1, 4:1, ") || !strings.Contains(findings[0].Detail, "601:1). At 602:1: engines would") {
		t.Errorf("got %.500s", findings)
	}
}

func TestViewStatement(t *testing.T) {
	o := mustRead(t, "create table t (a int); create view v (X comment 'c') comment 'v' as select A from t").Object("default.v")
	const query = "SELECT\n  a\nFROM `default`.t"
	if want := "CREATE VIEW `default`.`v` (\n  `x` /* int */ COMMENT 'c',\n)\nCOMMENT 'v'\nAS\n" + query; o.Statement() != want {
		t.Errorf("got\n%s\nwant\n%s", o.Statement(), want)
	}
	if want := "SELECT `a` AS `x` FROM (\n" + query + "\n) `v`"; o.ExpandedSQL != want {
		t.Errorf("got\n%s\nwant\n%s", o.ExpandedSQL, want)
	}
}
