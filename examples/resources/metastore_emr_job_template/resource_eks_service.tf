resource "metastore_emr_job_template" "eks_service" {
  name               = "report"
  execution_role_arn = "arn:aws:iam::111122223333:role/etl"
  release_label      = "emr-7.5.0-latest"

  spark_sql = {
    entry_point = "s3://code/report.sql"
    parameters  = "--hivevar day=$${Day}"
  }
  parameters = {
    Day = {}
  }

  metastore = {
    warehouse_dir = "s3://lake/warehouse"
    eks_service   = { service = "hive-metastore", namespace = "catalog" }
  }
}
