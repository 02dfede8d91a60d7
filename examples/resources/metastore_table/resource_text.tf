resource "metastore_table" "zones" {
  database = metastore_database.sales.name
  name     = "zones"
  location = "s3://lake/zones/"
  format   = "text"

  columns          = [{ name = "id", type = "int" }, { name = "borough", type = "string" }]
  serde_parameters = { "field.delim" = "\t" }
  parameters       = { "skip.header.line.count" = "1" }
}
