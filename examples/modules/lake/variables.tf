variable "directory" {
  description = "The folder whose .sql and .hql files, at any depth, hold the CREATE TABLE statements."
  type        = string
  nullable    = false

  # A mistyped path would otherwise plan to destroy every table.
  validation {
    condition     = anytrue([for name in fileset(var.directory, "**") : can(regex("(?i)\\.[sh]ql$", name))])
    error_message = "There is no .sql or .hql file in ${var.directory}. A relative path starts at the working directory."
  }
}

variable "databases" {
  description = "Settings for databases, by name. One that a statement names is created even if it is not listed here."
  type = map(object({
    comment    = optional(string)
    location   = optional(string)
    owner      = optional(string)
    parameters = optional(map(string))
  }))
  default  = {}
  nullable = false

  validation {
    condition     = alltrue([for name in keys(var.databases) : can(regex("^[a-z0-9_]+$", name))])
    error_message = "Write each database's name as the metastore stores it, with lower-case letters, digits and _."
  }
}

variable "existing_databases" {
  description = "Databases that are managed elsewhere, and so are not created. `default` always is one."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = !anytrue([for name in concat(tolist(var.existing_databases), ["default"]) : contains(keys(var.databases), lower(name))])
    error_message = "A database that exists already cannot also have settings in `databases`."
  }
}

variable "parameters" {
  description = "Properties for every table. A statement's own TBLPROPERTIES win."
  type        = map(string)
  default     = {}
  nullable    = false
}

variable "cascade" {
  description = "Whether existing partitions get a table's new columns."
  type        = bool
  default     = false
  nullable    = false
}

variable "allow_unsafe_column_changes" {
  description = "The tables, as database.name, whose columns may change so that existing files are misread."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for id in var.allow_unsafe_column_changes : can(regex("^[a-z0-9_]+\\.[a-z0-9_]+$", id))])
    error_message = "Name each table as database.name, in lower case."
  }
}

variable "force_destroy" {
  description = "The tables, as database.name, that may be dropped while they have partitions. Files stay in any case."
  type        = set(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for id in var.force_destroy : can(regex("^[a-z0-9_]+\\.[a-z0-9_]+$", id))])
    error_message = "Name each table as database.name, in lower case."
  }
}
