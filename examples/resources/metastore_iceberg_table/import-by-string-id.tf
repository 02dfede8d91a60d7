import {
  to = metastore_iceberg_table.events
  id = "sales.events"
}
