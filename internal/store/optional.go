package store

import (
	"context"
	"time"

	"terraform-provider-metastore/internal/catalog"
)

// Constraints are the calls of a store whose server lists any [catalog.Server.ConstraintKinds]. They take only those kinds.
type Constraints interface {
	// Constraints returns those of one kind that a table states, in order of their names.
	// No server lists a foreign key that refers to anything but a primary key.
	Constraints(ctx context.Context, table catalog.Key, kind catalog.ConstraintKind) ([]catalog.BoundConstraint, error)
	// ReferringKeys returns the foreign keys that refer to a table, from any database and from itself.
	ReferringKeys(ctx context.Context, table catalog.Key) ([]catalog.BoundConstraint, error)
	// AddConstraint takes those that the server [catalog.Server.CanAdd], and chooses a name for one that has none.
	AddConstraint(ctx context.Context, constraint catalog.BoundConstraint) error
	// RemoveConstraint goes by the table and the name.
	RemoveConstraint(ctx context.Context, constraint catalog.BoundConstraint) error
}

// Locks are the calls of a store that may have the locks which Iceberg's clients take for a commit.
type Locks interface {
	// CanLock reports whether the server is seen to have locks. False does not prove that it has none.
	CanLock(ctx context.Context, table catalog.Key) (bool, error)
	// Lock waits for a table's exclusive lock, and keeps it alive until it is released. The table need not exist.
	Lock(ctx context.Context, table catalog.Key, times LockTimes) (Lock, error)
}

// LockTimes says how patient a lock is. A zero stands for the default.
type LockTimes struct {
	// Wait is how long to queue behind others: 3 minutes, as in Iceberg's own client.
	Wait time.Duration
	// Heartbeat is the time between signs of life: 10 seconds, where a server by default allows 300.
	Heartbeat time.Duration
}

// A Lock keeps other writers that lock from a table.
type Lock interface {
	// Confirm renews the lock, and fails if the server has ended it.
	Confirm(ctx context.Context) error
	// Release ends the lock, even if ctx is cancelled.
	Release(ctx context.Context) error
}

// Catalogs is the call of a store whose server may have several catalogs.
type Catalogs interface {
	CatalogNames(ctx context.Context) ([]string, error)
}

// SharedReads is the call of a store that can serve concurrent reads of single tables with fewer calls.
type SharedReads interface {
	// SharedTable is [Tables.Table] for a table that will not be written. It may wait a little for other reads,
	// but its result is never older than the call.
	SharedTable(ctx context.Context, key catalog.Key) (catalog.StoredTable, error)
}

// ReadTable reads a table that will not be written, in the cheapest way that the store has.
func ReadTable(ctx context.Context, from Tables, key catalog.Key) (catalog.StoredTable, error) {
	if shared, offered := from.(SharedReads); offered {
		return shared.SharedTable(ctx, key)
	}
	found, err := from.Table(ctx, key)
	return found.StoredTable, err
}

// PlanReads is the call of a store whose listings are dear, and hold whole objects.
type PlanReads interface {
	// ForPlan returns a store for the reads of one plan, with the same optional calls. It lists nothing twice, and
	// answers from what it has listed, so a result may be as old as the plan. It fails every write.
	ForPlan() Store
}

// PartitionIndexes is the call of a store whose server keeps indexes of partitions. They survive a put of their table.
type PartitionIndexes interface {
	// PartitionIndexes returns those of a table that are in use or being made, in order of their names.
	PartitionIndexes(ctx context.Context, table catalog.Key) ([]catalog.PartitionIndex, error)
}

// Explainer is the call of a store that knows why its server may hold something other than it was given.
type Explainer interface {
	// ExplainDifference returns the likely cause, or "". It is given what was written: a catalog.Database,
	// StoredTable, Function or BoundConstraint, or a slice of catalog.StoredPartition.
	ExplainDifference(written any) string
}
