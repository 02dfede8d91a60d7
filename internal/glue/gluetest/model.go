package gluetest

import "math"

// The shapes of Glue's API model. Those of transactions and of OpenTableFormatInput are left out, and so refused.
var (
	nameShape       = oneLine(1, 255)
	anyTextShape    = anyText(0, math.MaxInt)
	countShape      = integer{0, math.MaxInt64}
	int32Shape      = integer{math.MinInt32, math.MaxInt32}
	int64Shape      = integer{math.MinInt64, math.MaxInt64}
	locationShape   = lines(0, 2056)
	viewTextShape   = anyText(0, 409_600)
	arnShape        = anyText(20, 2048)
	parametersShape = dictionary{math.MaxInt, nameShape, anyText(0, 512_000)}
	tagsShape       = dictionary{mostTags, anyText(1, 128), anyText(0, 256)}
	valuesShape     = list{0, 100, anyText(1, 1024)}
	valueListShape  = members{"Values": required{valuesShape}}

	databaseShape = members{
		"Name":        required{nameShape},
		"Description": lines(0, 2048),
		"LocationUri": lines(1, 1024),
		"Parameters":  parametersShape,
		"CreateTableDefaultPermissions": listOf(members{
			"Principal": members{"DataLakePrincipalIdentifier": anyText(1, 255)},
			"Permissions": listOf(enum{
				"ALL", "SELECT", "ALTER", "DROP", "DELETE", "INSERT", "CREATE_DATABASE", "CREATE_TABLE", "DATA_LOCATION_ACCESS",
			}),
		}),
		"TargetDatabase":    members{"CatalogId": nameShape, "DatabaseName": nameShape, "Region": nameShape},
		"FederatedDatabase": members{"Identifier": oneLine(1, 512), "ConnectionName": nameShape, "ConnectionType": nameShape},
	}

	columnsShape = listOf(members{
		"Name": required{nameShape}, "Type": oneLine(0, 131_072), "Comment": oneLine(0, 255), "Parameters": parametersShape,
	})

	storageShape = members{
		"Columns":                columnsShape,
		"Location":               locationShape,
		"AdditionalLocations":    listOf(locationShape),
		"InputFormat":            oneLine(0, 128),
		"OutputFormat":           oneLine(0, 128),
		"Compressed":             boolean{},
		"NumberOfBuckets":        int32Shape,
		"SerdeInfo":              members{"Name": nameShape, "SerializationLibrary": nameShape, "Parameters": parametersShape},
		"BucketColumns":          listOf(nameShape),
		"SortColumns":            listOf(members{"Column": required{nameShape}, "SortOrder": required{integer{0, 1}}}),
		"Parameters":             parametersShape,
		"StoredAsSubDirectories": boolean{},
		"SkewedInfo": members{
			"SkewedColumnNames":             listOf(nameShape),
			"SkewedColumnValues":            listOf(anyTextShape),
			"SkewedColumnValueLocationMaps": dictionary{math.MaxInt, anyTextShape, anyTextShape},
		},
		"SchemaReference": members{
			"SchemaId":            members{"SchemaArn": anyText(1, 10_240), "SchemaName": nameShape, "RegistryName": nameShape},
			"SchemaVersionId":     oneLine(36, 36),
			"SchemaVersionNumber": integer{1, 100_000},
		},
	}

	tableShape = members{
		"Name":              required{nameShape},
		"Description":       lines(0, 2048),
		"Owner":             nameShape,
		"LastAccessTime":    timestamp{},
		"LastAnalyzedTime":  timestamp{},
		"Retention":         integer{0, math.MaxInt32},
		"StorageDescriptor": storageShape,
		"PartitionKeys":     columnsShape,
		"ViewOriginalText":  viewTextShape,
		"ViewExpandedText":  viewTextShape,
		"TableType":         anyText(0, 255),
		"Parameters":        parametersShape,
		"TargetTable":       members{"CatalogId": nameShape, "DatabaseName": nameShape, "Name": nameShape, "Region": nameShape},
		"FederatedTable": members{
			"Identifier": oneLine(1, 512), "DatabaseIdentifier": oneLine(1, 512), "ConnectionName": nameShape, "ConnectionType": nameShape,
		},
		"ViewDefinition": viewDefinitionShape,
	}

	viewDefinitionShape = members{
		"IsProtected": boolean{},
		"IsManaged":   boolean{},
		"Definer":     arnShape,
		"Representations": list{1, 10, members{
			"Dialect": enum{"REDSHIFT", "ATHENA", "SPARK"}, "DialectVersion": anyText(1, 255), "ValidationConnection": nameShape,
			"ViewOriginalText": viewTextShape, "ViewExpandedText": viewTextShape,
		}},
		"ViewVersionId":       integer{-1, math.MaxInt64},
		"ViewVersionToken":    nameShape,
		"RefreshSeconds":      int64Shape,
		"LastRefreshType":     enum{"FULL", "INCREMENTAL"},
		"SubObjects":          list{0, 10, arnShape},
		"SubObjectVersionIds": list{0, 250, integer{-1, math.MaxInt64}},
		"SubObjectsStatistics": list{0, 250, members{
			"SourceType":    enum{"HIVE_PARQUET", "HIVE_ORC", "HIVE_CSV", "HIVE_JSON", "PLAIN_PARQUET", "ICEBERG"},
			"GlueVersionId": anyTextShape, "PartitionCount": int64Shape, "FileCount": int64Shape, "TotalFileBytes": int64Shape,
		}},
		"SparkPipelineInfo": dictionary{50, anyText(1, 128), anyText(0, 2048)},
	}

	partitionShape = members{
		"Values":            required{valuesShape},
		"LastAccessTime":    timestamp{},
		"LastAnalyzedTime":  timestamp{},
		"StorageDescriptor": storageShape,
		"Parameters":        parametersShape,
	}

	indexShape = members{"IndexName": required{nameShape}, "Keys": required{list{1, math.MaxInt, nameShape}}}

	functionTypeShape = enum{"REGULAR_FUNCTION", "AGGREGATE_FUNCTION", "STORED_PROCEDURE"}
	functionShape     = members{
		"FunctionName": required{nameShape},
		"ClassName":    nameShape,
		"OwnerName":    nameShape,
		"OwnerType":    enum{"USER", "ROLE", "GROUP"},
		"FunctionType": functionTypeShape,
		"ResourceUris": list{0, 1000, members{"ResourceType": enum{"JAR", "FILE", "ARCHIVE"}, "Uri": lines(1, 1024)}},
	}

	statisticsShape = members{
		"ColumnName":   required{nameShape},
		"ColumnType":   required{oneLine(0, 20_000)},
		"AnalyzedTime": required{timestamp{}},
		"StatisticsData": required{members{
			"Type": required{enum{"BOOLEAN", "DATE", "DECIMAL", "DOUBLE", "LONG", "STRING", "BINARY"}},
			"BooleanColumnStatisticsData": members{
				"NumberOfTrues": required{countShape}, "NumberOfFalses": required{countShape}, "NumberOfNulls": required{countShape},
			},
			"DateColumnStatisticsData":    rangeShape(timestamp{}),
			"DecimalColumnStatisticsData": rangeShape(members{"UnscaledValue": required{anyTextShape}, "Scale": required{int32Shape}}),
			"DoubleColumnStatisticsData":  rangeShape(double{}),
			"LongColumnStatisticsData":    rangeShape(int64Shape),
			"StringColumnStatisticsData": members{
				"MaximumLength": required{countShape}, "AverageLength": required{double{}},
				"NumberOfNulls": required{countShape}, "NumberOfDistinctValues": required{countShape},
			},
			"BinaryColumnStatisticsData": members{
				"MaximumLength": required{countShape}, "AverageLength": required{double{}}, "NumberOfNulls": required{countShape},
			},
		}},
	}
)

// rangeShape is that of the statistics of a column whose values have an order.
func rangeShape(bound shape) members {
	return members{
		"MinimumValue": bound, "MaximumValue": bound,
		"NumberOfNulls": required{countShape}, "NumberOfDistinctValues": required{countShape},
	}
}
