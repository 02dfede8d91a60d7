package storage_test

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-metastore/internal/kerberos"
	"terraform-provider-metastore/internal/sitefile"
	"terraform-provider-metastore/internal/storage"
	"terraform-provider-metastore/internal/testenv"
)

func hdfsStore(t *testing.T, config storage.HDFSConfig, sites ...map[string]string) *storage.Store {
	t.Helper()
	properties := map[string]string{}
	for _, site := range sites {
		maps.Copy(properties, site)
	}
	file := filepath.Join(t.TempDir(), "hdfs-site.xml")
	err := testenv.WriteSiteFile(file, properties)
	if err == nil {
		config.Site, err = sitefile.Load(file)
	}
	if err != nil {
		t.Fatal(err)
	}
	store := storage.New(storage.Config{HDFS: config})
	t.Cleanup(store.Close)
	return store
}

func wantDigits(t *testing.T, files storage.Reader, file string) {
	t.Helper()
	if got, err := storage.ReadFile(t.Context(), files, file, 10); err != nil || string(got) != "0123456789" {
		t.Errorf("%s holds %q, %v", file, got, err)
	}
}

// testFailover lists without a pause while the active name node stops and the other takes over.
func testFailover(t *testing.T, cluster *testenv.HDFS, store *storage.Store, root string) (restart func(context.Context) error) {
	want, err := sizes(t.Context(), store, root)
	if err != nil {
		t.Fatal(err)
	}
	during, done := context.WithCancel(t.Context())
	var readers errgroup.Group
	readers.Go(func() error {
		for during.Err() == nil {
			if got, err := sizes(t.Context(), store, root); err != nil || !maps.Equal(got, want) {
				t.Errorf("listed %v, %v; want %v", got, err, want)
				return err
			}
			time.Sleep(time.Millisecond)
		}
		return nil
	})
	restart, err = cluster.FailOver(t.Context())
	done()
	if _ = readers.Wait(); err != nil {
		t.Fatal(err)
	}
	wantDigits(t, store, root+"/digits")
	return restart
}

func TestAccHDFS(t *testing.T) {
	cluster := testenv.NewHDFS(t, testenv.HDFSOptions{})
	store, root := hdfsStore(t, storage.HDFSConfig{User: "ana"}, cluster.Site()), cluster.Location("contract")
	testContract(t, store, root)
	t.Run("long listing", func(t *testing.T) { testLongListing(t, store, cluster.Location("long")) })

	t.Run("other ways to name the cluster", func(t *testing.T) {
		wantDigits(t, hdfsStore(t, storage.HDFSConfig{}), "hdfs://"+cluster.ActiveNameNode()+"/contract/digits")
		byDefault := hdfsStore(t, storage.HDFSConfig{}, cluster.Site(), map[string]string{"fs.defaultFS": cluster.Location("")})
		wantDigits(t, byDefault, "hdfs:///contract/digits")
		wantDigits(t, byDefault, "/contract/digits")
	})
	t.Run("denied", func(t *testing.T) {
		if err := cluster.Chmod(t.Context(), "/contract/sub", 0o700); err != nil {
			t.Fatal(err)
		}
		other := hdfsStore(t, storage.HDFSConfig{User: "ben"}, cluster.Site())
		for _, directory := range []string{"/sub", "/sub/deep", "/sub/none"} {
			_, err := sizes(t.Context(), other, root+directory)
			wantError(t, err, fs.ErrPermission, root+directory, "user ben needs read and execute permission")
		}
		wantError(t, other.Creator().Create(t.Context(), root+"/new", nil), fs.ErrPermission, "write and execute permission")
	})
	t.Run("failover", func(t *testing.T) {
		restart := testFailover(t, cluster, store, root)
		wantDigits(t, hdfsStore(t, storage.HDFSConfig{}, cluster.Site()), root+"/digits")
		if err := restart(t.Context()); err != nil {
			t.Fatal(err)
		}
		wantDigits(t, hdfsStore(t, storage.HDFSConfig{}, cluster.Site()), root+"/digits")

		standby := cluster.NameNodes()[1-slices.Index(cluster.NameNodes(), cluster.ActiveNameNode())]
		_, err := sizes(t.Context(), hdfsStore(t, storage.HDFSConfig{Patience: time.Millisecond}), "hdfs://"+standby+"/contract")
		wantError(t, err, nil, standby+": on standby")
	})
}

func TestAccSlowHDFSWithKerberos(t *testing.T) {
	kdc := testenv.SharedKDC(t)
	cluster := testenv.NewHDFS(t, testenv.HDFSOptions{KDC: kdc, Protection: "privacy"})
	owner, other := kdc.NewUser(t, "owner"), kdc.NewUser(t, "other")
	as := func(login kerberos.Credentials, site map[string]string) *storage.Store {
		login.ConfigFile = kdc.ConfigPath()
		return hdfsStore(t, storage.HDFSConfig{Kerberos: &login}, cluster.Site(), site)
	}
	store, root := as(kerberos.Credentials{KeytabFile: owner.Keytab}, nil), cluster.Location("contract")
	testContract(t, store, root)

	t.Run("a password and a ticket cache", func(t *testing.T) {
		wantDigits(t, as(kerberos.Credentials{Principal: other.Principal, Password: other.Password}, nil), root+"/digits")
		wantDigits(t, as(kerberos.Credentials{TicketCache: other.TicketCache}, nil), root+"/digits")
	})
	t.Run("refusals", func(t *testing.T) {
		if err := cluster.Chmod(t.Context(), "/contract/sub", 0o700); err != nil {
			t.Fatal(err)
		}
		_, err := sizes(t.Context(), as(kerberos.Credentials{KeytabFile: other.Keytab}, nil), root+"/sub")
		wantError(t, err, fs.ErrPermission, "user other")
		for says, store := range map[string]*storage.Store{
			"password of":        as(kerberos.Credentials{Principal: other.Principal, Password: "mistyped"}, nil),
			"reading the keytab": as(kerberos.Credentials{KeytabFile: other.Keytab + ".missing"}, nil),
			"does not know nn/localhost": as(kerberos.Credentials{KeytabFile: other.Keytab},
				map[string]string{"dfs.namenode.kerberos.principal": "nn/_HOST@" + testenv.Realm}),
			"asks for Kerberos": hdfsStore(t, storage.HDFSConfig{}, cluster.Site(), map[string]string{"hadoop.security.authentication": "simple"}),
		} {
			_, err := sizes(t.Context(), store, root)
			wantError(t, err, nil, root, says)
		}
	})
	t.Run("failover", func(t *testing.T) { testFailover(t, cluster, store, root) })
}
