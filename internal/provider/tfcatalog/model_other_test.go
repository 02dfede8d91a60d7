package tfcatalog_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
)

// otherClient is every job and person who works on the metastore beside Terraform.
type otherClient struct {
	*providertest.Lake
	marks int
	// seen is the latest census.
	seen census
}

// A sighting is an object on the server. The other client gives each a mark of its own, which
// stands for what engines store and tells the object from a later one of its name.
type sighting struct {
	table, partition string
	tableMark        string
	rows, location   string
	// directories are those in a table's location, joined by spaces.
	directories   string
	lostDirectory bool
}

// A census has the objects by their marks.
type census map[string]sighting

func (c census) markOf(table, partition string) string {
	for mark, seen := range c {
		if seen.table == table && seen.partition == partition {
			return mark
		}
	}
	return ""
}

// count marks what has no mark yet.
func (o *otherClient) count() census {
	found := census{}
	db := wire.String(o.DB)
	keepStatistics := wire.Args(wire.StringMap(map[string]string{"DO_NOT_UPDATE_STATS": "true"}))
	for _, name := range o.TableNames() {
		table, isNew := o.marked(o.RawTable(name), 9)
		if isNew {
			o.Call("alter_table_with_environment_context", db, wire.String(name), table, keepStatistics)
		}
		parameters := table.Map(9).Strings()
		directories, _ := directoriesIn(table.Struct(7).Text(2))
		found[parameters["mark"]] = sighting{table: name, rows: parameters["numRows"], location: table.Struct(7).Text(2), directories: strings.Join(directories, " ")}
		if len(table.List(8).Structs()) == 0 {
			continue
		}
		var unmarked []wire.Struct
		for _, partition := range wire.As[wire.List](o.Call("get_partitions", db, wire.String(name), wire.I16(-1))).Structs() {
			if partition, isNew = o.marked(partition, 7); isNew {
				unmarked = append(unmarked, partition)
			}
			own := partition.Map(7).Strings()
			_, hasDirectory := directoriesIn(partition.Struct(6).Text(2))
			found[own["mark"]] = sighting{
				table: name, partition: "d=" + partition.List(1).Strings()[0], tableMark: parameters["mark"],
				rows: own["numRows"], location: partition.Struct(6).Text(2), lostDirectory: !hasDirectory,
			}
		}
		if len(unmarked) > 0 {
			o.Call("alter_partitions_with_environment_context", db, wire.String(name), wire.Structs(unmarked), keepStatistics)
		}
	}
	o.seen = found
	return found
}

func (o *otherClient) marked(object wire.Struct, parametersField int16) (wire.Struct, bool) {
	parameters := object.Map(parametersField).Strings()
	if parameters["mark"] != "" {
		return object, false
	}
	o.marks++
	maps.Copy(parameters, map[string]string{"mark": fmt.Sprint("m", o.marks), "numRows": fmt.Sprint(o.marks)})
	return object.With(parametersField, wire.StringMap(parameters)), true
}

// awaitNextSecond lets what is made next have a later creation time, which servers keep in seconds.
func awaitNextSecond() {
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
}

// create makes a table with three partitions, unless the name is taken.
func (o *otherClient) create(name string) {
	if slices.Contains(o.TableNames(), name) {
		return
	}
	awaitNextSecond()
	o.marks++
	o.CreateTable(name, []string{"id int"}, providertest.SetField(providertest.RawColumns("d int"), 8),
		providertest.SetField(wire.String(fmt.Sprintf("file:%s/theirs%d", o.Dir, o.marks)), 7, 2))
	for _, day := range []string{"1", "2", "3"} {
		o.AddPartition(name, day)
	}
}

var interferences = []struct {
	name string
	act  func(o *otherClient, name, day string)
}{
	{"creates a table", func(o *otherClient, name, _ string) { o.create(name) }},
	{"drops a table", func(o *otherClient, name, _ string) { o.drop(name) }},
	{"makes a table anew", func(o *otherClient, name, _ string) {
		o.drop(name)
		o.create(name)
	}},
	{"drops a partition", func(o *otherClient, name, day string) { o.dropPartition(name, day) }},
	{"adds a directory", (*otherClient).addDirectory},
	{"removes a directory", (*otherClient).removeDirectory},
	{"makes a partition anew", func(o *otherClient, name, day string) {
		if o.dropPartition(name, day) {
			awaitNextSecond()
			o.AddPartition(name, day)
		}
	}},
}

func (o *otherClient) drop(name string) {
	if slices.Contains(o.TableNames(), name) {
		o.DropTable(name)
	}
}

// dropPartition reports whether the table is there to have partitions.
func (o *otherClient) dropPartition(table, day string) bool {
	if !slices.Contains(o.TableNames(), table) || strings.HasSuffix(o.RawTable(table).Text(12), "VIEW") {
		return false
	}
	if slices.Contains(o.PartitionNames(table), "d="+day) {
		o.Call("drop_partition", wire.String(o.DB), wire.String(table), wire.Strings([]string{day}), wire.Bool(false))
	}
	return true
}
