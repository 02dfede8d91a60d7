USE lake_test_sales;

CREATE EXTERNAL TABLE trips (id BIGINT, fare DECIMAL(10, 2) COMMENT 'Tip included', rider STRING)
PARTITIONED BY (day DATE)
STORED AS PARQUET
TBLPROPERTIES ('team' = 'rides');
