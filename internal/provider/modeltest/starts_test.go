package modeltest

import "slices"

// A start is a configuration from which sequences begin, with the edits that have something to work on in it.
// Most are small, since a plan takes time for each resource and an edit concerns only a few.
type start struct {
	name   string
	config configuration
	edits  []edit
}

var (
	atDefaultLocation = objectBlock{kind: hiveTable, address: "metastore_table.first", name: "a", force: true}
	atOwnLocation     = objectBlock{kind: hiveTable, address: "metastore_table.second", name: "b", location: "elsewhere"}
	otherKinds        = []objectBlock{
		{kind: view, address: "metastore_view.third", name: "c"},
		{kind: icebergTable, address: "metastore_iceberg_table.fourth", name: "i"},
		{kind: function, address: "metastore_function.fifth", name: "a"},
	}

	earlyDays = partitionsBlock{address: "metastore_partitions.early", table: atDefaultLocation.address, days: []int{1, 2}}
	lateDays  = partitionsBlock{address: "metastore_partitions.late", table: atDefaultLocation.address, days: []int{3}}
	otherDays = partitionsBlock{address: "metastore_partitions.other", table: atOwnLocation.address, days: []int{1}}
	follows   = syncBlock{address: "metastore_partition_sync.follows", table: atDefaultLocation.address, drops: true, inherits: true}

	tableStatements = []objectBlock{{kind: hiveTable, name: "x", force: true}, {kind: hiveTable, name: "y", location: "y"}}
	otherStatements = []objectBlock{{kind: icebergTable, name: "z"}, {kind: function, name: "x", location: "masks"}}
)

const filesAddress = "metastore_ddl.files"

var (
	withPartitions = &start{"partitions", configuration{
		objects: []objectBlock{atDefaultLocation, atOwnLocation}, partitions: []partitionsBlock{earlyDays, lateDays, otherDays},
	}, slices.Concat(objectEdits, partitionsEdits, commandEdits)}

	withSync = &start{"a sync", configuration{
		objects: []objectBlock{atDefaultLocation, atOwnLocation}, partitions: []partitionsBlock{earlyDays}, syncs: []syncBlock{follows},
	}, slices.Concat(objectEdits, partitionsEdits, commandEdits, syncEdits, syncEdits)}

	withOtherKinds = &start{"a view, an Iceberg table and a function", configuration{objects: otherKinds},
		slices.Concat(objectEdits, commandEdits)}

	withTablesInFiles = &start{"tables in SQL", configuration{
		objects: []objectBlock{atDefaultLocation}, partitions: []partitionsBlock{earlyDays},
		files: filesBlock{address: filesAddress, objects: tableStatements},
	}, slices.Concat(objectEdits, commandEdits, filesEdits, filesEdits)}

	withOtherKindsInFiles = &start{"an Iceberg table and a function in SQL", configuration{
		files: filesBlock{address: filesAddress, objects: otherStatements},
	}, slices.Concat(commandEdits, filesEdits, filesEdits)}

	withEverything = &start{"everything", configuration{
		objects:    slices.Concat([]objectBlock{atDefaultLocation, atOwnLocation}, otherKinds),
		partitions: []partitionsBlock{earlyDays, lateDays, otherDays}, syncs: []syncBlock{follows},
		files: filesBlock{address: filesAddress, objects: slices.Concat(tableStatements, otherStatements)},
	}, allEdits}
)

// starts are taken in turn. Their number is odd, so that each meets every server and both clocks.
var starts = []*start{
	withEverything, withPartitions, withSync, withOtherKinds, withTablesInFiles, withOtherKindsInFiles,
	withPartitions, withSync, withOtherKinds, withTablesInFiles, withOtherKindsInFiles,
}

func startOf(seed int) *start { return starts[seed%len(starts)] }
