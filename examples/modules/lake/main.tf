locals {
  files = [for name in fileset(var.directory, "**") : name if can(regex("(?i)\\.[sh]ql$", name))]

  statements = flatten([
    for name in local.files : [
      for table in provider::metastore::parse_ddl(file("${var.directory}/${name}")) : { file = name, table = table }
    ]
  ])
  statements_by_id = { for statement in local.statements : "${statement.table.database}.${statement.table.name}" => statement... }
  tables           = { for id, statements in local.statements_by_id : id => statements[0].table }

  databases = setsubtract(
    concat(local.statements[*].table.database, keys(var.databases)),
    concat([for name in var.existing_databases : lower(name)], ["default"]),
  )
}

resource "metastore_database" "this" {
  for_each = local.databases

  name       = each.key
  comment    = try(var.databases[each.key].comment, null)
  location   = try(var.databases[each.key].location, null)
  owner      = try(var.databases[each.key].owner, null)
  parameters = try(var.databases[each.key].parameters, null)
}

resource "metastore_table" "this" {
  for_each = local.tables

  database         = try(metastore_database.this[each.value.database].name, each.value.database)
  name             = each.value.name
  comment          = each.value.comment
  location         = each.value.location
  serde            = each.value.serde
  input_format     = each.value.input_format
  output_format    = each.value.output_format
  columns          = each.value.columns
  partition_keys   = each.value.partition_keys
  parameters       = merge(var.parameters, each.value.parameters)
  serde_parameters = each.value.serde_parameters
  bucketing        = each.value.bucketing
  skew             = each.value.skew

  cascade                     = var.cascade
  allow_unsafe_column_changes = contains(var.allow_unsafe_column_changes, each.key)
  force_destroy               = contains(var.force_destroy, each.key)

  lifecycle {
    precondition {
      condition     = length(local.statements_by_id[each.key]) == 1
      error_message = "${each.key} is created more than once, in ${join(" and ", local.statements_by_id[each.key][*].file)}."
    }
  }
}
