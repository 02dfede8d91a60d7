package ddl

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/engines"
)

// These lists go through the clauses of CREATE, ALTER, DROP and COMMENT in the grammars of Hive, Spark, Trino and Athena, beyond the
// plain ones that TestClauses and TestAlter have. Each is carried out, is refused, or has no effect in an engine either.
// The guides statements and refused-sql list the same. What only a metastore can tell is tested in package sqlfiles.

// In a case, these stand for the statements that it begins with.
var clauseSetUps = strings.NewReplacer(
	"HIVE;", "CREATE TABLE t (a int, b int) PARTITIONED BY (p int, q string) STORED AS ORC LOCATION '/t';",
	"PARTS;", "ALTER TABLE t ADD PARTITION (p=2, q='x') PARTITION (p=9, q='y') PARTITION (p=10, q='y');",
	"ICEBERG;", "CREATE TABLE t (a int, b int) USING iceberg;",
	"SPARK;", "-- dialect: spark\n", "TRINO;", "-- dialect: trino\n",
)

// outcomeOf returns what a script declares, and the errors of its first apply.
func outcomeOf(t *testing.T, script string) (declared, refusal string) {
	t.Helper()
	declarations, findings := readResolved(Options{}, nil, clauseSetUps.Replace(script))
	for _, o := range declarations.Objects {
		findings = append(findings, o.Caveats(nil, engines.List(engines.All))...)
	}
	if err := findings.Err(); err != nil {
		return "", err.Error()
	}
	return summary(t, declarations), ""
}

// wantSameOutcomes takes pairs of scripts.
func wantSameOutcomes(t *testing.T, pairs [][2]string) {
	t.Helper()
	for _, pair := range pairs {
		got, refusal := outcomeOf(t, pair[0])
		want, otherRefusal := outcomeOf(t, pair[1])
		if got != want || refusal+otherRefusal != "" {
			t.Errorf("%s\n got: %s%s\nwant: %s%s", pair[0], got, refusal, want, otherRefusal)
		}
	}
}

func wantRefusals(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if declared, refusal := outcomeOf(t, c[0]); !strings.Contains(refusal, c[1]) {
			t.Errorf("%s\n got: %s%s\nwant: %s", c[0], declared, refusal, c[1])
		}
	}
}

