data "metastore_tables" "all" {
  database = "sales"
}

# An import block for each table and view.
output "imports" {
  value = join("", [for name, table in data.metastore_tables.all.tables : <<-BLOCK
    import {
      to = metastore_${table.table_type == "VIRTUAL_VIEW" ? "view" : "table"}.${replace(table.id, ".", "_")}
      id = "${table.id}"
    }
  BLOCK
  ])
}
