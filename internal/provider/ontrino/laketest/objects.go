package laketest

import "terraform-provider-metastore/internal/engines"

// An object is made by one engine's statements, in which @ stands for its name. It has no name if it has no rows of its own.
type object struct {
	maker      engines.Set
	name       string
	statements []string
	// onlyMakerReads is set if the other engine refuses it or, as with a table in Spark's own form, finds no rows.
	onlyMakerReads bool
	// tag names an earlier snapshot of an Iceberg table.
	tag string
}

func bySpark(name string, statements ...string) object {
	return object{maker: engines.Spark4, name: name, statements: statements}
}

func byTrino(name string, statements ...string) object {
	return object{maker: engines.Trino, name: name, statements: statements}
}

func (o object) forItself() object {
	o.onlyMakerReads = true
	return o
}

func (o object) tagged(tag string) object {
	o.tag = tag
	return o
}

func hiveTable(name, format string) object {
	return bySpark("$DB."+name, "CREATE EXTERNAL TABLE @ (id int, city string COMMENT 'Where') "+format+" LOCATION '$ROOT/"+name+"'",
		"INSERT INTO @ VALUES (1, 'Oslo'), (2, 'Åre')")
}

// Trips is a table in text format with the columns id int and city string, and the partition key day string.
const Trips = "trips"

