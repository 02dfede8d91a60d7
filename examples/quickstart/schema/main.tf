# The SQL schema that a Hive 3.1 metastore needs before it can start, in a PostgreSQL on this machine.
# The login comes from METASTORE_SQL_USERNAME and METASTORE_SQL_PASSWORD.

terraform {
  required_providers {
    metastore = { source = "terraform.local/local/metastore" }
  }
}

variable "port" {
  description = "PostgreSQL's port."
  type        = number
  default     = 5432
}

provider "metastore" {
  sql = {
    engine   = "postgres"
    host     = "127.0.0.1"
    port     = var.port
    database = "metastore"
    tls_mode = "disable" # Leave this out for a server on another machine.
  }
}

resource "metastore_schema" "this" {
  version         = "3.1.0"
  create_database = true
}
