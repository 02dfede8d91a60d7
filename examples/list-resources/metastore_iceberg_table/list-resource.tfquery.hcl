list "metastore_iceberg_table" "sales" {
  provider = metastore
  limit    = 10000 # Terraform stops at 100 by default.

  config {
    database = "sales"
  }
}
