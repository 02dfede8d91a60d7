import {
  to = metastore_view.takings
  id = "sales.takings"
}
