variable "schema_version" {
  description = "The SQL schema's version, which must match the release of the metastore server. Raising it upgrades the schema."
  type        = string
  default     = "3.1.0"
  nullable    = false

  validation {
    condition     = contains(["2.3.0", "3.1.0", "4.0.0", "4.1.0", "4.2.0"], var.schema_version)
    error_message = "Use 2.3.0, 3.1.0, 4.0.0, 4.1.0 or 4.2.0. Patch releases of Hive share one schema."
  }
}

variable "snapshot_before_upgrade" {
  description = "Whether to take an RDS snapshot before each upgrade. It needs the provider's sql.rds_identifier."
  type        = bool
  default     = true
  nullable    = false
}

variable "warehouse_dir" {
  description = "Where databases go unless they have a location, such as s3://lake/warehouse."
  type        = string
  nullable    = false

  validation {
    condition     = can(regex("^[a-z][a-z0-9]*:/", var.warehouse_dir))
    error_message = "Give a URI with its scheme, such as s3://lake/warehouse. A bare path would be on each pod's own disk."
  }
}

variable "databases" {
  description = "The databases to create, by name. They need a running metastore server at the provider's uris."
  type = map(object({
    comment    = optional(string)
    location   = optional(string)
    owner      = optional(string)
    parameters = optional(map(string))
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for name in keys(var.databases) : can(regex("^[a-z0-9_]+$", name)) && name != "default"])
    error_message = "Write each name with lower-case letters, digits and _, and leave out `default`, which the server creates."
  }
}

variable "wait_for_server" {
  description = "Any attribute of the resource that starts the metastore server. The databases are created after it."
  type        = string
  default     = null
}

variable "connection" {
  description = "How jobs reach the metastore: exactly one of uris, eks_service and jdbc, as in metastore_emr_job_template."
  type = object({
    uris = optional(list(string))
    eks_service = optional(object({
      namespace = string
      service   = optional(string)
      port      = optional(number)
    }))
    jdbc = optional(object({
      engine          = string
      host            = string
      port            = optional(number)
      database        = string
      username        = string
      options         = optional(map(string))
      driver_jar      = string
      password_secret = object({ name = string, form = optional(string), key = optional(string) })
    }))
  })
  nullable = false

  validation {
    condition     = length([for way in values(var.connection) : true if way != null]) == 1
    error_message = "Set exactly one of uris, eks_service and jdbc."
  }
}

variable "jobs" {
  description = "The job templates, by name."
  type = map(object({
    entry_point             = string
    arguments               = optional(list(string))
    spark_submit_parameters = optional(string)
    parameters              = optional(map(object({ type = optional(string), default = optional(string) })))
    spark_conf              = optional(map(string), {})
    jars                    = optional(list(string))
    hudi                    = optional(bool, false)
    iceberg                 = optional(bool, false)
    delta                   = optional(bool, false)
    warn_only               = optional(list(string))
    execution_role_arn      = optional(string)
  }))
  default  = {}
  nullable = false

  validation {
    condition     = var.execution_role_arn != null || alltrue([for job in var.jobs : job.execution_role_arn != null])
    error_message = "Each job needs a role: set execution_role_arn on the module or on the job."
  }
}

variable "execution_role_arn" {
  description = "The IAM role of each job that does not set its own role."
  type        = string
  default     = null
}

variable "release_label" {
  description = "The release of EMR that the jobs run on."
  type        = string
  default     = "emr-7.5.0-latest"
  nullable    = false
}

variable "virtual_cluster_id" {
  description = "The virtual cluster that the jobs run in. If it is not set, start_job_run_json names no cluster, and start-job-run needs --virtual-cluster-id."
  type        = string
  default     = null
}

variable "spark_conf" {
  description = "Spark properties for every job. A job's own spark_conf overrides them."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "log_uri" {
  description = "An S3 folder for the jobs' logs."
  type        = string
  default     = null
}

variable "tags" {
  description = "Tags for every job template."
  type        = map(string)
  default     = null
}
