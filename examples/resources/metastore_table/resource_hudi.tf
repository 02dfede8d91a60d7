# With no columns here, each Hudi sync may add columns and partitions, and the plan stays empty.
resource "metastore_table" "payments" {
  database       = metastore_database.sales.name
  name           = "payments"
  location       = "s3://lake/payments/"
  format         = "hudi"
  partition_keys = [{ name = "day", type = "string" }]
}
