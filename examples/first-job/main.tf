terraform {
  required_providers {
    metastore = { source = "terraform.local/local/metastore" }
  }
}

variable "rds_ca_pem" {
  description = "The content of RDS's global-bundle.pem."
  type        = string
}

locals {
  uris = ["thrift://hms.example.com:9083"]
}

provider "metastore" {
  uris = local.uris
  aws  = { region = "eu-west-1" }
  sql  = { rds_identifier = "metastore", secret_id = "metastore/hive", database = "metastore", ca_pem = var.rds_ca_pem }
}

# 1. The schema.
resource "metastore_schema" "this" {
  version         = "3.1.0"
  create_database = true
}

# 2. Replace this with the resource that starts your server, such as a helm_release.
resource "terraform_data" "server" {
  depends_on = [metastore_schema.this]
}

# 3. The databases and tables.
resource "metastore_ddl" "sales" {
  paths      = ["${path.module}/sql"]
  depends_on = [terraform_data.server]
}

# 4. The job template.
data "metastore_emr_virtual_cluster" "analytics" {
  name = "analytics"
}

resource "metastore_emr_job_template" "load" {
  name               = "load-trips"
  execution_role_arn = "arn:aws:iam::111122223333:role/etl"
  release_label      = "emr-7.5.0-latest"
  virtual_cluster_id = data.metastore_emr_virtual_cluster.analytics.id
  spark_submit       = { entry_point = "s3://code/load.py", arguments = ["sales.trips"] }
  metastore          = { warehouse_dir = "s3://lake/warehouse", thrift = { uris = local.uris } }
  depends_on         = [metastore_ddl.sales]
}

output "start_job_run" {
  value = metastore_emr_job_template.load.start_job_run_json
}
