// Package lifecycletest runs the operations of the catalog's resources as Terraform would, on a store in memory.
// It needs no server, no provider and no Terraform.
package lifecycletest

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/storage"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/store/memory"
	"terraform-provider-metastore/internal/writer"
)

// A World is one test's metastore, directory, configuration and state. The metastore starts with the empty database db.
type World struct {
	T *testing.T
	// Store is the provider's client, and Other is another client of the same metastore.
	Store *memory.Store
	Other *writer.Writer
	// Files, Engines, Catalog and Unresolved are the provider's settings.
	Files      lifecycle.Files
	Engines    engines.Listed
	Catalog    string
	Unresolved bool
	// ExposesSecrets makes the connection one that others could read.
	ExposesSecrets bool
	// DestroysLast has an apply destroy the resources that have left the configuration after its other changes, and not before.
	DestroysLast bool

	// client, if set, takes the place of Store, and writes counts what it has written.
	client store.Store
	writes func() int

	dir       string
	resources []resource
}

// NewWorld also lets the test run in parallel with others.
func NewWorld(t *testing.T, options ...memory.Option) *World {
	t.Helper()
	t.Parallel()
	return NewSerialWorld(t, options...)
}

// NewSerialWorld is [NewWorld] for a test that must keep its place among others, or that has several worlds.
func NewSerialWorld(t *testing.T, options ...memory.Option) *World {
	t.Helper()
	w := &World{T: t, Catalog: "hive", Files: lifecycle.Files{Store: storage.New(storage.Config{})}, dir: t.TempDir()}
	w.Store = memory.New(append(options, memory.OnDisk(w.dir))...)
	w.Other = writer.New(w.Store.Other())
	w.MakeDatabase("db")
	return w
}

// NewWorldOn is [NewWorld] on another store than that in memory, which both clients find empty. The world's Store is nil.
func NewWorldOn(t *testing.T, client, other store.Store, writes func() int) *World {
	t.Helper()
	t.Parallel()
	w := &World{T: t, Other: writer.New(other), Files: lifecycle.Files{Store: storage.New(storage.Config{})}, client: client, writes: writes, dir: t.TempDir()}
	_, err := w.Other.CreateDatabase(t.Context(), catalog.Database{Name: "db", Location: w.Location("db")})
	w.Must(err)
	return w
}

// Elsewhere returns an empty configuration and state for the same metastore and directory, with a client of its own.
func (w *World) Elsewhere() *World {
	return &World{T: w.T, Store: w.Store.Other(), Other: w.Other, Files: w.Files, Engines: w.Engines, Catalog: w.Catalog, dir: w.dir}
}

