package tables

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/iceberg"
	"terraform-provider-metastore/internal/sqlschema"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
	"terraform-provider-metastore/internal/writer"
)

// lockingHive returns a metastore on PostgreSQL with the whole schema. One that makes its own tables has no locks.
func lockingHive(t *testing.T, version testenv.HiveVersion) *testenv.Hive {
	t.Helper()
	postgres := testenv.Shared(t, "PostgreSQL for many metastores", func() (*testenv.SQLServer, error) {
		return testenv.StartSQL(t.Context(), "postgres", testenv.SQLOptions{Flags: []string{"--max_connections=600"}})
	})
	return testenv.Shared(t, "locking Hive "+string(version), func() (*testenv.Hive, error) {
		database := sqlschema.Database{
			Engine: sqlschema.Engine(postgres.Engine), Host: "127.0.0.1", Port: postgres.Port, Name: postgres.NewDatabase(t), Schema: "public",
			Username: postgres.User, Password: func(context.Context) (string, error) { return postgres.Password, nil },
			TLSMode: sqlschema.DisableTLS, ConnectTimeout: time.Minute, LockTimeout: time.Minute,
		}
		schemaVersion := string(version[:strings.LastIndex(string(version), ".")]) + ".0"
		options := testenv.HiveOptions{Version: version, Database: postgres.JDBC(database.Name)}
		if version == testenv.Hive11 {
			// The provider makes no schema before 1.2.0, whose tables Hive 1.1 can use.
			schemaVersion, options.Properties = "1.2.0", map[string]string{"hive.metastore.schema.verification": "false"}
		}
		if _, err := database.Apply(t.Context(), sqlschema.Request{Version: schemaVersion}); err != nil {
			return nil, err
		}
		return testenv.StartHive(t.Context(), options)
	})
}

// locklessHive returns a Hive 2.3 that has made its own tables, and that reaches S3 and HDFS.
func locklessHive(t *testing.T) *testenv.Hive {
	t.Helper()
	s3, hdfs := testenv.SharedS3(t), testenv.SharedHDFS(t)
	return testenv.Shared(t, "lockless Hive", func() (*testenv.Hive, error) {
		options, err := s3.ForHive(t.Context(), hdfs.ForHive(testenv.HiveOptions{}))
		if err != nil {
			return nil, err
		}
		return testenv.StartHive(t.Context(), options)
	})
}

// A sandbox is a new database on a real metastore. Its Tables go through a proxy; direct does not.
type sandbox struct {
	Tables
	direct Tables
	proxy  *proxy.Proxy
	db     string
}

var sandboxCount atomic.Int64

func newSandbox(t *testing.T, hive *testenv.Hive, retries int) sandbox {
	t.Helper()
	files := localFiles(t)
	connect := func(uri string) Tables {
		client, err := hmsclient.New(hmsclient.Config{URIs: []string{uri}, User: "terraform", Retries: retries})
		must(t, err)
		t.Cleanup(client.Close)
		return Tables{Metastore: writer.New(client), Files: files, Creator: files.Creator()}
	}
	s := sandbox{direct: connect(hive.URI()), proxy: proxy.New(t, hive), db: fmt.Sprintf("sandbox_%d", sandboxCount.Add(1))}
	s.Tables = connect(s.proxy.URI())
	_, err := s.Metastore.CreateDatabase(t.Context(), catalog.Database{Name: s.db})
	must(t, err)
	return s
}

// clientOf returns the Thrift client, for the calls that no writer makes.
func clientOf(tables Tables) *hmsclient.Client {
	client, _ := tables.Metastore.Store().(*hmsclient.Client)
	return client
}

// onEachHive runs a test on each release under `make test-all`, and otherwise on one that has both locks and compare-and-set.
func onEachHive(t *testing.T, test func(t *testing.T, hive *testenv.Hive)) {
	t.Parallel()
	for _, version := range testenv.FewOrAll([]testenv.HiveVersion{testenv.Hive23}, testenv.HiveVersions) {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			test(t, lockingHive(t, version))
		})
	}
}

func (s sandbox) table(name string, texts ...string) iceberg.Table {
	return iceberg.Table{Database: s.db, Name: name, Columns: columns(texts...)}
}

func (s sandbox) create(t *testing.T, table iceberg.Table) Stored {
	t.Helper()
	stored, err := s.direct.Create(t.Context(), table)
	must(t, err)
	return stored
}

func (s sandbox) read(t *testing.T, table iceberg.Table) Stored {
	t.Helper()
	stored, err := s.direct.Read(t.Context(), table.Key())
	must(t, err)
	return stored
}

// planned returns the change that a plan would make from the table's last declaration.
func (s sandbox) planned(t *testing.T, last, after iceberg.Table) iceberg.Change {
	t.Helper()
	stored := s.read(t, last)
	before := stored.Describe()
	before.RenamedColumns = last.RenamedColumns
	maps.DeleteFunc(before.Properties, func(key, _ string) bool {
		_, owned := last.Properties[key]
		return !owned
	})
	return iceberg.Change{Before: before, After: after, UUID: stored.Metadata.UUID, AllowUnsafeColumnChanges: true}
}

// update plans and applies, and checks that the next plan is empty.
func (s sandbox) update(t *testing.T, last, after iceberg.Table) Stored {
	t.Helper()
	change := s.planned(t, last, after)
	ps, err := s.CheckUpdate(t.Context(), change)
	must(t, err)
	must(t, ps.Err())
	stored, err := s.Update(t.Context(), change)
	must(t, err)
	wantEqual(t, "differences after the update", stored.Describe().Differences(after), []string{})
	return stored
}

func (s sandbox) wantNoLock(t *testing.T, table iceberg.Table) {
	t.Helper()
	holders, err := clientOf(s.direct).LockHolders(t.Context(), table.Key())
	must(t, err)
	wantEqual(t, "locks", holders, []string{})
}

func metadataFiles(t *testing.T, stored Stored) []string {
	t.Helper()
	files, err := filepath.Glob(strings.TrimPrefix(stored.Metadata.Directory(), "file:") + "/*.metadata.json")
	must(t, err)
	return files
}
