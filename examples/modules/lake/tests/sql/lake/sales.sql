USE lake_test_sales;

CREATE EXTERNAL TABLE trips (id BIGINT, fare DECIMAL(10, 2) COMMENT 'Tip included')
PARTITIONED BY (day DATE)
STORED AS PARQUET
TBLPROPERTIES ('team' = 'rides');

create table zones (id int, borough string)
row format delimited fields terminated by '\t';
