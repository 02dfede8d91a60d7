package storetest

import (
	"errors"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

var partitionCases = []contractCase{
	{"new partitions take the table's storage", newPartitionsTakeStorage},
	{"a partition that exists is left as it is", existingPartitionIsLeft},
	{"partition names are escaped and exact", partitionNamesAreExact},
	{"a listing of partitions has a limit", listingHasALimit},
	{"a put replaces partitions", putReplacesPartitions},
	{"a refused batch changes nothing, and a split one says so", refusedBatchChangesNothing},
}

// days returns a new partition for each value of a table's only key.
func days(values ...string) (partitions []catalog.Partition) {
	for _, value := range values {
		partitions = append(partitions, catalog.Partition{Values: []string{value}})
	}
	return partitions
}

func (f *fixture) partition(table store.Table, name string) store.Partition {
	f.Helper()
	found, err := f.Partitions(f.ctx, shouted(table.Key()), []string{name})
	f.ok(err)
	if len(found) != 1 {
		f.Fatalf("got %d partitions %s of %s, want one", len(found), name, table.ID())
	}
	found[0].Parameters = withoutVolatile(found[0].Parameters)
	return found[0]
}

func (f *fixture) partitionNames(table store.Table) []string {
	f.Helper()
	names, err := f.PartitionNames(f.ctx, shouted(table.Key()), store.AllPartitions)
	f.ok(err)
	return names
}

func newPartitionsTakeStorage(f *fixture) {
	fresh := f.fresh("t", "day string", "hour int")
	fresh.SerdeParameters = map[string]string{"field.delim": "|"}
	table := f.add(fresh)
	plain := catalog.Partition{Values: []string{"a", "1"}}
	placed := catalog.Partition{Values: []string{"a", "2"}, Location: f.location("placed"), Parameters: map[string]string{"Job": "7"}}
	f.ok(f.AddPartitions(f.ctx, table, []catalog.Partition{plain, placed}))

	plain.Location = table.Location + "/day=a/hour=1"
	for _, want := range []catalog.Partition{plain, placed} {
		got := f.partition(table, table.PartitionName(want.Values))
		want.Created = got.Created
		f.equal("the partition", got.StoredPartition,
			catalog.StoredPartition{Partition: want, Columns: table.Columns, Storage: table.Storage, SerdeParameters: table.SerdeParameters})
	}
}

func existingPartitionIsLeft(f *fixture) {
	table := f.add(f.fresh("t", "day string"))
	f.ok(f.AddPartitions(f.ctx, table, days("1")))
	before := f.partition(table, "day=1")
	again := days("1", "2")
	again[0].Location = f.location("elsewhere")
	f.ok(f.AddPartitions(f.ctx, table, again))
	f.equal("the partition", f.partition(table, "day=1").StoredPartition, before.StoredPartition)
	f.equal("the names", f.partitionNames(table), []string{"day=1", "day=2"})
}

func partitionNamesAreExact(f *fixture) {
	table := f.add(f.fresh("t", "day string"))
	values := []string{"01", "1", "A", "a", "a b", "a/b:c=d%e#f", "\u00e9"}
	names := []string{"day=01", "day=1", "day=A", "day=a", "day=a b", "day=a%2Fb%3Ac%3Dd%25e%23f", "day=\u00e9"}
	f.ok(f.AddPartitions(f.ctx, table, days(values...)))
	f.equal("the names", f.partitionNames(table), names)

	found, err := f.Partitions(f.ctx, table.Key(), append(slices.Clone(names), "day=missing", "day=e\u0301"))
	f.ok(err)
	var got []string
	for _, p := range found {
		got = append(got, p.Values...)
		f.equal("a location", p.Location, table.Location+"/"+table.PartitionName(p.Values))
	}
	slices.Sort(got)
	f.equal("the values", got, values)

	f.ok(f.RemovePartitions(f.ctx, shouted(table.Key()), []string{names[1], names[2], "day=missing", names[5]}))
	f.equal("the names after a removal", f.partitionNames(table), []string{names[0], names[3], names[4], names[6]})
	f.ok(f.RemovePartitions(f.ctx, table.Key(), []string{"day=missing"}))
}

func listingHasALimit(f *fixture) {
	table := f.add(f.fresh("t", "day string"))
	f.ok(f.AddPartitions(f.ctx, table, days("3", "1", "2")))
	for limit, want := range map[int]int{1: 1, 2: 2, 5: 3} {
		names, err := f.PartitionNames(f.ctx, table.Key(), limit)
		f.ok(err)
		if len(names) != want || !slices.IsSorted(names) {
			f.Errorf("with the limit %d, got %q, want %d sorted names", limit, names, want)
		}
	}
}

func putReplacesPartitions(f *fixture) {
	table := f.add(f.fresh("t", "day string"))
	fresh := days("1", "2")
	fresh[0].Parameters = map[string]string{"old": "1"}
	f.ok(f.AddPartitions(f.ctx, table, fresh))
	f.mark(table.Key(), "day=1")
	changed, other := f.partition(table, "day=1"), f.partition(table, "day=2")
	changed.Location, changed.Parameters = f.location("moved"), map[string]string{"new": "2"}
	changed.Columns, changed.SerdeParameters = columns("flag boolean"), map[string]string{"field.delim": "|"}
	changed.Storage, _ = catalog.StorageOf("orc")
	f.ok(f.PutPartitions(f.ctx, shouted(table.Key()), []store.Partition{changed}))
	f.equal("the partition", f.partition(table, "day=1").StoredPartition, changed.StoredPartition)
	f.equal("the other partition", f.partition(table, "day=2").StoredPartition, other.StoredPartition)
	f.stillMarked(table.Key(), "day=1")
}

func refusedBatchChangesNothing(f *fixture) {
	table := f.add(f.fresh("t", "day string"))
	f.ok(f.AddPartitions(f.ctx, table, days("1", "2")))
	misfit := append(days("3"), catalog.Partition{Values: []string{"4", "5"}})
	f.fails("a partition with too many values", f.AddPartitions(f.ctx, table, misfit), store.ErrRefused)

	kept, gone := f.partition(table, "day=1"), f.partition(table, "day=2")
	f.ok(f.RemovePartitions(f.ctx, table.Key(), []string{"day=2"}))
	moved := kept
	moved.Location = f.location("moved")
	f.fails("a put of a missing partition alone", f.PutPartitions(f.ctx, table.Key(), []store.Partition{gone}), store.ErrRefused)
	err := f.PutPartitions(f.ctx, table.Key(), []store.Partition{moved, gone})
	if f.server.SplitsBatches {
		f.equal("whether the put is partial, and is refused", []bool{errors.Is(err, store.ErrPartial), errors.Is(err, store.ErrRefused)}, []bool{true, false})
		kept = moved
	} else {
		f.fails("a put of a missing partition", err, store.ErrRefused)
	}
	f.equal("the names", f.partitionNames(table), []string{"day=1"})
	f.equal("the location", f.partition(table, "day=1").Location, kept.Location)
}
