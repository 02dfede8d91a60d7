import {
  to       = metastore_table.trips
  identity = { database = "sales", name = "trips" }
}
