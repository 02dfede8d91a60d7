package glue_test

import (
	"fmt"
	"sync"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/glue/gluetest"
	"terraform-provider-metastore/internal/store"
)

func (f *fixture) plantTables(count int) (names []string) {
	f.Helper()
	for i := range count {
		names = append(names, fmt.Sprintf("t%04d", i))
		f.plant(object{"Name": names[i]})
	}
	return names
}

func TestAPlanListsADatabaseOnce(t *testing.T) {
	f := newFixture(t)
	names, plan := f.plantTables(950), f.ForPlan()
	tables, err := plan.Tables(f.ctx, "sales", names)
	f.ok(err)
	listed, err := plan.TableNames(f.ctx, "sales")
	f.ok(err)
	_, err = store.ReadTable(f.ctx, plan, catalog.TableKey("sales", names[500]))
	f.ok(err)
	f.equal("the tables and the names", []any{len(tables), listed}, []any{950, names})
	f.equal("the calls", f.glue.Counts(), map[string]int{"GetTables": 10})
}

func TestAFewTablesDoNotHaveABigDatabaseListed(t *testing.T) {
	f := newFixture(t)
	names := f.plantTables(950)
	tables, err := f.Tables(f.ctx, "sales", []string{names[0], names[400], names[949], "missing"})
	f.ok(err)
	f.equal("the tables, and the pages", []int{len(tables), f.glue.Calls("GetTables")}, []int{3, 1})
}

func TestSingleReadsOfAPlanShareListings(t *testing.T) {
	f := newFixture(t)
	names, plan := f.plantTables(200), f.ForPlan()
	var readers sync.WaitGroup
	for reader := range 10 {
		readers.Go(func() {
			for _, name := range names[reader*20:][:20] {
				if found, err := store.ReadTable(f.ctx, plan, catalog.TableKey("sales", name)); err != nil || found.Name != name {
					t.Errorf("got %q and %v for %s", found.Name, err, name)
				}
			}
		})
	}
	readers.Wait()
	if calls := f.glue.Calls(); calls > 12 {
		t.Errorf("200 reads made the calls %v", f.glue.Counts())
	}
}

func TestNoWriteRestsOnAListing(t *testing.T) {
	f := newFixture(t)
	f.plant(object{"Name": "trips", "Owner": "ada"})
	plan := f.ForPlan()
	for _, from := range []store.Store{f.Store, plan} {
		_, err := from.TableNames(f.ctx, "sales")
		f.ok(err)
	}
	f.do("UpdateTable", object{"DatabaseName": "sales", "TableInput": object{"Name": "trips", "Owner": "grace"}})
	f.plant(object{"Name": "later"})

	shared, err := f.SharedTable(f.ctx, trips)
	f.ok(err)
	alone, err := plan.Table(f.ctx, trips)
	f.ok(err)
	f.equal("the owner outside a plan, and in a plan's read with a handle", []string{shared.Owner, alone.Owner}, []string{"grace", "grace"})
	_, err = store.ReadTable(f.ctx, plan, catalog.TableKey("sales", "later"))
	f.ok(err)
	f.equal("a plan's write, and what it sent", []any{plan.RemoveTable(f.ctx, alone) != nil, f.glue.Writes()}, []any{true, 0})
}

func TestAPlanDoesWithoutTheRightToList(t *testing.T) {
	f := newFixture(t)
	names, plan := f.plantTables(30), f.ForPlan()
	f.glue.FailNext("GetTables", 30, gluetest.Fault{Code: gluetest.Denied})
	for _, name := range names {
		_, err := store.ReadTable(f.ctx, plan, catalog.TableKey("sales", name))
		f.ok(err)
	}
	f.equal("the calls", f.glue.Counts(), map[string]int{"GetTables": 1, "GetTable": 30})
}

func TestThePartitionsOfABigTable(t *testing.T) {
	f := newFixture(t)
	f.plantPartitioned(1200)
	plan := f.ForPlan()
	var names []string
	for range 3 {
		var err error
		names, err = plan.PartitionNames(f.ctx, trips, store.AllPartitions)
		f.ok(err)
	}
	f.equal("the names, and the calls for the first page and five segments", []int{len(names), f.glue.Calls("GetPartitions")}, []int{1200, 6})

	f.glue.SetModes(gluetest.Modes{KeysPerBatch: 300})
	found, err := f.Partitions(f.ctx, trips, names[:1000])
	f.ok(err)
	f.equal("the partitions of one batch", len(found), 1000)
	f.ok(f.PutPartitions(f.ctx, trips, found[:101]))
	f.ok(f.RemovePartitions(f.ctx, trips, names[:51]))
	f.equal("the writes", []int{f.glue.Calls("BatchUpdatePartition"), f.glue.Calls("BatchDeletePartition")}, []int{2, 3})
}

func TestANameWithOtherKeysNamesNoPartition(t *testing.T) {
	f := newFixture(t)
	f.plantPartitioned(2)
	f.glue.FailNext("BatchGetPartition", 1, gluetest.Fault{Code: gluetest.Invalid})
	found, err := f.Partitions(f.ctx, trips, []string{"day=1", "day=1/hour=2"})
	f.ok(err)
	f.equal("the partitions", len(found), 1)
}
