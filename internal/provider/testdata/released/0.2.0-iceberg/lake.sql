-- Spellings that 0.2.0 recorded as they were written.
CREATE DATABASE spellings;
USE spellings;

CREATE TABLE aliases (
  id long NOT NULL,
  `order no` smallint NOT NULL,
  code varchar(10),
  zoned timestamptz,
  who STRUCT<Tag: STRING NOT NULL COMMENT 'It\'s; a tag', visits: long, since: TIMESTAMP_NTZ>,
  tokens map<uuid, array<fixed(4)>>
) USING iceberg PARTITIONED BY (days(zoned), truncate(who.Tag, 2));
ALTER TABLE aliases WRITE ORDERED BY id, bucket(4, code) DESC;
ALTER TABLE aliases SET IDENTIFIER FIELDS id, `order no`;
ALTER TABLE aliases RENAME COLUMN code TO `post code`;

CREATE TABLE from_trino (at timestamp(6), zoned timestamp(6) with time zone, who row(since timestamp(6), label varchar))
WITH (format_version = 2, partitioning = ARRAY['month(at)'], sorted_by = ARRAY['zoned DESC']);
