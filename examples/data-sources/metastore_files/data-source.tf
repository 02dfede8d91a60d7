# What lies at a location.
data "metastore_files" "found" {
  location = "s3://lake/trips/"
}

output "columns" {
  value = data.metastore_files.found.columns
}

# Whether a table fits its files.
data "metastore_files" "trips" {
  database = "sales"
  table    = "trips"
}

output "mismatches" {
  value = data.metastore_files.trips.mismatches
}
