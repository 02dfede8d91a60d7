package hmsclient

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient/rpc"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/store"
	"terraform-provider-metastore/internal/wait"
)

// Only a second lock does harm, so the other calls are repeated like reads.
var (
	requestLock = writing("lock", errMeta, errMeta)
	checkLock   = reading("check_lock", errMeta, errMeta, errNoSuchObject)
	heartbeat   = reading("heartbeat", errNoSuchObject, errMeta, errMeta)
	unlock      = reading("unlock", errNoSuchObject, errMeta)
	showLocks   = reading("show_locks")
)

// Values of Thrift's enums, and the field ids of a listed lock.
const (
	exclusiveLock = wire.I32(3)
	tableLevel    = wire.I32(2)
	noTransaction = wire.I32(6)
	lockAcquired  = wire.I32(1)
	lockWaiting   = wire.I32(2)

	neverGivenLockID = wire.I64(-1)

	listedID       = 1
	listedDatabase = 2
	listedTable    = 3
	listedState    = 5
	listedUser     = 10
	listedHost     = 11
)

// A tableLock is the exclusive lock on a table that Iceberg's clients take for a commit.
type tableLock struct {
	client *Client
	table  catalog.Key
	// holder is sent as the host, the only free text that every release lists, and is unique.
	holder string
	id     wire.Value
	// strays tells that a request went unanswered, and so may have made a lock whose id is unknown.
	strays bool

	stopHeartbeats func()
}

// CanLock reports whether the server is seen to have locks. False does not prove that it has none: a server
// whose SQL schema lacks their tables gives no reason for its refusals, and so looks like one with a fault.
func (c *Client) CanLock(ctx context.Context, table catalog.Key) (bool, error) {
	_, err := c.listLocks(ctx, table)
	if errors.Is(err, store.ErrRefused) {
		// The listing may be forbidden by itself. Only a server that has locks can say that it lacks one.
		_, err = c.Call(ctx, checkLock, wire.Args(wire.Args(neverGivenLockID)))
		err = store.IgnoreNotFound(err)
	}
	if errors.Is(err, store.ErrRefused) {
		return false, nil
	}
	return err == nil, err
}

func (c *Client) listLocks(ctx context.Context, table catalog.Key) ([]wire.Struct, error) {
	reply, err := c.Call(ctx, showLocks, wire.Args(wire.Args(wire.String(table.Database), wire.String(table.Table))))
	var locks []wire.Struct
	for _, lock := range wire.As[wire.Struct](reply).List(1).Structs() { // Hive 1 lists those of all tables.
		if catalog.TableKey(lock.Text(listedDatabase), lock.Text(listedTable)) == table {
			locks = append(locks, lock)
		}
	}
	return locks, err
}

// LockHolders describes who holds a lock on a table, or waits for one.
func (c *Client) LockHolders(ctx context.Context, table catalog.Key) ([]string, error) {
	locks, err := c.listLocks(ctx, table)
	var holders []string
	for _, lock := range locks {
		verb := "holds"
		if lock.Get(listedState) != lockAcquired {
			verb = "waits for"
		}
		holders = append(holders, fmt.Sprintf("%s on %s %s lock %v", lock.Text(listedUser), lock.Text(listedHost), verb, lock.Get(listedID)))
	}
	return holders, err
}

// Lock waits for a table's lock and keeps it alive until it is released.
func (c *Client) Lock(ctx context.Context, table catalog.Key, times store.LockTimes) (store.Lock, error) {
	host, _ := os.Hostname() // It is only for people to read.
	l := &tableLock{client: c, table: table, holder: fmt.Sprintf("%.80s (terraform %s)", host, rand.Text())}
	if err := l.acquire(ctx, cmp.Or(times.Wait, 3*time.Minute)); err != nil {
		return nil, errors.Join(fmt.Errorf("locking %s: %w", table, err), l.Release(ctx))
	}
	beating, stop := context.WithCancel(context.WithoutCancel(ctx))
	var done sync.WaitGroup
	done.Go(func() {
		for wait.For(beating, cmp.Or(times.Heartbeat, 10*time.Second)) {
			_ = l.Confirm(beating) // A write confirms the lock for itself.
		}
	})
	l.stopHeartbeats = func() {
		stop()
		done.Wait()
	}
	return l, nil
}

