package writer_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/store/memory"
	"terraform-provider-metastore/internal/writer"
)

// An operation needs one write. Each is given every fault, on the server that newFaultFixture prepares.
type operation struct {
	name string
	// method is the store's that writes.
	method string
	run    func(*fixture) error
	// isDone asks the other client.
	isDone func(*fixture) bool
}

func newFaultFixture(t *testing.T) *fixture {
	t.Helper()
	f := newFixture(t, memory.Retries(retries))
	f.database("empty")
	f.create(trips)
	f.addPartitions(trips, "day=1")
	f.create(tableNamed("keyed"))
	f.constrain("keyed", primaryKey)
	f.function(mask)
	f.iceberg()
	return f
}

const retries = 2

func (f *fixture) has(key catalog.Key) bool {
	f.Helper()
	var err error
	switch {
	case key.Table != "":
		_, err = f.other.Table(f.Context(), key.Database, key.Table)
	case key.Function != "":
		_, err = f.other.Function(f.Context(), key.Database, key.Function)
	default:
		_, err = f.other.Database(f.Context(), key.Database)
	}
	f.ok(store.IgnoreNotFound(err))
	return err == nil
}

func having(key catalog.Key) func(*fixture) bool { return func(f *fixture) bool { return f.has(key) } }

func lacking(key catalog.Key) func(*fixture) bool {
	return func(f *fixture) bool { return !f.has(key) }
}

func updateTrips(edit func(*catalog.Table)) func(*fixture) error {
	return func(f *fixture) error {
		return errorOf(f.w.UpdateTable(f.ctx, changing(trips, f.read("trips").Origin, edit)))
	}
}

func updateMask(edit func(*catalog.Function)) func(*fixture) error {
	return func(f *fixture) error {
		return errorOf(f.w.UpdateFunction(f.ctx, changingFunction(catalog.Origin{}, edit)))
	}
}

func changePartition(name string, change catalog.PartitionChange) func(*fixture) error {
	edit := catalog.PartitionEdit{Table: trips.Key(), Changes: map[string]catalog.PartitionChange{name: change}}
	return func(f *fixture) error { return errorOf(f.w.ChangePartitions(f.ctx, edit)) }
}

var operations = []operation{
	{
		"create a database", "AddDatabase",
		func(f *fixture) error { return errorOf(f.w.CreateDatabase(f.ctx, catalog.Database{Name: "Web"})) },
		having(catalog.DatabaseKey("web")),
	},
	{
		"update a database", "PutDatabase",
		func(f *fixture) error {
			return errorOf(f.w.UpdateDatabase(f.ctx, commenting("sales", catalog.Origin{})))
		},
		func(f *fixture) bool {
			stored, _ := f.other.Database(f.Context(), "sales")
			return stored.Comment == "new"
		},
	},
	{
		"drop a database", "RemoveDatabase",
		func(f *fixture) error { return f.w.DropDatabase(f.ctx, "empty", catalog.Origin{}) },
		lacking(catalog.DatabaseKey("empty")),
	},
	{"create a table", "AddTable", func(f *fixture) error { return errorOf(f.w.CreateTable(f.ctx, tableNamed("Rides"))) }, having(key("rides"))},
	{"update a table", "PutTable", updateTrips(newComment), func(f *fixture) bool { return f.read("trips").Comment == "new" }},
	{"add a column", "PutTable", updateTrips(newColumn), func(f *fixture) bool { return len(f.read("trips").Columns) == 3 }},
	{"rename a table", "PutTable", updateTrips(newName), having(key("rides"))},
	{
		"drop a table", "RemoveTable",
		func(f *fixture) error { return f.w.DropTable(f.ctx, catalog.TableDrop{Table: key("keyed")}) },
		lacking(key("keyed")),
	},
	{
		"add a partition", "AddPartitions", changePartition("day=2", catalog.PartitionChange{After: partitionNamed("day=2")}),
		func(f *fixture) bool { return len(f.partitions("trips")) == 2 },
	},
	{
		"move a partition", "PutPartitions", changePartition("day=1", moving("day=1")),
		func(f *fixture) bool { return f.partitions("trips")["day=1"].Location == "file:/moved" },
	},
	{
		"drop a partition", "RemovePartitions", changePartition("day=1", dropping("day=1")),
		func(f *fixture) bool { return len(f.partitions("trips")) == 0 },
	},
	{
		"create a function", "AddFunction",
		func(f *fixture) error {
			return errorOf(f.w.CreateFunction(f.ctx, catalog.Function{Database: "sales", Name: "Hash", Class: "Hash"}))
		},
		having(catalog.FunctionKey("sales", "hash")),
	},
	{
		"update a function", "PutFunction", updateMask(func(m *catalog.Function) { m.Class = "Other" }),
		func(f *fixture) bool { return f.mask().Class == "Other" },
	},
	{"rename a function", "PutFunction", updateMask(func(m *catalog.Function) { m.Name = "hide" }), having(catalog.FunctionKey("sales", "hide"))},
	{
		"drop a function", "RemoveFunction",
		func(f *fixture) error { return f.w.DropFunction(f.ctx, mask.Key(), catalog.Origin{}) },
		lacking(mask.Key()),
	},
	{
		"add a constraint", "AddConstraint",
		func(f *fixture) error {
			return f.w.AddConstraints(f.ctx, key("trips"), []catalog.Constraint{primaryKey})
		},
		func(f *fixture) bool { return len(f.constraints("trips")) == 1 },
	},
	{
		"drop a constraint", "RemoveConstraint",
		func(f *fixture) error {
			return f.w.DropConstraints(f.ctx, key("keyed"), []catalog.Constraint{primaryKey})
		},
		func(f *fixture) bool { return len(f.constraints("keyed")) == 0 },
	},
	{
		"register an Iceberg table", "AddTable",
		func(f *fixture) error {
			return f.w.RegisterTable(f.ctx, icebergEntry("clicks", "0.json"), pointsAt("0.json"))
		},
		having(key("clicks")),
	},
	{
		"commit to an Iceberg table", "PutTable", func(f *fixture) error { return f.w.CommitTable(f.ctx, appending("ours")) },
		func(f *fixture) bool { return f.history() == "first,ours" },
	},
	{
		"unregister an Iceberg table", "RemoveTable",
		func(f *fixture) error { return f.w.UnregisterTable(f.ctx, events, store.LockTimes{}, anyEntry) },
		lacking(events),
	},
}

