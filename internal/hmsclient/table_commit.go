package hmsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hiverelease"
	"terraform-provider-metastore/internal/hmsclient/rpc"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// Guards are the means that a server has to keep two commits apart.
type Guards struct {
	Lock, CompareAndSet bool
}

// A Commit replaces the entry of an Iceberg table, beside engines that do the same.
//
// An engine either locks the table or sends a condition, and its own settings can choose which.
// So a commit does both wherever the server can.
type Commit struct {
	Table catalog.Key
	// Renamed is the table's key afterwards.
	Renamed catalog.Key
	Times   LockTimes
	// Next returns what an entry must become, or nil once it needs nothing. It is asked again after
	// every write, answered or not, and must refuse if the guards do not suffice for the table.
	Next func(ctx context.Context, current catalog.StoredTable, guards Guards) (*catalog.StoredTable, error)
}

const (
	// maxConflicts bounds the tries against a busy writer that takes no lock.
	maxConflicts = 30
	// maxCommitWrites allows for a commit and for completing its columns.
	maxCommitWrites = 3
	// incompatibleColumns is in the answer of a server that compares column types by position.
	incompatibleColumns = "incompatible with the existing columns"
)

// CommitTable carries a commit out, and returns once Next has seen its result.
func (c *Client) CommitTable(ctx context.Context, commit Commit) error {
	defer c.locks.lock(commit.Table)()
	// Engines lock the new name from the moment that a rename lands, and a second write may follow it.
	names := slices.Compact([]catalog.Key{commit.Table, commit.Renamed})
	slices.SortFunc(names, func(a, b catalog.Key) int { return cmp.Compare(a.String(), b.String()) })
	return c.underLocks(ctx, names, commit.Times, func(locks []*Lock) error {
		run := commitRun{Commit: commit, client: c, locks: locks}
		err := run.converge(ctx)
		if err != nil && run.sent {
			return &UnconfirmedError{Err: err}
		}
		return err
	})
}

// LockLeftError means that an operation succeeded, but that its lock could not then be released.
type LockLeftError struct {
	Err error
}

func (e *LockLeftError) Error() string { return "the change is made, but " + e.Err.Error() }
func (e *LockLeftError) Unwrap() error { return e.Err }

// underLocks holds the tables' locks during work, which is given none if the server has no locks.
func (c *Client) underLocks(ctx context.Context, tables []catalog.Key, times LockTimes, work func([]*Lock) error) (err error) {
	canLock, err := c.CanLock(ctx, tables[0])
	if err != nil {
		return err
	}
	if !canLock {
		return work(nil)
	}
	var locks []*Lock
	defer func() {
		var left error
		for _, lock := range locks {
			left = errors.Join(left, lock.Release(ctx))
		}
		if left != nil && err == nil {
			err = &LockLeftError{Err: left}
		} else if left != nil {
			err = errors.Join(err, left)
		}
	}()
	for _, table := range tables {
		lock, err := c.LockTable(ctx, table, times)
		if err != nil {
			return err
		}
		locks = append(locks, lock)
	}
	return work(locks)
}

type commitRun struct {
	Commit
	client *Client
	locks  []*Lock
	// sent tells that a write may have arrived.
	sent bool
	// directSQLOff tells that the server fails every alter that has a condition.
	directSQLOff bool
}

func (r *commitRun) converge(ctx context.Context) error {
	writeCtx, cancel := withGrace(ctx)
	defer cancel()
	var acknowledged, lost, conflicts int
	for readCtx := ctx; ; readCtx = writeCtx {
		alter, err := r.inspect(readCtx)
		switch {
		case err != nil || alter == nil:
			return err
		case acknowledged == maxCommitWrites:
			return mismatch(alter.current.Differences(alter.wanted))
		case ctx.Err() != nil:
			return context.Cause(ctx)
		}
		for _, lock := range r.locks {
			if err := lock.Confirm(ctx); err != nil {
				return err
			}
		}
		switch err := r.send(writeCtx, *alter); {
		case err == nil:
			r.sent = true
			acknowledged++
		case wasLost(err):
			r.sent = true
			if lost++; lost > r.client.config.Retries+1 {
				return err
			}
			rpc.BackOff(writeCtx, lost)
		case serverSaid(err, directSQLDisabled) && !r.directSQLOff:
			r.directSQLOff = true
		case serverSaid(err, comparisonFailed) || r.overtaken(writeCtx, *alter):
			if conflicts++; conflicts > maxConflicts {
				return fmt.Errorf("%w: an engine committed first %d times in a row", errStale, conflicts)
			}
			sleep(ctx, rand.N(time.Duration(conflicts)*20*time.Millisecond))
		default:
			return err
		}
	}
}

// overtaken reports whether the entry has changed since it was read. The loser of a race, even one
// against this commit's own unanswered write, can get its SQL database's refusal in place of Hive's.
func (r *commitRun) overtaken(ctx context.Context, alter tableAlter) bool {
	raw, err := r.read(ctx)
	return err == nil && len(decodeTable(raw).Differences(alter.current)) > 0
}

func (r *commitRun) read(ctx context.Context) (wire.Struct, error) {
	raw, err := r.client.rawTable(ctx, r.Table.Database, r.Table.Table)
	if errors.Is(err, ErrNotFound) && r.Renamed != r.Table {
		return r.client.rawTable(ctx, r.Renamed.Database, r.Renamed.Table)
	}
	return raw, err
}

func (r *commitRun) inspect(ctx context.Context) (*tableAlter, error) {
	server, err := r.client.Server(ctx)
	if err != nil {
		return nil, err
	}
	raw, err := r.read(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", r.Table, err)
	}
	alter := tableAlter{client: r.client, server: server, raw: raw, current: decodeTable(raw)}
	guards := Guards{Lock: len(r.locks) > 0, CompareAndSet: server.MayCompareAndSet && !r.directSQLOff}
	if guards.CompareAndSet && !(hiverelease.Release{Major: server.MajorVersion}).AlwaysComparesAndSets() && alter.current.IcebergMetadataFile() != "" {
		guards.CompareAndSet, err = r.client.facts.comparesFirst.get(func() (bool, error) { return alter.probeComparison(ctx) })
		if err != nil {
			return nil, err
		}
	}
	wanted, err := r.Next(ctx, alter.current, guards)
	if err != nil || wanted == nil {
		return nil, err
	}
	alter.wanted = *wanted
	return &alter, nil
}

// send makes one alter. Most servers compare column types by position, which means nothing for
// Iceberg but would refuse a drop or a move. They compare only as far as the shorter list goes, so
// the commit then lists the columns that stay, and the next write, or any engine's, adds the rest.
func (r *commitRun) send(ctx context.Context, a tableAlter) error {
	call := func() error {
		table := patchTable(a.raw, withNextDDLTime(a.wanted))
		_, err := r.client.Call(ctx, alterTable, a.args(table, a.environment(!r.directSQLOff, a.current.IcebergMetadataFile())))
		return err
	}
	err := call()
	if !serverSaid(err, incompatibleColumns) {
		return err
	}
	same := 0
	for same < min(len(a.current.Columns), len(a.wanted.Columns)) && a.current.Columns[same].Type == a.wanted.Columns[same].Type {
		same++
	}
	a.wanted.Columns = a.wanted.Columns[:same]
	return call()
}
