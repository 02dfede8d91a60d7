package sqlfiles_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/ddl/query/trino/trinotest"
	"terraform-provider-metastore/internal/engines"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/lifecycle/sqlfiles"
	"terraform-provider-metastore/internal/plan"
)

const fares = "CREATE TABLE t (id integer, status varchar, fare decimal(10,2)) WITH (format = 'PARQUET')"

// inTrino returns a folder in Trino's dialect that has not been applied.
func inTrino(t *testing.T, statements ...string) folder {
	f := declareFolder(lt.NewWorld(t), "sql", statements...)
	f.Config.Dialect = plan.Set("trino")
	return f
}

func (f folder) wantTypes(view string, want ...string) {
	var got []string
	for _, c := range f.Table(view).AsDeclared().Columns {
		got = append(got, c.Type)
	}
	lt.Want(f.World, "the types of "+view, got, want)
}

func (f folder) wantError(t *testing.T, phrase string) {
	t.Helper()
	if err := f.Plan().List.Err(); err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("want an error with %q, got %v", phrase, err)
	}
}

// makeInTrino stores a view as Trino does in a session that uses lake.db.
func (f folder) makeInTrino(name, sql string, columns ...catalog.Column) {
	f.MakeTable("db." + name)
	f.AlterTable("db."+name, func(stored *catalog.StoredTable) {
		*stored = stored.WithTrinoView(catalog.TrinoView{SQL: sql, Columns: columns, Catalog: "lake", Schema: "db"})
		stored.Location, stored.Storage, stored.Parameters = "", catalog.Storage{}, map[string]string{"presto_view": "true", "trino_version": "483"}
	})
}

// reimport exports the database, and wants an import of it to plan empty on those files. It returns their text.
func (f folder) reimport(t *testing.T) string {
	objects, warnings := sqlfiles.Export(t.Context(), f.Session(), []string{"db"})
	if len(warnings) > 0 {
		t.Fatalf("the export warns: %+v", warnings)
	}
	var all strings.Builder
	for _, o := range objects {
		f.WriteFile("exported/"+o.ID()+".sql", o.Script())
		all.WriteString(o.Script())
	}
	f.Config = plan.DDL{Paths: lt.Texts(f.Path("exported"))}
	f.Import("db").Succeeds()
	p := f.Plan()
	p.Succeeds()
	p.WantActions()
	return all.String()
}

