CREATE DATABASE sales COMMENT 'Trips and fares';
USE sales;

CREATE EXTERNAL TABLE trips (
  trip_id BIGINT,
  fare    DECIMAL(10, 2) COMMENT 'gross'
)
PARTITIONED BY (day DATE)
STORED AS PARQUET
LOCATION '${root}/trips';

CREATE VIEW takings AS
SELECT day, CAST(sum(fare) AS DECIMAL(20, 2)) AS total
FROM trips
GROUP BY day;
