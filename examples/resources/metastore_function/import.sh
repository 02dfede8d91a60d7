terraform import metastore_function.mask sales.mask
