list "metastore_emr_job_template" "etl" {
  provider = metastore
  limit    = 1000

  config {
    name_prefix = "etl-"
  }
}
