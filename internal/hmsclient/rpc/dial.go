package rpc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-metastore/internal/wait"
)

const (
	// A server gets firstPatience to accept a connection and answer on it, and twice as long after
	// each silence. So a dead one is passed over quickly, and a slow one is still reached.
	firstPatience = 3 * time.Second
	maxPatience   = 48 * time.Second
	// longHold is how long a hopeless failure stands for all callers. A wrong password must not be
	// tried, nor a silence sat out, once for every resource.
	longHold = 30 * time.Second
	// maxWaitDoublings keeps the pause between rounds below two seconds.
	maxWaitDoublings = 4
)

// ConnectError means that no server could be reached, after all the tries that are worth making.
type ConnectError struct {
	// Failures has one line for each URI.
	Failures []string
	// Waited is zero unless the wait for a server ran out.
	Waited time.Duration
	// MayPass is false if every server turned the client down, so that the configuration must change.
	MayPass bool
}

// IsUnreachable reports whether err is about a metastore that is down, as against one that is misconfigured.
func IsUnreachable(err error) bool {
	if failure, ok := errors.AsType[*ConnectError](err); ok {
		return failure.MayPass
	}
	return isTransport(err)
}

func (e *ConnectError) Error() string {
	summary := "cannot connect to the metastore"
	if e.Waited > 0 {
		summary += " within " + e.Waited.String()
	}
	return summary + ":\n  - " + strings.Join(e.Failures, "\n  - ")
}

// An endpoint is one server, with how the last try of it went.
type endpoint struct {
	address  string
	patience time.Duration
	failure  failure
	// Until heldUntil the failure stands for a new try, so that the callers behind do not repeat it.
	heldUntil time.Time
}

// A dialer opens connections that are ready for calls, and keeps to one server while that works.
type dialer struct {
	connector *connector
	wait      time.Duration
	// searching admits one caller at a time to look for a server.
	searching chan struct{}

	mu        sync.Mutex
	endpoints []*endpoint
	current   *endpoint
	// exhausted is set once a wait has run out. Until a server answers, no other caller waits again.
	exhausted bool
}

func newDialer(config Config) (*dialer, error) {
	connector, err := newConnector(config)
	if err != nil {
		return nil, err
	}
	d := &dialer{
		connector: connector,
		wait:      min(config.Timeout, cmp.Or(config.ConnectTimeout, config.Timeout)),
		searching: make(chan struct{}, 1),
	}
	for _, uri := range config.URIs {
		address, err := ParseURI(uri)
		if err != nil {
			return nil, err
		}
		d.endpoints = append(d.endpoints, &endpoint{address: address, patience: firstPatience})
	}
	return d, nil
}

// dial returns a connection to the server in use or, failing that, to the first that answers.
func (d *dialer) dial(parent context.Context) (*conn, error) {
	ctx, cancel := context.WithTimeout(parent, d.wait)
	defer cancel()
	for round := 0; ; round++ {
		if c := d.tryCurrent(ctx); c != nil {
			return c, nil
		}
		if c := d.search(ctx); c != nil {
			return c, nil
		}
		if ctx.Err() == nil && !d.worthWaiting() {
			return nil, d.connectError(0)
		}
		if round == maxWaitDoublings {
			tflog.Warn(ctx, "Waiting for the metastore", map[string]any{"error": d.connectError(0).Error()})
		}
		if wait.BackOff(ctx, FirstPause, min(round, maxWaitDoublings)) {
			continue
		}
		if parent.Err() != nil {
			return nil, fmt.Errorf("%w: %w", context.Cause(parent), d.connectError(0))
		}
		d.giveUp()
		return nil, d.connectError(d.wait)
	}
}

func (d *dialer) tryCurrent(ctx context.Context) *conn {
	d.mu.Lock()
	current := d.current
	d.mu.Unlock()
	if current == nil {
		return nil
	}
	return d.try(ctx, current)
}

// search tries each server in turn, unless another caller has just found one.
func (d *dialer) search(ctx context.Context) *conn {
	select {
	case d.searching <- struct{}{}:
	case <-ctx.Done():
		return nil
	}
	done := sync.OnceFunc(func() { <-d.searching })
	defer done()

	for _, e := range d.endpoints {
		d.mu.Lock()
		found, held := d.current != nil, time.Now().Before(e.heldUntil)
		d.mu.Unlock()
		if found {
			done()
			return d.tryCurrent(ctx)
		}
		if held || ctx.Err() != nil {
			continue
		}
		if c := d.try(ctx, e); c != nil {
			return c
		}
	}
	return nil
}

// try makes one attempt and records how it went. It returns nil after a failure.
func (d *dialer) try(ctx context.Context, e *endpoint) *conn {
	d.mu.Lock()
	patience, wasCurrent := e.patience, d.current == e
	d.mu.Unlock()

	started := time.Now()
	attempt, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	c, err := d.connector.connect(attempt, e.address)
	var outcome failure
	if err != nil {
		// What a server speaks is not in doubt if it has just been answering.
		outcome = d.connector.explain(ctx, e.address, err, !wasCurrent, min(patience, 2*firstPatience))
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	if err == nil {
		if d.current == nil {
			tflog.Info(ctx, "Using a metastore", map[string]any{"address": e.address})
			d.current = e
		}
		e.failure, d.exhausted = failure{}, false
		return c
	}
	if ctx.Err() != nil {
		// The try was cut short, so it tells less than an earlier one.
		e.failure = cmp.Or(e.failure, outcome)
		return nil
	}
	if d.current == e {
		d.current = nil
	}
	e.failure, e.heldUntil = outcome, time.Now().Add(min(time.Since(started), time.Second))
	if outcome.lasting || outcome.silent && d.exhausted {
		e.heldUntil = time.Now().Add(longHold)
	} else if outcome.silent {
		e.patience = min(2*patience, maxPatience)
	}
	return nil
}

// giveUp makes later calls fail quickly, until a server answers again.
func (d *dialer) giveUp() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.exhausted = true
	for _, e := range d.endpoints {
		e.patience = firstPatience
		if e.failure.silent {
			e.heldUntil = time.Now().Add(longHold)
		}
	}
}

// worthWaiting reports whether some server may yet come up.
func (d *dialer) worthWaiting() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.exhausted {
		return false
	}
	for _, e := range d.endpoints {
		untried := e.failure == failure{}
		if untried || e.failure.silent || !e.failure.lasting && d.connector.config.Retries > 0 {
			return true
		}
	}
	return false
}

func (d *dialer) connectError(waited time.Duration) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	err := &ConnectError{Waited: waited}
	for _, e := range d.endpoints {
		err.Failures = append(err.Failures, fmt.Sprintf("thrift://%s: %s", e.address, cmp.Or(e.failure.text, "not tried in time")))
		err.MayPass = err.MayPass || !e.failure.lasting
	}
	return err
}
