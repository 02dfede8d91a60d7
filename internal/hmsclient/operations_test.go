package hmsclient_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hivetype"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
	"terraform-provider-metastore/internal/writer"
)

// A sandbox is a new database on a real metastore, reached through a proxy that can watch the calls.
type sandbox struct {
	*writer.Writer
	client  *hmsclient.Client
	proxy   *proxy.Proxy
	db      string
	version testenv.HiveVersion
}

var sandboxCount atomic.Int64

func newSandbox(t *testing.T, version testenv.HiveVersion, config hmsclient.Config) sandbox {
	t.Helper()
	s := sandbox{version: version, proxy: proxy.New(t, testenv.SharedHive(t, version)), db: fmt.Sprintf("sandbox_%d", sandboxCount.Add(1))}
	config.URIs = []string{s.proxy.URI()}
	var err error
	if s.client, err = hmsclient.New(config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.client.Close)
	s.Writer = writer.New(s.client)
	if _, err := s.CreateDatabase(t.Context(), catalog.Database{Name: s.db}); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s sandbox) table(name, columnType string) catalog.Table {
	storage, _ := catalog.StorageOf("text")
	return catalog.Table{Database: s.db, Name: name, Storage: storage, Columns: []catalog.Column{{Name: "c", Type: columnType}}}
}

func (s sandbox) mustCreate(t *testing.T, table catalog.Table) catalog.Table {
	t.Helper()
	if _, err := s.CreateTable(t.Context(), table); err != nil {
		t.Fatal(err)
	}
	return table
}

func inSandboxes(t *testing.T, test func(t *testing.T, s sandbox)) {
	for _, version := range testenv.FewOrAll([]testenv.HiveVersion{testenv.Hive12, testenv.Hive23, testenv.Hive42}, testenv.HiveVersions) {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			test(t, newSandbox(t, version, hmsclient.Config{}))
		})
	}
}

// The plan's prediction of what a server refuses is checked against the server, pair by pair.
func TestAccSlowTypeChangesArePredicted(t *testing.T) {
	types := strings.Fields("boolean tinyint bigint decimal(9,2) decimal(5,1) float double string varchar(9) char(3) " +
		"binary date timestamp array<int> array<bigint> struct<a:int>")
	inSandboxes(t, func(t *testing.T, s sandbox) {
		server, err := s.Server(t.Context())
		if err != nil || !strings.HasPrefix(string(s.version), fmt.Sprint(server.MajorVersion)) {
			t.Fatalf("got %v, %v", server, err)
		}
		for i, from := range types {
			table := s.table(fmt.Sprint("t", i), from)
			for _, to := range types {
				if _, err := s.CreateTable(t.Context(), table); err != nil && !errors.Is(err, store.ErrExists) {
					t.Fatal(err)
				}
				accepted := s.rawRetype(t, table, to) == nil
				parsedFrom, _ := hivetype.Parse(from)
				parsedTo, _ := hivetype.Parse(to)
				if server.AcceptsTypeChange(parsedFrom, parsedTo) != accepted {
					t.Errorf("%s to %s: the server accepts it: %t", from, to, accepted)
				}
				if accepted && s.rawRetype(t, table, from) != nil {
					if err := s.DropTable(t.Context(), catalog.TableDrop{Table: table.Key()}); err != nil {
						t.Fatal(err)
					}
				}
			}
		}
	})
}

// rawRetype alters a table's one column with none of the client's checks.
func (s sandbox) rawRetype(t *testing.T, table catalog.Table, columnType string) error {
	columns := wire.Structs([]wire.Struct{wire.Args(wire.String("c"), wire.String(columnType))})
	storage := wire.Args(columns, wire.String("file:"+testenv.SharedHive(t, s.version).Warehouse()+"/retyped"), nil, nil, nil, nil, wire.Args(nil, wire.String(table.Storage.Serde)))
	raw := wire.Args(wire.String(table.Name), wire.String(s.db), nil, nil, nil, nil, storage, wire.Structs(nil),
		wire.StringMap(map[string]string{"EXTERNAL": "TRUE"}), nil, nil, wire.String(catalog.ExternalTable))
	_, err := s.client.Call(t.Context(), hmsclient.Method{Name: "alter_table"}, wire.Args(wire.String(s.db), wire.String(table.Name), raw))
	return err
}

