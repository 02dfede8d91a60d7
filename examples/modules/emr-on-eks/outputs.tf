output "schema_version" {
  description = "The schema's version. Refer to it where the metastore server is started, so that the server waits for the schema."
  value       = metastore_schema.this.version
}

output "schema_drift" {
  description = "The names of the findings in the schema's drift."
  value       = metastore_schema.this.drift[*].name
}

output "databases" {
  description = "The location of each database, by name."
  value       = { for name, database in metastore_database.this : name => database.location }
}

output "jobs" {
  description = "Each job template's id, arn, spark_properties and start_job_run_json, by name."
  value = {
    for name, job in metastore_emr_job_template.this : name => {
      id               = job.id
      arn              = job.arn
      spark_properties = job.spark_properties
      # Without a virtual cluster the template's own is null, and Terraform leaves out an output that is null.
      start_job_run_json = coalesce(job.start_job_run_json, jsonencode({ name = job.name, jobTemplateId = job.id }))
    }
  }
}
