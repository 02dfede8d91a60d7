resource "metastore_emr_job_template" "glue" {
  name               = "etl-glue"
  execution_role_arn = "arn:aws:iam::111122223333:role/etl"
  release_label      = "emr-7.5.0-latest"

  spark_submit = {
    entry_point = "s3://code/etl.jar"
    parameters  = "--class com.example.Etl"
  }

  metastore = {
    warehouse_dir = "s3://lake/warehouse"
    glue          = {} # or { catalog_id = "444455556666" } for another account's
  }
  classifications = [{
    classification = "spark-env"
    configurations = [{ classification = "export", properties = { TZ = "UTC" } }]
  }]
}
