package tables

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
	"terraform-provider-metastore/internal/writer"
)

// cutEachCall runs an operation once for each of its calls, which that run loses.
// prepare returns the operation and a check of its outcome, for a table of the given name.
func cutEachCall(t *testing.T, s sandbox, fault proxy.Fault, prepare func(name string) (operation func() error, check func(error))) {
	t.Helper()
	for position := int64(0); ; position++ { // The first run is whole, and leaves out what a client asks only once.
		operation, check := prepare(fmt.Sprint("t", sandboxCount.Add(1)))
		var calls atomic.Int64
		var cut atomic.Value
		s.proxy.Intercept(func(call proxy.Call) proxy.Fault {
			if calls.Add(1) != position {
				return proxy.None
			}
			cut.Store(call.Method)
			return fault
		})
		err := operation()
		s.proxy.Intercept(nil)
		if check(err); t.Failed() {
			t.Fatalf("call %d, %v: %s; the operation returned %v", position, cut.Load(), fault, err)
		}
		if cut.Load() == nil && position > 0 {
			must(t, err)
			return
		}
	}
}

// cutUpdates cuts a commit that renames the table and needs a second write for its columns.
func cutUpdates(t *testing.T, s sandbox, fault proxy.Fault, retries bool) {
	t.Helper()
	s.LockTimes.Wait = 20 * time.Second
	cutEachCall(t, s, fault, func(name string) (func() error, func(error)) {
		before, after := s.table(name, "a int", "b struct<x:int>"), s.table(name+"_renamed", "b struct<x:int>", "c int")
		s.create(t, before)
		change := s.planned(t, before, after)
		operation := func() error {
			_, err := s.Update(t.Context(), change)
			return err
		}
		return operation, func(err error) {
			s.wantNoLock(t, before)
			s.wantNoLock(t, after)
			stored, unread := s.direct.Read(t.Context(), before.Key())
			if errors.Is(unread, store.ErrNotFound) {
				stored = s.read(t, after)
				if err != nil && !writer.IsUnconfirmed(err) {
					t.Errorf("the commit landed, and the error does not say that it may have: %v", err)
				}
			} else if must(t, unread); err == nil {
				t.Error("success, but the commit did not land")
			}
			if err != nil {
				if retries {
					t.Error("one fault is within the retries")
				}
				must(t, operation())
				stored = s.read(t, after)
			}
			wantEqual(t, "differences", stored.Describe().Differences(after), []string{})
			wantEqual(t, "the entry's columns", len(stored.Entry.Columns), 2)
			wantEqual(t, "the last id that was given", string(membersOf(t, stored.Metadata)["last-column-id"]), "4")
			wantEqual(t, "the number of the commit", iceberg.FileVersion(stored.MetadataFile()), 1)
		}
	})
}

func TestAccFaultsInAnUpdate(t *testing.T) {
	onEachHive(t, func(t *testing.T, hive *testenv.Hive) {
		s := newSandbox(t, hive, hmsclient.DefaultRetries)
		cutUpdates(t, s, proxy.DropReply, true)
		if hive.Version() <= testenv.Hive23 { // One without compare-and-set, and one with.
			cutUpdates(t, s, proxy.DropWhileWorking, true)
			cutUpdates(t, newSandbox(t, hive, 0), proxy.CutReply, false)
		}
	})
}

func TestAccFaultsInACreateAndADrop(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, lockingHive(t, testenv.Hive23), hmsclient.DefaultRetries)
	for _, fault := range []proxy.Fault{proxy.DropRequest, proxy.DropReply} {
		cutEachCall(t, s, fault, func(name string) (func() error, func(error)) {
			table := s.table(name, "a int")
			var created Stored
			var file string
			operation := func() (err error) {
				if created, err = s.Create(t.Context(), table); err == nil {
					file, err = s.Drop(t.Context(), Drop{Table: table.Key(), UUID: created.Metadata.UUID})
				}
				return err
			}
			return operation, func(err error) {
				must(t, err)
				wantEqual(t, "the files", metadataFiles(t, created), []string{strings.TrimPrefix(file, "file:")})
				if _, err := s.direct.Read(t.Context(), table.Key()); !errors.Is(err, store.ErrNotFound) {
					t.Errorf("reading it after the drop: %v", err)
				}
				s.wantNoLock(t, table)
			}
		})
	}
}
