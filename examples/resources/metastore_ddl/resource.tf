resource "metastore_ddl" "lake" {
  paths     = ["${path.module}/sql"]
  variables = { root = "s3://lake" }
}
