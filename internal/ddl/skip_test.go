package ddl

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

// The statements of Hive, Spark, Trino and their consoles, by what becomes of them after statementsBefore.
const statementsBefore = "CREATE DATABASE d; CREATE TABLE t (a int) PARTITIONED BY (p int); CREATE VIEW v AS SELECT a FROM t; CREATE FUNCTION f AS 'F';\n"

var (
	carriedOut = []string{
		"USE d", "use SCHEMA d", "USE hive.d", "USE iceberg.default", "SET hive.default.fileformat=ORC", "SET hivevar:last=other",
		"CREATE TABLE u (a int)", "CREATE OR REPLACE VIEW v AS SELECT p FROM t", "CREATE DATABASE e", "CREATE FUNCTION g AS 'G'",
		"ALTER TABLE t\nSET TBLPROPERTIES ('k' = 'v')", "ALTER TABLE t ADD PARTITION (p = 1)", "ALTER VIEW v RENAME TO w", "ALTER DATABASE d SET DBPROPERTIES (k = 'v')",
		"MSCK REPAIR TABLE t", "REPAIR TABLE t", "ALTER TABLE t RECOVER PARTITIONS", "CALL system.sync_partition_metadata('default', 't', 'ADD')",
		"COMMENT ON TABLE t IS 'c'", "DROP TABLE t", "DROP VIEW v", "DROP FUNCTION f", "DROP DATABASE d",
	}
	withoutEffect = []string{
		"SELECT 'a;b', \"c\" FROM t", "SELECT a,\n  use,\n  source\nFROM t", "(SELECT 1)", "WITH w AS (SELECT 1) SELECT * FROM w", "FROM t SELECT a", "VALUES (1)",
		"SHOW DATABASES", "SHOW CREATE TABLE t", "SHOW GRANT", "DESCRIBE t", "DESC FORMATTED t", "REPL STATUS d",
		"EXPLAIN SELECT 1", "EXPLAIN EXTENDED DROP TABLE t", "EXPLAIN\nCREATE TABLE u (a int)", "EXPLAIN (TYPE IO) INSERT INTO t VALUES (1)",
		"EXPLAIN ANALYZE SELECT 1", "EXPLAIN ANALYZE TABLE t COMPUTE STATISTICS", "PREPARE q FROM\nDELETE FROM t", "DEALLOCATE PREPARE q",
		"REFRESH TABLE t", "REFRESH FUNCTION f", "CACHE LAZY TABLE t", "UNCACHE TABLE t", "CLEAR CACHE", "INVALIDATE METADATA", "RELOAD FUNCTIONS",
		"LOCK TABLE t SHARED", "UNLOCK TABLE t", "START TRANSACTION", "BEGIN TRANSACTION", "BEGIN WORK", "COMMIT",
		"CREATE TEMPORARY TABLE t2 (a int)", "CREATE OR REPLACE TEMP VIEW w AS SELECT 1", "CREATE GLOBAL TEMPORARY VIEW t AS SELECT 1",
		"CREATE TEMPORARY FUNCTION g AS 'G'", "CREATE OR REPLACE TEMPORARY FUNCTION g AS 'G'", "DROP TEMPORARY FUNCTION f",
		"CREATE TEMPORARY MACRO m(x int) x", "DROP TEMPORARY MACRO m", "DROP MACRO m", "COMPILE `x;` AS GROOVY NAMED g.groovy",
		"DECLARE VARIABLE x int", "SET VAR x = 1", "DROP TEMPORARY VARIABLE x", "CREATE WIDGET TEXT w DEFAULT 'x'", "REMOVE WIDGET w",
		"SET", "SET -v", "SET hive.exec.parallel=true", "SET note=it's", "SET day = CAST(\n  '1' AS int\n)", "SET ROLE admin", "SET SESSION query_priority = 1",
		"SET TIME ZONE 'UTC'", "SET CATALOG spark_catalog", "USE CATALOG hive_metastore", "RESET", "RESET SESSION query_priority",
		"ADD JAR /lib/*.jar", "ADD FILES a b", "LIST JARS", "DELETE JAR /a.jar", "dfs -ls /x/*", "dfs -mkdir -p /x", "!echo it's ${x}", "!set maxwidth 80",
	}
	refused = map[problem.Check][]string{
		checks.DataStatement: {
			"INSERT INTO t VALUES (1, 1)", "insert overwrite directory '/x' SELECT 1", "WITH w AS (SELECT 1) INSERT INTO t SELECT * FROM w",
			"FROM t\nINSERT OVERWRITE TABLE t SELECT a\nINSERT INTO t SELECT a", "UPDATE t\nSET last = 1", "DELETE FROM t", "UPSERT INTO t VALUES (1)",
			"MERGE INTO t USING v ON t.a = v.a WHEN MATCHED THEN UPDATE\nSET last = 1 WHEN NOT MATCHED THEN\nINSERT *",
			"LOAD DATA LOCAL INPATH '/x' INTO TABLE t", "COPY INTO t FROM '/x'", "TRUNCATE TABLE t", "RESTORE TABLE t TO VERSION AS OF 1",
			"REFRESH MATERIALIZED VIEW m", "EXPORT TABLE t TO '/x'", "UNLOAD (SELECT 1) TO '/x' WITH (format = 'ORC')", "REPL DUMP d",
			"OPTIMIZE t", "VACUUM t", "REORG TABLE t APPLY (PURGE)", "ABORT TRANSACTIONS 1", "EXPLAIN ANALYZE INSERT INTO t VALUES (1, 1)",
			"ANALYZE TABLE t\nCOMPUTE STATISTICS", "ANALYZE t", "COMPUTE STATS t", "DROP STATS t", "DROP INCREMENTAL STATS t PARTITION (p = 1)",
			"ALTER TABLE t PARTITION (p = 1) CONCATENATE", "ALTER TABLE t COMPACT 'major'", "ALTER TABLE t\nEXECUTE optimize",
			"ALTER TABLE t\nUPDATE STATISTICS SET ('numRows' = '1')", "dfs -rm -r /x/*",
		},
		checks.NeedsEngine: {
			"CREATE TABLE u AS SELECT 1", "REPLACE TABLE u (a int)", "CREATE TRANSACTIONAL TABLE u (a int)", "CONVERT TO DELTA t",
			"CREATE MATERIALIZED VIEW m AS SELECT 1", "CREATE OR REPLACE MATERIALIZED VIEW m AS SELECT 1", "ALTER MATERIALIZED VIEW m REBUILD", "DROP MATERIALIZED VIEW m",
			"CREATE INDEX i ON TABLE t (a) AS 'COMPACT'", "ALTER INDEX i ON t REBUILD", "DROP INDEX i ON t",
			"CREATE ROLE r", "DROP ROLE r", "GRANT CREATE, INSERT ON t TO r", "REVOKE DELETE ON t FROM r", "DENY SELECT ON t TO r",
			"IMPORT FROM '/x'", "IMPORT TABLE u FROM '/x'", "IMPORT EXTERNAL TABLE u FROM '/x'", "REPL LOAD d", "CALL system.migrate('t')",
			"EXECUTE q", "EXECUTE IMMEDIATE 'DROP TABLE t'", "SOURCE other.sql", "!run other.sql", "!hive -e 'DROP TABLE t'", "!echo x | sh", "!connect elsewhere",
			"CREATE CATALOG c USING hive", "ALTER CATALOG c OWNER TO x", "DROP CATALOG c", "CREATE CONNECTOR c", "ALTER CONNECTOR c SET URL 'u'", "DROP CONNECTOR c",
			"CREATE REMOTE DATABASE r USING c", "CREATE SCHEDULED QUERY q EVERY HOUR AS\nDROP TABLE t", "ALTER SCHEDULED QUERY q DISABLE", "DROP SCHEDULED QUERY q",
			"CREATE RESOURCE PLAN r", "ALTER RESOURCE PLAN r ENABLE", "DROP RESOURCE PLAN r", "KILL QUERY 'q'",
			"CREATE BRANCH b IN TABLE t", "CREATE OR REPLACE BRANCH b IN TABLE t", "ALTER BRANCH b IN TABLE t FAST FORWARD TO c", "DROP BRANCH b IN TABLE t",
			"ALTER TABLE t CREATE BRANCH b",
		},
		checks.InvalidSQL: {"ROLLBACK", "EXIT", "quit", "!quit", "USE CATALOG main", "SET CATALOG main", "USE main.d"},
	}
)

