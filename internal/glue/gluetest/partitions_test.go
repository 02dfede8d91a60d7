package gluetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestBatchesHaveSizesAndFailByEntry(t *testing.T) {
	c := newClient(t)
	const codes = "Errors.ErrorDetail.ErrorCode"
	c.refused(Validation, "BatchCreatePartition", `{$T, 'PartitionInputList': %s}`, keys(101))
	c.refused(Validation, "BatchDeletePartition", `{$T, 'PartitionsToDelete': %s}`, keys(26))
	c.refused(Validation, "BatchGetPartition", `{$T, 'PartitionsToGet': %s}`, keys(1001))
	c.refused(Validation, "CreatePartition", `{$T, 'PartitionInput': {'Values': ['1', '']}}`)
	c.refused(Invalid, "CreatePartition", `{$T, 'PartitionInput': {'Values': ['1']}}`)

	c.ok("CreatePartition", `{$T, 'PartitionInput': {'Values': ['0', 'x'], 'Parameters': {'k': 'v'}}}`)
	c.SetModes(Modes{KeysPerBatch: 3, FailEntry: func(_ string, values []string) string { return map[string]string{"1": Internal}[values[0]] }})
	c.has(c.ok("BatchCreatePartition", `{$T, 'PartitionInputList': %s}`, keys(4)), codes, Exists, Internal)
	read := c.ok("BatchGetPartition", `{$T, 'PartitionsToGet': %s}`, keys(4))
	c.has(read, "Partitions.Values", "2", "x", "0", "x")
	c.has(read, "UnprocessedKeys.Values", "3", "x")

	const entry = `{'PartitionValueList': ['%d', 'x'], 'PartitionInput': {'Values': ['%d', 'x']}}`
	c.has(c.ok("BatchUpdatePartition", `{$T, 'Entries': [`+entry+","+entry+","+entry+`]}`, 0, 0, 2, 7, 8, 8), codes, Invalid, NotFound)
	c.has(c.ok("GetPartition", `{$T, 'PartitionValues': ['0', 'x']}`), "Partition.Parameters")
	c.refused(NotFound, "GetPartition", `{$T, 'PartitionValues': ['0', 'X']}`)
	c.has(c.ok("BatchDeletePartition", `{$T, 'PartitionsToDelete': %s}`, keys(5)), "Errors.PartitionValues", "1", "x", "4", "x")
	c.has(c.ok("GetPartitions", `{$T}`), "Partitions")
}

func TestPartitionsGoWithTheirTable(t *testing.T) {
	c := newClient(t)
	for _, leaves := range []bool{false, true} {
		c.SetModes(Modes{LeavesPartitions: leaves})
		c.ok("BatchCreatePartition", `{$T, 'PartitionInputList': %s}`, keys(1))
		c.ok("DeleteTable", `{'DatabaseName': 'db', 'Name': 't'}`)
		c.ok("CreateTable", `{'DatabaseName': 'db', 'TableInput': %s}`, tableT)
		c.equal("the new table has partitions", len(at(c.ok("GetPartitions", `{$T}`), "Partitions")) > 0, leaves)
	}
}

func TestSegmentsAreDisjoint(t *testing.T) {
	c := newClient(t)
	c.ok("BatchCreatePartition", `{$T, 'PartitionInputList': %s}`, keys(100))
	var all []string
	for number := range 5 {
		segment := c.listed("GetPartitions", "Partitions.Values", fmt.Sprintf(`$T, 'MaxResults': 7, 'Segment': {'SegmentNumber': %d, 'TotalSegments': 5}`, number))
		c.equal("a segment is empty", len(segment) == 0, false)
		all = append(all, segment...)
	}
	slices.Sort(all)
	c.equal("all segments", all, c.listed("GetPartitions", "Partitions.Values", "$T"))
	c.refused(Invalid, "GetPartitions", `{$T, 'Segment': {'SegmentNumber': 5, 'TotalSegments': 5}}`)

	c.ok("UpdatePartition", `{$T, 'PartitionValueList': ['0', 'x'], 'PartitionInput': {'Values': ['0', 'x'], 'StorageDescriptor': {'Columns': [{'Name': 'A'}]}}}`)
	const columns = "Partitions.StorageDescriptor.Columns.Name"
	c.has(c.ok("GetPartitions", `{$T, 'ExcludeColumnSchema': true}`), columns)
	c.has(c.ok("GetPartitions", `{$T}`), columns, "a")
}

