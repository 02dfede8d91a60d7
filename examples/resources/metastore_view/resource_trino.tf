resource "metastore_view" "best_days" {
  database = metastore_database.sales.name
  name     = "best_days"
  dialect  = "trino"

  default_catalog = "hive" # What Trino calls this metastore.

  sql = <<-SQL
    SELECT day, max(fare, 3) AS fares
    FROM ${metastore_table.trips.id}
    GROUP BY day
  SQL

  columns = [
    { name = "day", type = "date" },
    { name = "fares", type = "array(decimal(10,2))" },
  ]
}
