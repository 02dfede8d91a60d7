package gluetest

import "maps"

// An operation is one call of the API.
type operation struct {
	handle func(*call) (Object, error)
	shape  members
	// alsoNeeds is an action that a policy must allow beside the operation's own. AWS lists both for some of these calls.
	// Unverified: whether it asks for both.
	alsoNeeds string
}

// The members that lead to an object, or through a listing.
var (
	inCatalog   = members{"CatalogId": nameShape}
	inDatabase  = inCatalog.and(members{"DatabaseName": required{nameShape}})
	inTable     = inDatabase.and(members{"TableName": required{nameShape}})
	inPartition = inTable.and(members{"PartitionValues": required{valuesShape}})
	named       = members{"Name": required{nameShape}}
	ofFunction  = inDatabase.and(members{"FunctionName": required{nameShape}})
	ofResource  = members{"ResourceArn": required{arnShape}}
	paged       = members{"NextToken": anyTextShape, "MaxResults": integer{1, mostInPage}}

	partitionUpdateShape = members{"PartitionValueList": required{valuesShape}, "PartitionInput": required{partitionShape}}
	columnsToGet         = members{"ColumnNames": required{list{0, 100, nameShape}}}
	columnsToUpdate      = members{"ColumnStatisticsList": required{list{0, 25, statisticsShape}}}
	columnToDelete       = members{"ColumnName": required{nameShape}}
)

func (m members) and(more ...members) members {
	all := maps.Clone(m)
	for _, others := range more {
		maps.Copy(all, others)
	}
	return all
}

var operations = map[string]operation{
	getCallerIdentity: {func(*call) (Object, error) { return nil, nil }, members{}, ""},

	"CreateDatabase": {createDatabase, inCatalog.and(members{"DatabaseInput": required{databaseShape}, "Tags": tagsShape}), ""},
	"GetDatabase":    {getDatabase, inCatalog.and(named), ""},
	"GetDatabases":   {getDatabases, inCatalog.and(paged, members{"AttributesToGet": list{1, 2, enum{"NAME", "TARGET_DATABASE"}}}), ""},
	"UpdateDatabase": {updateDatabase, inCatalog.and(named, members{"DatabaseInput": required{databaseShape}}), ""},
	"DeleteDatabase": {deleteDatabase, inCatalog.and(named), ""},

	"GetTags":       {getTags, ofResource, ""},
	"TagResource":   {tagResource, ofResource.and(members{"TagsToAdd": required{tagsShape}}), ""},
	"UntagResource": {untagResource, ofResource.and(members{"TagsToRemove": required{list{0, mostTags, tagsShape.key}}}), ""},

	"CreateTable": {createTable, inDatabase.and(members{
		"Name": nameShape, "TableInput": required{tableShape}, "PartitionIndexes": listOf(indexShape),
	}), ""},
	"GetTable": {getTable, inDatabase.and(named), ""},
	"GetTables": {getTables, inDatabase.and(paged, members{
		"Expression": oneLine(0, 2048), "AttributesToGet": list{1, 2, enum{"NAME", "TABLE_TYPE"}},
	}), ""},
	"UpdateTable": {updateTable, inDatabase.and(members{
		"Name": nameShape, "TableInput": required{tableShape}, "VersionId": nameShape, "SkipArchive": boolean{},
	}), ""},
	"DeleteTable":      {deleteTable, inDatabase.and(named), ""},
	"BatchDeleteTable": {batchDeleteTable, inDatabase.and(members{"TablesToDelete": required{list{0, 100, nameShape}}}), "DeleteTable"},

	"GetTableVersion":    {getTableVersion, inTable.and(members{"VersionId": nameShape}), ""},
	"GetTableVersions":   {getTableVersions, inTable.and(paged), ""},
	"DeleteTableVersion": {deleteTableVersion, inTable.and(members{"VersionId": required{nameShape}}), ""},
	"BatchDeleteTableVersion": {
		batchDeleteTableVersion, inTable.and(members{"VersionIds": required{list{0, 100, nameShape}}}), "DeleteTableVersion",
	},

	"CreatePartition": {createPartition, inTable.and(members{"PartitionInput": required{partitionShape}}), ""},
	"GetPartition":    {getPartition, inPartition, ""},
	"GetPartitions": {getPartitions, inTable.and(paged, members{
		"MaxResults": integer{1, mostPartitionsInPage}, "Expression": lines(0, 2048), "ExcludeColumnSchema": boolean{},
		"Segment": members{"SegmentNumber": required{integer{0, 9}}, "TotalSegments": required{integer{1, 10}}},
	}), ""},
	"UpdatePartition": {updatePartition, inTable.and(partitionUpdateShape), ""},
	"DeletePartition": {deletePartition, inPartition, ""},
	"BatchCreatePartition": {
		batchCreatePartition, inTable.and(members{"PartitionInputList": required{list{0, 100, partitionShape}}}), "CreatePartition",
	},
	"BatchGetPartition": {
		batchGetPartition, inTable.and(members{"PartitionsToGet": required{list{0, 1000, valueListShape}}}), "GetPartition",
	},
	"BatchUpdatePartition": {
		batchUpdatePartition, inTable.and(members{"Entries": required{list{1, 100, partitionUpdateShape}}}), "UpdatePartition",
	},
	"BatchDeletePartition": {
		batchDeletePartition, inTable.and(members{"PartitionsToDelete": required{list{0, 25, valueListShape}}}), "DeletePartition",
	},

	"CreatePartitionIndex": {createPartitionIndex, inTable.and(members{"PartitionIndex": required{indexShape}}), "UpdateTable"},
	"GetPartitionIndexes":  {getPartitionIndexes, inTable.and(members{"NextToken": anyTextShape}), "GetTable"},
	"DeletePartitionIndex": {deletePartitionIndex, inTable.and(members{"IndexName": required{nameShape}}), "UpdateTable"},

	"CreateUserDefinedFunction": {createFunction, inDatabase.and(members{"FunctionInput": required{functionShape}}), ""},
	"GetUserDefinedFunction":    {getFunction, ofFunction, ""},
	"GetUserDefinedFunctions": {
		getFunctions, inDatabase.and(paged, members{"Pattern": required{nameShape}, "FunctionType": functionTypeShape}), "",
	},
	"UpdateUserDefinedFunction": {updateFunction, ofFunction.and(members{"FunctionInput": required{functionShape}}), ""},
	"DeleteUserDefinedFunction": {deleteFunction, ofFunction, ""},

	"GetColumnStatisticsForTable":        {getStatistics, inTable.and(columnsToGet), "GetTable"},
	"UpdateColumnStatisticsForTable":     {updateStatistics, inTable.and(columnsToUpdate), "UpdateTable"},
	"DeleteColumnStatisticsForTable":     {deleteStatistics, inTable.and(columnToDelete), "UpdateTable"},
	"GetColumnStatisticsForPartition":    {getStatistics, inPartition.and(columnsToGet), "GetPartition"},
	"UpdateColumnStatisticsForPartition": {updateStatistics, inPartition.and(columnsToUpdate), "UpdatePartition"},
	"DeleteColumnStatisticsForPartition": {deleteStatistics, inPartition.and(columnToDelete), "UpdatePartition"},
}
