terraform {
  required_providers {
    metastore = { source = "terraform.local/local/metastore" }
  }
}

locals {
  site = provider::metastore::parse_site_xml(file("${path.module}/hive-site.xml"))
}

# ["thrift://hms-a.example.com:9083", "thrift://hms-b.example.com:9083"]
output "uris" {
  value = [for uri in split(",", local.site["hive.metastore.uris"]) : trimspace(uri)]
}