func TestFilters(t *testing.T) {
	columns := []Object{{"Name": "n", "Type": "int"}, {"Name": "s", "Type": "varchar(9)"}, {"Name": "d", "Type": "double"}}
	all := [][]string{{"9", "a"}, {"10", "it's"}, {"-1", "B"}, {"__HIVE_DEFAULT_PARTITION__", "c"}}
	for expression, want := range map[string]string{
		"":                                      "a it's B c",
		"((s = 'a'))":                           "a",
		"((s in ('a', 'it''s')))":               "a it's",
		"((s > 'a' AND s <= 'c') OR (s = 'B'))": "B c",
		"n > 9":                                 "it's",
		"`N` = '09'":                            "a",
		"n between -1 and 9":                    "a B",
		"n = 9 or n = 10 and s = 'x'":           "a",
		"not (s <> 'a') OR s NOT LIKE '_'":      "a it's",
		"s is null":                             "",
		"s IS NOT NULL and s like 'i%'":         "it's",
		"other = 1":                             Invalid,
		"d = 1":                                 Invalid,
		"n = '__HIVE_DEFAULT_PARTITION__'":      Invalid,
		"s = a":                                 Invalid,
		"s = 'it's'":                            Invalid,
		"(s = 'a'":                              Invalid,
		"s ~ 'a'":                               Invalid,
		"s =":                                   Invalid,
	} {
		var got []string
		matches, err := parseFilter(expression, columns)
		for _, values := range all {
			if err == nil && matches(values) {
				got = append(got, values[1])
			}
		}
		if err != nil {
			got = []string{refusalIn(err).Code}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q and the error %v, want %q", expression, got, err, want)
		}
	}
}

func TestIndexesBindTheirTable(t *testing.T) {
	c := newClient(t)
	const (
		create   = `{$T, 'PartitionIndex': {'IndexName': '%s', 'Keys': [%s]}}`
		statuses = "PartitionIndexDescriptorList.IndexStatus"
		withKeys = `{'DatabaseName': 'db', 'TableInput': {'Name': 't', 'PartitionKeys': [{'Name': '%s', 'Type': '%s'}, {'Name': '%s', 'Type': '%s'}]}}`
	)
	c.SetModes(Modes{IndexReads: 1})
	c.refused(Invalid, "CreatePartitionIndex", create, "i", `'id'`)
	c.ok("CreatePartitionIndex", create, "i", `'N'`)
	c.refused(Conflict, "DeleteTable", `{'DatabaseName': 'db', 'Name': 't'}`)
	c.has(c.ok("GetPartitionIndexes", `{$T}`), statuses, "CREATING")
	c.has(c.ok("GetPartitionIndexes", `{$T}`), statuses, "ACTIVE")
	c.SetModes(Modes{})

	c.refused(Invalid, "UpdateTable", withKeys, "n", "int", "renamed", "varchar(9)")
	c.refused(Invalid, "UpdateTable", withKeys, "n", "bigint", "s", "varchar(9)")
	c.refused(Invalid, "UpdateTable", withKeys, "s", "varchar(9)", "n", "int")
	c.ok("UpdateTable", withKeys, "n", "int", "s", "string")
	c.has(c.ok("BatchCreatePartition", `{$T, 'PartitionInputList': [{'Values': ['1', '\u0001']}, {'Values': ['one', 'x']}]}`), "Errors.PartitionValues", "one", "x")

	c.refused(Exists, "CreatePartitionIndex", create, "j", `'n'`)
	c.ok("CreatePartitionIndex", create, "j", `'s'`)
	c.ok("CreatePartitionIndex", create, "k", `'s', 'n'`)
	c.refused(OverQuota, "CreatePartitionIndex", create, "l", `'n', 's'`)
	c.ok("DeletePartitionIndex", `{$T, 'IndexName': 'k'}`)
	c.equal("the indexes", c.listed("GetPartitionIndexes", statuses, "$T"), []string{"ACTIVE", "FAILED"})

	c.ok("CreateTable", `{'DatabaseName': 'db', 'TableInput': %s, 'PartitionIndexes': [{'IndexName': 'i', 'Keys': ['n']}]}`, strings.Replace(tableT, "'t'", "'u'", 1))
	c.has(c.ok("GetPartitionIndexes", `{'DatabaseName': 'db', 'TableName': 'u'}`), "PartitionIndexDescriptorList.Keys.Type", "int")
}

func TestColumnStatistics(t *testing.T) {
	c := newClient(t)
	c.ok("BatchCreatePartition", `{$T, 'PartitionInputList': %s}`, keys(1))
	const column = `{'ColumnName': '%s', 'ColumnType': 'bigint', 'AnalyzedTime': 1,
		'StatisticsData': {'Type': 'LONG', 'LongColumnStatisticsData': {'NumberOfNulls': 4, 'NumberOfDistinctValues': 2}}}`
	for owner, members := range map[string]string{"Table": "$T", "Partition": "$T, 'PartitionValues': ['0', 'x']"} {
		c.has(c.ok("UpdateColumnStatisticsFor"+owner, `{%s, 'ColumnStatisticsList': [`+column+","+column+`]}`, members, "ID", "none"),
			"Errors.ColumnStatistics.ColumnName", "none")
		read := c.ok("GetColumnStatisticsFor"+owner, `{%s, 'ColumnNames': ['id', 'n']}`, members)
		c.has(read, "ColumnStatisticsList.StatisticsData.LongColumnStatisticsData.NumberOfNulls", "4")
		c.has(read, "Errors.Error.ErrorCode", NotFound)
		for range 2 {
			c.ok("DeleteColumnStatisticsFor"+owner, `{%s, 'ColumnName': 'id'}`, members)
		}
		c.has(c.ok("GetColumnStatisticsFor"+owner, `{%s, 'ColumnNames': ['id']}`, members), "ColumnStatisticsList")
	}
}
