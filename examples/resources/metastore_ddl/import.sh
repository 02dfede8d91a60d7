terraform import metastore_ddl.lake sales,finance
