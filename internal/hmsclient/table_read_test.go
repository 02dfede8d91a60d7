package hmsclient_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/writer"
)

func TestAccConcurrentReadsShareCalls(t *testing.T) {
	inSandboxes(t, func(t *testing.T, s sandbox) {
		const tables = 20
		for i := range tables {
			s.mustCreate(t, s.table(fmt.Sprint("t", i), "int"))
		}
		// The first read learns which method this server has.
		if _, err := s.Table(t.Context(), s.db, "t0"); err != nil {
			t.Fatal(err)
		}
		s.proxy.SetRoundTrip(200 * time.Millisecond) // So that the reads overlap on any machine.
		s.proxy.TakeTraffic()
		var reads errgroup.Group
		for i := range tables {
			reads.Go(func() error {
				table, err := s.Table(t.Context(), s.db, fmt.Sprint("T", i))
				if err == nil && table.Name != fmt.Sprint("t", i) {
					t.Errorf("asked for T%d and got %s", i, table.Name)
				}
				return err
			})
		}
		if _, err := s.Table(t.Context(), s.db, "absent"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("a missing table among them gave %v", err)
		}
		if err := reads.Wait(); err != nil {
			t.Fatal(err)
		}
		// Each new connection asks for the version.
		if traffic := s.proxy.TakeTraffic(); traffic.Total()-traffic.Calls["getVersion"] > tables/2 {
			t.Errorf("%d reads took the calls %v", tables, traffic)
		}
	})
}

// While readers keep a call in flight at all times, a read that follows a write must show it.
func TestAccASharedReadIsNeverStale(t *testing.T) {
	s := newSandbox(t, testenv.Hive31, hmsclient.Config{})
	table := s.mustCreate(t, s.table("t", "int"))
	other, err := hmsclient.New(hmsclient.Config{URIs: []string{testenv.SharedHive(t, s.version).URI()}})
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()

	s.proxy.SetRoundTrip(100 * time.Millisecond)
	var readers errgroup.Group
	defer func() { _ = readers.Wait() }()
	done := make(chan struct{})
	defer close(done)
	for range 3 {
		readers.Go(func() error {
			for {
				select {
				case <-done:
					return nil
				default:
					_, _ = s.Table(t.Context(), s.db, "t")
				}
			}
		})
	}

	for i := range 15 {
		changed := table
		changed.Comment = fmt.Sprint("write ", i)
		if _, err := writer.New(other).UpdateTable(t.Context(), catalog.TableChange{Before: table, After: changed}); err != nil {
			t.Fatal(err)
		}
		if read, err := s.Table(t.Context(), s.db, "t"); err != nil || read.AsDeclared().Comment != changed.Comment {
			t.Fatalf("after %s, read %q with error %v", changed.Comment, read.AsDeclared().Comment, err)
		}
	}
}
