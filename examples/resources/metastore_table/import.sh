terraform import metastore_table.trips sales.trips