func TestTrinosViewIsStoredInItsFormThroughItsChanges(t *testing.T) {
	const live = `CREATE VIEW "live" COMMENT 'Née ''a'' \' AS SELECT id, "status" AS "State", fare * 2 twice FROM t WHERE "status" <> 'deleted'`
	f := inTrino(t, "CREATE VIEW above SECURITY INVOKER AS SELECT upper(state) s, sum(twice) total FROM live GROUP BY 1", fares, live,
		"COMMENT ON COLUMN live.id IS 'The key'", "ALTER VIEW live SET AUTHORIZATION ann")
	f.Apply()
	view := f.Table("db.live").AsDeclared()
	lt.Want(f.World, "the query", view.SQL, "SELECT\n  id,\n  status AS State,\n  fare * 2 AS twice\nFROM hive.db.t\nWHERE status <> 'deleted'")
	lt.Want(f.World, "the rest", []string{view.Comment, view.Owner, view.DefaultCatalog}, []string{`Née 'a' \`, "ann", "hive"})
	lt.Want(f.World, "the columns", view.Columns,
		[]catalog.Column{{Name: "id", Type: "integer", Comment: "The key"}, {Name: "State", Type: "varchar"}, {Name: "twice", Type: "decimal(20,2)"}})
	f.wantTypes("db.above", "varchar", "decimal(38,2)")
	lt.Want(f.World, "the security", f.Table("db.above").AsDeclared().RunAsInvoker, true)

	f.write(fares, strings.Replace(live, "* 2", "* 2E0", 1), "CREATE VIEW above AS SELECT upper(state) s, sum(twice) total FROM live GROUP BY 1")
	f.Apply()
	f.wantTypes("db.above", "varchar", "double")
	lt.Want(f.World, "the security", f.Table("db.above").AsDeclared().RunAsInvoker, false)

	f.AlterTable("db.above", func(stored *catalog.StoredTable) {
		*stored = stored.WithTrinoView(catalog.TrinoView{SQL: "SELECT 1 one", Columns: []catalog.Column{{Name: "one", Type: "integer"}}})
	})
	f.Apply(checks.DriftUndone)
	f.wantTypes("db.above", "varchar", "double")
	f.reimport(t)
}

func TestTrinosWholeGrammarIsAppliedAndExported(t *testing.T) {
	statements := trinotest.QueryTables
	for i, sql := range trinotest.Queries() {
		statements = append(statements, fmt.Sprintf("CREATE VIEW v%d COMMENT U&'$\\007B \\+01F600' WITH (extra_properties = MAP(ARRAY['k'], ARRAY['v'])) AS %s", i, sql))
	}
	f := inTrino(t, statements...)
	f.Apply()
	f.reimport(t)
}

func TestAViewThatTrinoMadeIsTakenOverAndKeepsItsDefaults(t *testing.T) {
	const written = "CREATE VIEW v %s AS SELECT id + 1 AS later, status || '!' loud FROM t WHERE id NOT IN (1, 2)"
	f := inTrino(t, fares)
	f.Apply()
	const stored = "SELECT\n  (id + 1) later\n, \"concat\"(status, '!') loud\nFROM\n  t\nWHERE (NOT (id IN (1, 2)))\n"
	f.makeInTrino("v", stored, catalog.Column{Name: "later", Type: "integer"}, catalog.Column{Name: "loud", Type: "varchar"})
	f.write(fares, fmt.Sprintf(written, ""))
	f.wantError(t, "has FROM lake.db.t where the files have FROM hive.db.t")

	f.Config.TrinoCatalogs = lt.Texts("Lake")
	f.Apply(checks.ObjectsTakenOver)
	f.write(fares, fmt.Sprintf(written, "COMMENT 'Ours'"))
	f.Apply()
	view := f.Table("db.v").AsDeclared()
	lt.Want(f.World, "the view", []string{view.Comment, view.DefaultCatalog, view.DefaultSchema, view.SQL}, []string{"Ours", "lake", "db", strings.TrimSpace(stored)})
	if exported := f.reimport(t); !strings.Contains(exported, "CREATE VIEW lake.db.v") {
		t.Errorf("the export does not say which catalog is the metastore:\n%s", exported)
	}
}

func TestAthenaHasItsOwnRules(t *testing.T) {
	const csv = "CREATE EXTERNAL TABLE c (n int) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
	f := inTrino(t, fares, csv, "CREATE VIEW v AS SELECT fare / 3 third, n FROM t, c")
	f.Config.WarnOnly = lt.Texts("typed_csv")
	f.Engines = engines.List(engines.Trino | engines.Athena)
	f.wantError(t, "for Athena, this is integer and not varchar as in Trino")
	f.Engines = engines.List(engines.Athena)
	f.Plan().Apply().Succeeds()
	f.wantTypes("db.v", "decimal(10,2)", "integer")
	lt.Want(f.World, "the catalog", strings.Contains(f.Table("db.v").AsDeclared().SQL, "FROM awsdatacatalog.db.t"), true)
	f.Engines = engines.List(engines.Trino)
	f.Plan().Apply().Succeeds()
	f.wantTypes("db.v", "decimal(21,13)", "varchar")
}

const headerLogs = "CREATE TABLE logs (headers array(row(name varchar, size integer))) WITH (format = 'PARQUET')"

func TestAthenaKeepsARowWholeInUnnest(t *testing.T) {
	f := inTrino(t, headerLogs, "CREATE VIEW v AS SELECT header.size FROM logs CROSS JOIN UNNEST(headers) AS h (header)")
	f.wantError(t, "1 names are given for 2 columns")
	f.Engines = engines.List(engines.Athena)
	f.Apply()
	f.wantTypes("db.v", "integer")
}

func TestAQueryMustHaveAMeaningToAthenaToo(t *testing.T) {
	f := inTrino(t, headerLogs, "CREATE VIEW v AS SELECT size FROM logs CROSS JOIN UNNEST(headers) AS h (name, size)")
	f.Engines = engines.List(engines.Trino | engines.Athena)
	f.wantError(t, "for Athena, 2 names are given for 1 columns")
}

func TestTrinosViewSeesIcebergsTypes(t *testing.T) {
	const events = "CREATE TABLE iceberg.db.e (at timestamp(6) with time zone, id uuid) WITH (format = 'PARQUET')"
	const recent = "CREATE VIEW v AS SELECT * FROM iceberg.db.e"
	f := inTrino(t, events, recent)
	f.Apply()
	f.wantTypes("db.v", "timestamp(6) with time zone", "uuid")

	other := declareFolder(f.Elsewhere(), "other", strings.Replace(recent, " v ", " w ", 1))
	other.Config.Dialect = plan.Set("trino")
	other.Apply()
	f.wantTypes("db.w", "timestamp(6) with time zone", "uuid")
}

func TestVariablesStayHiddenInTrinosStrings(t *testing.T) {
	f := inTrino(t, fares, `CREATE VIEW v AS SELECT '\' a, '${plain}' b, 'line`+"\n"+`${odd}' c`)
	f.Config.Variables = plan.TextMap(map[string]string{"plain": "tangerine", "odd": "kum$quat's"})
	f.Apply()
	if shown := f.State.Value.Objects.Content["db.v"].Content; strings.Contains(shown, "tangerine") || strings.Contains(shown, "quat") {
		t.Errorf("the state shows a variable's value:\n%s", shown)
	}
	if sql := f.Table("db.v").AsDeclared().SQL; !strings.Contains(sql, `'tangerine'`) || !strings.Contains(sql, `U&'line\000Akum\0024quat''s'`) {
		t.Errorf("the stored query is %s", sql)
	}
}

func TestWhatTrinoCouldNotRunOrOnlyItKnowsIsRefused(t *testing.T) {
	f := inTrino(t)
	f.WriteFile("sql/0.sql", "-- dialect: hive\nCREATE VIEW hives AS SELECT id FROM t")
	for statement, phrase := range map[string]string{
		"v AS SELECT geohash(id) g FROM t":                            "only an engine knows the type that geohash returns",
		"v AS SELECT id FROM postgres.public.users":                   "if the catalog postgres is this metastore",
		"v AS SELECT id FROM hives":                                   "write it as CAST",
		"v AS SELECT NULL nothing":                                    "nothing gives its NULL",
		"v AS SELECT id + 1 FROM t":                                   "name it with AS",
		"v AS SELECT id a, a + 1 b FROM t":                            "there is no column a",
		"v AS SELECT id + 1 a FROM t GROUP BY a":                      "there is no column a",
		"v AS SELECT t.id FROM t JOIN t u USING (id)":                 "there is no column t.id",
		"v AS SELECT id FROM t WHERE status = 1":                      `"=" does not take (varchar, integer)`,
		"v AS SELECT id, count(*) n FROM t":                           "neither in GROUP BY",
		"v AS SELECT `id` FROM t":                                     "Trino has no back-quotes",
		"v AS SELECT id FROM t LATERAL VIEW explode(status) e AS s":   "expected the end of the query",
		"v (other) AS SELECT id FROM t":                               "write AS other here",
		"v AS SELECT id FROM t; COMMENT ON COLUMN v.nope IS ''":       `no column named "nope"`,
		"v AS SELECT id FROM t; ALTER VIEW v AS SELECT status FROM t": "write CREATE OR REPLACE VIEW",
	} {
		f.write(fares, "CREATE VIEW "+statement)
		f.wantError(t, phrase)
	}
	f.write(fares, "CREATE VIEW v AS SELECT CAST(geohash(u.id) AS varchar) g, status FROM postgres.public.users u, t")
	f.Apply()
	f.WriteFile("sql/0.sql", "-- dialect: hive\nCREATE VIEW hives AS SELECT status FROM v")
	f.wantError(t, "no engine can query a Hive view over such a view")
}
