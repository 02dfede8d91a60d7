// Package memory is a store in maps, for tests. It behaves as a chosen release of Hive does, and package
// storetest holds it to that. A test can give any call a [Fault], and can list the calls that were made.
package memory

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hiverelease"
	"terraform-provider-metastore/internal/store"
)

// The releases that the contract is run on, here and on real servers. Hive12 stands for Hive 1.1 too, which passes it alike.
var (
	Hive12 = hiverelease.Release{Major: 1, Reported: "3.0"}
	Hive23 = hiverelease.Release{Major: 2, Reported: "3.0"}
	Hive31 = hiverelease.Release{Major: 3, Reported: "3.0"}
	Hive40 = hiverelease.Release{Major: 4, Reported: "4.0.1"}
	Hive41 = hiverelease.Release{Major: 4, Reported: "4.1.0"}
	Hive42 = hiverelease.Release{Major: 4, Reported: "4.2.0"}
)

// Releases has them all, by version.
var Releases = map[string]hiverelease.Release{
	"1.2.2": Hive12, "2.3.10": Hive23, "3.1.3": Hive31, "4.0.1": Hive40, "4.1.0": Hive41, "4.2.0": Hive42,
}

// A Store is one client of a server in memory. It is safe for concurrent use, and shares no value with its callers.
type Store struct {
	server *server

	mu       sync.Mutex // Guards the fields below.
	hook     func(Call) Fault
	injected map[string][]Fault
	calls    []Call
}

var (
	_ store.Store       = (*Store)(nil)
	_ store.Constraints = (*Store)(nil)
	_ store.Locks       = (*Store)(nil)
)

// A server is what all its clients share.
type server struct {
	release           hiverelease.Release
	abilities         catalog.Server
	warehouse         catalog.Warehouse
	options           store.Options
	partitionsPerCall int
	// disk is the local directory beneath which directories are really made, or "".
	disk                                 string
	lacksLocks, lacksComparison, stopped bool

	mu        sync.Mutex // Guards the fields below.
	now       int64      // In seconds since the epoch.
	serial    int64
	databases map[string]*database
	locks     map[catalog.Key]*lock
}

// An Option sets up the server.
type Option func(*server)

// Like chooses the release. The default is Hive 4.0.
func Like(release hiverelease.Release) Option { return func(s *server) { s.release = release } }

// OnDisk puts the warehouse in root/warehouse, and has the server make the directory of each new object whose
// location is beneath root. Without it the server never touches the disk, and its warehouse does not exist.
func OnDisk(root string) Option { return func(s *server) { s.disk = filepath.ToSlash(root) } }

// StoppedClock leaves the clock to [Store.Advance]. Otherwise every creation takes one second.
func StoppedClock() Option { return func(s *server) { s.stopped = true } }

// WithoutLocks is a server whose SQL schema lacks the tables for locks.
func WithoutLocks() Option { return func(s *server) { s.lacksLocks = true } }

// WithoutCompareAndSet is a Hive 2 before 2.3.10, which looks the same but ignores a condition.
func WithoutCompareAndSet() Option { return func(s *server) { s.lacksComparison = true } }

// BatchesOf sets the most tables, and the most partitions, that one call may name.
func BatchesOf(size int) Option {
	return func(s *server) { s.options.TablesPerCall, s.partitionsPerCall = size, size }
}

// Retries sets [store.Options.Retries]. The default is 2.
func Retries(count int) Option { return func(s *server) { s.options.Retries = count } }

// New starts a server that has only the database "default", and returns a client of it.
func New(options ...Option) *Store {
	s := &server{
		release:           Hive40,
		options:           store.Options{User: "terraform", Parallelism: 4, TablesPerCall: 100, Retries: 2},
		partitionsPerCall: 300,
		now:               time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC).Unix(),
		databases:         map[string]*database{},
		locks:             map[catalog.Key]*lock{},
	}
	for _, option := range options {
		option(s)
	}
	s.abilities = s.release.Server()
	s.warehouse = catalog.Warehouse{Server: s.abilities, Root: "file:/nonexistent/warehouse"}
	if s.disk != "" {
		s.warehouse.Root = qualified(s.disk + "/warehouse")
	}
	s.databases["default"] = s.newDatabase(catalog.Database{Name: "default", Owner: "public", Location: s.warehouse.Root})
	return &Store{server: s}
}

// Other returns another client of the same server, with faults and a list of calls of its own.
func (s *Store) Other() *Store { return &Store{server: s.server} }

// Advance moves the server's clock on, by whole seconds.
func (s *Store) Advance(by time.Duration) {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.now += int64(by / time.Second)
}

// timeOfCreation reads the clock for a new object.
func (s *server) timeOfCreation() int64 {
	if !s.stopped {
		s.now++
	}
	return s.now
}

// Server implements [store.Facts].
func (s *Store) Server(ctx context.Context) (catalog.Server, error) {
	return read(ctx, s, Call{Method: "Server"}, func() (catalog.Server, error) {
		abilities := s.server.abilities
		abilities.ConstraintKinds = slices.Clone(abilities.ConstraintKinds)
		return abilities, nil
	})
}

// Catalog implements [store.Facts].
func (s *Store) Catalog(ctx context.Context) (string, error) {
	return read(ctx, s, Call{Method: "Catalog"}, func() (string, error) { return "hive", nil })
}

// Warehouse implements [store.Facts].
func (s *Store) Warehouse(ctx context.Context) (catalog.Warehouse, error) {
	return read(ctx, s, Call{Method: "Warehouse"}, func() (catalog.Warehouse, error) { return s.server.warehouse, nil })
}

// PartitionsPerCall implements [store.Facts].
func (s *Store) PartitionsPerCall(ctx context.Context) (int, error) {
	return read(ctx, s, Call{Method: "PartitionsPerCall"}, func() (int, error) { return s.server.partitionsPerCall, nil })
}

// Options implements [store.Facts]. No pause is ever needed.
func (s *Store) Options() store.Options { return s.server.options }

func refused(format string, args ...any) error {
	return store.Classify(fmt.Errorf(format, args...), store.ErrRefused)
}

func notFound(key catalog.Key) error { return fmt.Errorf("%w: %s", store.ErrNotFound, key) }

func exists(key catalog.Key) error { return fmt.Errorf("%w: %s", store.ErrExists, key) }