func TestAccNoDropAsksToDeleteData(t *testing.T) {
	inSandboxes(t, func(t *testing.T, s sandbox) {
		table := s.table("t", "int")
		table.PartitionKeys = []catalog.Column{{Name: "p", Type: "int"}}
		s.mustCreate(t, table)
		var drops atomic.Int64
		s.proxy.Intercept(func(call proxy.Call) proxy.Fault {
			deleteData, isDrop := map[string]wire.Value{
				"drop_database": call.Args.Get(2), "drop_table": call.Args.Get(3), "drop_partitions_req": call.Args.Struct(1).Get(4),
			}[call.Method]
			if strings.HasPrefix(call.Method, "drop") && (!isDrop || deleteData != wire.Bool(false)) {
				t.Errorf("%s was sent with deleteData = %v", call.Method, deleteData)
			} else if isDrop {
				drops.Add(1)
			}
			return ""
		})
		partition := &catalog.Partition{Values: []string{"1"}}
		_, added := s.ChangePartitions(t.Context(), catalog.PartitionEdit{Table: table.Key(), Changes: map[string]catalog.PartitionChange{"p=1": {After: partition}}})
		_, dropped := s.ChangePartitions(t.Context(), catalog.PartitionEdit{Table: table.Key(), Changes: map[string]catalog.PartitionChange{"p=1": {Before: partition}}})
		err := errors.Join(added, dropped, s.DropTable(t.Context(), catalog.TableDrop{Table: table.Key()}), s.DropDatabase(t.Context(), s.db, catalog.Origin{}))
		if err != nil || drops.Load() != 3 {
			t.Errorf("%d drops, %v", drops.Load(), err)
		}
	})
}

func TestAccADropThatTheServerFailsIsTriedOnceMore(t *testing.T) {
	s := newSandbox(t, testenv.Hive41, hmsclient.Config{})
	for failures, want := range map[int64]error{1: nil, 2: store.ErrRefused} {
		table := s.mustCreate(t, s.table(fmt.Sprint("t", failures), "int"))
		var drops atomic.Int64
		s.proxy.Intercept(func(call proxy.Call) proxy.Fault {
			if call.Method == "drop_table" && drops.Add(1) <= failures {
				return proxy.Refuse
			}
			return proxy.None
		})
		err := s.DropTable(t.Context(), catalog.TableDrop{Table: table.Key()})
		_, read := s.Table(t.Context(), s.db, table.Name)
		if !errors.Is(err, want) || errors.Is(read, store.ErrNotFound) != (want == nil) || drops.Load() != 2 {
			t.Errorf("with %d failures, %d drops gave %v, and a read then %v", failures, drops.Load(), err, read)
		}
	}
}

func TestAccAnUnknownMethodIsTriedOnce(t *testing.T) {
	s := newSandbox(t, testenv.Hive12, hmsclient.Config{})
	s.proxy.TakeTraffic()
	s.mustCreate(t, s.table("a", "int"))
	s.mustCreate(t, s.table("b", "int"))
	if calls := s.proxy.TakeTraffic().Calls; calls["get_table_req"] != 1 || calls["get_table"] != 4 {
		t.Errorf("calls: %v", calls)
	}
}

func TestAccAServerWithoutCatalogsIsNotAskedForItsDefault(t *testing.T) {
	newSandbox(t, testenv.Hive23, hmsclient.Config{})
	if log := testenv.SharedHive(t, testenv.Hive23).Log(); strings.Contains(log, "metastore.catalog.default") {
		t.Error("the server logged an error for a setting that it does not have")
	}
}

