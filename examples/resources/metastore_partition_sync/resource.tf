resource "metastore_database" "sales" {
  name = "sales"
}

resource "metastore_table" "trips" {
  database       = metastore_database.sales.name
  name           = "trips"
  location       = "s3://lake/trips/"
  format         = "parquet"
  columns        = [{ name = "fare", type = "decimal(10,2)" }]
  partition_keys = [{ name = "day", type = "date" }]
}

resource "metastore_partition_sync" "trips" {
  database = metastore_table.trips.database
  table    = metastore_table.trips.name

  drop_missing = true
  inherit      = ["columns", "format", "location"]
}
