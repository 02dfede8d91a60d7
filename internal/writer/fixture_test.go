package writer_test

import (
	"context"
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/store/memory"
	"terraform-provider-metastore/internal/writer"
)

// A fixture is a server in memory with the database sales, the writer under test, and another client.
type fixture struct {
	*testing.T
	ctx context.Context
	// store is the one beneath w. It lists only w's calls, and only they meet its faults.
	store    *memory.Store
	w, other *writer.Writer
}

func newFixture(t *testing.T, options ...memory.Option) *fixture {
	t.Helper()
	s := memory.New(options...)
	f := &fixture{T: t, ctx: t.Context(), store: s, w: writer.New(s), other: writer.New(s.Other())}
	f.database("sales")
	t.Cleanup(func() {
		if count := s.PendingFaults(); count > 0 {
			t.Errorf("no call met %d of the faults", count)
		}
	})
	return f
}

func (f *fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) equal(what string, got, want any) {
	f.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// wrote requires exactly these calls that write.
func (f *fixture) wrote(writes ...string) {
	f.Helper()
	f.equal("the writes", f.store.Writes(), writes)
}

// failed requires an error of a class, after which the server certainly holds nothing new.
func (f *fixture) failed(err, class error) {
	f.Helper()
	if !errors.Is(err, class) || writer.IsUnconfirmed(err) {
		f.Errorf("got the error %v, want %q and no doubt about a write", err, class)
	}
}

// unconfirmed requires an error that says that a write may have taken effect, and has these phrases.
func (f *fixture) unconfirmed(err error, phrases ...string) {
	f.Helper()
	if !writer.IsUnconfirmed(err) {
		f.Fatalf("got the error %v, want an unconfirmed write", err)
	}
	f.says(err, phrases...)
}

func (f *fixture) says(err error, phrases ...string) {
	f.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			f.Errorf("got the error %v, want one with %q", err, phrase)
		}
	}
}

// stoppedBy requires an error from a check.
func (f *fixture) stoppedBy(err error, check problem.Check) {
	f.Helper()
	if found, ok := errors.AsType[*problem.Error](err); !ok || len(found.Problems.Of(check)) == 0 {
		f.Errorf("got the error %v, want one from the check %v", err, check)
	}
}

// interruptible gives the fixture a context, and returns what cancels it.
func (f *fixture) interruptible() func() {
	ctx, cancel := context.WithCancel(f.Context())
	f.ctx = ctx
	return cancel
}

// The methods below work through the other client.

func (f *fixture) database(name string) catalog.Database {
	f.Helper()
	stored, err := f.other.CreateDatabase(f.Context(), catalog.Database{Name: name})
	f.ok(err)
	return stored
}

func (f *fixture) create(table catalog.Table) catalog.StoredTable {
	f.Helper()
	stored, err := f.other.CreateTable(f.Context(), table)
	f.ok(err)
	return stored
}

func (f *fixture) read(name string) catalog.StoredTable {
	f.Helper()
	stored, err := f.other.Table(f.Context(), "sales", name)
	f.ok(err)
	return stored
}

// remake drops a table and creates it anew.
func (f *fixture) remake(table catalog.Table) {
	f.Helper()
	f.ok(f.other.DropTable(f.Context(), catalog.TableDrop{Table: table.Key(), Force: true}))
	f.create(table)
}

func (f *fixture) function(function catalog.Function) catalog.Function {
	f.Helper()
	stored, err := f.other.CreateFunction(f.Context(), function)
	f.ok(err)
	return stored
}

func (f *fixture) addPartitions(table catalog.Table, names ...string) catalog.PartitionEdit {
	f.Helper()
	progress, err := f.other.ChangePartitions(f.Context(), adding(table, names...))
	f.ok(err)
	return catalog.PartitionEdit{Table: table.Key(), Origin: progress.Origin, Newest: progress.Newest, Changes: map[string]catalog.PartitionChange{}}
}

func (f *fixture) partitions(table string) map[string]catalog.StoredPartition {
	f.Helper()
	stored := f.read(table)
	names, err := f.other.PartitionNames(f.Context(), stored)
	f.ok(err)
	found := map[string]catalog.StoredPartition{}
	f.ok(f.other.ScanPartitions(f.Context(), stored, names, func(name string, p catalog.StoredPartition) { found[name] = p }))
	return found
}

func (f *fixture) constrain(table string, constraints ...catalog.Constraint) {
	f.Helper()
	f.ok(f.other.AddConstraints(f.Context(), key(table), constraints))
}

// constraints lists a table's own, each as text.
func (f *fixture) constraints(table string) (texts []string) {
	f.Helper()
	constraints, err := f.other.Constraints(f.Context(), key(table))
	f.ok(err)
	for _, constraint := range constraints {
		texts = append(texts, catalog.BoundConstraint{Constraint: constraint, Table: key(table)}.String())
	}
	return texts
}

func key(table string) catalog.Key { return catalog.TableKey("sales", table) }

// columns reads each text as "name type".
func columns(texts ...string) (list []catalog.Column) {
	for _, text := range texts {
		name, kind, _ := strings.Cut(text, " ")
		list = append(list, catalog.Column{Name: name, Type: kind})
	}
	return list
}

// tableNamed declares a table in sales, partitioned by day.
func tableNamed(name string) catalog.Table {
	storage, _ := catalog.StorageOf("text")
	return catalog.Table{
		Database: "sales", Name: name, Storage: storage, Columns: columns("id int", "note string"), PartitionKeys: columns("day string"),
	}
}

var (
	trips = tableNamed("trips")
	mask  = catalog.Function{Database: "sales", Name: "mask", Class: "com.example.Mask", Jars: []string{"file:/old.jar"}}
)

// changing returns the change that an edit makes to a declared table. The edit must replace lists and maps, not change them.
func changing(before catalog.Table, origin catalog.Origin, edit func(*catalog.Table)) catalog.TableChange {
	change := catalog.TableChange{Before: before, After: before, Origin: origin}
	edit(&change.After)
	return change
}

func newComment(t *catalog.Table) { t.Comment = "new" }

func newName(t *catalog.Table) { t.Name = "rides" }

func newColumn(t *catalog.Table) { t.Columns = columns("id int", "note string", "fare double") }

func changingFunction(origin catalog.Origin, edit func(*catalog.Function)) catalog.FunctionChange {
	change := catalog.FunctionChange{Before: mask, After: mask, Origin: origin}
	edit(&change.After)
	return change
}

func partitionNamed(name string) *catalog.Partition {
	return &catalog.Partition{Values: []string{strings.TrimPrefix(name, "day=")}}
}

func adding(table catalog.Table, names ...string) catalog.PartitionEdit {
	edit := catalog.PartitionEdit{Table: table.Key(), Changes: map[string]catalog.PartitionChange{}}
	for _, name := range names {
		edit.Changes[name] = catalog.PartitionChange{After: partitionNamed(name)}
	}
	return edit
}

func moving(name string) catalog.PartitionChange {
	change := catalog.PartitionChange{Before: partitionNamed(name), After: partitionNamed(name)}
	change.After.Location = "file:/moved"
	return change
}

func dropping(name string) catalog.PartitionChange {
	return catalog.PartitionChange{Before: partitionNamed(name)}
}

func withParameter(table catalog.StoredTable, key, value string) catalog.StoredTable {
	table.Parameters = maps.Clone(table.Parameters)
	table.Parameters[key] = value
	return table
}

func errorOf[T any](_ T, err error) error { return err }
