terraform import metastore_database.sales sales
