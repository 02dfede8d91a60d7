terraform {
  required_providers {
    metastore = { source = "terraform.local/local/metastore" }
  }
}

# The metastore is the one in HIVE_METASTORE_URIS.
provider "metastore" {}

module "lake" {
  source     = "../.."
  directory  = "${path.module}/sql"
  databases  = { sales = { comment = "Trips and fares" } }
  parameters = { managed_by = "terraform" }
}

output "tables" {
  value = module.lake.tables
}
