// Package store is the interface between the provider and a catalog that holds its objects.
//
// A store does what it is asked in one call, and checks nothing that its server does not. The guards,
// the reading back and the batches are in package writer, once for all stores. Package storetest
// holds every store to the comments here.
package store

import (
	"context"
	"time"

	"terraform-provider-metastore/internal/catalog"
)

// A Store is safe for concurrent use.
//
// It takes names in any letter case, and stores and returns them in lower case. Its listings are sorted, and those
// of a missing database or table are empty or fail with a refusal. It never deletes or moves a file, unless the
// table is one for which [catalog.StoredTable.RenameMovesFiles]. It never repeats a write that may have arrived.
// Its errors are in the classes of errors.go.
type Store interface {
	Facts
	Databases
	Tables
	Partitions
	Functions
}

// Facts are what a store says of itself. None changes during a run.
type Facts interface {
	// Server has the abilities and the limits.
	Server(ctx context.Context) (catalog.Server, error)
	// Catalog names the catalog that the store works in, also where that is the default.
	Catalog(ctx context.Context) (string, error)
	// Warehouse says where objects without a location go.
	Warehouse(ctx context.Context) (catalog.Warehouse, error)
	// PartitionsPerCall is the most partitions that one call may name.
	PartitionsPerCall(ctx context.Context) (int, error)
	Options() Options
}

// Options say how a store is to be used. They are known without a connection.
type Options struct {
	// User owns what is created without an owner.
	User string
	// Parallelism is how many calls can be in flight at once.
	Parallelism int
	// TablesPerCall is the most tables that one call of Tables may name.
	TablesPerCall int
	// Retries is how often a lost write is sent again, after one more try that is always made.
	Retries int
	// FirstPause is the wait before a write is sent again. Later waits are multiples of it.
	FirstPause time.Duration
	// StaleFor is how long after a write a read may still show the object as it was before.
	StaleFor time.Duration
}

// A Handle is an object in the store's own form, which only that store looks into. An update is built
// on it, so that what the provider does not know of the object survives.
type Handle any

// A Database is one as it was read.
type Database struct {
	catalog.Database
	Handle Handle
}

// A Table is a table or view as it was read.
type Table struct {
	catalog.StoredTable
	Handle Handle
}

// A Partition is one as it was read.
type Partition struct {
	catalog.StoredPartition
	Handle Handle
}

// A Function is one as it was read.
type Function struct {
	catalog.Function
	Handle Handle
}

// Databases are the calls about databases.
type Databases interface {
	DatabaseNames(ctx context.Context) ([]string, error)
	// Database fails with ErrNotFound if there is none.
	Database(ctx context.Context, name string) (Database, error)
	// AddDatabase fails with ErrExists rather than overwrite. The store chooses a location where none is given,
	// unless its server [catalog.Server.LacksDefaultLocations].
	AddDatabase(ctx context.Context, fresh catalog.Database) error
	// PutDatabase keeps the name. Without [catalog.Server.AltersDatabases] it ignores the comment and the location.
	// It clears a comment only with [catalog.Server.ClearsDatabaseComments].
	PutDatabase(ctx context.Context, was Database, now catalog.Database) error
	// RemoveDatabase is for a database that was just seen to be empty. It is refused if there is none
	// or, unless the server [catalog.Server.DropsDatabaseContents], if it has a table.
	RemoveDatabase(ctx context.Context, name string) error
}

// Tables are the calls about tables and views.
type Tables interface {
	TableNames(ctx context.Context, database string) ([]string, error)
	// Table fails with ErrNotFound if there is none, and only then.
	Table(ctx context.Context, key catalog.Key) (Table, error)
	// Tables returns, in any order, those of the named tables that it can show. That one is left out does not prove it gone.
	Tables(ctx context.Context, database string, names []string) ([]catalog.StoredTable, error)
	// AddTable fails with ErrExists rather than overwrite, and is refused if the database is missing.
	// The store gives the table its origin, and a location if it is no view and has none. That takes a database with a location.
	AddTable(ctx context.Context, fresh catalog.StoredTable) error
	// ComparesAndSets reports whether PutTable can keep its condition. The table is any that exists.
	ComparesAndSets(ctx context.Context, table Table) (bool, error)
	// PutTable replaces a table. Under a new name it keeps its origin, location, partitions and constraints,
	// and is refused if that name is taken, or if the server [catalog.Server.LacksRenames].
	//
	// A store that compares and sets fails with ErrConflict if the table's [catalog.StoredTable.VersionParameter]
	// is no longer that of was or, where the server [catalog.Server.VersionsTables], after any other write.
	// Every put advances the parameter [catalog.DDLTimeParameter], but gives none to Glue's entry of an Iceberg table.
	//
	// A put that changes the columns of a table with constraints may be refused, or may strand them.
	PutTable(ctx context.Context, was Table, now catalog.StoredTable, how Put) error
	// RemoveTable takes the table's partitions and constraints with it. It fails with ErrNotFound if there is none.
	RemoveTable(ctx context.Context, was Table) error
}

// Put has the options of PutTable.
type Put struct {
	// Cascade gives the table's partitions its columns. It does not go with a new name, or with [catalog.Server.LacksCascade].
	Cascade bool
	// Unconditional writes whatever the table has become since it was read.
	Unconditional bool
	// RenamedColumns maps old names to new ones, so that what only the store knows of a column stays with it.
	RenamedColumns map[string]string
}

// Partitions are the calls about a table's partitions. Their names are those of
// [catalog.StoredTable.PartitionName], and are compared byte for byte. A write is made for all of its partitions
// or for none, unless the server [catalog.Server.SplitsBatches].
type Partitions interface {
	// PartitionNames lists at most limit names or, for AllPartitions, all.
	PartitionNames(ctx context.Context, table catalog.Key, limit int) ([]string, error)
	// Partitions returns, in any order, those of the named partitions that exist.
	Partitions(ctx context.Context, table catalog.Key, names []string) ([]Partition, error)
	// AddPartitions gives each the table's columns, format and serde parameters, its time of creation and,
	// if it has no location, the directory of its name in the table's. It leaves one that exists as it is.
	AddPartitions(ctx context.Context, table Table, fresh []catalog.Partition) error
	// PutPartitions takes partitions as they were read, with new fields but for their values.
	PutPartitions(ctx context.Context, table catalog.Key, changed []Partition) error
	// RemovePartitions passes over those that do not exist.
	RemovePartitions(ctx context.Context, table catalog.Key, names []string) error
}

// AllPartitions is the limit that is none.
const AllPartitions = -1

// Functions are the calls about functions.
type Functions interface {
	FunctionNames(ctx context.Context, database string) ([]string, error)
	// Function fails with ErrNotFound if there is none.
	Function(ctx context.Context, key catalog.Key) (Function, error)
	// AddFunction fails with ErrExists rather than overwrite. A function that is made again has the handle
	// of the removed one, and any other has none.
	AddFunction(ctx context.Context, fresh Function) error
	// PutFunction may rename, to a name that is free, unless the server [catalog.Server.LacksRenames].
	// Without [catalog.Server.AltersFunctionResources] it ignores the resources.
	PutFunction(ctx context.Context, was Function, now catalog.Function) error
	// RemoveFunction fails if there is none.
	RemoveFunction(ctx context.Context, key catalog.Key) error
}
