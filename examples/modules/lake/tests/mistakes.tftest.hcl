variables {
  directory = "tests/sql/lake"
}

run "a_folder_without_statements" {
  command = plan
  variables {
    directory = "tests/sql/empty"
  }
  expect_failures = [var.directory]
}

run "a_table_in_two_files" {
  command = plan
  variables {
    directory = "tests/sql/twice"
  }
  expect_failures = [metastore_table.this]
}

run "settings_for_an_existing_database" {
  command = plan
  variables {
    databases          = { lake_test_sales = {} }
    existing_databases = ["Lake_Test_Sales"]
  }
  expect_failures = [var.existing_databases]
}

run "a_table_without_its_database" {
  command = plan
  variables {
    force_destroy = ["trips"]
  }
  expect_failures = [var.force_destroy]
}