func TestClausesThatAreCarriedOut(t *testing.T) {
	const add, hiveAt = "HIVE; ALTER TABLE t ADD ", "CREATE TABLE t (a int, b int) PARTITIONED BY (p int, q string) STORED AS ORC LOCATION "
	wantSameOutcomes(t, [][2]string{
		{"CREATE TABLE t (a int); CREATE TABLE IF NOT EXISTS t (b int)", "CREATE TABLE t (a int)"},
		{"CREATE TABLE t (a int); CREATE OR REPLACE TABLE t (b int)", "CREATE TABLE t (b int)"},
		{"HIVE; CREATE VIEW v AS SELECT a FROM t; CREATE OR REPLACE VIEW v AS SELECT b FROM t", "HIVE; CREATE VIEW v AS SELECT b FROM t"},
		{"HIVE; CREATE VIEW v AS SELECT a FROM t; CREATE VIEW IF NOT EXISTS v AS SELECT b FROM t", "HIVE; CREATE VIEW v AS SELECT a FROM t"},
		{"CREATE FUNCTION f AS 'a.A'; CREATE FUNCTION IF NOT EXISTS f AS 'a.B'", "CREATE FUNCTION f AS 'a.A'"},
		{"HIVE; DROP TABLE IF EXISTS t; DROP VIEW IF EXISTS v; DROP FUNCTION IF EXISTS f; DROP DATABASE IF EXISTS d", ""},
		{"CREATE DATABASE d; CREATE TABLE d.t (a int); DROP DATABASE d CASCADE", ""},
		{"CREATE DATABASE d; DROP DATABASE d RESTRICT", ""},
		{"HIVE; ALTER TABLE IF EXISTS t ADD COLUMN c int LAST", "HIVE; ALTER TABLE t ADD COLUMNS (c int)"},
		{"HIVE; ALTER TABLE t ADD COLUMN IF NOT EXISTS b date NOT NULL DEFAULT 1 FIRST, p date", "HIVE;"},
		{"HIVE; ALTER TABLE t DROP COLUMN IF EXISTS z; ALTER TABLE t RENAME COLUMN IF EXISTS z TO y", "HIVE;"},
		{"HIVE; ALTER TABLE t RENAME COLUMN IF EXISTS a TO y", "HIVE; ALTER TABLE t RENAME COLUMN a TO y"},
		{"HIVE; ALTER TABLE t SET TBLPROPERTIES (k=1); ALTER TABLE t UNSET TBLPROPERTIES IF EXISTS (k, j)", "HIVE;"},
		{"HIVE; ALTER TABLE t SET AUTHORIZATION etl", "HIVE; ALTER TABLE t SET OWNER USER etl"},
		{
			"CREATE TABLE p (a int, CONSTRAINT k PRIMARY KEY (a)); CREATE TABLE c (a int REFERENCES p); ALTER TABLE p DROP CONSTRAINT k CASCADE",
			"CREATE TABLE p (a int); CREATE TABLE c (a int)",
		},

		{add + "PARTITION (p=1, q='x') LOCATION '/1'; ALTER TABLE t ADD IF NOT EXISTS PARTITION (p=1, q='x') LOCATION '/2'", add + "PARTITION (p=1, q='x') LOCATION '/1'"},
		{"HIVE; PARTS; ALTER TABLE t DROP PARTITION (q='y')", add + "PARTITION (p=2, q='x')"},
		{"HIVE; PARTS; ALTER TABLE t DROP PARTITION (p < 1e1)", add + "PARTITION (p=10, q='y')"},
		{"HIVE; PARTS; ALTER TABLE t DROP PARTITION (p < 10)", add + "PARTITION (p=10, q='y')"},
		{"HIVE; PARTS; ALTER TABLE t DROP IF EXISTS PARTITION (p > 2, p <= '9'), PARTITION (q <> 'y')", add + "PARTITION (p=10, q='y')"},
		{"HIVE; PARTS; ALTER TABLE t DROP PARTITION (p >= 09, q != 'x')", add + "PARTITION (p=2, q='x')"},
		// The files of an external table's partition stay where they are.
		{add + "PARTITION (p=1, q='a/b'); ALTER TABLE t PARTITION (p=1, q='a/b') RENAME TO PARTITION (p=2, q='c')", add + "PARTITION (p=2, q='c') LOCATION '/t/p=1/q=a%2Fb'"},
		{add + "PARTITION (p=1, q='x'); ALTER TABLE t SET LOCATION '/u'", hiveAt + "'/u'; ALTER TABLE t ADD PARTITION (p=1, q='x') LOCATION '/t/p=1/q=x'"},

		{"ICEBERG; ALTER TABLE t WRITE ORDERED BY a", "ICEBERG; ALTER TABLE t SET TBLPROPERTIES ('write.distribution-mode'='range'); ALTER TABLE t WRITE LOCALLY ORDERED BY a"},
		{"ICEBERG; ALTER TABLE t WRITE ORDERED BY a; ALTER TABLE t WRITE UNORDERED", "ICEBERG; ALTER TABLE t SET TBLPROPERTIES ('write.distribution-mode'='none')"},
		{"ICEBERG; ALTER TABLE t WRITE ORDERED BY a; ALTER TABLE t WRITE DISTRIBUTED BY PARTITION", "ICEBERG; ALTER TABLE t SET TBLPROPERTIES ('write.distribution-mode'='hash')"},
		{
			"TRINO; CREATE TABLE t (a int, b int) WITH (partitioning = ARRAY['a']); ALTER TABLE t SET PROPERTIES partitioning = ARRAY['b'], max_commit_retry = 2",
			"CREATE TABLE t (a int, b int) USING iceberg PARTITIONED BY (b) TBLPROPERTIES ('commit.retry.num-retries'='2')",
		},
	})
}

