package memory_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/store/memory"
)

func table(name string) catalog.StoredTable {
	return catalog.Table{Database: "default", Name: name}.New()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEachFaultHasItsClassAndItsEffect(t *testing.T) {
	classes := []error{store.ErrRefused, store.ErrConflict, store.ErrLost, store.ErrUnreachable}
	for name, c := range map[string]struct {
		fault   memory.Fault
		classes []error
		isMade  bool
	}{
		"none":         {memory.Fault{}, nil, true},
		"refuse":       {memory.Refuse, []error{store.ErrRefused}, false},
		"refuse with":  {memory.RefuseWith(store.ErrConflict), []error{store.ErrRefused, store.ErrConflict}, false},
		"lose request": {memory.LoseRequest, []error{store.ErrLost}, false},
		"lose answer":  {memory.LoseAnswer, []error{store.ErrLost}, true},
		"unreachable":  {memory.Unreachable, []error{store.ErrUnreachable}, false},
		"ignore":       {memory.Ignore, nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := memory.New()
			s.Inject("AddTable", c.fault)
			s.Inject("DatabaseNames", c.fault)
			errWrite := s.AddTable(t.Context(), table("t"))
			names, errRead := s.DatabaseNames(t.Context())
			for _, class := range classes {
				if want := slices.Contains(c.classes, class); errors.Is(errWrite, class) != want || errors.Is(errRead, class) != want {
					t.Errorf("got %v and %v, want the classes %q", errWrite, errRead, c.classes)
				}
			}
			if isAnswered := len(names) > 0; isAnswered != (c.classes == nil) {
				t.Errorf("the read gave %q and %v", names, errRead)
			}
			if _, err := s.Table(t.Context(), table("t").Key()); (err == nil) != c.isMade {
				t.Errorf("a read afterwards gave %v, want that the table is made: %t", err, c.isMade)
			}
		})
	}
}

func TestFaultsAndCallsAreEachClientsOwn(t *testing.T) {
	s, ctx := memory.New(), t.Context()
	s.Inject("AddTable", memory.Meanwhile(func() { must(t, s.Other().AddTable(ctx, table("a"))) }), memory.Fault{})
	s.Hook(func(memory.Call) memory.Fault { return memory.Unreachable })
	if err := s.AddTable(ctx, table("a")); !errors.Is(err, store.ErrExists) || s.PendingFaults() != 1 {
		t.Errorf("got %v with %d faults to come, want that the other client was first, and one", err, s.PendingFaults())
	}
	must(t, s.AddTable(ctx, table("b")))
	if err := s.AddTable(ctx, table("c")); !errors.Is(err, store.ErrUnreachable) {
		t.Errorf("after the injected faults got %v, want the hook's", err)
	}

	s.Inject("Tables", memory.Hide("a"))
	found, err := s.Tables(ctx, "default", []string{"a", "b"})
	if err != nil || len(found) != 1 || found[0].Name != "b" {
		t.Errorf("got %v, %v, want only b", found, err)
	}
	if diff := cmp.Diff([]string{"AddTable default.a", "AddTable default.b", "AddTable default.c"}, s.Writes()); diff != "" {
		t.Error(diff)
	}
	if got := s.Calls(); len(got) != 4 || got[3].String() != "Tables default a b" {
		t.Errorf("got the calls %v", got)
	}
}

func TestAFaultForAMisspeltMethodPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("the fault was taken")
		}
	}()
	memory.New().Inject("DropTable", memory.Refuse)
}

func TestOriginsFollowTheClockAndTheRelease(t *testing.T) {
	origin := func(s *memory.Store, name string) catalog.Origin {
		must(t, s.AddTable(t.Context(), table(name)))
		found, err := s.Table(t.Context(), table(name).Key())
		must(t, err)
		return found.Origin
	}
	stopped := memory.New(memory.Like(memory.Hive31), memory.StoppedClock())
	first, second := origin(stopped, "a"), origin(stopped, "b")
	stopped.Advance(time.Minute)
	if third := origin(stopped, "c"); first != second || third != (catalog.Origin{Created: first.Created + 60}) {
		t.Errorf("a stopped clock gave %+v, %+v and, a minute later, %+v", first, second, third)
	}
	ticking := memory.New()
	if first, second := origin(ticking, "a"), origin(ticking, "b"); second.Created != first.Created+1 || second.Serial == first.Serial {
		t.Errorf("a clock that ticks gave %+v and %+v", first, second)
	}
}

func TestNoDirectoryIsMadeOutsideTheGivenOne(t *testing.T) {
	root := t.TempDir()
	outside := table("t")
	outside.Location = filepath.Join(root, "given2")
	for _, s := range []*memory.Store{memory.New(), memory.New(memory.OnDisk(filepath.Join(root, "given")))} {
		must(t, s.AddTable(t.Context(), outside))
	}
	if entries, err := os.ReadDir(root); err != nil || len(entries) > 0 {
		t.Errorf("got %v, %v", entries, err)
	}
}

func TestConcurrentCallsLoseNothing(t *testing.T) {
	s := memory.New()
	const writers = 16
	var running sync.WaitGroup
	for i := range writers {
		running.Go(func() {
			if err := s.AddTable(t.Context(), table(fmt.Sprint("t", i))); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	names, err := s.TableNames(t.Context(), "default")
	if err != nil || len(names) != writers || len(s.Writes()) != writers {
		t.Errorf("got %q and %v after %d writes", names, err, len(s.Writes()))
	}
}
