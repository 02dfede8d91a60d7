CREATE EXTERNAL TABLE sales.trips (
  trip_id BIGINT,
  fare    DECIMAL(10, 2) COMMENT 'gross'
)
PARTITIONED BY (day DATE)
STORED AS PARQUET
LOCATION 's3://lake/trips/';