// outcome is what a script declares, and the checks of its findings. A table at its end shows the state of the session.
func outcome(t *testing.T, skip bool, statements string) string {
	t.Helper()
	declarations, findings := Read(filesOf(statementsBefore+statements+";\nCREATE TABLE ${last} (a int)"),
		Options{SkipUnsupported: skip, Variables: map[string]string{"last": "z"}})
	found := each(findings, func(f Finding) string { return fmt.Sprint(f.Check.Name, " ", f.Warning) })
	objects := each(declarations.Objects, func(o *Object) string { return fmt.Sprint(o.Statement(), o.Sync()) })
	return strings.Join(append(objects, found...), "\n")
}

func TestEveryStatementIsCarriedOutRefusedOrWithoutEffect(t *testing.T) {
	plain := outcome(t, false, "")
	for _, statement := range carriedOut {
		if got := outcome(t, false, statement); got == plain || strings.HasSuffix(got, " false") {
			t.Errorf("%s is not carried out:\n%s", statement, got)
		}
	}
	for _, statement := range withoutEffect {
		if got := outcome(t, false, statement); got != plain {
			t.Errorf("%s has an effect:\n%s", statement, got)
		}
	}
	for check, statements := range refused {
		for _, statement := range statements {
			for _, skip := range []bool{false, true} {
				want := fmt.Sprint("\n", check.Name, " ", skip && check != checks.InvalidSQL)
				if got := outcome(t, skip, statement); got != plain+want && (check != checks.InvalidSQL || !strings.HasSuffix(got, want)) {
					t.Errorf("%s, with skipping %t, gives:\n%s", statement, skip, strings.TrimPrefix(got, plain))
				}
			}
		}
	}
}

