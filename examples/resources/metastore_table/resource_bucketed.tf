resource "metastore_table" "riders" {
  database = metastore_database.sales.name
  name     = "riders"
  location = "s3://lake/riders/"
  format   = "orc"

  columns   = [{ name = "id", type = "bigint" }, { name = "city", type = "string" }]
  bucketing = { count = 32, columns = ["id"], sort_by = [{ column = "id" }] }
  skew      = { columns = ["city"], values = [["Oslo"], ["Bergen"]] }
}
