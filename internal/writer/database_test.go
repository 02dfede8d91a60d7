package writer_test

import (
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/store/memory"
)

func commenting(database string, origin catalog.Origin) catalog.DatabaseChange {
	return catalog.DatabaseChange{Before: catalog.Database{Name: database}, After: catalog.Database{Name: database, Comment: "new"}, Origin: origin}
}

func (f *fixture) remakeDatabase(name string) {
	f.Helper()
	f.ok(f.other.DropDatabase(f.ctx, name, catalog.Origin{}))
	f.database(name)
}

func TestCreatesOverwriteNothing(t *testing.T) {
	f := newFaultFixture(t)
	f.failed(errorOf(f.w.CreateDatabase(f.ctx, catalog.Database{Name: "SALES"})), store.ErrExists)
	f.failed(errorOf(f.w.CreateTable(f.ctx, trips)), store.ErrExists)
	f.failed(errorOf(f.w.CreateFunction(f.ctx, mask)), store.ErrExists)
	f.failed(f.w.RegisterTable(f.ctx, icebergEntry("events", "first"), pointsAt("first")), store.ErrExists)
	f.wrote()
}

func TestDropsOfMissingObjectsSucceed(t *testing.T) {
	f := newFixture(t)
	f.ok(f.w.DropDatabase(f.ctx, "web", catalog.Origin{}))
	f.ok(f.w.DropTable(f.ctx, catalog.TableDrop{Table: trips.Key()}))
	f.ok(f.w.DropFunction(f.ctx, mask.Key(), catalog.Origin{}))
	f.ok(f.w.UnregisterTable(f.ctx, events, store.LockTimes{}, anyEntry))
	f.ok(f.w.DropConstraints(f.ctx, trips.Key(), []catalog.Constraint{primaryKey}))
	f.wrote()
}

func TestNewObjectsBelongToTheStoresUser(t *testing.T) {
	f := newFixture(t)
	owners := []string{f.database("web").Owner, f.create(trips).Owner, f.function(mask).Owner, f.iceberg().Owner}
	user := f.store.Options().User
	f.equal("the owners", owners, []string{user, user, user, user})
}

func TestADatabaseThatWasMadeAnewIsLeft(t *testing.T) {
	f := newFixture(t)
	planned := f.database("web").Origin
	f.remakeDatabase("web")
	f.stoppedBy(f.w.DropDatabase(f.ctx, "web", planned), checks.StalePlan)
	f.stoppedBy(errorOf(f.w.UpdateDatabase(f.ctx, commenting("web", planned))), checks.StalePlan)
	f.wrote()
}

func TestADatabaseThatIsMadeAnewDuringItsDropIsLeft(t *testing.T) {
	f := newFixture(t)
	planned := f.database("web").Origin
	f.store.Inject("RemoveDatabase", memory.Fault{Err: store.ErrLost, After: func() { f.database("web") }})
	f.ok(f.w.DropDatabase(f.ctx, "web", planned))
	f.wrote("RemoveDatabase web")
}

func TestADatabaseThatHoldsAnythingIsNotDropped(t *testing.T) {
	for name, fill := range map[string]func(*fixture){
		"trips": func(f *fixture) { f.create(trips) },
		"mask":  func(f *fixture) { f.function(mask) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			fill(f)
			err := f.w.DropDatabase(f.ctx, "sales", catalog.Origin{})
			f.stoppedBy(err, checks.DatabaseInUse)
			f.says(err, name)
			f.wrote()
		})
	}
}

func TestADatabaseThatFillsDuringItsDropStays(t *testing.T) {
	f := newFixture(t)
	f.store.Inject("RemoveDatabase", memory.Meanwhile(func() { f.create(trips) }))
	f.failed(f.w.DropDatabase(f.ctx, "sales", catalog.Origin{}), store.ErrRefused)
	f.equal("whether the table is there", f.has(trips.Key()), true)
}

func TestWhatAServerWouldIgnoreInADatabaseIsNotSent(t *testing.T) {
	f := newFixture(t, memory.Like(memory.Hive23))
	f.stoppedBy(errorOf(f.w.UpdateDatabase(f.ctx, commenting("sales", catalog.Origin{}))), checks.ServerSupport)
	f.stoppedBy(errorOf(f.w.CreateDatabase(f.ctx, catalog.Database{Name: "web", ManagedLocation: "file:/managed"})), checks.ServerSupport)
	f.wrote()
}

func TestAnUpdateOfADatabaseKeepsWhatItDoesNotOwn(t *testing.T) {
	f := newFixture(t)
	theirs := map[string]string{"team": "web"}
	f.ok(errorOf(f.other.CreateDatabase(f.ctx, catalog.Database{Name: "web", Parameters: theirs})))
	f.ok(f.store.Mark(catalog.DatabaseKey("web"), ""))
	stored, err := f.w.UpdateDatabase(f.ctx, commenting("web", catalog.Origin{}))
	f.ok(err)
	f.equal("the parameters", stored.Parameters, theirs)
	f.stillMarked(stored.Key(), "")
}

func (f *fixture) stillMarked(key catalog.Key, partition string) {
	f.Helper()
	marked, err := f.store.IsMarked(key, partition)
	f.ok(err)
	f.equal("whether an unknown field has survived", marked, true)
}

func TestADatabaseTakesAManagedDirectoryThatExists(t *testing.T) {
	root := t.TempDir()
	f := newFixture(t, memory.OnDisk(root))
	f.ok(os.Mkdir(filepath.Join(root, "managed"), 0o755))
	location := "file:" + filepath.ToSlash(root) + "/managed"
	stored, err := f.w.CreateDatabase(f.ctx, catalog.Database{Name: "web", ManagedLocation: location})
	f.ok(err)
	f.equal("the managed location", stored.ManagedLocation, location)
	f.wrote("AddDatabase web", "AddDatabase web", "PutDatabase web")

	// The database then exists, so the caller must not take the failure for a refusal.
	f.store.Inject("PutDatabase", memory.Refuse)
	f.unconfirmed(errorOf(f.w.CreateDatabase(f.ctx, catalog.Database{Name: "shop", ManagedLocation: location})))
}
