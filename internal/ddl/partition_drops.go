package ddl

import (
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
)

// comparisons are tried in order, so an operator comes before any that it begins with.
var comparisons = []struct{ operator, holds string }{
	{"= =", "="}, {"=", "="}, {"! =", "<>"}, {"< >", "<>"}, {"< =", "<="}, {"> =", ">="}, {"<", "<"}, {">", ">"},
}

func (d *definition) partitionFilter() (filter partitionFilter) {
	d.list(func() {
		name, at := d.columnName()
		c := partitionCondition{Key: indexOf(d.table.PartitionKeys, name)}
		if c.Key < 0 {
			d.failIn(at, "%q is not a partition key of %s", name, d.object.ID())
			return
		}
		for _, comparison := range comparisons {
			if c.Holds == "" && d.accept(comparison.operator) {
				c.Holds = comparison.holds
			}
		}
		if c.Holds == "" {
			d.expected(`"="`)
		}
		d.acceptAny("DATE", "TIMESTAMP")
		c.IsNumber = isNumeric(d.table.PartitionKeys[c.Key])
		c.Value = d.constant("the partition's value")
		filter = append(filter, c)
	})
	return filter
}

// dropPartitions removes those that the files added, and notes each filter that may match others too.
func (d *definition) dropPartitions() {
	d.accept("IF EXISTS")
	d.expect("PARTITION")
	var drops []removal
	for more := true; more; more = d.acceptAny("PARTITION", ", PARTITION") {
		drops = append(drops, removal{at: d.here(), partitions: d.partitionFilter()})
	}
	d.accept("IGNORE PROTECTION")
	d.accept("PURGE")
	if d.err != nil {
		return
	}
	for _, drop := range drops {
		d.object.sync.KeptOut = append(d.object.sync.KeptOut, drop.partitions)
		name := d.partitionNamed(drop.partitions.values())
		if _, added := d.object.Partitions[name]; added {
			d.dropPartition(name)
			continue
		}
		// Scripts often clear the way for each ADD PARTITION, so a name that is not there must cost no search.
		if name == "" || d.object.hasOddNumbers || drop.partitions.hasOddNumber() {
			d.load.alteredColumns += len(d.object.Partitions)
			for name, partition := range d.object.Partitions {
				if drop.partitions.matches(partition.Values) {
					d.dropPartition(name)
				}
			}
		}
		d.object.removals = append(d.object.removals, drop)
	}
}

// partitionNamed returns "" unless every key has a value.
func (d *definition) partitionNamed(values map[int]string) string {
	if len(values) != len(d.table.PartitionKeys) {
		return ""
	}
	ordered := make([]string, len(values))
	for key, value := range values {
		ordered[key] = value
	}
	return catalog.Stored(*d.table).PartitionName(ordered)
}

func (d *definition) dropPartition(name string) {
	delete(d.object.Partitions, name)
	delete(d.object.PartitionFormats, name)
	delete(d.object.pinned, name)
	if d.object.formerPartitions == nil {
		d.object.formerPartitions = map[string]place{}
	}
	d.object.formerPartitions[name] = d.place(d.start)
}

// DropsPartition reports whether a statement drops or renames a partition that the files have added.
func (o *Object) DropsPartition(name string) bool {
	_, drops := o.formerPartitions[name]
	return drops
}

// pinPartition gives a partition without a location the directory that it has so far. An engine
// leaves it there when the partition is renamed, or its table gets another location.
func (d *definition) pinPartition(name, formerName string) {
	partition := d.object.Partitions[name]
	if partition.Location != "" || d.table.Location == "" || d.err != nil {
		return
	}
	partition.Location = strings.TrimSuffix(d.table.Location, "/") + "/" + catalog.DirectoryAsSpelt(d.object.directoryOf(formerName))
	d.object.Partitions[name] = partition
	if d.object.pinned == nil {
		d.object.pinned = map[string]bool{}
	}
	d.object.pinned[name] = true
}

// renamePartition reads the values after RENAME TO PARTITION.
func (d *definition) renamePartition(former string, partition catalog.Partition, at place) {
	name, values := d.partition()
	if _, taken := d.object.Partitions[name]; taken {
		d.failIn(at, "%s has the partition %s already; drop that partition first", d.object.ID(), name)
	}
	if d.err != nil {
		return
	}
	if format, own := d.object.PartitionFormats[former]; own {
		d.object.PartitionFormats[name] = format
	}
	d.dropPartition(former)
	d.object.sync.KeptOut = append(d.object.sync.KeptOut, filterOf(d.table.PartitionKeys, partition.Values))
	partition.Values = values
	d.putPartition(name, partition, at)
	d.pinPartition(name, former)
	if d.object.Partitions[name].Location == "" {
		d.object.strandedPartitions = append(d.object.strandedPartitions, name)
	}
}

// noteStrandedPartitions finds the renamed partitions whose directory only the server knows.
func (o *Object) noteStrandedPartitions() {
	for _, name := range o.strandedPartitions {
		if partition, stays := o.Partitions[name]; stays && partition.Location == "" {
			o.ignore(o.placeOf(problem.Path{"partitions", problem.MapKey(name)}), "The files of the renamed partition %s stay where they "+
				"are, but the SQL does not say where that is, so the partition would have no rows. Give the table or the partition a LOCATION.", name).
				brings = func(existing *Object) bool { return existing.Partitions[name].Values == nil }
		}
	}
}
