package ddl

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/problem"
)

var (
	partitionAdds    = []string{"ADD PARTITION", "ADD IF NOT EXISTS PARTITION"}
	partitionDrops   = []string{"DROP PARTITION (", "DROP IF EXISTS PARTITION"}
	partitionChanges = slices.Concat(partitionAdds, partitionDrops, []string{"PARTITION ("})
)

// partitionValues reads "(key = value, ...)" into a value for each key that it names, by the key's index.
func (d *definition) partitionValues() map[int]string {
	values := map[int]string{}
	d.list(func() {
		name, at := d.columnName()
		key := indexOf(d.table.PartitionKeys, name)
		if _, repeated := values[key]; key < 0 || repeated {
			d.failIn(at, "%q is not a partition key of %s, or is given twice", name, d.object.ID())
		}
		d.expect("=")
		d.acceptAny("DATE", "TIMESTAMP")
		values[key] = d.constant("the partition's value")
	})
	return values
}

// partition reads the values of one partition, and returns its name and them.
func (d *definition) partition() (string, []string) {
	at := d.here()
	given := d.partitionValues()
	values := make([]string, len(d.table.PartitionKeys))
	for i, key := range d.table.PartitionKeys {
		values[i] = given[i]
		if values[i] == "" {
			d.failIn(at, "the partition has no value for the key %q", key.Name)
		}
	}
	return catalog.Stored(*d.table).PartitionName(values), values
}

func (d *definition) addPartitions() {
	ifNotExists := d.accept("IF NOT EXISTS")
	if d.object.Partitions == nil {
		d.object.Partitions = catalog.DeclaredPartitions{}
	}
	d.expect("PARTITION")
	for more := true; more; more = d.acceptAny("PARTITION", ", PARTITION") {
		at := d.here()
		name, values := d.partition()
		partition := catalog.Partition{Values: values}
		if d.accept("LOCATION") {
			partition.Location = d.location()
		} else if d.object.lostCapitals && d.table.Location != "" {
			d.object.lostCapitals = false // Once is enough.
			d.object.doubt(at, engines.Spark, "Spark looks for this partition in a directory that spells its key as the CREATE does, and Hive in lower case").quiet = true
		}
		switch first, exists := d.object.Partitions[name]; {
		case !exists:
			d.putPartition(name, partition, at)
		case !ifNotExists && first.Location != partition.Location:
			d.failIn(at, "the partition %s is added a second time, at another location; keep one", name)
		}
	}
}

func (d *definition) putPartition(name string, partition catalog.Partition, at place) {
	if d.err == nil {
		d.object.Partitions[name] = partition
		d.object.hasOddNumbers = d.object.hasOddNumbers || filterOf(d.table.PartitionKeys, partition.Values).hasOddNumber()
		d.object.mark(at, "partitions", problem.MapKey(name))
	}
}

func (d *definition) alterPartition() {
	at := d.here()
	name, _ := d.partition()
	partition, declared := d.object.Partitions[name]
	switch {
	case !declared:
		d.unsupported(at, "no statement before this one adds the partition %s; add it first, or make the change in an engine", name)
	case d.accept("SET LOCATION"):
		partition.Location = d.location()
		delete(d.object.pinned, name)
		d.putPartition(name, partition, at)
	case d.accept("RENAME TO PARTITION"):
		d.renamePartition(name, partition, at)
	case d.sees(formatChanges...):
		d.alterPartitionFormat(name, at)
	default:
		d.unsupported(d.here(), "this change of a partition is not supported; "+
			"list all its columns with REPLACE COLUMNS, or make the change in an engine")
	}
}

func (o *Object) finishPartitions() problem.List {
	o.noteStrandedPartitions()
	if len(o.Partitions) == 0 {
		o.Partitions = nil
		return nil
	}
	problems := o.Partitions.Validate()
	for name, partition := range o.Partitions {
		partition.Location = catalog.CanonicalLocation(partition.Location)
		o.Partitions[name] = partition
	}
	return problems
}

// partitionsPerStatement keeps the statements of a file short enough for an engine to run in one transaction.
const partitionsPerStatement = 500

// renderPartitions returns the statements that add the listed partitions, one to a line, and then those that give them their formats.
func (o *Object) renderPartitions(canonical bool) (statements []string) {
	alter, names := "ALTER TABLE "+qualifiedName(o.Table), slices.Sorted(maps.Keys(o.Partitions))
	clause := func(name string) string {
		partition := o.Partitions[name]
		values := make([]string, min(len(partition.Values), len(o.Table.PartitionKeys)))
		for i := range values {
			values[i] = quoteName(o.Table.PartitionKeys[i].Name) + " = " + quoteString(partition.Values[i])
		}
		return "PARTITION " + tuple(values)
	}
	size := partitionsPerStatement
	if canonical {
		size = max(size, len(names))
	}
	for batch := range slices.Chunk(names, size) {
		lines := each(batch, func(name string) string {
			return clause(name) + locationClause(" LOCATION", o.Partitions[name].Location)
		})
		statements = append(statements, alter+" ADD IF NOT EXISTS\n  "+strings.Join(lines, "\n  "))
	}
	for _, name := range names {
		if format, own := o.PartitionFormats[name]; own {
			for _, change := range format.clauses() {
				statements = append(statements, alter+" "+clause(name)+" "+change)
			}
		}
	}
	return statements
}
