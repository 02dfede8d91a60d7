import {
  to       = metastore_view.takings
  identity = { database = "sales", name = "takings" }
}
