terraform {
  required_providers {
    metastore = { source = "terraform.local/local/metastore" }
  }
}

locals {
  tables = {
    for table in flatten([
      for name in fileset(path.module, "tables/*.sql") :
      provider::metastore::parse_ddl(file("${path.module}/${name}"))
    ]) : "${table.database}.${table.name}" => table
  }
}

resource "metastore_database" "all" {
  for_each = toset(values(local.tables)[*].database)
  name     = each.key
}

resource "metastore_table" "all" {
  for_each = local.tables

  database         = metastore_database.all[each.value.database].name
  name             = each.value.name
  comment          = each.value.comment
  location         = each.value.location
  serde            = each.value.serde
  input_format     = each.value.input_format
  output_format    = each.value.output_format
  columns          = each.value.columns
  partition_keys   = each.value.partition_keys
  parameters       = each.value.parameters
  serde_parameters = each.value.serde_parameters
  bucketing        = each.value.bucketing
  skew             = each.value.skew
}
