import {
  to       = metastore_partitions.trips
  identity = { database = "sales", table = "trips" }
}
