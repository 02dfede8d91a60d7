package writer_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/store/memory"
	"terraform-provider-metastore/internal/writer"
)

// In these tests an Iceberg table's metadata file is named by its history, such as "first,theirs,ours".
const metadataLocation = "metadata_location"

var events = key("events")

func icebergEntry(name, metadataFile string) catalog.StoredTable {
	table := tableNamed(name)
	table.PartitionKeys, table.Parameters = nil, map[string]string{"table_type": "ICEBERG", metadataLocation: metadataFile}
	return table.New()
}

func pointsAt(metadataFile string) func(catalog.StoredTable) bool {
	return func(found catalog.StoredTable) bool { return found.IcebergMetadataFile() == metadataFile }
}

func anyEntry(context.Context, catalog.StoredTable) error { return nil }

func (f *fixture) iceberg() catalog.StoredTable {
	f.Helper()
	f.ok(f.other.RegisterTable(f.Context(), icebergEntry("events", "first"), pointsAt("first")))
	return f.read("events")
}

func (f *fixture) history() string { return f.read("events").IcebergMetadataFile() }

// engineCommits makes the commit "theirs", as an engine that takes no lock.
func (f *fixture) engineCommits() {
	f.Helper()
	was, err := f.other.Store().Table(f.Context(), events)
	f.ok(err)
	f.ok(f.other.Store().PutTable(f.Context(), was, withParameter(was.StoredTable, metadataLocation, f.history()+",theirs"), store.Put{}))
}

// appending returns a commit that is done once the history has its name.
func appending(name string) writer.Commit {
	next := func(_ context.Context, current catalog.StoredTable, _ writer.Guards) (*catalog.StoredTable, error) {
		history := current.IcebergMetadataFile()
		if slices.Contains(strings.Split(history, ","), name) {
			return nil, nil
		}
		return new(withParameter(current, metadataLocation, history+","+name)), nil
	}
	return writer.Commit{Table: events, Renamed: events, Next: next}
}

// noting has a commit list the guards that it is told of.
func noting(guards *[]writer.Guards, commit writer.Commit) writer.Commit {
	next := commit.Next
	commit.Next = func(ctx context.Context, current catalog.StoredTable, told writer.Guards) (*catalog.StoredTable, error) {
		*guards = slices.Compact(append(*guards, told))
		return next(ctx, current, told)
	}
	return commit
}

func newIcebergFixture(t *testing.T, options ...memory.Option) *fixture {
	t.Helper()
	f := newFixture(t, options...)
	f.iceberg()
	return f
}

func TestACommitIsToldItsGuards(t *testing.T) {
	for name, c := range map[string]struct {
		options []memory.Option
		want    writer.Guards
	}{
		"Hive 4":               {nil, writer.Guards{Lock: true, CompareAndSet: true}},
		"Hive 4 without locks": {[]memory.Option{memory.WithoutLocks()}, writer.Guards{CompareAndSet: true}},
		"Hive 3":               {[]memory.Option{memory.Like(memory.Hive31)}, writer.Guards{Lock: true}},
		"an old Hive 2":        {[]memory.Option{memory.Like(memory.Hive23), memory.WithoutCompareAndSet(), memory.WithoutLocks()}, writer.Guards{}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newIcebergFixture(t, c.options...)
			var guards []writer.Guards
			f.store.Inject("PutTable", memory.Meanwhile(func() {
				f.equal("whether the write is under a lock", f.store.IsLocked(events), c.want.Lock)
			}))
			f.ok(f.w.CommitTable(f.ctx, noting(&guards, appending("ours"))))
			f.equal("the guards", guards, []writer.Guards{c.want})
		})
	}
}

func TestACommitUndoesNoOtherCommit(t *testing.T) {
	for name, fault := range map[string]memory.Fault{
		"in a conflict":                    {},
		"after a lost request":             memory.LoseRequest,
		"after its SQL database's refusal": memory.Refuse,
	} {
		t.Run(name, func(t *testing.T) {
			f := newIcebergFixture(t)
			fault.Before = func() { f.engineCommits() }
			f.store.Inject("PutTable", fault)
			f.ok(f.w.CommitTable(f.ctx, appending("ours")))
			f.equal("the commits", f.history(), "first,theirs,ours")
		})
	}
}

func TestACommitThatAnEngineHasBuiltOnIsNotMadeTwice(t *testing.T) {
	f := newIcebergFixture(t)
	f.store.Inject("PutTable", memory.Fault{Err: store.ErrLost, After: func() { f.engineCommits() }})
	f.ok(f.w.CommitTable(f.ctx, appending("ours")))
	f.equal("the commits", f.history(), "first,ours,theirs")
}

