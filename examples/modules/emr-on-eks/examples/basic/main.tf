terraform {
  required_providers {
    metastore = { source = "terraform.local/local/metastore" }
  }
}

provider "metastore" {
  uris = ["thrift://hms.example.com:9083"]
  aws  = { region = "eu-west-1" }
  sql  = { rds_identifier = "metastore", secret_id = "metastore/hive", database = "metastore", ca_pem = var.rds_ca_pem }
}

variable "rds_ca_pem" {
  description = "The content of RDS's global-bundle.pem."
  type        = string
}

module "metastore" {
  source = "../.."

  warehouse_dir = "s3://lake/warehouse"
  databases     = { sales = { comment = "Trips and fares" } }

  connection         = { eks_service = { namespace = "catalog" } }
  virtual_cluster_id = "0123456789abcdefghijklmno"
  execution_role_arn = "arn:aws:iam::111122223333:role/etl"
  jobs = {
    load-trips = {
      entry_point = "s3://code/load_trips.py"
      arguments   = ["--day", "$${Day}"]
      parameters  = { Day = { default = "today" } }
    }
  }
}

output "template_id" {
  value = module.metastore.jobs["load-trips"].id
}

output "start_job_run_json" {
  value = module.metastore.jobs["load-trips"].start_job_run_json
}
