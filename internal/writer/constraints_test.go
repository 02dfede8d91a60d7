package writer_test

import (
	"context"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/store/memory"
	"terraform-provider-metastore/internal/writer"
)

var (
	primaryKey = catalog.Constraint{Kind: catalog.PrimaryKey, Name: "pk", Columns: []string{"id"}}
	foreignKey = catalog.Constraint{
		Kind: catalog.ForeignKey, Name: "fk", Columns: []string{"id"}, Parent: "sales.trips", ParentColumns: []string{"id"},
	}
	stops = tableNamed("stops")
)

const (
	keyOfTrips = "pk: PRIMARY KEY on sales.trips (id)"
	keyOfStops = "fk: FOREIGN KEY on sales.stops (id) to sales.trips (id)"
)

// newKeyFixture has trips with a primary key, and stops with a foreign key to it.
func newKeyFixture(t *testing.T, options ...memory.Option) *fixture {
	t.Helper()
	f := newFixture(t, options...)
	f.create(trips)
	f.create(stops)
	f.addPartitions(trips, "day=1")
	f.constrain("trips", primaryKey)
	f.constrain("stops", foreignKey)
	return f
}

func (f *fixture) hasBothKeys() {
	f.Helper()
	f.equal("the keys", append(f.constraints("trips"), f.constraints("stops")...), []string{keyOfTrips, keyOfStops})
}

func TestForeignKeysAreAddedLastAndDroppedFirst(t *testing.T) {
	f := newFixture(t, memory.Like(memory.Hive23))
	f.create(trips)
	both := []catalog.Constraint{foreignKey, primaryKey}
	f.ok(f.w.AddConstraints(f.ctx, trips.Key(), both))
	f.ok(f.w.AddConstraints(f.ctx, trips.Key(), both))
	around, err := f.w.ConstraintsAround(f.ctx, trips.Key())
	f.ok(err)
	f.equal("the count of those around a table that refers to itself", len(around), 2)
	f.ok(f.w.DropConstraints(f.ctx, trips.Key(), both))
	f.wrote("AddConstraint sales.trips pk", "AddConstraint sales.trips fk", "RemoveConstraint sales.trips fk", "RemoveConstraint sales.trips pk")
}

func TestAKindOfConstraintThatTheServerLacksIsNotSent(t *testing.T) {
	f := newKeyFixture(t, memory.Like(memory.Hive23))
	notNull := []catalog.Constraint{{Kind: catalog.NotNull, Name: "nn", Columns: []string{"id"}}}
	f.says(f.w.AddConstraints(f.ctx, trips.Key(), notNull), "cannot store a NOT NULL constraint")
	f.ok(f.w.DropConstraints(f.ctx, trips.Key(), notNull))
	f.wrote()
}

func TestConstraintsSurviveAChangeOfColumns(t *testing.T) {
	for version, release := range memory.Releases {
		if release.Major == 1 {
			continue // It has no constraints.
		}
		for _, table := range []catalog.Table{trips, stops} {
			t.Run(version+" "+table.Name, func(t *testing.T) {
				f := newKeyFixture(t, memory.Like(release))
				current := f.read(table.Name)
				change := changing(table, current.Origin, newColumn)
				change.Cascade = true
				found := f.w.CheckConstraints(f.ctx, change, current, release.Server())
				if found.HasError() || len(found.Of(checks.ConstraintsReset)) != 1 {
					t.Errorf("the plan found %v, want only a warning that constraints are set again", found)
				}
				f.ok(errorOf(f.w.UpdateTable(f.ctx, change)))
				f.hasBothKeys()
			})
		}
	}
}

func TestAForeignKeySurvivesAlthoughAnEngineHasStrandedItsParentsKey(t *testing.T) {
	for version, cascade := range map[string]bool{"2.3.10": false, "3.1.3": false, "4.0.1": true} {
		t.Run(version, func(t *testing.T) {
			f := newKeyFixture(t, memory.Like(memory.Releases[version]))
			parent, err := f.store.Table(f.ctx, trips.Key())
			f.ok(err)
			wider := changing(trips, parent.Origin, newColumn).Apply(parent.StoredTable)
			f.ok(f.store.Other().PutTable(f.ctx, parent, wider, store.Put{Cascade: cascade}))
			f.ok(errorOf(f.w.UpdateTable(f.ctx, changing(stops, f.read("stops").Origin, newColumn))))
			f.hasBothKeys()
		})
	}
}

// refusingKeysToOwnTable stands for a later server, on which such a key came with its table.
type refusingKeysToOwnTable struct{ *memory.Store }