func TestAccARefusalIsNoReasonToFallBack(t *testing.T) {
	s := newSandbox(t, testenv.Hive23, hmsclient.Config{})
	_, err := s.Table(t.Context(), s.db, "missing")
	if calls := s.proxy.TakeTraffic().Calls; !errors.Is(err, store.ErrNotFound) || calls["get_table"] != 0 {
		t.Errorf("got %v after %v", err, calls)
	}
}

func TestAccThePoolBoundsConcurrentCalls(t *testing.T) {
	const connections, callers = 3, 40
	s := newSandbox(t, testenv.Hive23, hmsclient.Config{MaxConnections: connections})
	var inFlight atomic.Int64
	s.proxy.Intercept(func(proxy.Call) proxy.Fault {
		if now := inFlight.Add(1); now > connections {
			t.Errorf("%d calls at once", now)
		}
		time.Sleep(time.Millisecond) // Lets calls overlap; the outcome does not depend on it.
		inFlight.Add(-1)
		return ""
	})
	var group errgroup.Group
	for i := range callers {
		group.Go(func() error {
			_, err := s.CreateTable(t.Context(), s.table(fmt.Sprint("t", i), "int"))
			return err
		})
	}
	err := group.Wait()
	if names, _ := s.TableNames(t.Context(), s.db); err != nil || len(names) != callers {
		t.Errorf("%d tables, %v", len(names), err)
	}
}

func TestAccOfRacingCreatesOneIsSent(t *testing.T) {
	s := newSandbox(t, testenv.Hive23, hmsclient.Config{})
	var group errgroup.Group
	var refused atomic.Int64
	for range 10 {
		group.Go(func() error {
			_, err := s.CreateTable(t.Context(), s.table("t", "int"))
			if errors.Is(err, store.ErrExists) {
				refused.Add(1)
				return nil
			}
			return err
		})
	}
	err := group.Wait()
	if sent := s.proxy.TakeTraffic().Calls["create_table"]; err != nil || sent != 1 || refused.Load() != 9 {
		t.Errorf("%d sent, %d refused, %v", sent, refused.Load(), err)
	}
}

func TestAccCancellationEndsACallInFlight(t *testing.T) {
	s := newSandbox(t, testenv.Hive23, hmsclient.Config{Timeout: time.Hour})
	ctx, cancel := context.WithCancel(t.Context())
	returned := make(chan struct{})
	s.proxy.Intercept(func(proxy.Call) proxy.Fault {
		cancel()
		<-returned
		return ""
	})
	_, err := s.Database(ctx, s.db)
	close(returned)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAccRawErrorsGetACauseAndAFix(t *testing.T) {
	inSandboxes(t, func(t *testing.T, s sandbox) {
		for location, want := range map[string]string{
			"gs://bucket/t":  "no driver for gs://|cannot load com.google",
			"s3a://bucket/t": "cannot load org.apache.hadoop.fs.s3a.S3AFileSystem|no driver for s3a://",
			"file:/dev/null": "could not make the location's directory",
		} {
			table := s.table("t", "int")
			table.Location = location
			_, err := s.CreateTable(t.Context(), table)
			if err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
				t.Errorf("%s: got %v, want %s", location, err, want)
			}
		}
		orphan := s.table("t", "int")
		orphan.Database = "no_such_database"
		if _, err := s.CreateTable(t.Context(), orphan); err == nil || !strings.Contains(err.Error(), `has no database "no_such_database"`) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAccARefusedRowGetsACauseAndAFix(t *testing.T) {
	s := newSandbox(t, testenv.Hive23, hmsclient.Config{})
	table := s.table("t", "int")
	table.Parameters = map[string]string{"long": strings.Repeat("x", 40_000)} // Within MySQL's limit, past Derby's.
	if _, err := s.CreateTable(t.Context(), table); err == nil || !strings.Contains(err.Error(), "Shorten") {
		t.Errorf("got %.500v", err)
	}
}
