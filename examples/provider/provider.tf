terraform {
  required_providers {
    metastore = { source = "terraform.local/local/metastore" }
  }
}

provider "metastore" {
  # For databases, tables, partitions and views.
  uris = ["thrift://hms-a.example.com:9083", "thrift://hms-b.example.com:9083"]

  # For metastore_schema. The login comes from METASTORE_SQL_USERNAME and METASTORE_SQL_PASSWORD.
  sql = { engine = "postgres", host = "db.example.com", database = "metastore" }

  # For EMR job templates, on the AWS SDK's default credentials.
  aws = { region = "eu-west-1" }
}