func (s refusingKeysToOwnTable) Server(ctx context.Context) (catalog.Server, error) {
	server, err := s.Store.Server(ctx)
	server.RefusesKeysToOwnTable = true
	return server, err
}

func TestAKeyThatCannotBeAddedAgainIsNeverDropped(t *testing.T) {
	f := newKeyFixture(t, memory.Like(memory.Hive23))
	f.constrain("trips", foreignKey)
	f.w = writer.New(refusingKeysToOwnTable{f.store})
	f.stoppedBy(updateTrips(newColumn)(f), checks.LostConstraint)
	f.wrote()
	f.ok(errorOf(f.w.UpdateTable(f.ctx, changing(stops, f.read("stops").Origin, newColumn))))
	f.wrote("RemoveConstraint sales.stops fk", "PutTable sales.stops", "AddConstraint sales.stops fk")
}

func TestConstraintsFollowARenamedTableAndColumn(t *testing.T) {
	f := newKeyFixture(t)
	change := changing(trips, f.read("trips").Origin, func(t *catalog.Table) { t.Name, t.Columns = "rides", columns("ride int", "note string") })
	change.AllowUnsafe = true
	f.ok(errorOf(f.w.UpdateTable(f.ctx, change)))
	f.equal("the primary key", f.constraints("rides"), []string{"pk: PRIMARY KEY on sales.rides (ride)"})
	f.equal("the foreign key", f.constraints("stops"), []string{"fk: FOREIGN KEY on sales.stops (id) to sales.rides (ride)"})
}

func TestAChangeThatWouldLoseAConstraintWritesNothing(t *testing.T) {
	f := newKeyFixture(t)
	current := f.read("trips")
	change := changing(trips, current.Origin, func(t *catalog.Table) { t.Columns = columns("id bigint", "note string") })
	f.stoppedBy(f.w.CheckConstraints(f.ctx, change, current, memory.Hive40.Server()).Err(), checks.LostConstraint)
	f.stoppedBy(errorOf(f.w.UpdateTable(f.ctx, change)), checks.LostConstraint)
	f.wrote()
}

func TestConstraintsArePutBack(t *testing.T) {
	t.Run("after a refused change", func(t *testing.T) {
		f := newKeyFixture(t)
		f.store.Inject("PutTable", memory.Refuse)
		f.failed(updateTrips(func(t *catalog.Table) { newName(t); newColumn(t) })(f), store.ErrRefused)
		f.hasBothKeys()
	})
	t.Run("after one of them could not be dropped", func(t *testing.T) {
		f := newKeyFixture(t)
		f.store.Inject("RemoveConstraint", memory.Fault{}, memory.Refuse)
		f.failed(updateTrips(newColumn)(f), store.ErrRefused)
		f.equal("the columns", f.read("trips").Columns, trips.Columns)
		f.hasBothKeys()
	})
	t.Run("after an interruption", func(t *testing.T) {
		f := newKeyFixture(t)
		f.store.Inject("PutTable", memory.Fault{After: f.interruptible()})
		f.ok(updateTrips(newColumn)(f))
		f.hasBothKeys()
	})
	t.Run("under the new name, after a change that was made but not confirmed", func(t *testing.T) {
		f := newKeyFixture(t)
		f.store.Inject("PutTable", memory.Fault{After: func() { f.store.Inject("Table", memory.Refuse) }})
		f.unconfirmed(updateTrips(func(t *catalog.Table) { newName(t); newColumn(t) })(f))
		f.equal("the foreign key", f.constraints("stops"), []string{"fk: FOREIGN KEY on sales.stops (id) to sales.rides (id)"})
	})
}

func TestConstraintsThatAreLostAreListed(t *testing.T) {
	f := newKeyFixture(t)
	f.store.Inject("PutTable", memory.Refuse)
	f.store.Inject("AddConstraint", memory.Unreachable)
	f.unconfirmed(updateTrips(newColumn)(f), "must be added again by hand", keyOfTrips, keyOfStops, memory.Refuse.Err.Error())
}

func TestAStoreNeedsNoOptionalCall(t *testing.T) {
	f := newFixture(t, memory.Like(memory.Hive12))
	f.create(trips)
	f.w = writer.New(withoutOptionalCalls{f.store})
	f.ok(updateTrips(newColumn)(f))
	canLock, err := f.w.CanLock(f.ctx, trips.Key())
	f.ok(err)
	f.equal("whether it can lock", canLock, false)
	catalogs, err := f.w.Catalogs(f.ctx)
	f.ok(err)
	f.equal("its catalogs", catalogs, []string{})
}
