import {
  to       = metastore_iceberg_table.events
  identity = { database = "sales", name = "events" }
}
