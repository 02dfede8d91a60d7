import {
  to = metastore_database.sales
  id = "sales"
}
