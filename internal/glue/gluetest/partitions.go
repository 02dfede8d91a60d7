package gluetest

import (
	"fmt"
	"slices"
)

// partitionName is a partition's name on its shelf. Values are compared byte for byte.
func partitionName(values []string) string { return fmt.Sprintf("%q", values) }

// tableOfPartitions returns the request's table, if the named member of each entry has one value for each of its keys.
// Unverified: that one entry with another number of values fails its whole batch.
func (c *call) tableOfPartitions(member string, entries ...Object) (*node, error) {
	table, err := c.table()
	if err != nil {
		return nil, err
	}
	keys := len(listAt[Object](table.fields, "PartitionKeys"))
	for _, entry := range entries {
		if keys == 0 || len(listAt[string](entry, member)) != keys {
			return nil, refuse(Invalid, "The number of partition keys do not match the number of partition values")
		}
	}
	return table.node, nil
}

// onePartition makes a write to a single partition.
func (c *call) onePartition(entry Object, member string, write func(table *node, values []string, entry Object) error) (Object, error) {
	table, err := c.tableOfPartitions(member, entry)
	if err != nil {
		return nil, err
	}
	return nil, write(table, listAt[string](entry, member), entry)
}

// partitionBatch makes a write for each entry of the request's list, and goes on after one that fails.
// Its answer has the values of such an entry under the name reportedAs.
func (c *call) partitionBatch(list, member, reportedAs string, write func(table *node, values []string, entry Object) error) (Object, error) {
	entries := listAt[Object](c.request, list)
	table, err := c.tableOfPartitions(member, entries...)
	if err != nil {
		return nil, err
	}
	failed := []Object{}
	for _, entry := range entries {
		values := listAt[string](entry, member)
		if err := c.entry(values, func() error { return write(table, values, entry) }); err != nil {
			failed = append(failed, Object{reportedAs: values, "ErrorDetail": errorDetail(err)})
		}
	}
	return Object{"Errors": failed}, nil
}

func createPartition(c *call) (Object, error) {
	return c.onePartition(objectAt(c.request, "PartitionInput"), "Values", c.addPartition)
}

func batchCreatePartition(c *call) (Object, error) {
	return c.partitionBatch("PartitionInputList", "Values", "PartitionValues", c.addPartition)
}

// addPartition takes nothing from the table: no column, format or location.
func (c *call) addPartition(table *node, values []string, input Object) error {
	if err := checkIndexedValues(table, values); err != nil {
		return err
	}
	fillStorage(input)
	fields := with(with(input, only(table.fields, "DatabaseName", "CatalogId")), Object{"TableName": table.name, "CreationTime": c.now})
	return c.add(table.shelf(partitions), newNode(partitionName(values), fields))
}

func updatePartition(c *call) (Object, error) {
	return c.onePartition(c.request, "PartitionValueList", c.replacePartition)
}

func batchUpdatePartition(c *call) (Object, error) {
	return c.partitionBatch("Entries", "PartitionValueList", "PartitionValueList", c.replacePartition)
}

func (c *call) replacePartition(table *node, values []string, entry Object) error {
	partition, err := find(table.shelf(partitions), partitionName(values))
	if err != nil {
		return err
	}
	input := objectAt(entry, "PartitionInput")
	if !slices.Equal(listAt[string](input, "Values"), values) {
		return refuse(Invalid, "The values of a partition cannot be changed.")
	}
	fillStorage(input)
	c.replace(partition, with(input, only(partition.fields, "DatabaseName", "CatalogId", "TableName", "CreationTime")))
	return nil
}

func deletePartition(c *call) (Object, error) {
	return c.onePartition(c.request, "PartitionValues", c.removePartition)
}

func batchDeletePartition(c *call) (Object, error) {
	return c.partitionBatch("PartitionsToDelete", "Values", "PartitionValues", c.removePartition)
}

func (c *call) removePartition(table *node, values []string, _ Object) error {
	return c.remove(table.shelf(partitions), partitionName(values))
}

func getPartition(c *call) (Object, error) {
	table, err := c.tableOfPartitions("PartitionValues", c.request)
	if err != nil {
		return nil, err
	}
	partition, err := c.read(table.shelf(partitions), partitionName(listAt[string](c.request, "PartitionValues")))
	if err != nil {
		return nil, err
	}
	return Object{"Partition": partition.fields}, nil
}

// batchGetPartition passes over those that do not exist, and does not answer in the order of the keys.
func batchGetPartition(c *call) (Object, error) {
	keys := listAt[Object](c.request, "PartitionsToGet")
	table, err := c.tableOfPartitions("Values", keys...)
	if err != nil {
		return nil, err
	}
	taken := len(keys)
	if c.modes.KeysPerBatch > 0 {
		taken = min(taken, c.modes.KeysPerBatch)
	}
	shown := []Object{}
	for _, key := range slices.Backward(keys[:taken]) {
		if partition := c.see(table.shelf(partitions), partitionName(listAt[string](key, "Values"))); partition != nil {
			shown = append(shown, partition.fields)
		}
	}
	return Object{"Partitions": shown, "UnprocessedKeys": keys[taken:]}, nil
}

func getPartitions(c *call) (Object, error) {
	table, err := c.table()
	if err != nil {
		return nil, err
	}
	if segment := objectAt(c.request, "Segment"); segment != nil && numberAt(segment, "SegmentNumber") >= numberAt(segment, "TotalSegments") {
		return nil, refuse(Invalid, "SegmentNumber must be less than TotalSegments.")
	}
	matches, err := parseFilter(textAt(c.request, "Expression"), listAt[Object](table.fields, "PartitionKeys"))
	if err != nil {
		return nil, err
	}
	return c.page("Partitions", table.shelf(partitions), func(partition *node) Object {
		if !matches(listAt[string](partition.fields, "Values")) {
			return nil
		}
		if storage := objectAt(partition.fields, "StorageDescriptor"); storage != nil && c.request["ExcludeColumnSchema"] == true {
			return with(partition.fields, Object{"StorageDescriptor": without(storage, "Columns")})
		}
		return partition.fields
	})
}
