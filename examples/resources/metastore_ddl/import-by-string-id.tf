import {
  to = metastore_ddl.lake
  id = "sales"
}
