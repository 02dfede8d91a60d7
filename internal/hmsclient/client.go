// Package hmsclient is the store that talks to a Hive Metastore, from Hive 1.1 on, over Thrift.
//
// It never asks the server to delete files. A handle is the Thrift struct as it came: a put patches the
// fields that changed and sends the rest back untouched. Package rpc carries the calls.
package hmsclient

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"

	"terraform-provider-metastore/internal/hmsclient/rpc"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/store"
)

// Client is safe for concurrent use. It connects on the first call.
type Client struct {
	config Config
	// catalogSetting is empty for the server's default.
	catalogSetting string
	rpc            *rpc.Client

	facts      serverFacts
	tableReads tableReads
	// beforeCatalogs is set once the server has proved to have none.
	beforeCatalogs atomic.Bool
}

var _ interface {
	store.Store
	store.Constraints
	store.Locks
	store.Catalogs
	store.SharedReads
	store.Explainer
} = (*Client)(nil)

// New returns a client of the server's default catalog. It checks the configuration, and does not connect.
func New(config Config) (*Client, error) {
	return NewInCatalog(config, "")
}

// NewInCatalog is New for a named catalog. Any but "hive" needs Hive 3 or later, which [Client.CheckCatalog] sees to.
func NewInCatalog(config Config, name string) (*Client, error) {
	// Not every reimplementation of the metastore has getVersion.
	config.Ping = &variant{Method: getDatabases, Args: wire.Args(wire.String("default"))}
	carrier, err := rpc.New(config)
	if err != nil {
		return nil, err
	}
	return &Client{config: config, catalogSetting: strings.ToLower(name), rpc: carrier}, nil
}

// Options returns what the configuration says of how the client is to be used.
func (c *Client) Options() store.Options {
	return store.Options{
		User:          c.config.User,
		Parallelism:   cmp.Or(c.config.MaxConnections, rpc.DefaultMaxConnections),
		TablesPerCall: tablesPerCall,
		Retries:       c.config.Retries,
		FirstPause:    rpc.FirstPause,
	}
}

// Close closes the idle connections. The client stays usable.
func (c *Client) Close() {
	c.rpc.Close()
}

// Call makes one call. It tries again after a failure in transit, unless a write may have arrived.
func (c *Client) Call(ctx context.Context, m Method, args wire.Struct) (wire.Value, error) {
	result, err := c.rpc.Call(ctx, m, args)
	return result, classified(withAdvice(err, args))
}

// send makes a call whose answer says nothing.
func (c *Client) send(ctx context.Context, m Method, args ...wire.Value) error {
	_, err := c.Call(ctx, m, wire.Args(args...))
	return err
}

// A variant is one way to make a call that differs between server versions.
type variant = rpc.Variant

// callFirstKnown makes a call in the first of its variants that the server knows.
func (c *Client) callFirstKnown(ctx context.Context, variants ...variant) (wire.Value, error) {
	result, err := c.rpc.CallFirstKnown(ctx, variants...)
	return result, classified(withAdvice(err, variants[0].Args))
}

// catalog names the catalog to ask for, or is empty for the server's default.
func (c *Client) catalog() string {
	if c.beforeCatalogs.Load() {
		return ""
	}
	return c.catalogSetting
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
	return wire.String("@" + c.catalogSetting + "#" + database)
}

// lower spells a name as the server stores it. Some calls compare names exactly.
func lower(name string) wire.String {
	return wire.String(strings.ToLower(name))
}

// rawOf returns the struct in a handle that this package made.
func rawOf(handle store.Handle) wire.Struct {
	raw, _ := handle.(wire.Struct)
	return raw
}
