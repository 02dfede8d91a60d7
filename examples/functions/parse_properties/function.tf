terraform {
  required_providers {
    metastore = { source = "terraform.local/local/metastore" }
  }
}

locals {
  job = provider::metastore::parse_properties(file("${path.module}/job.properties"))
}

# "thrift://hms.example.com:9083"
output "uri" {
  value = local.job["HCAT_METASTORE_URI"]
}