func (l *tableLock) acquire(ctx context.Context, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	reply, err := l.request(ctx)
	for pause := 10 * time.Millisecond; err == nil; pause = min(pause*3/2, time.Second) {
		switch state := wire.As[wire.Struct](reply).Get(2); {
		case state == lockAcquired:
			return nil
		case state != lockWaiting:
			return errors.New("the server did not grant the lock")
		case time.Now().After(deadline):
			holders, _ := l.client.LockHolders(ctx, l.table) // The message stands without them.
			return fmt.Errorf("it is still locked after %s: %s. If the holder has died, the lock ends after the server's "+
				"hive.txn.timeout, provided that the server runs its housekeeping threads", patience, strings.Join(holders, "; "))
		case !wait.For(ctx, pause):
			return context.Cause(ctx)
		}
		// The lock ahead in the queue may be a stray of this one.
		if err = l.releaseStrays(ctx); err == nil {
			reply, err = l.client.Call(ctx, checkLock, wire.Args(wire.Args(l.id)))
		}
	}
	return err
}

func (l *tableLock) request(ctx context.Context) (wire.Value, error) {
	component := wire.Args(exclusiveLock, tableLevel, wire.String(l.table.Database), wire.String(l.table.Table), nil, noTransaction)
	user, holder := wire.String(cmp.Or(l.client.config.User, "terraform")), wire.String(l.holder)
	args := wire.Args(wire.Args(wire.Structs([]wire.Struct{component}), nil, user, holder, holder))
	// A cancelled request still waits for its answer, to learn what to release.
	graceful, cancel := wait.WithGrace(ctx)
	defer cancel()
	for attempt := 0; ; attempt++ {
		reply, err := l.client.Call(graceful, requestLock, args)
		if err == nil {
			l.id = wire.As[wire.Struct](reply).Get(1)
			return reply, nil
		}
		l.strays = true
		// A refusal is worth another try too: requests that meet can deadlock in the server's SQL database.
		if attempt > l.client.config.Retries || !wait.BackOff(ctx, rpc.FirstPause, attempt) {
			return nil, err
		}
		if err := l.releaseStrays(ctx); err != nil {
			return nil, err
		}
	}
}

// Confirm renews the lock, and fails if the server has ended it.
func (l *tableLock) Confirm(ctx context.Context) error {
	_, err := l.client.Call(ctx, heartbeat, wire.Args(wire.Args(l.id, wire.I64(0))))
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("the server ended the lock on %s, so an engine may be committing: apply again", l.table)
	}
	return err
}

// Release ends the lock, even if ctx is cancelled.
func (l *tableLock) Release(ctx context.Context) error {
	if l.stopHeartbeats != nil {
		l.stopHeartbeats()
	}
	ctx, cancel := wait.WithGrace(ctx)
	defer cancel()
	// A lock that is left stops every writer, so this tries again even where retries are turned off.
	const extraTries = 2
	for attempt := 0; ; attempt++ {
		err := errors.Join(l.unlock(ctx, l.id), l.releaseStrays(ctx))
		if err == nil {
			return nil
		}
		if attempt == extraTries || !wait.BackOff(ctx, rpc.FirstPause, attempt) {
			return fmt.Errorf("the lock on %s may be left, and engines then wait for it until the server's hive.txn.timeout: %w", l.table, err)
		}
	}
}

func (l *tableLock) unlock(ctx context.Context, id wire.Value) error {
	if id == nil {
		return nil
	}
	_, err := l.client.Call(ctx, unlock, wire.Args(wire.Args(id)))
	return store.IgnoreNotFound(err)
}

func (l *tableLock) releaseStrays(ctx context.Context) error {
	if !l.strays {
		return nil
	}
	locks, err := l.client.listLocks(ctx, l.table)
	for _, lock := range locks {
		if lock.Text(listedHost) == l.holder && lock.Get(listedID) != l.id {
			err = errors.Join(err, l.unlock(ctx, lock.Get(listedID)))
		}
	}
	return err
}
