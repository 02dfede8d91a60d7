package gluetest

import (
	"slices"
	"strings"
)

// statistics returns those of the request's partition or, if it names none, of its table. It also returns the table's columns.
func (c *call) statistics() (*shelf, []Object, error) {
	owner, err := c.table()
	if err != nil {
		return nil, nil, err
	}
	columns := slices.Concat(listAt[Object](objectAt(owner.fields, "StorageDescriptor"), "Columns"), listAt[Object](owner.fields, "PartitionKeys"))
	if c.request["PartitionValues"] != nil {
		if owner, err = find(owner.shelf(partitions), partitionName(listAt[string](c.request, "PartitionValues"))); err != nil {
			return nil, nil, err
		}
	}
	return owner.shelf(statistics), columns, nil
}

func getStatistics(c *call) (Object, error) {
	all, _, err := c.statistics()
	if err != nil {
		return nil, err
	}
	shown, failed := []Object{}, []Object{}
	for _, name := range listAt[string](c.request, "ColumnNames") {
		if column, err := c.read(all, strings.ToLower(name)); err != nil {
			failed = append(failed, Object{"ColumnName": name, "Error": errorDetail(err)})
		} else {
			shown = append(shown, column.fields)
		}
	}
	return Object{"ColumnStatisticsList": shown, "Errors": failed}, nil
}

func updateStatistics(c *call) (Object, error) {
	all, columns, err := c.statistics()
	if err != nil {
		return nil, err
	}
	failed := []Object{}
	for _, input := range listAt[Object](c.request, "ColumnStatisticsList") {
		name := nameAt(input, "ColumnName")
		err := c.entry([]string{name}, func() error {
			if keyIndex(columns, name) < 0 {
				return refuse(NotFound, "Column %s not found.", name)
			}
			c.set(all, name, newNode(name, with(input, Object{"ColumnName": name})))
			return nil
		})
		if err != nil {
			failed = append(failed, Object{"ColumnStatistics": input, "Error": errorDetail(err)})
		}
	}
	return Object{"Errors": failed}, nil
}

// deleteStatistics succeeds where there are none, as on AWS. Trino relies on that.
func deleteStatistics(c *call) (Object, error) {
	all, _, err := c.statistics()
	if err != nil {
		return nil, err
	}
	c.set(all, c.name("ColumnName"), nil)
	return nil, nil
}
