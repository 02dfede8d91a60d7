package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/colinmarc/hdfs/v2"
	"golang.org/x/sync/semaphore"

	"terraform-provider-metastore/internal/kerberos"
	"terraform-provider-metastore/internal/wait"
)

const (
	// hdfsConnections bounds the requests to one cluster, since a connection carries one at a time.
	hdfsConnections = 8
	hdfsTimeout     = time.Minute
	// hdfsIdleTime is short, since an open connection calls the name node every second.
	hdfsIdleTime = 5 * time.Second
)

// hdfsClusters holds each cluster that a location has named.
type hdfsClusters struct {
	config  HDFSConfig
	tickets *kerberos.Source

	mu          sync.Mutex
	byAuthority map[string]*cluster
}

// A cluster is the name nodes of one name service, of which one at most is active.
type cluster struct {
	nodes   []nameNode
	options hdfs.ClientOptions
	// unlisted says that the location's bare name was taken for a host's.
	unlisted bool

	requests *semaphore.Weighted
	active   atomic.Int64 // The node that answered last.

	mu      sync.Mutex
	idle    []*connection
	sweeper *time.Timer
}

func newHDFS(config HDFSConfig) *hdfsClusters {
	return &hdfsClusters{
		config: config, tickets: kerberos.NewSource(*cmp.Or(config.Kerberos, &kerberos.Credentials{})), byAuthority: map[string]*cluster{},
	}
}

func (h *hdfsClusters) cluster(authority string) (*cluster, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if c := h.byAuthority[authority]; c != nil {
		return c, nil
	}
	c, err := h.describe(authority)
	if err != nil {
		return nil, err
	}
	c.requests, c.sweeper = semaphore.NewWeighted(hdfsConnections), time.AfterFunc(hdfsIdleTime, c.closeIdle)
	h.byAuthority[authority] = c
	return c, nil
}

func (h *hdfsClusters) closeIdle() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, c := range h.byAuthority {
		c.closeIdle()
	}
}

// call runs an operation on the active name node, trying each in turn until one answers.
func (h *hdfsClusters) call(ctx context.Context, p place, permission string, operation func(*hdfs.Client) error) error {
	c, err := h.cluster(p.authority)
	if err != nil {
		return err
	}
	if err := c.requests.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.requests.Release(1)

	giveUp := time.Now().Add(cmp.Or(h.config.Patience, time.Minute))
	for round := 0; ; round++ {
		failures, worthWaiting := make([]string, len(c.nodes)), false
		first := int(c.active.Load())
		for i := range c.nodes {
			node := (first + i) % len(c.nodes)
			conn, err := c.run(ctx, node, h.tickets, operation)
			switch {
			case ctx.Err() != nil:
				return context.Cause(ctx)
			case errors.Is(err, errNoTicket):
				return err
			case conn != nil:
				c.active.Store(int64(node))
				return hdfsError(err, conn.client.User(), permission)
			}
			failures[node] = c.nodes[node].address + ": " + describeFailure(err)
			worthWaiting = worthWaiting || willPass(err)
		}
		// A name node that answers may soon be active. If none does, the address is probably wrong.
		if !worthWaiting && round+1 >= dialAttempts || time.Now().After(giveUp) {
			return c.unavailable(p.authority, failures)
		}
		if err := backOff(ctx, round); err != nil {
			return err
		}
	}
}

// run returns the connection that it used if the name node gave a final answer, good or bad.
func (c *cluster) run(ctx context.Context, node int, tickets *kerberos.Source, operation func(*hdfs.Client) error) (*connection, error) {
	conn := c.takeIdle(c.nodes[node])
	if conn == nil {
		var err error
		if conn, err = connect(ctx, c.nodes[node], c.options, tickets); err != nil {
			return nil, err
		}
	}
	err := conn.run(ctx, operation)
	if ctx.Err() != nil || !isFinal(err) {
		conn.close()
		c.closeIdle() // They have probably met the same end.
		return nil, err
	}
	if errors.Is(err, errIncomplete) {
		conn.close() // That gives up the file's lease.
		return conn, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = append(c.idle, conn)
	c.sweeper.Reset(hdfsIdleTime)
	return conn, err
}

func (c *cluster) takeIdle(node nameNode) *connection {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.idle, func(conn *connection) bool { return conn.node == node })
	if i < 0 {
		return nil
	}
	conn := c.idle[i]
	c.idle = slices.Delete(c.idle, i, i+1)
	return conn
}

func (c *cluster) closeIdle() {
	c.mu.Lock()
	idle := c.idle
	c.idle = nil
	c.mu.Unlock()
	for _, conn := range idle {
		conn.close()
	}
}

func (c *cluster) unavailable(authority string, failures []string) error {
	advice := ""
	if c.unlisted {
		advice = fmt.Sprintf(". If %s is a name service, list the hdfs-site.xml that describes it in site_files", authority)
	}
	return fmt.Errorf("no name node served the request (%s)%s", strings.Join(failures, "; "), advice)
}

// isFinal reports whether another try, or another name node, would change nothing.
func isFinal(err error) bool {
	if _, remote := errors.AsType[hdfsException](err); err == nil || remote && !willPass(err) {
		return true
	}
	// These are compared as they are, since a refused socket also matches fs.ErrPermission.
	if failure, ok := errors.AsType[*fs.PathError](err); ok &&
		slices.Contains([]error{fs.ErrNotExist, fs.ErrPermission, fs.ErrExist, fs.ErrInvalid}, failure.Err) {
		return true
	}
	return errors.Is(err, ErrNotDirectory) || errors.Is(err, errNotFile) || errors.Is(err, errIncomplete)
}

type hdfsException interface {
	error
	hdfs.Error
}

// willPass recognizes a name node that is on standby, starting or busy. The client keeps some causes only as text.
func willPass(err error) bool {
	return slices.ContainsFunc([]string{"StandbyException", "RetriableException", "ObserverRetryOnActiveException"},
		func(class string) bool { return strings.Contains(err.Error(), class) })
}

func describeFailure(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	switch text := strings.TrimPrefix(err.Error(), "no available namenodes: "); {
	case strings.Contains(text, "StandbyException"):
		return "on standby"
	case strings.Contains(text, "unexpected sequence number"): // All that the client makes of a refused login.
		return "it refused the login; if the cluster asks for Kerberos, list its core-site.xml and hdfs-site.xml in site_files"
	default:
		return text
	}
}

func hdfsError(err error, user, permission string) error {
	if err == nil || errors.Is(err, errIncomplete) {
		return err
	}
	if remote, ok := errors.AsType[hdfsException](err); ok {
		message, _, _ := strings.Cut(remote.Message(), "\n")
		return fmt.Errorf("%s: %s", remote.Exception(), message)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errMissing
	case errors.Is(err, fs.ErrExist):
		return fs.ErrExist
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w: the HDFS user %s needs %s, and execute permission on every directory above", fs.ErrPermission, user, permission)
	}
	return err
}

// backOff waits longer with each attempt, from about 50 ms to about 3 s.
func backOff(ctx context.Context, attempt int) error {
	pause := 50 * time.Millisecond << min(attempt, 6)
	wait.For(ctx, pause/2+rand.N(pause))
	return context.Cause(ctx)
}
