terraform {
  required_version = ">= 1.9"

  required_providers {
    metastore = {
      source  = "terraform.local/local/metastore"
      version = ">= 0.2.0"
    }
  }
}
