resource "metastore_ddl" "lake" {
  paths = ["${path.cwd}/lake.sql"]
}
