data "metastore_emr_virtual_cluster" "analytics" {
  name = "analytics"
}

resource "metastore_emr_job_template" "etl" {
  name               = "etl"
  execution_role_arn = "arn:aws:iam::111122223333:role/etl"
  release_label      = "emr-7.5.0-latest"
  spark_submit       = { entry_point = "s3://code/etl.py" }
  virtual_cluster_id = data.metastore_emr_virtual_cluster.analytics.id

  metastore = {
    warehouse_dir = "s3://lake/warehouse"
    eks_service   = { namespace = data.metastore_emr_virtual_cluster.analytics.namespace }
  }
}

# aws emr-containers start-job-run --cli-input-json "$(terraform output -raw run)"
output "run" {
  value = metastore_emr_job_template.etl.start_job_run_json
}