func TestClausesThatAreRefused(t *testing.T) {
	const table = "CREATE TABLE t (a int) "
	wantRefusals(t, [][2]string{
		{"CREATE DATABASE d; CREATE TABLE d.t (a int); DROP DATABASE d RESTRICT", "d still holds d.t"},
		{"CREATE DATABASE d; ALTER SCHEMA d RENAME TO e", `expected "SET"`},
		{"CREATE DATABASE d; ALTER DATABASE d SET OWNER ROLE r", "only a user"},
		{"CREATE DATABASE d DEFAULT COLLATION UTF8_LCASE", `found "DEFAULT"`},
		{"CREATE REMOTE DATABASE d USING c", "are not managed here"},
		{"CREATE FUNCTION f(a int) RETURNS int RETURN a", "only a Java class"},
		{"DROP FUNCTION f(int)", `expected ";"`},

		{table + "AS SELECT 1", "made from a query"},
		{table + "CLUSTER BY (a)", "CLUSTER BY belongs"},
		{table + "DEFAULT COLLATION UTF8_LCASE", "no collations"},
		{table + "STORED BY 'x.Handler'", "a storage handler"},
		{table + "STORED AS INPUTFORMAT 'a.I' OUTPUTFORMAT 'a.O' INPUTDRIVER 'a.D'", `found "INPUTDRIVER"`},
		{table + "USING delta", "only Spark can set up"},
		{table + "WITH (transactional = true)", "cannot be transactional"},
		{table + "WITH (checkpoint_interval = 5)", "checkpoint_interval is not supported"},
		{table + "WITH (format_version = 2, bucket_count = 2)", "bucket_count is not supported"},
		{table + "TBLPROPERTIES ('external.table.purge'='true')", "reserved parameter"},
		{table + "TBLPROPERTIES ('EXTERNAL'='FALSE')", "creates only external tables"},
		{"HIVE; CREATE TABLE u (LIKE t INCLUDING PROPERTIES)", "not a Hive type"},
		{"CREATE TABLE t (a int GENERATED ALWAYS AS IDENTITY)", "a generated column"},
		{"CREATE TABLE t (a int WITH (x = 1)) WITH (format = 'ORC')", "column property x is not supported"},
		{"CREATE TABLE t (a struct<b:int NOT NULL>)", "no NULL or NOT NULL"},
		{"CREATE TABLE t (a int PRIMARY KEY ENABLE)", "Hive refuses ENABLE"},
		{"CREATE TABLE t (a int NOT NULL ENABLE VALIDATE)", "Hive refuses VALIDATE"},
		{"CREATE TABLE t (a int, FOREIGN KEY (a) REFERENCES p (a) ON DELETE CASCADE)", `found "ON"`},
		{"CREATE TABLE t (a int DEFAULT 1) USING iceberg", "and no DEFAULT"},
		{"CREATE TABLE t (a int UNIQUE) USING iceberg", "and no UNIQUE"},
		{table + "STORED BY ICEBERG WITH SERDEPROPERTIES ('write.format.default'='orc')", "has no serde"},

		{"HIVE; ALTER TABLE t SET TBLPROPERTIES ('EXTERNAL'='FALSE')", "creates only external tables"},
		{"HIVE; ALTER TABLE t UNSET TBLPROPERTIES ('EXTERNAL')", "creates only external tables"},
		{"HIVE; ALTER TABLE t SET TBLPROPERTIES ('numRows'='5')", `keeps rewriting "numRows"`},
		{"ICEBERG; ALTER TABLE t SET TBLPROPERTIES ('metadata_location'='/m.json')", `keeps rewriting "metadata_location"`},
		{"HIVE; ALTER TABLE t SET SERDEPROPERTIES (k=1) CASCADE", "only a change of columns"},
		{"HIVE; ALTER TABLE t DROP COLUMN IF EXISTS p", "is a partition key"},
		{"HIVE; ALTER TABLE t ALTER COLUMN a COMMENT 'x', b COMMENT 'y'", `expected ";"`},
		{"HIVE; ALTER TABLE t DROP PRIMARY KEY", `expected "PARTITION"`},
		{"HIVE; ALTER TABLE t EXCHANGE PARTITION (p=1) WITH TABLE u", "EXCHANGE is not supported"},
		{"HIVE; ALTER TABLE t SET SKEWED LOCATION (1='/x')", "SET is not supported"},
		{"HIVE; ALTER TABLE t UPDATE COLUMNS", "UPDATE is not supported"},
		{"HIVE; ALTER TABLE t CONVERT TO ICEBERG", "CONVERT is not supported"},
		{"HIVE; ALTER TABLE t ENABLE NO_DROP", "ENABLE is not supported"},
		{"HIVE; ALTER TABLE t SET PROPERTIES auto_purge = true", "not supported for the table"},
		{"ICEBERG; ALTER TABLE t CREATE BRANCH b", "CREATE is not supported"},
		{"ICEBERG; ALTER TABLE t ADD PARTITION FIELD a AS x", "leave AS out"},
		{"ICEBERG; ALTER TABLE t SET PROPERTIES format = DEFAULT", "DEFAULT stands for"},
		{"HIVE; DROP TABLE t CASCADE", `expected ";"`},

		{"HIVE; PARTS; ALTER TABLE t PARTITION (p=2, q='x') ADD COLUMNS (z int)", "this change of a partition is not supported"},
		{"HIVE; PARTS; ALTER TABLE t PARTITION (p=2, q='x') SET FILEFORMAT ICEBERG", "only an engine can convert"},
		{"HIVE; PARTS; ALTER TABLE t PARTITION (p=2, q='x') RENAME TO PARTITION (p=9, q='y')", "has the partition p=9/q=y already"},
		{"HIVE; ALTER TABLE t PARTITION (p=2, q='x') SET LOCATION '/x'", "no statement before this one adds"},
		{"HIVE; ALTER TABLE t DROP PARTITION (q LIKE 'x%')", `expected "="`},
		{table + "PARTITIONED BY (p int); ALTER TABLE t ADD PARTITION (p=1); ALTER TABLE t PARTITION (p=1) RENAME TO PARTITION (p=2)", "the partition would have no rows"},

		{"HIVE; CREATE VIEW v PARTITIONED ON (p) AS SELECT a, p FROM t", "only its engine"},
		{"HIVE; CREATE VIEW v SECURITY INVOKER AS SELECT a FROM t", "SECURITY makes this a view in the dialect of Trino"},
		{"HIVE; CREATE VIEW v WITH SCHEMA EVOLUTION AS SELECT a FROM t", "only its engine"},
		{"HIVE; CREATE VIEW v TBLPROPERTIES ('view.sqlConfig.spark.sql.ansi.enabled'='true') AS SELECT a FROM t", "keeps rewriting"},
		{"HIVE; CREATE VIEW v AS SELECT a FROM t; COMMENT ON COLUMN v.a IS 'x'", "in the column list of CREATE VIEW"},
		{"TRINO; CREATE TABLE t (a int); CREATE VIEW v WITH (x = 1) AS SELECT a FROM t", "Trino's property x is not supported for a view"},
	})
}

