import {
  to = metastore_partitions.trips
  id = "sales.trips"
}
