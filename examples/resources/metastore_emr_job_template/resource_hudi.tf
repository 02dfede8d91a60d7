resource "metastore_emr_job_template" "hudi" {
  name               = "upsert-trips"
  execution_role_arn = "arn:aws:iam::111122223333:role/etl"
  release_label      = "emr-7.5.0-latest"
  spark_submit       = { entry_point = "s3://code/upsert.py" }

  metastore = {
    warehouse_dir = "s3://lake/warehouse"
    eks_service   = { namespace = "catalog" }
  }
  hudi = {
    database         = "sales"
    table            = "trips"
    partition_fields = ["day"]
  }

  # Only for a job that writes Hudi tables in SQL.
  spark_conf = {
    "spark.sql.extensions"            = "org.apache.spark.sql.hudi.HoodieSparkSessionExtension"
    "spark.sql.catalog.spark_catalog" = "org.apache.spark.sql.hudi.catalog.HoodieCatalog"
  }
}
