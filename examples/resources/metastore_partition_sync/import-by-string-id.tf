import {
  to = metastore_partition_sync.trips
  id = "sales.trips"
}
