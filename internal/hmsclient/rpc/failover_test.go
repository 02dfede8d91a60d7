package rpc_test

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-metastore/internal/hmsclient/rpc"
	"terraform-provider-metastore/internal/kerberos"
	"terraform-provider-metastore/internal/testenv"
)

func closedPort(t *testing.T) (port int, uri string) {
	t.Helper()
	port, err := testenv.FreePort()
	if err != nil {
		t.Fatal(err)
	}
	return port, "thrift://" + testenv.LoopbackAddress(port)
}

func TestAccPassesOverBadServersAndRemembersTheGoodOne(t *testing.T) {
	var visits atomic.Int32
	_, refusing := closedPort(t)
	silent := serveTCP(t, 0, func(conn net.Conn) {
		visits.Add(1)
		_, _ = io.Copy(io.Discard, conn)
	})
	client := clientAt(t, rpc.Config{}, refusing, testenv.SharedKerberosHive(t).URI(), silent, testenv.SharedHive(t, testenv.Hive23).URI())

	echo(t, client, "first")
	before := visits.Load()
	client.Close()
	echo(t, client, "on a new connection")
	if before == 0 || visits.Load() != before {
		t.Errorf("the silent server had %d visits, then %d; want some, then no more", before, visits.Load())
	}
}

func TestAccSlowWaitsForAServerThatIsStarting(t *testing.T) {
	port, uri := closedPort(t)
	client := clientAt(t, rpc.Config{Retries: 1, Timeout: 5 * time.Minute}, uri)
	result := make(chan error)
	go func() {
		_, err := databaseNames(t.Context(), client)
		result <- err
	}()
	testenv.NewHive(t, testenv.HiveOptions{Port: port})
	if err := <-result; err != nil {
		t.Fatal(err)
	}
}

func TestAccErrorListsEachURIAndOnlyOneCallerWaits(t *testing.T) {
	port, first := closedPort(t)
	_, second := closedPort(t)
	client := clientAt(t, rpc.Config{Retries: 3, Timeout: time.Minute, ConnectTimeout: 2 * time.Second}, first, second)
	const causes = ": connection refused: nothing listens on this port"
	list := ":\n  - " + first + causes + "\n  - " + second + causes

	for _, want := range []string{"cannot connect to the metastore within 2s" + list, "cannot connect to the metastore" + list} {
		if _, err := databaseNames(t.Context(), client); !rpc.IsUnreachable(err) || err.Error() != want {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}

	backend := testenv.SharedHive(t, testenv.Hive23).Address()
	serveTCP(t, port, func(conn net.Conn) { relayTCP(t, conn, backend) })
	for {
		if _, err := databaseNames(t.Context(), client); err == nil {
			break // The client has not written the server off. If it had, the test would time out.
		}
	}
}

func TestSilentServerEndsInAnError(t *testing.T) {
	uri := serveTCP(t, 0, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
	client := clientAt(t, rpc.Config{Timeout: time.Second}, uri)
	for _, waited := range []string{" within 1s", ""} {
		want := "cannot connect to the metastore" + waited + ":\n  - " + uri + ": no answer in time"
		if _, err := databaseNames(t.Context(), client); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestCancellingEndsTheWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	uri := serveTCP(t, 0, func(net.Conn) { cancel() })
	_, err := databaseNames(ctx, clientAt(t, rpc.Config{Retries: 3, Timeout: time.Hour}, uri))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAccWrongPasswordIsTriedOnce(t *testing.T) {
	kdc := testenv.SharedKDC(t)
	user := kdc.NewUser(t, "lockout")
	login := kerberosLogin(kdc, kerberos.Credentials{Principal: user.Principal, Password: "not-this-one"})
	client := clientAt(t, rpc.Config{Kerberos: login, Retries: 3}, testenv.SharedKerberosHive(t).NamedURI())

	var callers sync.WaitGroup
	for range 30 {
		callers.Go(func() {
			_, err := databaseNames(t.Context(), client)
			if err == nil || !strings.Contains(err.Error(), "is wrong") || strings.Contains(err.Error(), "not-this-one") {
				t.Errorf("got %v", err)
			}
		})
	}
	callers.Wait()
	if failures := strings.Count(kdc.Log(), "PREAUTH_FAILED: "+user.Principal); failures != 1 {
		t.Errorf("the KDC saw %d failed logins, want 1", failures)
	}
}
