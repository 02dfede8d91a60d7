resource "metastore_database" "sales" {
  name       = "sales"
  comment    = "What was sold"
  location   = "s3://lake/sales"
  parameters = { team = "revenue" }
}

resource "metastore_table" "trips" {
  database       = metastore_database.sales.name
  name           = "trips"
  comment        = "One row for each trip"
  format         = "parquet"
  location       = "s3://lake/sales/trips/"
  parameters     = { classification = "parquet" }
  columns        = [{ name = "id", type = "BIGINT" }, { name = "fare", type = "decimal(10, 2)", comment = "gross" }]
  partition_keys = [{ name = "day", type = "string" }]
}

resource "metastore_table" "events" {
  database      = metastore_database.sales.name
  name          = "events"
  location      = "s3://lake/sales/events"
  serde         = "org.openx.data.jsonserde.JsonSerDe"
  input_format  = "org.apache.hadoop.mapred.TextInputFormat"
  output_format = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"
  columns       = [{ name = "body", type = "string" }]
}

resource "metastore_view" "fares" {
  database        = metastore_table.trips.database
  name            = "fares"
  dialect         = "trino"
  sql             = "SELECT id, fare FROM trips"
  default_catalog = "awsdatacatalog"
  default_schema  = "sales"
}

resource "metastore_iceberg_table" "orders" {
  database = metastore_database.sales.name
  name     = "orders"
  columns  = [{ name = "id", type = "bigint" }]
}

moved {
  from = aws_glue_catalog_database.sales
  to   = metastore_database.sales
}

moved {
  from = aws_glue_catalog_table.trips
  to   = metastore_table.trips
}

moved {
  from = aws_glue_catalog_table.events
  to   = metastore_table.events
}

moved {
  from = aws_glue_catalog_table.fares
  to   = metastore_view.fares
}

moved {
  from = aws_glue_catalog_table.orders
  to   = metastore_iceberg_table.orders
}
