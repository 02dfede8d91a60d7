resource "metastore_table" "requests" {
  database = metastore_database.sales.name
  name     = "requests"
  location = "s3://lake/requests/"

  serde         = "org.apache.hadoop.hive.serde2.RegexSerDe"
  input_format  = "org.apache.hadoop.mapred.TextInputFormat"
  output_format = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat"

  columns          = [{ name = "method", type = "string" }, { name = "path", type = "string" }]
  serde_parameters = { "input.regex" = "(\\S+) (\\S+).*" }
}
