import {
  to       = metastore_function.mask
  identity = { database = "sales", name = "mask" }
}
