// Package hmsclient talks to a Hive Metastore, from Hive 1.1 on, over Thrift.
//
// Its operations never ask the server to delete files, patch only what changed and send the rest
// back untouched, and report success only once they have read the result back. Package rpc carries the calls.
package hmsclient

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"terraform-provider-metastore/internal/hmsclient/rpc"
	"terraform-provider-metastore/internal/hmsclient/wire"
)

// Client is safe for concurrent use. It connects on the first call.
type Client struct {
	config Config
	rpc    *rpc.Client

	locks      objectLocks
	facts      serverFacts
	tableReads tableReads
	// constraintLock is held while constraints are lifted for a change. A foreign key spans two
	// tables, so it is one for all, and renames and drops share it.
	constraintLock sync.RWMutex
	// beforeCatalogs is set once the server has proved to have none.
	beforeCatalogs atomic.Bool
}

// New checks the configuration. It does not connect.
func New(config Config) (*Client, error) {
	config.Catalog = strings.ToLower(config.Catalog)
	carrier, err := rpc.New(config.connection())
	if err != nil {
		return nil, err
	}
	return &Client{config: config, rpc: carrier}, nil
}

// Close closes the idle connections. The client stays usable.
func (c *Client) Close() {
	c.rpc.Close()
}

// Call makes one call. It tries again after a failure in transit, unless a write may have arrived.
func (c *Client) Call(ctx context.Context, m Method, args wire.Struct) (wire.Value, error) {
	rememberWrite(ctx, m, args)
	result, err := c.rpc.Call(ctx, m, args)
	return result, withAdvice(err, args)
}

// A variant is one way to make a call that differs between server versions.
type variant = rpc.Variant

// callFirstKnown makes a call in the first of its variants that the server knows.
func (c *Client) callFirstKnown(ctx context.Context, variants ...variant) (wire.Value, error) {
	rememberWrite(ctx, variants[0].Method, variants[0].Args)
	result, err := c.rpc.CallFirstKnown(ctx, variants...)
	return result, withAdvice(err, variants[0].Args)
}

// catalog names the catalog to ask for, or is empty for the server's default.
func (c *Client) catalog() string {
	if c.beforeCatalogs.Load() {
		return ""
	}
	return c.config.Catalog
}

// catalogName is the value of the catalog field that requests have from Hive 3 on.
func (c *Client) catalogName() wire.Value {
	return wire.OptionalText(c.catalog())
}

// qualified puts the catalog into a database name, for the calls that have no field for it.
func (c *Client) qualified(database string) wire.String {
	database = strings.ToLower(database)
	if c.catalog() == "" {
		return wire.String(database)
	}
	return wire.String("@" + c.config.Catalog + "#" + database)
}

// lower spells a name as the server stores it. Some calls compare names exactly.
func lower(name string) wire.String {
	return wire.String(strings.ToLower(name))
}
