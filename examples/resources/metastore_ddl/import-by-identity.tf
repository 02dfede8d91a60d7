import {
  to       = metastore_ddl.lake
  identity = { databases = "sales" }
}
