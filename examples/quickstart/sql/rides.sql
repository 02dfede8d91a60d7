-- sql/rides.sql
CREATE DATABASE quickstart;

CREATE EXTERNAL TABLE quickstart.trips (id bigint, fare decimal(10,2))
COMMENT 'One row for each trip' PARTITIONED BY (day date) STORED AS PARQUET;

CREATE VIEW quickstart.takings AS SELECT day, sum(fare) AS total FROM quickstart.trips GROUP BY day;