// objects are in the order in which they are made.
var objects = []object{
	bySpark("", "CREATE DATABASE $DB COMMENT 'Rides, and what they cost' LOCATION '$ROOT/db' WITH DBPROPERTIES ('team' = 'rides')"),
	byTrino("", "CREATE SCHEMA $MARTS WITH (location = '$ROOT/marts')"),

	hiveTable("in_avro", "STORED AS AVRO"),
	hiveTable("in_rcfile", "STORED AS RCFILE"),
	hiveTable("in_sequencefile", "STORED AS SEQUENCEFILE"),
	// Its serde gives only strings, so a plan refuses a new table like it.
	hiveTable("in_csv", "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' WITH SERDEPROPERTIES ('separatorChar' = ';')"),
	bySpark("$DB."+Trips,
		`CREATE EXTERNAL TABLE @ (id int, city string) PARTITIONED BY (day string) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' LOCATION '$ROOT/trips'`,
		"ALTER TABLE @ ADD PARTITION (day = 'elsewhere') LOCATION '$ROOT/archive/old' PARTITION (day = 'json')",
		"INSERT INTO @ VALUES (1, 'Oslo', '2026-01-01'), (2, 'Bergen', 'a/b: c%'), (3, 'Bodø', NULL)",
		"INSERT OVERWRITE DIRECTORY '$ROOT/archive/old' USING csv OPTIONS (sep = '\t') VALUES (4, 'Alta')",
		"INSERT OVERWRITE DIRECTORY '$ROOT/trips/day=json' USING json SELECT 5 id, 'Mo' city",
		"ALTER TABLE @ PARTITION (day = 'json') SET SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'"),
	// The directory of its dropped partition stays, and its first partitions lack a column.
	bySpark("$DB.fares",
		"CREATE EXTERNAL TABLE @ (id int, fare decimal(10,2)) PARTITIONED BY (year int, month int) STORED AS PARQUET LOCATION '$ROOT/fares'",
		"INSERT INTO @ VALUES (1, 12.5, 2025, 12), (2, 8, 2026, 1), (3, 9, 2026, 2)",
		"ALTER TABLE @ DROP PARTITION (year = 2025, month = 12)",
		"ALTER TABLE @ ADD COLUMNS (stops array<struct<name: string, at: timestamp>>)",
		"INSERT INTO @ VALUES (4, 20, array(named_struct('name', 'Nord', 'at', TIMESTAMP'2026-03-01 10:00:00')), 2026, 3)"),
	bySpark("$DB.managed",
		"CREATE TABLE @ (id int) PARTITIONED BY (day date) STORED AS ORC TBLPROPERTIES ('orc.compress' = 'ZLIB')",
		"INSERT INTO @ VALUES (1, DATE'2026-01-01'), (2, DATE'2026-01-02')"),

	bySpark("$DB.source_parquet",
		"CREATE TABLE @ (Id bigint, Tags map<string,int>, Region string) USING parquet PARTITIONED BY (Region) COMMENT 'With capitals'",
		"ALTER TABLE @ ADD PARTITION (Region = 'far') LOCATION '$ROOT/archive/far'",
		"INSERT INTO @ VALUES (1, map('a', 1), 'near'), (2, map('b', 2), 'far')"),
	bySpark("$DB.source_bucketed", "CREATE TABLE @ USING orc CLUSTERED BY (id) INTO 2 BUCKETS AS SELECT id FROM range(3)"),
	bySpark("$DB.source_json", "CREATE TABLE @ USING json LOCATION '$ROOT/json' AS SELECT 1 id, array('x') tags").forItself(),
	bySpark("$DB.source_csv", "CREATE TABLE @ USING csv OPTIONS (header = true, sep = '|') AS SELECT 1 id, 'a|b' text").forItself(),

	byTrino("$DB.of_trino",
		"CREATE TABLE @ WITH (format = 'ORC', partitioned_by = ARRAY['day'], bucketed_by = ARRAY['id'], bucket_count = 2) "+
			"AS SELECT * FROM (VALUES (1, CAST('Oslo' AS varchar(20)), 'mon'), (2, 'Bergen', 'tue')) t (id, city, day)"),

	bySpark("iceberg.$DB.events",
		"CREATE TABLE @ (id int NOT NULL, who string, old string, at timestamp) USING iceberg PARTITIONED BY (days(at)) "+
			"TBLPROPERTIES ('write.metadata.compression-codec' = 'gzip')",
		"INSERT INTO @ VALUES (1, 'Ada', 'x', TIMESTAMP'2026-01-01 10:00:00'), (2, 'Bo', 'y', TIMESTAMP'2026-01-02 10:00:00')",
		"ALTER TABLE @ CREATE TAG first",
		"ALTER TABLE @ RENAME COLUMN who TO rider",
		"ALTER TABLE @ DROP COLUMN old",
		"ALTER TABLE @ ADD COLUMNS (who string, old struct<a: int>)",
		"ALTER TABLE @ ALTER COLUMN id TYPE bigint",
		"ALTER TABLE @ ADD PARTITION FIELD bucket(4, id)",
		"ALTER TABLE @ WRITE ORDERED BY rider",
		"INSERT INTO @ VALUES (3, 'Cy', TIMESTAMP'2026-01-03 10:00:00', 'new', named_struct('a', 1))").tagged("first"),
	bySpark("iceberg.$DB.renamed",
		"CREATE TABLE iceberg.$DB.first_name (id int) USING iceberg TBLPROPERTIES ('format-version' = '1', 'write.metadata.path' = '$ROOT/metadata_apart', "+
			"'write.metadata.previous-versions-max' = '1', 'write.metadata.delete-after-commit.enabled' = 'true')",
		"INSERT INTO iceberg.$DB.first_name VALUES (1)",
		"ALTER TABLE iceberg.$DB.first_name RENAME TO $DB.renamed",
		"INSERT INTO @ VALUES (2)"),
	byTrino("iceberg.$DB.clicks",
		"CREATE TABLE @ WITH (partitioning = ARRAY['page']) AS SELECT * FROM (VALUES (1, 'home'), (2, 'home'), (3, 'cart')) t (id, page)",
		"ALTER TABLE @ RENAME COLUMN id TO click",
		"DELETE FROM @ WHERE click = 2"),

	bySpark("", "CREATE FUNCTION $MARTS.shout AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper'"),
	bySpark("$MARTS.takings", "CREATE VIEW @ COMMENT 'By month' AS SELECT month, count(*) rides, sum(fare) total FROM $DB.fares GROUP BY month").forItself(),
	bySpark("$MARTS.shouted", "CREATE VIEW @ AS SELECT t.*, $MARTS.shout(city) loud FROM $DB.in_avro t JOIN $MARTS.takings ON id = month").forItself(),
	byTrino("$MARTS.pages",
		"CREATE VIEW @ AS SELECT page, max(city) city, count(*) clicks FROM iceberg.$DB.clicks JOIN $DB.of_trino ON click >= id GROUP BY page").forItself(),
}
