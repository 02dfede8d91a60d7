variable "database_password" {
  type      = string
  ephemeral = true
}

variable "store_keys" {
  type      = object({ access_key = string, secret_key = string })
  ephemeral = true
}

# IBM Analytics Engine: Spark opens the metastore's PostgreSQL itself.
ephemeral "metastore_client_config" "serverless" {
  metastore = {
    warehouse_dir = "cos://lake.main/warehouse"
    jdbc = {
      engine   = "postgres"
      host     = "pg.example.com"
      port     = 31000
      database = "ibmclouddb"
      username = "metastore"
    }
  }
  serverless_spark = {
    library_sets  = ["certificates"]
    ca_file       = "postgres.cert"
    object_stores = { main = { endpoint = "s3.direct.us-south.cloud-object-storage.appdomain.cloud" } }
  }
  secrets = {
    database_password = var.database_password
    object_stores     = { main = var.store_keys }
  }
}

# A result can go to a write-only argument, a provider's configuration or a provisioner.
resource "terraform_data" "default_config" {
  provisioner "local-exec" {
    command     = "umask 077 && printenv CONFIG > default-config.json"
    environment = { CONFIG = jsonencode(ephemeral.metastore_client_config.serverless.serverless_spark_config) }
  }
}