func forEachOperation(t *testing.T, test func(*fixture, operation)) {
	t.Helper()
	for _, op := range operations {
		t.Run(op.name, func(t *testing.T) {
			f := newFaultFixture(t)
			f.equal("whether it is done before the test", op.isDone(f), false)
			test(f, op)
			f.equal("whether a lock is left", f.store.IsLocked(events), false)
		})
	}
}

// ended requires the server's state, and how many writes were sent, all by the operation's own method.
func (f *fixture) ended(op operation, isDone bool, writes int) {
	f.Helper()
	f.equal("whether it is done", op.isDone(f), isDone)
	var methods []string
	for _, call := range f.store.Calls() {
		if call.Writes {
			methods = append(methods, call.Method)
		}
	}
	f.equal("the writes", methods, slices.Repeat([]string{op.method}, writes))
}

// always gives every call of a method a fault.
func (f *fixture) always(method string, fault memory.Fault) {
	f.store.Hook(func(call memory.Call) memory.Fault {
		if call.Method == method {
			return fault
		}
		return memory.Fault{}
	})
}

func TestAnOperationWritesOnce(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		f.ok(op.run(f))
		f.ended(op, true, 1)
	})
}

func TestALostRequestIsSentAgain(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		f.store.Inject(op.method, memory.LoseRequest, memory.LoseRequest)
		f.ok(op.run(f))
		f.ended(op, true, 3)
	})
}

func TestAWriteWhoseAnswerIsLostIsNotSentAgain(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		f.store.Inject(op.method, memory.LoseAnswer)
		f.ok(op.run(f))
		f.ended(op, true, 1)
	})
}

func TestLostRequestsEndUnconfirmed(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		f.always(op.method, memory.LoseRequest)
		err := op.run(f)
		f.unconfirmed(err)
		f.equal("whether the cause is kept", errors.Is(err, store.ErrLost), true)
		f.ended(op, false, retries+2)
	})
}

func TestAnIgnoredWriteIsNoSuccess(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		f.always(op.method, memory.Ignore)
		f.unconfirmed(op.run(f), "reading back shows a difference")
		writes := 1
		if op.name == "commit to an Iceberg table" {
			writes = 3 // It may need more writes to complete its columns.
		}
		f.ended(op, false, writes)
	})
}

