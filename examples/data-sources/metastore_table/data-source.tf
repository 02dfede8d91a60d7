data "metastore_table" "trips" {
  database = "sales"
  name     = "trips"
}

output "ddl" {
  value = data.metastore_table.trips.ddl
}

output "rows" {
  value = lookup(data.metastore_table.trips.parameters, "numRows", "not analysed")
}
