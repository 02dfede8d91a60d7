// Package storetest is the contract that every store passes: the comments of package store, and the abilities
// that the store's own [catalog.Server] states or denies. It runs on real servers and on the store in memory,
// which keeps that one true to them.
package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
)

// A Subject is a store under test. Other tests may share its server, since each case has databases of its own.
type Subject struct {
	Store store.Store
	// Directory is an empty one on the local disk, which the server can write in.
	Directory string
	// NextSecond returns once the server's clock is in a later second.
	NextSecond func()
	// Unknown is another client of the same server.
	Unknown UnknownFields
}

// UnknownFields sets and reads a field that the store does not show. With the name of a partition it means
// that partition of the table, and otherwise the object that the key names.
type UnknownFields interface {
	Mark(key catalog.Key, partition string) error
	IsMarked(key catalog.Key, partition string) (bool, error)
}

type contractCase struct {
	name string
	run  func(*fixture)
}

// Run holds a store to all of the contract but for locks. The cases run in turn.
func Run(t *testing.T, subject Subject) {
	t.Helper()
	server, err := subject.Store.Server(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	cases := slices.Concat(factCases, databaseCases, tableCases, putCases, partitionCases, functionCases, fileCases)
	if len(server.ConstraintKinds) > 0 {
		cases = append(cases, constraintCases...)
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			f := &fixture{T: t, Store: subject.Store, subject: subject, ctx: t.Context(), server: server}
			f.db = f.newDatabase()
			c.run(f)
		})
	}
}

// A fixture is one case's test, its store and a new database.
type fixture struct {
	*testing.T
	store.Store
	subject Subject
	ctx     context.Context
	server  catalog.Server
	db      string
}

func unusedName() string { return "contract_" + strings.ToLower(rand.Text()[:12]) }

func (f *fixture) newDatabase() string {
	f.Helper()
	fresh := catalog.Database{Name: unusedName()}
	if f.server.LacksDefaultLocations {
		fresh.Location = "file:" + filepath.ToSlash(filepath.Join(f.subject.Directory, fresh.Name+".db"))
	}
	f.ok(f.AddDatabase(f.ctx, fresh))
	return fresh.Name
}

// otherName returns the name that a put is to give an object: a new one, unless the server cannot rename.
func (f *fixture) otherName(present, other string) string {
	if f.server.LacksRenames {
		return present
	}
	return other
}

func (f *fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// fails requires a refusal in a class.
func (f *fixture) fails(what string, err, class error) {
	f.Helper()
	if !errors.Is(err, class) || !errors.Is(err, store.ErrRefused) || errors.Is(err, store.ErrLost) {
		f.Errorf("%s: got the error %v, want one in the class %q", what, err, class)
	}
}

// failsIf requires a refusal in a class if a condition holds, and success otherwise.
func (f *fixture) failsIf(condition bool, what string, err, class error) {
	f.Helper()
	if condition {
		f.fails(what, err, class)
	} else if err != nil {
		f.Errorf("%s: %v", what, err)
	}
}

func (f *fixture) equal(what string, got, want any) {
	f.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// emptyOrRefused requires what a listing of something that is missing may answer.
func (f *fixture) emptyOrRefused(what string, count int, err error) {
	f.Helper()
	if count > 0 || err != nil && !errors.Is(err, store.ErrRefused) {
		f.Errorf("%s: got %d and the error %v, want none or a refusal", what, count, err)
	}
}

// shouted returns a key in upper case.
func shouted(key catalog.Key) catalog.Key {
	return catalog.Key{Database: strings.ToUpper(key.Database), Table: strings.ToUpper(key.Table), Function: strings.ToUpper(key.Function)}
}

// columns reads each text as "name type".
func columns(texts ...string) (list []catalog.Column) {
	for _, text := range texts {
		name, kind, _ := strings.Cut(text, " ")
		list = append(list, catalog.Column{Name: name, Type: kind})
	}
	return list
}

// fresh returns an external table in the case's database, with the columns id and note.
func (f *fixture) fresh(name string, partitionKeys ...string) catalog.StoredTable {
	storage, _ := catalog.StorageOf("text")
	return catalog.Table{
		Database: f.db, Name: name, Owner: "ada", Storage: storage,
		Columns: columns("id int", "note string"), PartitionKeys: columns(partitionKeys...),
	}.New()
}

func (f *fixture) add(fresh catalog.StoredTable) store.Table {
	f.Helper()
	f.ok(f.AddTable(f.ctx, fresh))
	return f.table(fresh.Key())
}

func (f *fixture) table(key catalog.Key) store.Table {
	f.Helper()
	table, err := f.Table(f.ctx, key)
	f.ok(err)
	return table
}

// edited returns a table's value after an edit, which must replace and not change its maps and lists.
func edited(was store.Table, edit func(*catalog.StoredTable)) catalog.StoredTable {
	now := was.StoredTable
	edit(&now)
	return now
}

// put edits a table and returns it as it then is.
func (f *fixture) put(was store.Table, how store.Put, edit func(*catalog.StoredTable)) store.Table {
	f.Helper()
	now := edited(was, edit)
	f.ok(f.PutTable(f.ctx, was, now, how))
	return f.table(now.Key())
}

func (f *fixture) database(name string) store.Database {
	f.Helper()
	database, err := f.Database(f.ctx, name)
	f.ok(err)
	return database
}

func (f *fixture) mark(key catalog.Key, partition string) {
	f.Helper()
	f.ok(f.subject.Unknown.Mark(key, partition))
}

func (f *fixture) stillMarked(key catalog.Key, partition string) {
	f.Helper()
	marked, err := f.subject.Unknown.IsMarked(key, partition)
	f.ok(err)
	if !marked {
		f.Errorf("%s %s has lost a field that the store does not know", key, partition)
	}
}

// location returns a place of the case's own on the local disk, as a server spells it.
func (f *fixture) location(name string) string {
	return "file:" + filepath.ToSlash(filepath.Join(f.subject.Directory, f.db, name))
}

func localPath(location string) string {
	return filepath.FromSlash(strings.TrimPrefix(location, "file:"))
}

func isOnDisk(location string) bool {
	_, err := os.Stat(localPath(location))
	return err == nil
}
