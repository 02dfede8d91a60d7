CREATE DATABASE web LOCATION '${lake}/web';

-- Athena works out the partitions from the properties, so none is registered.
CREATE EXTERNAL TABLE web.clicks (
  page    string,
  user_id bigint
)
PARTITIONED BY (day string)
STORED AS PARQUET
LOCATION '${lake}/web/clicks/'
TBLPROPERTIES (
  'projection.enabled'        = 'true',
  'projection.day.type'       = 'date',
  'projection.day.format'     = 'yyyy/MM/dd',
  'projection.day.range'      = '2025/01/01,NOW',
  'storage.location.template' = '${lake}/web/clicks/${day}/'
);

CREATE TABLE web.users (
  user_id bigint,
  country string
)
LOCATION '${lake}/web/users'
TBLPROPERTIES ('table_type' = 'ICEBERG');

CREATE VIEW web.clicks_by_country AS
SELECT c.day, u.country, count(*) AS clicks
FROM web.clicks c JOIN web.users u ON c.user_id = u.user_id
GROUP BY c.day, u.country;
