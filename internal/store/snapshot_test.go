package store_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/store/memory"
)

// newSales returns a store with the tables a, b and c in the database sales. It reads two in a call.
func newSales(t *testing.T) *memory.Store {
	t.Helper()
	s := memory.New(memory.BatchesOf(2))
	err := s.AddDatabase(t.Context(), catalog.Database{Name: "sales"})
	for _, name := range []string{"a", "b", "c"} {
		err = errors.Join(err, s.AddTable(t.Context(), catalog.Table{Database: "sales", Name: name}.New()))
	}
	if err != nil {
		t.Fatal(err)
	}
	s.ForgetCalls()
	return s
}

func inSales(names ...string) (keys []catalog.Key) {
	for _, name := range names {
		keys = append(keys, catalog.TableKey("sales", name))
	}
	return keys
}

// wantCalls requires these calls, in any order, since it was last called.
func wantCalls(t *testing.T, s *memory.Store, want ...string) {
	t.Helper()
	var got []string
	for _, call := range s.Calls() {
		got = append(got, call.String())
	}
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the calls (-want +got):\n%s", diff)
	}
	s.ForgetCalls()
}

// wantFound reads the tables, and requires that only those named exist.
func wantFound(t *testing.T, over store.Store, keys []catalog.Key, want ...string) {
	t.Helper()
	var got []string
	for _, key := range keys {
		table, err := store.ReadTable(t.Context(), over, key)
		if store.IgnoreNotFound(err) != nil {
			t.Fatal(err)
		}
		if err == nil {
			got = append(got, table.Name)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("found the tables %q, want %q", got, want)
	}
}

func TestASnapshotReadsEachObjectOnceAndInBulk(t *testing.T) {
	s := newSales(t)
	keys := append(inSales("a", "b", "a", "c"), catalog.DatabaseKey("sales"), catalog.DatabaseKey("web"), catalog.FunctionKey("sales", "f"))
	var snapshot store.Snapshot
	if err := errors.Join(snapshot.Read(t.Context(), s, keys), snapshot.Read(t.Context(), s, keys)); err != nil {
		t.Fatal(err)
	}
	wantCalls(t, s, "Database sales", "Database web", "Tables sales a b", "Tables sales c")

	over := snapshot.Over(s)
	wantFound(t, over, inSales("a", "b", "c"), "a", "b", "c")
	if found, err := over.Database(t.Context(), "SALES"); err != nil || found.Name != "sales" {
		t.Errorf("got %v, %v", found, err)
	}
	if _, err := over.Database(t.Context(), "web"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("a missing database gave %v", err)
	}
	wantCalls(t, s)

	if _, err := over.Database(t.Context(), "default"); err != nil {
		t.Error(err)
	}
	wantCalls(t, s, "Database default")
}

func TestOnlyASingleReadSaysThatATableIsGone(t *testing.T) {
	for name, fault := range map[string]memory.Fault{"left out": memory.Hide("a"), "refused": memory.Refuse} {
		t.Run(name, func(t *testing.T) {
			s, keys := newSales(t), inSales("a", "missing")
			s.Inject("Tables", fault)
			var snapshot store.Snapshot
			if err := snapshot.Read(t.Context(), s, keys); err != nil {
				t.Fatal(err)
			}
			wantFound(t, snapshot.Over(s), keys, "a")
			wantCalls(t, s, "Table sales.a", "Table sales.missing", "Tables sales a missing")
		})
	}
}

func TestAHiddenTableIsGoneOnlyForReadsThatWriteNothing(t *testing.T) {
	s, keys := newSales(t), inSales("a", "b")
	var snapshot store.Snapshot
	snapshot.Hide(keys[0])
	if err := snapshot.Read(t.Context(), s, keys); err != nil {
		t.Fatal(err)
	}
	wantFound(t, snapshot.Over(s), keys, "b")
	if _, err := snapshot.Over(s).Table(t.Context(), keys[0]); err != nil {
		t.Error(err)
	}
}

func TestSeekTakesAListingsWord(t *testing.T) {
	s, keys := newSales(t), inSales("a", "free")
	var snapshot store.Snapshot
	if err := snapshot.Seek(t.Context(), s, keys); err != nil {
		t.Fatal(err)
	}
	wantFound(t, snapshot.Over(s), keys, "a")
	wantCalls(t, s, "Database sales", "TableNames sales", "Tables sales a")
}

func TestSeekTakesNoRefusalForAnEmptyListing(t *testing.T) {
	s, keys := newSales(t), inSales("a", "free")
	s.Inject("TableNames", memory.Refuse)
	var snapshot store.Snapshot
	if err := snapshot.Seek(t.Context(), s, keys); err != nil {
		t.Fatal(err)
	}
	wantFound(t, snapshot.Over(s), keys, "a")
}

func TestASnapshotFailsWithAServerThatIsDown(t *testing.T) {
	for _, method := range []string{"TableNames", "Tables", "Database"} {
		s := newSales(t)
		s.Inject(method, memory.Unreachable)
		if err := new(store.Snapshot).Seek(t.Context(), s, inSales("a")); !errors.Is(err, store.ErrUnreachable) {
			t.Errorf("a failure of %s gave %v", method, err)
		}
	}
}
