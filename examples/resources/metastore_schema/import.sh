# The database's name, as in the provider's sql settings
terraform import metastore_schema.this metastore

# With a PostgreSQL schema other than public
terraform import metastore_schema.this metastore.hms
