package hmsclient

import "terraform-provider-metastore/internal/hmsclient/rpc"

// Method describes a call of the metastore's Thrift service.
type Method = rpc.Method

func reading(name string, throws ...rpc.Exception) Method { return Method{Name: name, Throws: throws} }

func writing(name string, throws ...rpc.Exception) Method {
	return Method{Name: name, Throws: throws, Writes: true}
}

var (
	getVersion      = reading("getVersion")
	getConfigValue  = reading("get_config_value", ErrMeta)
	getDatabaseID   = reading("get_metastore_db_uuid", ErrMeta)
	getCatalogs     = reading("get_catalogs", ErrMeta)
	getTablesByType = reading("get_tables_by_type", ErrMeta)

	createDatabase  = writing("create_database", ErrExists, ErrInvalidObject, ErrMeta)
	getDatabase     = reading("get_database", ErrNotFound, ErrMeta)
	getDatabaseReq  = reading("get_database_req", ErrNotFound, ErrMeta)
	getAllDatabases = reading("get_all_databases", ErrMeta)
	getDatabases    = reading("get_databases", ErrMeta)
	alterDatabase   = writing("alter_database", ErrMeta, ErrNotFound)
	dropDatabase    = writing("drop_database", ErrNotFound, ErrInvalidOperation, ErrMeta)

	createFunction = writing("create_function", ErrExists, ErrInvalidObject, ErrMeta, ErrNotFound)
	getFunction    = reading("get_function", ErrMeta, ErrNotFound)
	getFunctions   = reading("get_functions", ErrMeta)
	alterFunction  = writing("alter_function", ErrInvalidOperation, ErrMeta)
	dropFunction   = writing("drop_function", ErrNotFound, ErrMeta)

	createTable       = writing("create_table", ErrExists, ErrInvalidObject, ErrMeta, ErrNotFound)
	getTable          = reading("get_table", ErrMeta, ErrNotFound)
	getTableReq       = reading("get_table_req", ErrMeta, ErrNotFound)
	getTables         = reading("get_table_objects_by_name", ErrMeta, ErrInvalidOperation, ErrNotFound)
	getTablesReq      = reading("get_table_objects_by_name_req", ErrMeta, ErrInvalidOperation, ErrNotFound)
	getAllTables      = reading("get_all_tables", ErrMeta)
	alterTable        = writing("alter_table_with_environment_context", ErrInvalidOperation, ErrMeta)
	alterTableCascade = writing("alter_table_with_cascade", ErrInvalidOperation, ErrMeta)
	dropTable         = writing("drop_table", ErrNotFound, ErrMeta)

	getPrimaryKeys = reading("get_primary_keys", ErrMeta, ErrNotFound)
	getForeignKeys = reading("get_foreign_keys", ErrMeta, ErrNotFound)
	getUniques     = reading("get_unique_constraints", ErrMeta, ErrNotFound)
	getNotNulls    = reading("get_not_null_constraints", ErrMeta, ErrNotFound)
	getDefaults    = reading("get_default_constraints", ErrMeta, ErrNotFound)
	getChecks      = reading("get_check_constraints", ErrMeta, ErrNotFound)
	addPrimaryKey  = writing("add_primary_key", ErrNotFound, ErrMeta)
	addForeignKey  = writing("add_foreign_key", ErrNotFound, ErrMeta)
	addUnique      = writing("add_unique_constraint", ErrNotFound, ErrMeta)
	addNotNull     = writing("add_not_null_constraint", ErrNotFound, ErrMeta)
	addDefault     = writing("add_default_constraint", ErrNotFound, ErrMeta)
	addCheck       = writing("add_check_constraint", ErrNotFound, ErrMeta)
	dropConstraint = writing("drop_constraint", ErrNotFound, ErrMeta, ErrMeta)

	addPartitions = writing("add_partitions_req", ErrInvalidObject, ErrExists, ErrMeta)
	// Hive 3 renumbered this method's exceptions, so they cannot be told apart.
	getPartitionNames      = reading("get_partition_names", ErrMeta, ErrMeta)
	getPartitions          = reading("get_partitions_by_names", ErrMeta, ErrNotFound, ErrInvalidObject)
	alterPartitions        = writing("alter_partitions", ErrInvalidOperation, ErrMeta)
	alterPartitionsContext = writing("alter_partitions_with_environment_context", ErrInvalidOperation, ErrMeta)
	dropPartitions         = writing("drop_partitions_req", ErrNotFound, ErrMeta)
)
