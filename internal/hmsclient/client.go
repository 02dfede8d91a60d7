// Package hmsclient talks to a Hive Metastore, from Hive 1.1 on, over Thrift.
//
// Its operations never ask the server to delete files, patch only what changed and send the rest
// back untouched, and report success only once they have read the result back.
package hmsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-metastore/internal/hmsclient/wire"
)

// Client is safe for concurrent use. It connects on the first call.
type Client struct {
	config Config
	dialer *dialer
	pool   *pool

	// missingMethods holds the names of methods that the server answered as unknown.
	missingMethods sync.Map
	locks          objectLocks
	facts          serverFacts
	tableReads     tableReads
}

// New checks the configuration. It does not connect.
func New(config Config) (*Client, error) {
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	config.MaxConnections = cmp.Or(config.MaxConnections, DefaultMaxConnections)
	config.Catalog = strings.ToLower(config.Catalog)
	dialer, err := newDialer(config)
	if err != nil {
		return nil, err
	}
	return &Client{config: config, dialer: dialer, pool: newPool(config.MaxConnections)}, nil
}

// Close closes the idle connections. The client stays usable.
func (c *Client) Close() {
	c.pool.closeIdle()
}

// Call makes one call. It tries again after a failure in transit, unless a write may have arrived.
func (c *Client) Call(ctx context.Context, m Method, args wire.Struct) (wire.Value, error) {
	for attempt := 0; ; attempt++ {
		result, err := c.callOnce(ctx, m, args)
		failure, inTransit := errors.AsType[*TransportError](err)
		if !inTransit || m.Writes && failure.Sent || attempt >= c.config.Retries || !backOff(ctx, attempt) {
			return result, err
		}
		tflog.Warn(ctx, "Retrying a metastore call", map[string]any{"method": m.Name, "error": err.Error()})
	}
}

func (c *Client) callOnce(ctx context.Context, m Method, args wire.Struct) (wire.Value, error) {
	conn, err := c.pool.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { c.pool.release(conn) }()

	if conn == nil {
		if conn, err = c.dialer.dial(ctx); err != nil {
			return nil, err
		}
	}

	ctx, cancel := c.withTimeout(ctx)
	defer cancel()
	started := time.Now()
	result, err := conn.call(ctx, m, args)
	tflog.Debug(ctx, "Called the metastore", map[string]any{"method": m.Name, "duration": time.Since(started).String()})
	if isTransport(err) {
		conn.close()
		conn = nil
		// Whatever broke this connection has most likely broken the idle ones too.
		c.pool.closeIdle()
	}
	return result, err
}

func (c *Client) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, c.config.Timeout,
		fmt.Errorf("no answer within the provider's timeout of %s: %w", c.config.Timeout, context.DeadlineExceeded))
}

// backOff waits longer after each attempt. It returns false if ctx ends first.
func backOff(ctx context.Context, attempt int) bool {
	const first, doublings = 100 * time.Millisecond, 6
	select {
	case <-time.After(first << min(attempt, doublings)):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// A variant is one way to make a call that differs between server versions.
type variant struct {
	method Method
	args   wire.Struct
	// field is where a reply struct holds the result, or 0 if the reply is the result.
	field int16
}

// callFirstKnown tries variants in turn. It moves on only when the server does not know a method:
// after any other failure, the next variant could apply a write twice.
func (c *Client) callFirstKnown(ctx context.Context, variants ...variant) (result wire.Value, err error) {
	for i, v := range variants {
		if _, missing := c.missingMethods.Load(v.method.Name); missing && i < len(variants)-1 {
			continue
		}
		result, err = c.Call(ctx, v.method, v.args)
		if !errors.Is(err, ErrUnknownMethod) {
			if v.field != 0 {
				result = wire.As[wire.Struct](result).Get(v.field)
			}
			return result, err
		}
		c.missingMethods.Store(v.method.Name, true)
	}
	// No variant is known, so a server of another version has taken over: start afresh next time.
	c.missingMethods.Clear()
	return nil, err
}

// catalogName is the value of the catalog field that requests have from Hive 3 on.
func (c *Client) catalogName() wire.Value {
	return wire.OptionalText(c.config.Catalog)
}

// qualified puts the catalog into a database name, for the calls that have no field for it.
func (c *Client) qualified(database string) wire.String {
	database = strings.ToLower(database)
	if c.config.Catalog == "" {
		return wire.String(database)
	}
	return wire.String("@" + c.config.Catalog + "#" + database)
}

// lower spells a name as the server stores it. Some calls compare names exactly.
func lower(name string) wire.String {
	return wire.String(strings.ToLower(name))
}