func TestACommitIsToldWhenTheServerCannotCompare(t *testing.T) {
	f := newIcebergFixture(t)
	var guards []writer.Guards
	f.store.Inject("PutTable", memory.RefuseWith(store.ErrCannotCompare))
	f.ok(f.w.CommitTable(f.ctx, noting(&guards, appending("ours"))))
	f.equal("the guards", guards, []writer.Guards{{Lock: true, CompareAndSet: true}, {Lock: true}})
}

func TestACommitWithoutItsLockWritesNothing(t *testing.T) {
	t.Run("another client has it", func(t *testing.T) {
		f := newIcebergFixture(t)
		f.ok(errorOf(f.store.Other().Lock(f.ctx, events, store.LockTimes{})))
		commit := appending("ours")
		commit.Times.Wait = time.Nanosecond
		f.says(f.w.CommitTable(f.ctx, commit), "still locked")
		f.says(f.w.UnregisterTable(f.ctx, events, commit.Times, anyEntry), "still locked")
		f.wrote()
	})
	t.Run("the server has ended it", func(t *testing.T) {
		f := newIcebergFixture(t)
		f.store.Inject("Table", memory.Meanwhile(f.store.EndLocks))
		f.says(f.w.CommitTable(f.ctx, appending("ours")), "ended the lock")
		f.wrote()
	})
}

func TestALockThatIsLeftIsReported(t *testing.T) {
	f := newIcebergFixture(t)
	f.store.Inject("Release", memory.Unreachable, memory.Unreachable)
	err := f.w.CommitTable(f.ctx, appending("ours"))
	if _, left := errors.AsType[*writer.LockLeftError](err); !left || !errors.Is(err, store.ErrUnreachable) {
		t.Errorf("got the error %v, want one about a lock that is left", err)
	}
	f.says(err, "the change was made")

	f.store.EndLocks()
	f.store.Inject("PutTable", memory.Refuse)
	err = f.w.CommitTable(f.ctx, appending("second"))
	if _, left := errors.AsType[*writer.LockLeftError](err); left || !errors.Is(err, store.ErrRefused) || !errors.Is(err, store.ErrUnreachable) {
		t.Errorf("got the error %v, want both failures, and no word that the change is made", err)
	}
}

// The new column puts a boolean where a string was, which the server refuses.
func TestACommitGetsItsColumnsPastTheTypeCheckUnderBothNames(t *testing.T) {
	f := newIcebergFixture(t, memory.Like(memory.Hive23))
	clicks, wanted := key("clicks"), columns("id int", "flag boolean", "note string")
	commit := writer.Commit{Table: events, Renamed: clicks}
	commit.Next = func(_ context.Context, current catalog.StoredTable, _ writer.Guards) (*catalog.StoredTable, error) {
		f.equal("the locks", []bool{f.store.IsLocked(events), f.store.IsLocked(clicks)}, []bool{true, true})
		if slices.Equal(current.Columns, wanted) {
			return nil, nil
		}
		current.Name, current.Columns = clicks.Table, wanted
		return &current, nil
	}
	f.ok(f.w.CommitTable(f.ctx, commit))
	f.wrote("PutTable sales.events", "PutTable sales.events", "PutTable sales.clicks")
	f.equal("the columns", f.read("clicks").Columns, wanted)
	f.equal("the locks afterwards", []bool{f.store.IsLocked(events), f.store.IsLocked(clicks)}, []bool{false, false})
}

func TestAnotherClientsEntryIsNotTakenForOurs(t *testing.T) {
	f := newFixture(t)
	f.store.Inject("AddTable", memory.Fault{Undone: true, Err: store.ErrLost, After: func() { f.iceberg() }})
	f.says(f.w.RegisterTable(f.ctx, icebergEntry("events", "ours"), pointsAt("ours")), store.ErrExists.Error())
	f.equal("the commits", f.history(), "first")
}

func TestAnEntryIsRemovedOnlyIfThatIsDecidedUnderItsLock(t *testing.T) {
	f := newIcebergFixture(t)
	hasRows := errors.New("the table has rows")
	f.failed(f.w.UnregisterTable(f.ctx, events, store.LockTimes{}, func(context.Context, catalog.StoredTable) error {
		f.equal("whether the table is locked", f.store.IsLocked(events), true)
		return hasRows
	}), hasRows)
	f.wrote()
}