func TestEachListedPhraseIsTested(t *testing.T) {
	tested := slices.Concat(withoutEffect, refused[checks.DataStatement], refused[checks.NeedsEngine], []string{"BEGIN;"})
	phrases := each(slices.Concat(refusedCreations, refusedStatements), func(r refusal) string { return r.phrase })
	for _, phrase := range slices.Concat(phrases, harmlessStatements, dataStatements) {
		if !slices.ContainsFunc(tested, func(text string) bool { return (&scanner{excerpt: excerpt{text: text}}).sees(phrase) }) {
			t.Errorf("no test has %s", phrase)
		}
	}
}

func TestAMissingSemicolonSwallowsNothing(t *testing.T) {
	compare := func(first, second string) {
		if got, want := outcome(t, true, first+"\n"+second), outcome(t, true, first+";\n"+second); got != want {
			t.Errorf("%s\n%s\n got: %s\nwant: %s", first, second, got, want)
		}
	}
	effectful := slices.Concat(carriedOut, refused[checks.DataStatement], refused[checks.NeedsEngine], refused[checks.InvalidSQL])
	for _, second := range effectful {
		if strings.HasPrefix(second, "KILL") { // It changes no catalog.
			continue
		}
		for _, first := range []string{"SELECT * FROM t -- as", "SET a=b", "CREATE TABLE x AS SELECT 1"} {
			compare(first+"\n", second)
		}
	}
	for _, first := range slices.Concat(effectful, withoutEffect) {
		for _, second := range []string{"USE d", "DROP TABLE t", "SET hivevar:last=x"} {
			compare(first, second)
		}
	}
	assertDeclares(t, "t (a int)", "CREATE TABLE t (a int); CREATE TABLE u (a int)", `-- dialect: trino`+"\n"+`SELECT '\'; DROP TABLE u; SELECT '\'`)
	compare("SELECT (1", "DROP TABLE t")
	compare("SELECT a,", "DROP TABLE t")
	assertDeclares(t, "d.u (a int); t (a int); CREATE VIEW v (a /* int */) AS SELECT a FROM t",
		"CREATE TABLE t (a int)\nCREATE VIEW v AS SELECT a FROM t\nUSE d\nCREATE TABLE u (a int)")
}

func TestNamesThatLookLikeStatements(t *testing.T) {
	assertDeclares(t, "t (role bigint)", "CREATE TABLE t (role int); ALTER TABLE t\nALTER role TYPE bigint")
	declarations := mustRead(t, "CREATE TABLE\nanalyze (\nuse int,\ncreate int,\nsource int,\nexit int, reset int);\n"+
		"CREATE VIEW v AS SELECT\nuse,\nsource,\nexit\nFROM\nanalyze\nWHERE\nreset\nIS NULL")
	if got := len(declarations.Object("default.v").Table.Columns); got != 3 {
		t.Errorf("the view has %d columns", got)
	}
}

