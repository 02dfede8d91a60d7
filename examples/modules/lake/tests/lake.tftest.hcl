variables {
  databases  = { lake_test_sales = { comment = "Trips and fares" } }
  parameters = { team = "platform" }
}

run "creates_every_table" {
  variables {
    directory = "tests/sql/lake"
  }

  assert {
    condition = { for id, table in output.tables : id => [table.format, table.file] } == {
      "lake_test_finance.ledger" = ["orc", "finance/Ledger.HQL"]
      "lake_test_sales.trips"    = ["parquet", "sales.sql"]
      "lake_test_sales.zones"    = ["text", "sales.sql"]
    }
    error_message = "The tables are not those of the files."
  }

  assert {
    condition     = endswith(output.tables["lake_test_sales.trips"].location, "/lake_test_sales.db/trips")
    error_message = "The table is not in its database's directory."
  }

  assert {
    condition     = metastore_database.this["lake_test_sales"].comment == "Trips and fares"
    error_message = "The database lacks its settings."
  }

  assert {
    condition     = [for name in ["trips", "zones"] : metastore_table.this["lake_test_sales.${name}"].parameters.team] == ["rides", "platform"]
    error_message = "A statement's own properties must win over the module's."
  }
}

run "follows_the_files" {
  variables {
    directory = "tests/sql/changed"
  }

  assert {
    condition     = metastore_table.this["lake_test_sales.trips"].columns[*].name == tolist(["id", "fare", "rider"])
    error_message = "The new column is missing."
  }

  assert {
    condition     = keys(output.tables) == ["lake_test_sales.trips"] && keys(output.databases) == ["lake_test_sales"]
    error_message = "What left the files is still managed."
  }
}
