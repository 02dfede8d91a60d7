package hmsclient

import "time"

// Defaults for a Config's zero values.
const (
	DefaultTimeout        = 2 * time.Minute
	DefaultMaxConnections = 10
	DefaultPort           = "9083"
)

// DefaultRetries is the provider's default for Config.Retries, where zero means none.
const DefaultRetries = 3

// Config says where a metastore is and how to talk to it.
type Config struct {
	URIs []string
	// Catalog is empty for the server's default. Others need Hive 3 or later.
	Catalog string
	// User is announced to the server, and owns what is created without an owner.
	User string
	// Timeout bounds each call.
	Timeout time.Duration
	// Retries is how often a call that failed in transit is tried again.
	Retries        int
	MaxConnections int
}
