resource "metastore_database" "sales" {
  name = "sales"
}

resource "metastore_table" "trips" {
  database = metastore_database.sales.name
  name     = "trips"
  comment  = "One row for each trip"
  location = "s3://lake/trips/"
  format   = "parquet"

  columns = [
    { name = "id", type = "bigint" },
    { name = "fare", type = "decimal(10, 2)", comment = "Tip included" },
    { name = "stops", type = "array<struct<lat:double, lon:double>>" },
  ]
  partition_keys = [{ name = "day", type = "date" }]
  parameters     = { "parquet.compression" = "ZSTD" }
}
