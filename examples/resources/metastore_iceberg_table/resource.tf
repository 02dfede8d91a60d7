resource "metastore_database" "sales" {
  name = "sales"
}

resource "metastore_iceberg_table" "events" {
  database = metastore_database.sales.name
  name     = "events"
  comment  = "One row for each click"
  location = "s3://lake/events"

  columns = [
    { name = "id", type = "bigint", required = true },
    { name = "at", type = "timestamp", comment = "When the server saw it" },
    { name = "who", type = "struct<label:string, age:int>" },
  ]
  partition_by       = ["day(at)", "bucket(16, id)"]
  sort_by            = ["id DESC NULLS LAST"]
  identifier_columns = ["id"]
  properties         = { "write.parquet.compression-codec" = "zstd" }
}
