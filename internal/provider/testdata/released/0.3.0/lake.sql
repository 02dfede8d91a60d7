CREATE DATABASE routes COMMENT 'Kept as SQL';
USE routes;

CREATE EXTERNAL TABLE zones (id int PRIMARY KEY DISABLE NOVALIDATE, label string COMMENT 'As on the sign')
PARTITIONED BY (city string)
STORED AS ORC
TBLPROPERTIES ('team' = '${team}');
ALTER TABLE zones ADD PARTITION (city = 'Oslo');
ALTER TABLE zones PARTITION (city = 'Oslo') SET FILEFORMAT PARQUET;

CREATE TABLE visits (zone int, at timestamp) USING iceberg PARTITIONED BY (days(at));

CREATE TABLE stops (id smallint NOT NULL, at timestamptz_ns, who struct<label: string COMMENT 'It''s shown'>)
USING iceberg TBLPROPERTIES ('format-version' = '3');

CREATE VIEW labels AS SELECT label FROM zones;

CREATE FUNCTION nearest AS 'com.example.Nearest' USING JAR 's3://code/udfs.jar';

CREATE VIEW sizes AS SELECT city, count(*) AS zones FROM zones GROUP BY city;

CREATE EXTERNAL TABLE counts_new (riders int) PARTITIONED BY (day date) STORED AS PARQUET;
ALTER TABLE counts_new RENAME TO counts;
MSCK REPAIR TABLE counts;

ALTER TABLE visits RENAME COLUMN zone TO zone_id;
