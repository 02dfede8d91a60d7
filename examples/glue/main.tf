provider "metastore" {
  glue    = {}
  aws     = { region = "eu-west-1" }
  engines = ["athena"]
}

resource "metastore_ddl" "lake" {
  paths     = ["${path.module}/sql"]
  dialect   = "trino" # Athena's statements are in this dialect too.
  variables = { lake = "s3://example-lake" }
}
