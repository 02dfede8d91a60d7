resource "metastore_database" "sales" {
  name       = "sales"
  comment    = "Trips and fares"
  location   = "s3://lake/sales/"
  parameters = { team = "rides" }
}
