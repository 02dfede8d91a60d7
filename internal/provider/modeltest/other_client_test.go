package modeltest

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/store"
)

// otherClient is every job and person who works on the catalog beside Terraform. It uses none of the provider's
// guards. Where a call fails it panics, which fails the sequence.
type otherClient struct {
	place
	ctx context.Context
	// serial numbers the marks and the files that it makes.
	serial int
	// seen is the latest census.
	seen census
}

func must[T any](value T, err error) T { return providertest.Must(value, err) }

func check(err error) { must(0, err) }

func (o *otherClient) tableKey(name string) catalog.Key { return catalog.TableKey(o.database, name) }

func (o *otherClient) functionKey(name string) catalog.Key {
	return catalog.FunctionKey(o.database, name)
}

// find returns what the latest census saw under an id.
func (o *otherClient) find(id string) (sighting, bool) {
	seen, found := o.seen[o.seen.markOf(id, "")]
	return seen, found
}

// create makes a function, an Iceberg table or else a table with the given partitions, unless the name is taken.
func (o *otherClient) create(k kind, name string, days ...int) {
	if _, taken := o.find(k.id(name)); taken {
		return
	}
	o.nextSecond()
	o.serial++
	location := fmt.Sprintf("file:%s/theirs%d", o.directory, o.serial)
	table := catalog.Table{
		Database: o.database, Name: name, Owner: "etl", Location: location, Columns: []catalog.Column{{Name: "id", Type: "int"}},
		Storage: catalog.Storage{
			Serde:        "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe",
			InputFormat:  "org.apache.hadoop.mapred.TextInputFormat",
			OutputFormat: "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
		},
	}
	switch k {
	case function:
		fresh := catalog.Function{Database: o.database, Name: name, Class: "com.example.Theirs", Owner: "etl"}
		check(o.store.AddFunction(o.ctx, store.Function{Function: fresh}))
	case icebergTable:
		entry := table.New()
		entry.Parameters["table_type"] = "ICEBERG"
		entry.Parameters[metadataParameter] = o.writeMetadata(location, fmt.Appendf(nil, emptyMetadata, o.serial, location, o.hasLocks))
		check(o.store.AddTable(o.ctx, entry))
	default:
		table.PartitionKeys = []catalog.Column{{Name: "d", Type: "int"}}
		check(o.store.AddTable(o.ctx, table.New()))
		o.addPartitions(name, days...)
	}
	o.count()
}

func (o *otherClient) drop(id string) {
	seen, found := o.find(id)
	switch {
	case !found:
		return
	case seen.kind == function:
		check(o.store.RemoveFunction(o.ctx, o.functionKey(strings.TrimSuffix(id, "()"))))
	default:
		check(o.store.RemoveTable(o.ctx, must(o.store.Table(o.ctx, o.tableKey(id)))))
	}
	o.count()
}

func (o *otherClient) addPartitions(table string, days ...int) {
	if len(days) == 0 {
		return
	}
	var fresh []catalog.Partition
	for _, day := range days {
		fresh = append(fresh, catalog.Partition{Values: []string{fmt.Sprint(day)}})
	}
	o.nextSecond()
	check(o.store.AddPartitions(o.ctx, must(o.store.Table(o.ctx, o.tableKey(table))), fresh))
}

func (o *otherClient) dropPartition(table string, day int) {
	if o.seen.markOf(table, partitionName(day)) != "" {
		check(o.store.RemovePartitions(o.ctx, o.tableKey(table), []string{partitionName(day)}))
	}
}

// makePartitionAnew adds one that is not there.
func (o *otherClient) makePartitionAnew(table string, day int) {
	if seen, _ := o.find(table); seen.kind == hiveTable && table != alwaysDeclared {
		o.dropPartition(table, day)
		o.addPartitions(table, day)
	}
}

// plant writes a data file into each directory, given relative to the database's.
func (o *otherClient) plant(directories ...string) {
	for _, directory := range directories {
		check(os.MkdirAll(filepath.Join(o.directory, directory), 0o755))
		check(os.WriteFile(filepath.Join(o.directory, directory, "data"), []byte("1\n"), 0o600))
	}
}

func (o *otherClient) addDirectory(table string, day int) {
	if seen, _ := o.find(table); seen.kind == hiveTable {
		check(os.MkdirAll(filepath.Join(o.directory, seen.location, partitionName(day)), 0o755))
	}
}

func (o *otherClient) removeDirectory(table string, day int) {
	if seen, _ := o.find(table); seen.kind == hiveTable {
		check(os.RemoveAll(filepath.Join(o.directory, seen.location, partitionName(day))))
	}
}

const metadataParameter = "metadata_location"

// emptyMetadata is that of a new Iceberg table, given a number for its UUID, its location, and whether engines lock it.
const emptyMetadata = `{"format-version": 2, "table-uuid": "00000000-0000-4000-8000-%012d", "location": %q,
"last-sequence-number": 0, "last-updated-ms": 1700000000000, "last-column-id": 1, "current-schema-id": 0,
"schemas": [{"type": "struct", "schema-id": 0, "fields": [{"id": 1, "name": "id", "required": false, "type": "int"}]}],
"default-spec-id": 0, "partition-specs": [{"spec-id": 0, "fields": []}], "last-partition-id": 999,
"default-sort-order-id": 0, "sort-orders": [{"order-id": 0, "fields": []}],
"properties": {"` + iceberg.LockProperty + `": "%t"}, "current-snapshot-id": -1, "snapshots": []}`

func (o *otherClient) metadata(table store.Table) (members map[string]any) {
	check(json.Unmarshal(must(os.ReadFile(localPath(table.IcebergMetadataFile()))), &members))
	return members
}

// writeMetadata returns the location of the new file.
func (o *otherClient) writeMetadata(tableLocation string, content []byte) string {
	o.serial++
	file := fmt.Sprintf("%s/metadata/%05d-theirs.metadata.json", tableLocation, o.serial)
	check(os.MkdirAll(filepath.Dir(localPath(file)), 0o755))
	check(os.WriteFile(localPath(file), content, 0o600))
	return file
}

// addSnapshot commits to an Iceberg table as an engine does, but writes no rows.
func (o *otherClient) addSnapshot(name string) {
	table := must(o.store.Table(o.ctx, o.tableKey(name)))
	metadata := o.metadata(table)
	snapshots, _ := metadata["snapshots"].([]any)
	id := len(snapshots) + 1
	metadata["current-snapshot-id"], metadata["last-sequence-number"] = id, id
	metadata["snapshots"] = append(snapshots, map[string]any{
		"snapshot-id": id, "sequence-number": id, "timestamp-ms": metadata["last-updated-ms"], "summary": map[string]string{"operation": "append"},
		"manifest-list": fmt.Sprintf("%s/metadata/snap-%d.avro", table.Location, id),
	})
	now := table.StoredTable
	now.Parameters = maps.Clone(now.Parameters)
	now.Parameters[metadataParameter] = o.writeMetadata(table.Location, must(json.Marshal(metadata)))
	check(o.store.PutTable(o.ctx, table, now, store.Put{Unconditional: true}))
}