// Must ends the test if there is an error.
func (w *World) Must(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

// inCatalog is a store under another catalog's name, and behind some connection.
type inCatalog struct {
	*memory.Store
	name           string
	exposesSecrets bool
}

func (c inCatalog) Server(ctx context.Context) (catalog.Server, error) {
	server, err := c.Store.Server(ctx)
	server.ExposesSecrets = c.exposesSecrets
	return server, err
}

func (c inCatalog) Catalog(ctx context.Context) (string, error) {
	_, err := c.Store.Catalog(ctx)
	return c.name, err
}

// Session starts the provider anew.
func (w *World) Session() *lifecycle.Session {
	client := w.client
	if client == nil {
		client = inCatalog{w.Store, w.Catalog, w.ExposesSecrets}
	}
	session := lifecycle.NewSessionOn(client, w.Files)
	if w.Unresolved {
		session = lifecycle.NewSession(func(context.Context) (*writer.Writer, error) { return nil, lifecycle.ErrUnresolved }, w.Files)
	}
	session.ListEngines(w.Engines)
	return session
}

// CutOffAt gives the provider's next call of a method a fault, and makes the metastore unreachable from then on.
func (w *World) CutOffAt(method string, fault memory.Fault) {
	var cut atomic.Bool
	w.Store.Hook(func(call memory.Call) memory.Fault {
		if cut.Load() {
			return memory.Unreachable
		}
		if call.Method != method {
			return memory.Fault{}
		}
		cut.Store(true)
		return fault
	})
}

// Refuse has the metastore refuse all the provider's calls of a method or, if ids are given, those about these objects.
func (w *World) Refuse(method string, ids ...string) {
	w.Store.Hook(func(call memory.Call) memory.Fault {
		if call.Method == method && (len(ids) == 0 || slices.Contains(ids, ddl.IDOf(call.Key))) {
			return memory.Refuse
		}
		return memory.Fault{}
	})
}

// Mend ends the faults of CutOffAt and Refuse, and lets the locks expire that the provider could not release.
func (w *World) Mend() {
	w.Store.Hook(nil)
	w.Store.EndLocks()
}

// Path returns the path of a file or directory in the test's own directory.
func (w *World) Path(relative string) string { return filepath.Join(w.dir, relative) }

// Location is Path as a metastore spells it.
func (w *World) Location(relative string) string { return "file:" + filepath.ToSlash(w.Path(relative)) }

// WriteFile also makes the file's directory.
func (w *World) WriteFile(relative, content string) {
	w.T.Helper()
	w.Must(os.MkdirAll(filepath.Dir(w.Path(relative)), 0o750))
	w.Must(os.WriteFile(w.Path(relative), []byte(content), 0o600))
}

// MakeDatabase is another client's create.
func (w *World) MakeDatabase(name string) {
	w.T.Helper()
	_, err := w.Other.CreateDatabase(w.T.Context(), catalog.Database{Name: name})
	w.Must(err)
}

// MakeTable is another client's create of what [TableConfig] declares.
func (w *World) MakeTable(id string, partitionKeys ...string) {
	w.T.Helper()
	declared := TableConfig(id, partitionKeys...).Declared()
	declared.Storage, _ = catalog.StorageOf("parquet")
	_, err := w.Other.CreateTable(w.T.Context(), declared)
	w.Must(err)
}

// Drop is another client's drop of a database, table, view or function.
func (w *World) Drop(id string) {
	w.T.Helper()
	switch ctx, key := w.T.Context(), ddl.KeyOf(id); {
	case key.Function != "":
		w.Must(w.Other.DropFunction(ctx, key, catalog.Origin{}))
	case key.Table != "":
		w.Must(w.Other.DropTable(ctx, catalog.TableDrop{Table: key, View: w.Table(id).IsView(), Force: true}))
	default:
		w.Must(w.Other.DropDatabase(ctx, id, catalog.Origin{}))
	}
}

// MakeAnew has another client drop an object and create its like, and returns the origin of the new one.
func (w *World) MakeAnew(id string) catalog.Origin {
	w.T.Helper()
	switch ctx, key := w.T.Context(), ddl.KeyOf(id); {
	case key.Function != "":
		old := w.Function(id)
		w.Drop(id)
		_, err := w.Other.CreateFunction(ctx, old)
		w.Must(err)
	case key.Table != "":
		old := w.Table(id)
		w.Drop(id)
		w.Must(w.Other.Store().AddTable(ctx, old))
	default:
		w.Drop(id)
		w.MakeDatabase(id)
	}
	return w.Origin(id)
}

// AlterTable is another client's change of a table's entry.
func (w *World) AlterTable(id string, edit func(*catalog.StoredTable)) {
	w.T.Helper()
	was, err := w.Other.Store().Table(w.T.Context(), ddl.KeyOf(id))
	w.Must(err)
	now := w.Table(id)
	edit(&now)
	w.Must(w.Other.Store().PutTable(w.T.Context(), was, now, store.Put{}))
}

// AddPartitions has another client add partitions, such as "day=1", in their default directories.
func (w *World) AddPartitions(table string, names ...string) {
	w.T.Helper()
	for _, name := range names {
		w.AddPartitionAt(table, name, "")
	}
}

// AddPartitionAt has another client add a partition at a location.
func (w *World) AddPartitionAt(table, name, location string) {
	w.T.Helper()
	stored, err := w.Other.Store().Table(w.T.Context(), ddl.KeyOf(table))
	w.Must(err)
	_, value, _ := strings.Cut(name, "=")
	w.Must(w.Other.Store().AddPartitions(w.T.Context(), stored, []catalog.Partition{{Values: []string{value}, Location: location}}))
}

// AlterPartition is another client's change of a partition.
func (w *World) AlterPartition(table, name string, edit func(*catalog.StoredPartition)) {
	w.T.Helper()
	found, err := w.Other.Store().Partitions(w.T.Context(), ddl.KeyOf(table), []string{name})
	w.Must(err)
	edit(&found[0].StoredPartition)
	w.Must(w.Other.Store().PutPartitions(w.T.Context(), ddl.KeyOf(table), found))
}

// DropPartitions is another client's drop.
func (w *World) DropPartitions(table string, names ...string) {
	w.T.Helper()
	w.Must(w.Other.Store().RemovePartitions(w.T.Context(), ddl.KeyOf(table), names))
}

// MetadataPath returns the path of an Iceberg table's current metadata file.
func (w *World) MetadataPath(table string) string {
	w.T.Helper()
	return filepath.FromSlash(strings.TrimPrefix(w.Table(table).IcebergMetadataFile(), "file:"))
}

// AddSnapshot makes an Iceberg table one that an engine has written to.
func (w *World) AddSnapshot(table string) {
	w.T.Helper()
	path := w.MetadataPath(table)
	content, err := os.ReadFile(path)
	w.Must(err)
	var metadata map[string]json.RawMessage
	w.Must(json.Unmarshal(content, &metadata))
	metadata["current-snapshot-id"] = []byte("1")
	metadata["snapshots"] = []byte(`[{"snapshot-id": 1, "timestamp-ms": 1, "manifest-list": "list.avro", "summary": {"operation": "append"}}]`)
	content, err = json.Marshal(metadata)
	w.Must(err)
	w.Must(os.WriteFile(path, content, 0o600))
}
