resource "aws_glue_catalog_database" "sales" {
  name         = "sales"
  description  = "What was sold"
  location_uri = "s3://lake/sales"
  parameters   = { team = "revenue" }
}

resource "aws_glue_catalog_table" "trips" {
  database_name = aws_glue_catalog_database.sales.name
  name          = "trips"
  description   = "One row for each trip"
  table_type    = "EXTERNAL_TABLE"
  parameters    = { EXTERNAL = "TRUE", classification = "parquet" }

  partition_keys {
    name = "day"
    type = "string"
  }
  partition_index {
    index_name = "by_day"
    keys       = ["day"]
  }
  storage_descriptor {
    location      = "s3://lake/sales/trips/"
    input_format  = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat"
    output_format = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat"
    ser_de_info {
      name                  = "parquet"
      serialization_library = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"
      parameters            = { "serialization.format" = "1" }
    }
    columns {
      name = "id"
      type = "BIGINT"
    }
    columns {
      name    = "fare"
      type    = "decimal(10, 2)"
      comment = "gross"
    }
  }
}

# Many tables are declared with no more than Athena needs to read them.
resource "aws_glue_catalog_table" "events" {
  database_name = aws_glue_catalog_database.sales.name
  name          = "events"

  storage_descriptor {
    location      = "s3://lake/sales/events"
    input_format  = "org.apache.hadoop.mapred.TextInputFormat"
    output_format = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"
    ser_de_info {
      serialization_library = "org.openx.data.jsonserde.JsonSerDe"
    }
    columns {
      name = "body"
      type = "string"
    }
  }
}

resource "aws_glue_catalog_table" "fares" {
  database_name = aws_glue_catalog_database.sales.name
  name          = "fares"
  table_type    = "VIRTUAL_VIEW"
  parameters    = { presto_view = "true", comment = "Presto View" }

  view_expanded_text = "/* Presto View */"
  view_original_text = format("/* Presto View: %s */", base64encode(jsonencode({
    originalSql = "SELECT id, fare FROM trips"
    catalog     = "awsdatacatalog"
    schema      = "sales"
    columns     = [{ name = "id", type = "bigint" }, { name = "fare", type = "decimal(10,2)" }]
  })))

  storage_descriptor {
    ser_de_info {
      name                  = "-"
      serialization_library = "-"
    }
    columns {
      name = "id"
      type = "bigint"
    }
    columns {
      name = "fare"
      type = "decimal(10,2)"
    }
  }
}

resource "aws_glue_catalog_table" "orders" {
  database_name = aws_glue_catalog_database.sales.name
  name          = "orders"
  table_type    = "EXTERNAL_TABLE"
  parameters    = { table_type = "ICEBERG", metadata_location = "file:$DIR/orders/metadata/00000.metadata.json" }

  storage_descriptor {
    location = "file:$DIR/orders"
    columns {
      name = "id"
      type = "bigint"
    }
  }
}
