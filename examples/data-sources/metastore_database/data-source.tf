data "metastore_database" "sales" {
  name = "sales"
}

output "location" {
  value = data.metastore_database.sales.location
}
