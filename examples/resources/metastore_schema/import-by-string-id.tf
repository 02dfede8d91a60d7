import {
  to = metastore_schema.existing
  id = "metastore"
}

resource "metastore_schema" "existing" {
  version = "3.1.0"
}
