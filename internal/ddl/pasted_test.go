package ddl

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
)

const beelineSession = `0: jdbc:hive2://localhost:10000> show create table t;
INFO  : Compiling command(queryId=1): show create table t
+--------------------------+--+
|      createtab_stmt      |
+--------------------------+--+
| CREATE TABLE t(          |
|   a int)                 |
+--------------------------+--+
2 rows selected (0.1 seconds)
`

func TestConsoleOutput(t *testing.T) {
	const rule, heading = "+--------------+\n", "+--------------+\n|createtab_stmt|\n+--------------+\n"
	for _, text := range []string{
		beelineSession,
		strings.ReplaceAll("\n"+beelineSession, "\n", " \n    "),
		heading + "| CREATE TABLE t( |\n" + heading + "|   a int) |\n" + rule, // Beeline repeats the heading of a long answer.
		heading + "|CREATE TABLE t (\n  a INT)\n|\n" + rule,
		heading + `|CREATE TABLE spark_catalog.default.t (\n  a INT)\n|` + "\n" + rule,
		"26/01/31 10:00:00 WARN ObjectStore: it's a warning\nCREATE TABLE t (a int)\nWARN: it's another",
		"CREATE EXTERNAL TABLE t (a int)\nWITH SERDEPROPERTIES ( \n)\nTBLPROPERTIES (\n)",
	} {
		assertParses(t, text, named("default", "t"))
	}
	assertRefuses(t, strings.Replace(beelineSession, "a int", "a foo", 1), "line 7, column 7")
	assertParses(t, "hive> SHOW CREATE TABLE t;\nOK\nCREATE TABLE t (a int)\nTime taken: 0.1 seconds, Fetched: 1 row(s)\n"+
		"hive (default)> USE b;\nCREATE TABLE u (a int)", named("default", "t"), named("b", "u"))
}

func TestExplainCreatesNothing(t *testing.T) {
	assertParses(t, "EXPLAIN CREATE TABLE u (a int);\nEXPLAIN EXTENDED CREATE TABLE v AS SELECT 1;\n"+
		"EXPLAIN SELECT 1\nCREATE TABLE t (a int)", named("default", "t"))
}

// printed fills in a back-quote for ~, and the two formats of a text file for $.
var printed = strings.NewReplacer("~", "`", "$\n", fmt.Sprintf("STORED AS INPUTFORMAT \n  '%s' \nOUTPUTFORMAT \n  '%s'\n",
	storageOf("text").InputFormat, storageOf("text").OutputFormat)).Replace

func TestShowCreateTableOfHive(t *testing.T) {
	assertParses(t, printed(`CREATE EXTERNAL TABLE ~web.visits~(
  ~id~ bigint COMMENT 'the caf\u00E9\'s\; own', 
  ~tags~ map<string,array<struct<Name:string,weight:decimal(5,2)>>>)
COMMENT 'one row for each visit'
PARTITIONED BY ( 
  ~dt~ string)
CLUSTERED BY ( 
  id) 
SORTED BY ( 
  id ASC) 
INTO 16 BUCKETS
SKEWED BY (id)
  ON (('1'),('2'))
  STORED AS DIRECTORIES
ROW FORMAT SERDE 
  'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' 
WITH SERDEPROPERTIES ( 
  'field.delim'='\u0001', 
  'line.delim'='\n', 
  'serialization.null.format'='') 
$
LOCATION
  'hdfs://lake:8020/web/visits'
TBLPROPERTIES (
  'COLUMN_STATS_ACCURATE'='{\"BASIC_STATS\":\"true\"}', 
  'bucketing_version'='2', 
  'last_modified_by'='etl', 
  'transient_lastDdlTime'='1769853600')
`), plainTable(func(t *catalog.Table) {
		t.Database, t.Name, t.Comment, t.Location = "web", "visits", "one row for each visit", "hdfs://lake:8020/web/visits"
		t.Columns = []catalog.Column{
			{Name: "id", Type: "bigint", Comment: "the café's; own"},
			{Name: "tags", Type: "map<string,array<struct<Name:string,weight:decimal(5,2)>>>"},
		}
		t.PartitionKeys = []catalog.Column{{Name: "dt", Type: "string"}}
		t.Bucketing = &catalog.Bucketing{Count: 16, Columns: []string{"id"}, SortBy: []catalog.SortColumn{{Column: "id"}}}
		t.Skew = &catalog.Skew{Columns: []string{"id"}, Values: [][]string{{"1"}, {"2"}}, StoredAsDirectories: true}
		t.SerdeParameters = map[string]string{"field.delim": "\x01", "line.delim": "\n", "serialization.format": "1", "serialization.null.format": ""}
		t.Parameters["bucketing_version"] = "2"
	}))
}

func TestShowCreateTableOfAthena(t *testing.T) {
	assertParses(t, printed(`CREATE EXTERNAL TABLE ~clicks~(
  ~user id~ string COMMENT '', 
  ~timestamp~ timestamp COMMENT 'from deserializer')
PARTITIONED BY ( 
  ~day~ string)
ROW FORMAT DELIMITED 
  FIELDS TERMINATED BY '\t' 
WITH SERDEPROPERTIES ( 
  'quoteChar'='\"') 
$
LOCATION
  's3://lake/clicks/'
TBLPROPERTIES (
  'projection.day.range'='2026/01/01,NOW', 
  'storage.location.template'='s3://lake/clicks/${day}')
`), plainTable(func(t *catalog.Table) {
		t.Name, t.Location = "clicks", "s3://lake/clicks"
		t.Columns = []catalog.Column{{Name: "user id", Type: "string"}, {Name: "timestamp", Type: "timestamp", Comment: "from deserializer"}}
		t.PartitionKeys = []catalog.Column{{Name: "day", Type: "string"}}
		t.SerdeParameters = map[string]string{"field.delim": "\t", "serialization.format": "\t", "quoteChar": `"`}
		t.Parameters = map[string]string{"projection.day.range": "2026/01/01,NOW", "storage.location.template": "s3://lake/clicks/${day}"}
	}))
}

func TestShowCreateTableOfSpark(t *testing.T) {
	assertParses(t, printed(`CREATE TABLE spark_catalog.shop.orders (
  orderId BIGINT COMMENT 'it\'s unique',
  buyer STRUCT<~first name~: STRING COLLATE UTF8_BINARY COMMENT 'given', tags: MAP<STRING, INT>>,
  day DATE)
USING parquet
OPTIONS (
  'compression' = 'zstd')
PARTITIONED BY (day)
LOCATION 's3a://lake/orders'
TBLPROPERTIES (
  'transient_lastDdlTime' = '1769853600')
`), plainTable(func(t *catalog.Table) {
		t.Database, t.Name, t.Location, t.Storage = "shop", "orders", "s3a://lake/orders", storageOf("parquet")
		t.Columns = []catalog.Column{
			{Name: "orderId", Type: "bigint", Comment: "it's unique"},
			{Name: "buyer", Type: "struct<first name:string,tags:map<string,int>>"},
		}
		t.PartitionKeys = []catalog.Column{{Name: "day", Type: "date"}}
		t.SerdeParameters["compression"], t.SerdeParameters["path"] = "zstd", "s3a://lake/orders"
		t.Parameters[catalog.SparkProviderParameter] = "parquet"
	}))
}
