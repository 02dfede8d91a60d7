import {
  to       = metastore_partition_sync.trips
  identity = { database = "sales", table = "trips" }
}
