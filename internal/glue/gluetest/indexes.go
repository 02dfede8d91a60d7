package gluetest

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The types of partition key that an index can have are these, and date.
var (
	textTypes   = []string{"string", "char", "varchar"}
	integerBits = map[string]int{"tinyint": 8, "smallint": 16, "int": 32, "bigint": 64, "long": 64}
)

// baseType returns a column's type without a length or precision.
func baseType(column Object) string {
	base, _, _ := strings.Cut(nameAt(column, "Type"), "(")
	return strings.TrimSpace(base)
}

func keyIndex(columns []Object, name string) int {
	return slices.IndexFunc(columns, func(column Object) bool { return column["Name"] == name })
}

// readsLeft is the field of an index that counts the reads which are still to show it as CREATING. No answer has it.
const readsLeft = "readsLeft"

func isInMaking(index *node) bool { return index.fields[readsLeft] != 0 }

func createPartitionIndex(c *call) (Object, error) {
	table, err := c.table()
	if err != nil {
		return nil, err
	}
	if err := checkNoIndexInMaking(table.node); err != nil {
		return nil, err
	}
	return nil, c.addIndex(table.node, objectAt(c.request, "PartitionIndex"), c.server.modes.IndexReads)
}

func (c *call) addIndex(table *node, input Object, reads int) error {
	columns := listAt[Object](table.fields, "PartitionKeys")
	var keys []any
	for _, name := range listAt[string](input, "Keys") {
		at := keyIndex(columns, strings.ToLower(name))
		if at < 0 {
			return refuse(Invalid, "IndexKeys not a part of PartitionColumns. Verify the indexKeys : [%s]", name)
		}
		if kind := baseType(columns[at]); !slices.Contains(textTypes, kind) && integerBits[kind] == 0 && kind != "date" {
			return refuse(Invalid, "The type %s of %s is not supported in a partition index.", kind, name)
		}
		keys = append(keys, only(columns[at], "Name", "Type"))
	}
	for _, other := range table.shelf(indexes).nodes {
		if reflect.DeepEqual(other.fields["Keys"], keys) {
			return refuse(Exists, "Partition Index %s already exists with the same keys.", other.name)
		}
	}
	index := newNode(nameAt(input, "IndexName"), Object{"IndexName": nameAt(input, "IndexName"), "Keys": keys, "IndexStatus": "ACTIVE", readsLeft: reads})
	for _, partition := range table.shelf(partitions).nodes {
		if !fitsIndex(index, columns, listAt[string](partition.fields, "Values")) {
			index.fields["IndexStatus"] = "FAILED"
		}
	}
	return c.add(table.shelf(indexes), index)
}

func getPartitionIndexes(c *call) (Object, error) {
	table, err := c.table()
	if err != nil {
		return nil, err
	}
	all := table.shelf(indexes)
	return c.page("PartitionIndexDescriptorList", all, func(index *node) Object {
		shown := without(index.fields, readsLeft)
		if reads, _ := index.fields[readsLeft].(int); reads > 0 && all.nodes[index.name] == index {
			all.nodes[index.name] = newNode(index.name, with(index.fields, Object{readsLeft: reads - 1}))
			shown["IndexStatus"] = "CREATING"
		}
		return shown
	})
}

func deletePartitionIndex(c *call) (Object, error) {
	table, err := c.table()
	if err != nil {
		return nil, err
	}
	if err := checkNoIndexInMaking(table.node); err != nil {
		return nil, err
	}
	return nil, c.remove(table.shelf(indexes), c.name("IndexName"))
}

// checkNoIndexInMaking guards a change of the indexes, and the deletion of the table. Unverified: the error's code.
func checkNoIndexInMaking(table *node) error {
	for _, index := range table.shelf(indexes).nodes {
		if isInMaking(index) {
			return refuse(Conflict, "Index %s is in CREATING state.", index.name)
		}
	}
	return nil
}

// liveIndexes returns those that have not failed, and so put their rules on the table.
func liveIndexes(table *node) (live []*node) {
	for _, index := range table.shelf(indexes).nodes {
		if index.fields["IndexStatus"] != "FAILED" {
			live = append(live, index)
		}
	}
	return live
}

// checkIndexedKeys refuses an update of an indexed table that renames any key, or moves or retypes an indexed one.
func checkIndexedKeys(table *node, input Object) error {
	was, now := listAt[Object](table.fields, "PartitionKeys"), listAt[Object](input, "PartitionKeys")
	for _, index := range liveIndexes(table) {
		for from, key := range was {
			to := keyIndex(now, textAt(key, "Name"))
			if to < 0 {
				return refuse(Invalid, "The partition key %s cannot be renamed or removed while the table has a partition index.", key["Name"])
			}
			isIndexed := keyIndex(listAt[Object](index.fields, "Keys"), textAt(key, "Name")) >= 0
			if isIndexed && (to != from || nameAt(now[to], "Type") != nameAt(key, "Type")) {
				return refuse(Invalid, "The partition key %s is in the index %s, and must keep its type and position.", key["Name"], index.name)
			}
		}
	}
	return nil
}

func checkIndexedValues(table *node, values []string) error {
	for _, index := range liveIndexes(table) {
		if !fitsIndex(index, listAt[Object](table.fields, "PartitionKeys"), values) {
			return refuse(Invalid, "The values %q do not fit the partition index %s.", values, index.name)
		}
	}
	return nil
}

// fitsIndex reports whether each indexed value fits its key's type. Unverified: that __HIVE_DEFAULT_PARTITION__ fits only text.
func fitsIndex(index *node, columns []Object, values []string) bool {
	for _, key := range listAt[Object](index.fields, "Keys") {
		at := keyIndex(columns, textAt(key, "Name"))
		if at >= len(values) || strings.ContainsAny(values[at], "\x00\x01\x02") {
			return false
		}
		var err error
		if kind := baseType(key); kind == "date" {
			_, err = time.Parse(time.DateOnly, values[at])
		} else if bits := integerBits[kind]; bits > 0 {
			_, err = strconv.ParseInt(values[at], 10, bits)
		}
		if err != nil {
			return false
		}
	}
	return true
}