func TestWhatIsNeverSkipped(t *testing.T) {
	for script, want := range map[string]string{
		"BEGIN DROP TABLE t; END":                               "1.sql:1:1: a block of a script",
		"CREATE DATABASE d; WITH DBPROPERTIES (a = 'b')":        "1.sql:1:20: a semicolon cuts",
		"CREATE TABLE t (a int); WITH (format = 'ORC')":         "1.sql:1:25: a semicolon cuts",
		"CREATE TABLE t (a int); ADD COLUMNS (b int)":           "1.sql:1:25: expected a statement",
		"INSERT INTO t VALUES ('open); CREATE TABLE t (a int);": "1.sql:1:23: the quote ' is never closed",
		"CREATE TABLE t (a int\nDROP TABLE u":                   `1.sql:2:1: expected "," or ")", but the statement ends`,
	} {
		_, findings := Read(filesOf(script), Options{SkipUnsupported: true})
		if errors := findings.binding(); len(errors) == 0 || errors[0].Warning || !strings.HasPrefix(errors[0].String(), want) {
			t.Errorf("%s\n got: %s\nwant: %s", script, findings, want)
		}
	}
	assertDeclares(t, "t (a int)", "BEGIN; CREATE TABLE t (a int); COMMIT; exit;\n-- the end")
}

func TestStatementsOnDataAreOneFindingForEachKind(t *testing.T) {
	_, findings := Read(filesOf(strings.Repeat("INSERT INTO t VALUES (1);\n", 2000)+"TRUNCATE TABLE t"), Options{})
	assertFindings(t, findings, "1.sql:1:1: INSERT works on rows, files or statistics, which only an engine can do; run it there (the first of 2000 in this file)",
		"1.sql:2001:1: TRUNCATE")
}

func TestWhatASkippedStatementLeavesIsNotDropped(t *testing.T) {
	for _, statement := range []string{
		"CREATE TABLE n AS SELECT 1; ALTER TABLE n RENAME TO t", "CREATE TABLE n AS SELECT 1; ALTER TABLE IF EXISTS n RENAME TO t", "ALTER TABLE elsewhere RENAME TO t",
		"CREATE MATERIALIZED VIEW t AS SELECT 1", "CREATE TRANSACTIONAL TABLE IF NOT EXISTS t (a int)", "IMPORT TABLE t FROM '/x'",
	} {
		declarations, findings := Read(filesOf("CREATE TABLE t (a int)", "DROP TABLE t; "+statement), Options{SkipUnsupported: true})
		if findings.Err() != nil || !slices.Contains(declarations.Skipped, "default.t") {
			t.Errorf("%s: skipped %s, with %s", statement, declarations.Skipped, findings)
		}
	}
}

func TestSetAndReset(t *testing.T) {
	const table = "CREATE TABLE t (a int) COMMENT '${x}'"
	for set, want := range map[string]string{
		"SET x = CAST(\n  TO_DATE(d) -- why; not\n  AS date\n);": `CAST(\n TO_DATE(d)\n AS date\n)`,
		"SET x =\nSELECT a\nFROM b;":                             `SELECT a\nFROM b`,
		"SET x = a\n  b;":                                        `a\n b`,
		"SET x = a,\n\nb\n":                                      `a,\n\nb`,
		"SET x = a\nSELECT 1;":                                   "a",
		"SET `x`=\"a;b\";":                                       `"a\073b"`,
		"SET hivevar:x=a; SET x=b; RESET;":                       "a",
	} {
		assertDeclares(t, "t (a int) COMMENT '"+want+"'", set+table)
	}
	for _, reset := range []string{"RESET", "reset hive.default.fileformat -- again"} {
		assertDeclares(t, "t (a int)", "SET hive.default.fileformat=ORC;\n"+reset+"\nCREATE TABLE t (a int)")
	}
	_, findings := Read(filesOf("SET a=b\nCRATE TABLE t (a int);"), Options{})
	assertFindings(t, findings, "1.sql:2:1: expected a statement")
}

