data "metastore_server" "this" {}

output "hive" {
  value = "Hive ${data.metastore_server.this.major_version}, with its warehouse in ${data.metastore_server.this.warehouse_dir}"
}
