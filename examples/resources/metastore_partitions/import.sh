terraform import metastore_partitions.trips sales.trips
