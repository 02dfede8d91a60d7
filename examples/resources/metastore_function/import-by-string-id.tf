import {
  to = metastore_function.mask
  id = "sales.mask"
}
