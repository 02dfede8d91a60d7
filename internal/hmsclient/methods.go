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
	getConfigValue  = reading("get_config_value", errMeta)
	getDatabaseID   = reading("get_metastore_db_uuid", errMeta)
	getCatalogs     = reading("get_catalogs", errMeta)
	getTablesByType = reading("get_tables_by_type", errMeta)

	createDatabase  = writing("create_database", errAlreadyExists, errInvalidObject, errMeta)
	getDatabase     = reading("get_database", errNoSuchObject, errMeta)
	getDatabaseReq  = reading("get_database_req", errNoSuchObject, errMeta)
	getAllDatabases = reading("get_all_databases", errMeta)
	getDatabases    = reading("get_databases", errMeta)
	alterDatabase   = writing("alter_database", errMeta, errNoSuchObject)
	dropDatabase    = writing("drop_database", errNoSuchObject, errInvalidOperation, errMeta)

	createFunction = writing("create_function", errAlreadyExists, errInvalidObject, errMeta, errNoSuchObject)
	getFunction    = reading("get_function", errMeta, errNoSuchObject)
	getFunctions   = reading("get_functions", errMeta)
	alterFunction  = writing("alter_function", errInvalidOperation, errMeta)
	dropFunction   = writing("drop_function", errNoSuchObject, errMeta)

	createTable       = writing("create_table", errAlreadyExists, errInvalidObject, errMeta, errNoSuchObject)
	getTable          = reading("get_table", errMeta, errNoSuchObject)
	getTableReq       = reading("get_table_req", errMeta, errNoSuchObject)
	getTables         = reading("get_table_objects_by_name", errMeta, errInvalidOperation, errNoSuchObject)
	getTablesReq      = reading("get_table_objects_by_name_req", errMeta, errInvalidOperation, errNoSuchObject)
	getAllTables      = reading("get_all_tables", errMeta)
	alterTable        = writing("alter_table_with_environment_context", errInvalidOperation, errMeta)
	alterTableCascade = writing("alter_table_with_cascade", errInvalidOperation, errMeta)
	dropTable         = writing("drop_table", errNoSuchObject, errMeta)
	dropStatistics    = writing("delete_table_column_statistics", errNoSuchObject, errMeta, errInvalidObject, errInvalidObject)

	getPrimaryKeys = reading("get_primary_keys", errMeta, errNoSuchObject)
	getForeignKeys = reading("get_foreign_keys", errMeta, errNoSuchObject)
	getUniques     = reading("get_unique_constraints", errMeta, errNoSuchObject)
	getNotNulls    = reading("get_not_null_constraints", errMeta, errNoSuchObject)
	getDefaults    = reading("get_default_constraints", errMeta, errNoSuchObject)
	getChecks      = reading("get_check_constraints", errMeta, errNoSuchObject)
	addPrimaryKey  = writing("add_primary_key", errNoSuchObject, errMeta)
	addForeignKey  = writing("add_foreign_key", errNoSuchObject, errMeta)
	addUnique      = writing("add_unique_constraint", errNoSuchObject, errMeta)
	addNotNull     = writing("add_not_null_constraint", errNoSuchObject, errMeta)
	addDefault     = writing("add_default_constraint", errNoSuchObject, errMeta)
	addCheck       = writing("add_check_constraint", errNoSuchObject, errMeta)
	dropConstraint = writing("drop_constraint", errNoSuchObject, errMeta, errMeta)

	addPartitions = writing("add_partitions_req", errInvalidObject, errAlreadyExists, errMeta)
	// Hive 3 renumbered this method's exceptions, so they cannot be told apart.
	getPartitionNames      = reading("get_partition_names", errMeta, errMeta)
	getPartitions          = reading("get_partitions_by_names", errMeta, errNoSuchObject, errInvalidObject)
	alterPartitions        = writing("alter_partitions", errInvalidOperation, errMeta)
	alterPartitionsContext = writing("alter_partitions_with_environment_context", errInvalidOperation, errMeta)
	dropPartitions         = writing("drop_partitions_req", errNoSuchObject, errMeta)
)
