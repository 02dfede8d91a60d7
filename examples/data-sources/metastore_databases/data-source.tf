data "metastore_databases" "matching" {
  name_regex = "^sales"
}

output "names" {
  value = data.metastore_databases.matching.names
}
