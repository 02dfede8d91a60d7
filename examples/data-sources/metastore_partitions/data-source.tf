data "metastore_partitions" "january" {
  database   = "sales"
  table      = "trips"
  name_regex = "^day=2026-01"
}

output "locations" {
  value = { for name, partition in data.metastore_partitions.january.partitions : name => partition.location }
}
