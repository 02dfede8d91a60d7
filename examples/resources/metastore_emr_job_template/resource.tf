resource "metastore_emr_job_template" "etl" {
  name               = "etl"
  execution_role_arn = "arn:aws:iam::111122223333:role/etl"
  release_label      = "emr-7.5.0-latest"

  spark_submit = {
    entry_point = "s3://code/etl.py"
    arguments   = ["--day", "$${Day}"]
  }
  parameters = {
    Day = { default = "today" }
  }

  metastore = {
    warehouse_dir = "s3://lake/warehouse"
    thrift        = { uris = ["thrift://ip-10-0-1-20.eu-west-1.compute.internal:9083"] }
  }
  spark_conf = {
    "spark.executor.memory" = "4g"
  }
  monitoring = {
    s3_log_uri = "s3://logs/emr"
  }

  lifecycle {
    create_before_destroy = true
  }
}
