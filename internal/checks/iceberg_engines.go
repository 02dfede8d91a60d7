package checks

// These checks find what Iceberg allows but [a listed engine cannot use](iceberg-engine-support.md). A table that already has such a fault gets a warning.
var (
	// IcebergEngineVersion finds a format version that a listed engine cannot read or write.
	IcebergEngineVersion = waivable("iceberg_engine_version")

	// IcebergType finds a column type with which a listed engine cannot read the table or write to it.
	IcebergType = waivable("iceberg_type")

	// IcebergName finds a table or database name that Iceberg's client for Glue refuses, such as a name with `-`. Engines that use that
	// client would fail on the table.
	IcebergName = waivable("iceberg_name")

	// IcebergColumnName finds a column with the name of a metadata column that a listed engine adds by itself, such as `_deleted`. Some
	// of that engine's statements would fail.
	IcebergColumnName = waivable("iceberg_column_name")

	// IcebergTransform finds a partition field or a sort field with which a listed engine cannot use the table.
	IcebergTransform = waivable("iceberg_transform")

	// IcebergRedundantPartition finds a table that is partitioned by two of `year`, `month`, `day` and `hour` of the same column. Some
	// engines fail on such a table. The finding is a warning if every listed engine can use the table.
	IcebergRedundantPartition = waivable("iceberg_redundant_partition")

	// IcebergPropertyValue finds a property whose value is malformed, or that a listed engine cannot use. The engine may fail, or take
	// the value for something else.
	IcebergPropertyValue = waivable("iceberg_property_value")

	// IcebergEarlierLayout finds the drop of a column that an earlier sort order or partition spec names. The table's metadata keeps
	// those, and a listed engine would fail without the column.
	IcebergEarlierLayout = waivable("iceberg_earlier_layout")

	// IcebergChange finds a change that a listed engine is not known to handle on a table that has rows.
	IcebergChange = waivable("iceberg_change")

	// IcebergPurge finds the property `gc.enabled = true`. Engines copy the property into the metastore as `external.table.purge`, and
	// `DROP TABLE` in Hive 4 then deletes the table's files.
	IcebergPurge = advisory("iceberg_purge")
)