func TestARefusalIsReportedAsItIs(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		f.always(op.method, memory.Refuse)
		f.failed(op.run(f), memory.Refuse.Err)
		writes := 1
		if op.name == "drop a table" {
			writes = 2 // It is tried once more, alone.
		}
		f.ended(op, false, writes)
	})
}

func TestAWriteThatWasNotSentLeavesNoDoubt(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		f.store.Inject(op.method, memory.Unreachable)
		f.failed(op.run(f), store.ErrUnreachable)
		f.ended(op, false, 1)
	})
}

func TestARefusalAfterALostRequestIsUnconfirmed(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		f.store.Inject(op.method, memory.LoseRequest, memory.Refuse)
		f.unconfirmed(op.run(f), memory.Refuse.Err.Error())
		f.ended(op, false, 2)
	})
}

func TestAConflictIsTriedAgain(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		f.store.Inject(op.method, memory.RefuseWith(store.ErrConflict))
		f.ok(op.run(f))
		f.ended(op, true, 2)
	})
}

func TestEndlessConflictsEnd(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		f.always(op.method, memory.RefuseWith(store.ErrConflict))
		f.failed(op.run(f), store.ErrConflict)
		f.equal("whether it is done", op.isDone(f), false)
	})
}

// TestNoFailedReadPassesForAnAnswer fails each call of each operation in turn. A failure before the write
// stops the write, and one after it leaves the write unconfirmed.
func TestNoFailedReadPassesForAnAnswer(t *testing.T) {
	forEachOperation(t, func(whole *fixture, op operation) {
		whole.ok(op.run(whole))
		calls := whole.store.Calls()
		write := slices.IndexFunc(calls, func(call memory.Call) bool { return call.Writes })
		for i, call := range calls {
			if call.Writes || call.Method == "Release" {
				continue
			}
			whole.Run(call.Method, func(t *testing.T) {
				f := newFaultFixture(t)
				f.store.Hook(func(memory.Call) memory.Fault {
					if len(f.store.Calls()) == i+1 {
						return memory.Unreachable
					}
					return memory.Fault{}
				})
				err := op.run(f)
				if i < write {
					f.failed(err, store.ErrUnreachable)
					f.ended(op, false, 0)
				} else {
					f.unconfirmed(err, memory.Unreachable.Err.Error())
					f.ended(op, true, 1)
				}
			})
		}
	})
}

func TestAnInterruptedWriteIsStillReadBack(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		f.store.Inject(op.method, memory.Fault{Before: f.interruptible(), Err: store.ErrLost})
		f.ok(op.run(f))
		f.ended(op, true, 1)
	})
}

func TestAnInterruptionStartsNoFurtherWrite(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		f.store.Inject(op.method, memory.Fault{Before: f.interruptible(), Undone: true, Err: store.ErrLost})
		f.unconfirmed(op.run(f), context.Canceled.Error())
		f.ended(op, false, 1)
	})
}

// A request that was given up for lost can arrive between the read that misses it and the second request.
func TestALateArrivalCountsAsTheWrite(t *testing.T) {
	forEachOperation(t, func(f *fixture, op operation) {
		late := *f
		late.w = writer.New(withoutLocks{f.store.Other()})
		f.store.Inject(op.method, memory.LoseRequest, memory.Meanwhile(func() { f.ok(op.run(&late)) }))
		err := op.run(f)
		if slices.Contains([]string{"rename a table", "rename a function", "add a constraint", "drop a constraint"}, op.name) {
			f.unconfirmed(err) // The refusal of the second request has no class that says that the work is done.
		} else {
			f.ok(err)
		}
		f.ended(op, true, 2)
	})
}

type withoutLocks struct{ *memory.Store }

func (withoutLocks) CanLock(context.Context, catalog.Key) (bool, error) { return false, nil }

type withoutOptionalCalls struct{ store.Store }

type explaining struct{ store.Store }

func (explaining) ExplainDifference(written any) string {
	table, _ := written.(catalog.StoredTable)
	return "The server dislikes the comment " + table.Comment
}

func TestTheStoreMayExplainADifference(t *testing.T) {
	f := newFaultFixture(t)
	f.w = writer.New(explaining{f.store})
	f.store.Inject("PutTable", memory.Ignore)
	f.unconfirmed(updateTrips(newComment)(f), "a difference in: comment", "The server dislikes the comment new")
}
