variables {
  connection = { eks_service = { namespace = "catalog" } }
}

run "makes_the_schema_with_no_server" {
  assert {
    condition     = output.schema_version == "3.1.0" && length(output.schema_drift) == 0
    error_message = "The schema is not a whole 3.1.0."
  }
}

run "adds_databases_and_jobs" {
  variables {
    databases  = { emr_test_sales = { comment = "Trips and fares" } }
    spark_conf = { "spark.executor.memory" = "2g", "spark.executor.cores" = "2" }
    jobs = {
      tf-acc-load = {
        entry_point = "s3://code/load.py"
        arguments   = ["--day", "$${Day}"]
        parameters  = { Day = { default = "today" } }
        spark_conf  = { "spark.executor.memory" = "8g" }
        iceberg     = true
      }
      tf-acc-upsert = { entry_point = "s3://code/upsert.py", hudi = true }
    }
  }

  assert {
    condition     = endswith(output.databases.emr_test_sales, "/emr_test_sales.db")
    error_message = "The database is not in the warehouse."
  }

  assert {
    condition = alltrue([
      for job in output.jobs : job.spark_properties["spark.hadoop.hive.metastore.uris"] == "thrift://hive-metastore.catalog.svc.cluster.local:9083"
    ])
    error_message = "A job is not wired to the service."
  }

  assert {
    condition     = [for key in ["memory", "cores"] : metastore_emr_job_template.this["tf-acc-load"].spark_conf["spark.executor.${key}"]] == ["8g", "2"]
    error_message = "A job's own properties must win over the module's."
  }

  assert {
    condition     = [for job in output.jobs : contains(keys(job.spark_properties), "spark.serializer")] == [false, true]
    error_message = "Only the Hudi job needs Hudi's settings."
  }

  assert {
    condition     = [for job in output.jobs : contains(keys(job.spark_properties), "spark.sql.catalog.spark_catalog")] == [true, false]
    error_message = "Only the Iceberg job needs Iceberg's catalog."
  }

  assert {
    condition     = jsondecode(output.jobs.tf-acc-load.start_job_run_json).jobTemplateId == output.jobs.tf-acc-load.id
    error_message = "The run's input does not name the template."
  }
}

run "rewires_jobs_to_the_database" {
  variables {
    virtual_cluster_id = null
    jobs               = { tf-acc-load = { entry_point = "s3://code/load.py" } }
    connection = {
      jdbc = {
        engine          = "postgres"
        host            = "db.example.com"
        database        = "metastore"
        username        = "hive"
        options         = { sslmode = "verify-full" }
        driver_jar      = "local:///usr/lib/spark/jars/postgresql.jar"
        password_secret = { name = "metastore-db" }
      }
    }
  }

  assert {
    condition     = output.jobs.tf-acc-load.spark_properties["spark.hadoop.javax.jdo.option.ConnectionURL"] == "jdbc:postgresql://db.example.com:5432/metastore?sslmode=verify-full"
    error_message = "The job is not wired to the database."
  }

  assert {
    condition     = output.jobs.tf-acc-load.id != run.adds_databases_and_jobs.jobs.tf-acc-load.id
    error_message = "The template was not replaced."
  }

  assert {
    condition     = jsondecode(output.jobs.tf-acc-load.start_job_run_json) == { name = "tf-acc-load", jobTemplateId = output.jobs.tf-acc-load.id }
    error_message = "Without a virtual cluster, the run's input must still name the template."
  }
}
