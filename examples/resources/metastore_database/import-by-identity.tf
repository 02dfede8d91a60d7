import {
  to       = metastore_database.sales
  identity = { name = "sales" }
}
