CREATE DATABASE maps COMMENT 'Kept as SQL';
USE maps;

CREATE EXTERNAL TABLE zones (id int PRIMARY KEY DISABLE NOVALIDATE, label string COMMENT 'As on the sign')
PARTITIONED BY (city string)
STORED AS ORC
TBLPROPERTIES ('team' = '${team}');
ALTER TABLE zones ADD PARTITION (city = 'Oslo');

CREATE TABLE visits (zone int, at timestamp) USING iceberg PARTITIONED BY (days(at));

CREATE VIEW labels AS SELECT label FROM zones;

CREATE FUNCTION nearest AS 'com.example.Nearest' USING JAR 's3://code/udfs.jar';
