variable "database_password" {
  type      = string
  ephemeral = true
}

provider "metastore" {
  sql = {
    engine   = "postgres"
    host     = "db.example.com"
    database = "metastore"
    username = "hive"
    password = var.database_password
  }
}

resource "metastore_schema" "this" {
  version         = "3.1.0"
  create_database = true
}

# A lost table or column is only a warning. This makes it fail the run.
output "schema_version" {
  value = metastore_schema.this.version

  precondition {
    condition     = alltrue([for finding in metastore_schema.this.drift : finding.remedy == "automatic"])
    error_message = "The metastore's schema has drift that an apply does not repair."
  }
}
