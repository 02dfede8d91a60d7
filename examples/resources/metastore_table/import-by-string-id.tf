import {
  to = metastore_table.trips
  id = "sales.trips"
}
