terraform import metastore_view.takings sales.takings
