package modeltest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// A sighting is an object or a partition in the catalog. The other client gives each a mark of its own, which
// stands for what engines store and tells it from a later one of its name.
type sighting struct {
	kind kind
	// id is that of the object or, for a partition, of its table.
	id, partition string
	tableMark     string
	// rows is a count in the statistics or, for an Iceberg table, the current snapshot.
	rows string
	note string
	// location is relative to the database's.
	location string
	// directories are those of partitions in a table's location, joined by spaces.
	directories   string
	lostDirectory bool
	// hasOtherColumns is set for a partition whose columns are not its table's.
	hasOtherColumns bool
}

// A census has the sightings by their marks.
type census map[string]sighting

func (c census) markOf(id, partition string) string {
	for mark, seen := range c {
		if seen.id == id && seen.partition == partition {
			return mark
		}
	}
	return ""
}

func (c census) String() string {
	var lines []string
	for mark, seen := range c {
		lines = append(lines, fmt.Sprintf("%+v, marked %s\n", seen, mark))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// count marks what has no mark yet.
func (o *otherClient) count() census {
	o.seen = census{}
	for _, name := range must(o.store.TableNames(o.ctx, o.database)) {
		o.countTable(must(o.store.Table(o.ctx, o.tableKey(name))))
	}
	for _, name := range must(o.store.FunctionNames(o.ctx, o.database)) {
		o.countFunction(must(o.store.Function(o.ctx, o.functionKey(name))))
	}
	return o.seen
}

const markPrefix = "m"

func (o *otherClient) newMark() string {
	o.serial++
	return fmt.Sprint(markPrefix, o.serial)
}

func (o *otherClient) marked(parameters map[string]string) map[string]string {
	marked := map[string]string{}
	maps.Copy(marked, parameters)
	marked["mark"] = o.newMark()
	marked["numRows"] = fmt.Sprint(o.serial)
	return marked
}

func (o *otherClient) countTable(table store.Table) {
	if table.Parameters["mark"] == "" {
		now := table.StoredTable
		now.Parameters = o.marked(now.Parameters)
		check(o.store.PutTable(o.ctx, table, now, store.Put{Unconditional: true}))
		table.StoredTable = now
	}
	mark := table.Parameters["mark"]
	seen := sighting{
		kind: hiveTable, id: table.Name, rows: table.Parameters["numRows"], note: table.Parameters["note"], location: o.relative(table.Location),
	}
	switch {
	case table.IsView():
		seen.kind = view
	case table.IcebergMetadataFile() != "":
		metadata := o.metadata(table)
		properties, _ := metadata["properties"].(map[string]any) // Glue's entry has no copy of them.
		seen.kind, seen.rows = icebergTable, fmt.Sprint(metadata["current-snapshot-id"])
		seen.note, _ = properties["note"].(string)
	case len(table.PartitionKeys) > 0:
		seen.directories = o.partitionDirectories(seen.location)
		o.countPartitions(table.StoredTable, mark)
	}
	o.seen[mark] = seen
}

func (o *otherClient) countPartitions(stored catalog.StoredTable, tableMark string) {
	table := stored.Key()
	names := must(o.store.PartitionNames(o.ctx, table, store.AllPartitions))
	if len(names) == 0 {
		return
	}
	partitions := must(o.store.Partitions(o.ctx, table, names))
	slices.SortFunc(partitions, func(a, b store.Partition) int { return slices.Compare(a.Values, b.Values) })
	var newlyMarked []store.Partition
	for _, p := range partitions {
		if p.Parameters["mark"] == "" {
			p.Parameters = o.marked(p.Parameters)
			newlyMarked = append(newlyMarked, p)
		}
		_, err := os.Stat(localPath(p.Location))
		o.seen[p.Parameters["mark"]] = sighting{
			id: table.Table, partition: "d=" + p.Values[0], tableMark: tableMark,
			rows: p.Parameters["numRows"], location: o.relative(p.Location), lostDirectory: err != nil,
			hasOtherColumns: !slices.Equal(p.Columns, stored.Columns),
		}
	}
	if len(newlyMarked) > 0 {
		check(o.store.PutPartitions(o.ctx, table, newlyMarked))
	}
}

// countFunction keeps the mark in the owner, since a function has no parameters.
func (o *otherClient) countFunction(f store.Function) {
	now := f.Function
	if !strings.HasPrefix(now.Owner, markPrefix) {
		now.Owner = o.newMark()
		check(o.store.PutFunction(o.ctx, f, now))
	}
	o.seen[now.Owner] = sighting{kind: function, id: function.id(f.Name), note: strings.TrimPrefix(f.Class, classPrefix)}
}

func localPath(location string) string {
	return filepath.Clean(strings.TrimPrefix(location, "file:"))
}

func (o *otherClient) relative(location string) string {
	if location == "" {
		return ""
	}
	return must(filepath.Rel(o.directory, localPath(location)))
}

func (o *otherClient) partitionDirectories(location string) string {
	entries, _ := os.ReadDir(filepath.Join(o.directory, location)) // A missing directory has none.
	var found []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "d=") {
			found = append(found, entry.Name())
		}
	}
	return strings.Join(found, " ")
}
