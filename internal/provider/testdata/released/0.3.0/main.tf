resource "metastore_schema" "this" {
  version         = "3.1.0"
  create_database = true
  ignore_drift    = ["missing_index:PART_COL_STATS.PCS_STATS_IDX"]
  timeouts        = { update = "2h" }
}

resource "metastore_database" "this" {
  name       = "$DB"
  comment    = "Trips and fares"
  location   = "file://$DIR"
  owner      = "rides"
  parameters = { team = "rides" }

  parameters_wo         = { "jdbc.password" = "hunter2" }
  parameters_wo_version = 1
}

resource "metastore_table" "trips" {
  database = metastore_database.this.name
  name     = "Trips"
  comment  = "One row for each trip"
  format   = "text"
  columns = [
    { name = "id", type = "BIGINT" },
    { name = "fare", type = "decimal(10, 2)", comment = "Tip included" },
    { name = "city", type = "string" },
  ]
  partition_keys   = [{ name = "day", type = "date" }]
  parameters       = { team = "rides" }
  serde_parameters = { "field.delim" = "\t" }
  bucketing        = { count = 4, columns = ["id"], sort_by = [{ column = "fare", descending = true }] }
  skew             = { columns = ["city"], values = [["Oslo"]] }
  cascade          = true
  renamed_columns  = { town = "city" }
  warn_only        = ["typed_csv"]
}

resource "metastore_partitions" "trips" {
  database = metastore_table.trips.database
  table    = metastore_table.trips.name
  partitions = {
    "day=2026-01-01" = {}
    "day=2026-01-02" = { location = "file://$DIR/cold", parameters = { tier = "cold" } }
  }
}

resource "metastore_view" "fares" {
  database   = metastore_database.this.name
  name       = "fares"
  sql        = "SELECT fare FROM ${metastore_table.trips.id};"
  columns    = [{ name = "fare", type = "decimal(10,2)" }]
  parameters = { team = "rides" }
}

resource "metastore_view" "takings" {
  database = metastore_database.this.name
  name     = "takings"
  sql      = "SELECT day, sum(fare) AS total FROM ${metastore_table.trips.id} GROUP BY day"
}

resource "metastore_view" "fares_in_trino" {
  database        = metastore_database.this.name
  name            = "fares_in_trino"
  dialect         = "trino"
  default_catalog = "hive"
  sql             = "SELECT fare FROM ${metastore_table.trips.id}"
  columns         = [{ name = "fare", type = "decimal(10,2)" }]
}

resource "metastore_function" "mask" {
  database = metastore_database.this.name
  name     = "Mask"
  class    = "com.example.Mask"
  jars     = ["s3://code/udfs.jar"]
}

resource "metastore_table" "payments" {
  database       = metastore_database.this.name
  name           = "payments"
  format         = "parquet"
  columns        = [{ name = "amount", type = "int" }]
  partition_keys = [{ name = "day", type = "date" }]
}

resource "metastore_partition_sync" "payments" {
  database     = metastore_table.payments.database
  table        = metastore_table.payments.name
  drop_missing = true
  max_drop     = 5
  inherit      = ["columns", "location"]
}

resource "metastore_iceberg_table" "events" {
  database = metastore_database.this.name
  name     = "events"
  comment  = "One row for each click"
  columns = [
    { name = "id", type = "BIGINT", required = true },
    { name = "at", type = "timestamp", comment = "When the server saw it" },
    { name = "who", type = "struct<label:string>" },
  ]
  renamed_columns    = { "who.name" = "who.label" }
  partition_by       = ["day(at)", "bucket(16, id)"]
  sort_by            = ["id DESC NULLS LAST"]
  identifier_columns = ["id"]
  properties         = { "write.parquet.compression-codec" = "zstd" }
}

resource "metastore_ddl" "lake" {
  paths     = ["${path.cwd}/lake.sql"]
  dialect   = "hive"
  max_drop  = 3
  variables = { team = "maps" }
  warn_only = ["typed_csv:routes.*", "iceberg_type:routes.stops"]
  databases = ["routes"]

  register_existing = ["routes.stops"]
}

resource "metastore_emr_job_template" "etl" {
  name               = "etl"
  execution_role_arn = "arn:aws:iam::111122223333:role/etl"
  release_label      = "emr-7.5.0-latest"
  virtual_cluster_id = "cluster1"
  spark_submit       = { entry_point = "s3://code/etl.py", arguments = ["--day", "$${Day}"], parameters = "--driver-memory 2g" }
  parameters         = { Day = { type = "STRING", default = "today" } }
  metastore          = { warehouse_dir = "s3://lake/warehouse", thrift = { uris = ["thrift://hms:9083"] } }
  iceberg            = {}
  warn_only          = ["missing_jar"]
  jars               = ["s3://code/udfs.jar"]
  spark_conf         = { "spark.executor.memory" = "4g" }
  classifications    = [{ classification = "spark-env", configurations = [{ classification = "export", properties = { TZ = "UTC" } }] }]
  monitoring         = { s3_log_uri = "s3://logs/emr" }
  tags               = { team = "rides" }
  job_tags           = { cost = "rides" }
}
