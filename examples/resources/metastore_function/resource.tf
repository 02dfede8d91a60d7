resource "metastore_database" "sales" {
  name = "sales"
}

resource "metastore_function" "mask" {
  database = metastore_database.sales.name
  name     = "mask"
  class    = "com.example.Mask"
  jars     = ["s3://code/udfs-1.4.0.jar"]
}
