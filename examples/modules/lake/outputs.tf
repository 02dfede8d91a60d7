output "databases" {
  description = "The location of each database that the module manages, by name."
  value       = { for name, database in metastore_database.this : name => database.location }
}

output "tables" {
  description = "Each table's database, name, location, format and source file, by database.name."
  value = {
    for id, table in metastore_table.this : id => {
      database = table.database
      name     = table.name
      location = table.location
      format   = table.format
      file     = local.statements_by_id[id][0].file
    }
  }
}
