package writer_test

import (
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/store/memory"
)

func TestTablesAreReadInBatchesAndSorted(t *testing.T) {
	f := newFixture(t, memory.BatchesOf(2))
	a, b, c := f.create(tableNamed("a")), f.create(tableNamed("b")), f.create(tableNamed("c"))
	names := []string{"c", "missing", "a", "b"}
	got, err := f.w.Tables(f.ctx, "sales", names)
	f.ok(err)
	f.equal("the tables", got, []catalog.StoredTable{a, b, c})

	f.store.Inject("Tables", memory.Fault{}, memory.Refuse)
	f.failed(errorOf(f.w.Tables(f.ctx, "sales", names)), store.ErrRefused)
}

func TestASnapshotServesReadsButNoWrite(t *testing.T) {
	f := newFixture(t)
	planned := f.create(trips)
	var snapshot store.Snapshot
	f.ok(snapshot.Read(f.ctx, f.store, []catalog.Key{trips.Key()}))
	through := f.w.Through(&snapshot)
	f.remake(trips)

	seen, err := through.Table(f.ctx, "Sales", "Trips")
	f.ok(err)
	f.equal("the table that is read", seen, planned)
	f.stoppedBy(through.DropTable(f.ctx, catalog.TableDrop{Table: trips.Key(), Origin: planned.Origin}), checks.StalePlan)
	f.wrote()
}