func TestClausesWithoutEffect(t *testing.T) {
	wantSameOutcomes(t, [][2]string{
		{"HIVE; DROP TABLE t PURGE", "HIVE; DROP TABLE t"},
		{"HIVE; PARTS; ALTER TABLE t DROP PARTITION (q='y') IGNORE PROTECTION PURGE", "HIVE; PARTS; ALTER TABLE t DROP PARTITION (q='y')"},
		{"HIVE; DROP VIEW IF EXISTS t", "HIVE;"},
		{"ICEBERG; ALTER TABLE t ADD COLUMNS (c int) CASCADE", "ICEBERG; ALTER TABLE t ADD COLUMNS (c int)"},
		{"CREATE TABLE t (a int NULL, b int NOT NULL ENABLE NOVALIDATE NORELY)", "CREATE TABLE t (a int, b int NOT NULL)"},
		{"CREATE TABLE t (a struct<b:string COLLATE UTF8_BINARY COMMENT 'x'>)", "CREATE TABLE t (a struct<b:string>)"},
		{"CREATE TABLE t (a int) TBLPROPERTIES ('EXTERNAL'='TRUE', 'numRows'='3', 'transient_lastDdlTime'='1')", "CREATE TABLE t (a int)"},
		{"CREATE TABLE awsdatacatalog.d.t (a int)", "CREATE TABLE d.t (a int)"},
		{"HIVE; CREATE VIEW v WITH SCHEMA COMPENSATION AS SELECT a FROM t", "HIVE; CREATE VIEW v AS SELECT a FROM t"},
		{"SPARK; CREATE TABLE t (a int NOT NULL) USING orc", "SPARK; CREATE TABLE t (a int) USING orc"},
		{"SPARK; CREATE TABLE t (a int) ROW FORMAT DELIMITED NULL DEFINED AS ''", "CREATE TABLE t (a int)"},
		{"TRINO; CREATE TABLE t (a timestamp(6))", "CREATE TABLE t (a timestamp) STORED AS ORC"},
	})
}
