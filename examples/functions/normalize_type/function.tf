terraform {
  required_providers {
    metastore = { source = "terraform.local/local/metastore" }
  }
}

# "map<string,decimal(10,0)>"
output "type" {
  value = provider::metastore::normalize_type("MAP<STRING, NUMERIC>")
}
