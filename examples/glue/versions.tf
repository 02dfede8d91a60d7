terraform {
  required_providers {
    metastore = { source = "terraform.local/local/metastore" }
  }
}
