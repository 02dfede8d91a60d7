# main.tf
terraform {
  required_providers {
    metastore = { source = "terraform.local/local/metastore" }
  }
}

provider "metastore" {
  uris = ["thrift://localhost:9083"] # Your hive.metastore.uris
}

resource "metastore_ddl" "quickstart" {
  paths = ["${path.module}/sql"]
}
