list "metastore_database" "sales" {
  provider = metastore

  config {
    name_regex = "^sales$"
  }
}