func TestSettingsThatAreNotFollowed(t *testing.T) {
	const table, located, view = "CREATE TABLE u (a int)", "CREATE TABLE u (a int) LOCATION 's3://b/u'", "CREATE VIEW w AS SELECT a FROM t"
	for _, c := range []struct{ set, bearsOn, notOn string }{
		{"hive.table.parameters.default=a=b", table, view},
		{"hive.default.serde = x.Serde", table, "ALTER TABLE t ADD COLUMNS (b int)"},
		{"hiveconf:hive.create.as.acid=TRUE", table, "SET hive.create.as.acid=false; " + table},
		{"spark.hadoop.hive.metastore.warehouse.dir=/w", table, located},
		{"hive.metastore.warehouse.dir=/w", "CREATE DATABASE e", "RESET hive.metastore.warehouse.dir; " + table},
		{"fs.defaultFS=s3://b", table + " LOCATION '/u'", located},
		{"hive.variable.substitute=false", table, "SELECT 1"},
		{"spark.sql.caseSensitive=true", "ALTER TABLE t ADD COLUMNS (B int)", "RESET; " + table},
		{"spark.sql.catalog.iceberg.table-default.format-version=1", table + " USING iceberg", table},
		{"spark.sql.ansi.enabled=true", view, table},
		{"TIME ZONE 'Asia/Tokyo'", view, table},
	} {
		_, findings := Read(filesOf(statementsBefore+"SET "+c.set+";\n"+c.bearsOn+"; CREATE VIEW x AS SELECT a FROM t"), Options{SkipUnsupported: true})
		assertFindings(t, findings, "1.sql:2:1: in an engine, this SET changes how the statement at 1.sql:3:1 defines")
		if len(findings) > 0 && (findings[0].Check != checks.SessionSetting || findings[0].Warning) {
			t.Errorf("%s: %+v", c.set, findings[0])
		}
		_, findings = Read(filesOf(statementsBefore+"SET "+c.set+";\n"+c.notOn, "CREATE TABLE later (a int)"), Options{})
		assertFindings(t, findings)
	}
}

func TestAKeyToASkippedTableIsSkipped(t *testing.T) {
	declarations, findings := Read(filesOf("ALTER TABLE t ADD CONSTRAINT k FOREIGN KEY (a) REFERENCES p (a)", "CREATE TABLE t (a int)", "CREATE TABLE p AS SELECT 1"),
		Options{SkipUnsupported: true})
	assertFindings(t, findings, "3.sql:1:16: a table made from a query", "1.sql:1:59: default.p is left out, so this key")
	if got := summary(t, declarations); got != "t (a int)" {
		t.Errorf("got %s", got)
	}
}

func TestWhatTemporaryObjectsHide(t *testing.T) {
	const tables, both = "CREATE TABLE t (a int); CREATE TABLE d.t (a int);", "d.t (a int); t (a int)"
	for statements, want := range map[string]string{
		"CREATE TEMP VIEW t AS SELECT 1; USE d; DROP TABLE t":                                         both,
		"CREATE TEMP VIEW t AS SELECT 1; DROP TABLE default.t":                                        "d.t (a int)",
		"CREATE TEMP VIEW t AS SELECT 1; DROP VIEW t; DROP TABLE t":                                   "d.t (a int)",
		"CREATE GLOBAL TEMPORARY VIEW t AS SELECT 1; DROP VIEW global_temp.t; DROP TABLE t":           "d.t (a int)",
		"CREATE TEMPORARY TABLE t (b int); DROP TABLE default.t":                                      both,
		"CREATE TEMPORARY TABLE t (b int); USE d; DROP TABLE t":                                       "t (a int)",
		"CREATE TEMPORARY TABLE t (b int); ALTER TABLE t RENAME TO d.t; DROP TABLE d.t; DROP TABLE t": "d.t (a int)",
	} {
		assertDeclares(t, want, tables+statements)
	}
}

// The state holds a view in its canonical layout, which must read back whatever its names are.
func TestAViewMayUseTheFirstWordOfAnyStatement(t *testing.T) {
	for word := range openings {
		if word == "!" {
			continue
		}
		script := strings.ReplaceAll("CREATE TABLE ~W~ (a int, ~W~ int); CREATE VIEW u AS SELECT ~W~ FROM ~W~ ~W~ WHERE ~W~ > 1 ORDER BY ~W~;"+
			"CREATE VIEW v AS SELECT a, ~W~ FROM ~W~ GROUP BY a, ~W~", "~W~", "~"+word+"~")
		if got := summary(t, mustRead(t, script)); !strings.HasSuffix(got, "GROUP BY a, "+word) {
			t.Errorf("%s gives %s", word, got)
		}
	}
}
