variables {
  connection = { uris = ["thrift://hms.example.com:9083"] }
}

run "a_release_of_hive_for_the_schema_version" {
  command = plan
  variables {
    schema_version = "3.1.3"
  }
  expect_failures = [var.schema_version]
}

run "two_ways_to_connect" {
  command = plan
  variables {
    connection = { uris = ["thrift://hms.example.com:9083"], eks_service = { namespace = "catalog" } }
  }
  expect_failures = [var.connection]
}

run "a_warehouse_on_the_pods_disk" {
  command = plan
  variables {
    warehouse_dir = "/user/hive/warehouse"
  }
  expect_failures = [var.warehouse_dir]
}

run "a_job_without_a_role" {
  command = plan
  variables {
    execution_role_arn = null
    jobs               = { load = { entry_point = "s3://code/load.py" } }
  }
  expect_failures = [var.jobs]
}
