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

resource "metastore_partitions" "trips" {
  database = metastore_table.trips.database
  table    = metastore_table.trips.name

  partitions = {
    "day=2026-01-01" = {}
    "day=2025-12-31" = { location = "s3://cold/trips/2025-12-31/", parameters = { tier = "cold" } }
  }
}
