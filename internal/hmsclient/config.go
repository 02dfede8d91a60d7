package hmsclient

import "terraform-provider-metastore/internal/hmsclient/rpc"

// Defaults of the connection.
const (
	DefaultTimeout  = rpc.DefaultTimeout
	DefaultRetries  = rpc.DefaultRetries
	DefaultHTTPPath = rpc.DefaultHTTPPath
)

// A connection's settings.
type (
	// Config says where a metastore is and how to talk to it. Its User also owns what is created without an owner.
	Config = rpc.Config
	// TLS says whom to trust and which certificate to show.
	TLS = rpc.TLS
	// Kerberos is a login with SASL GSSAPI.
	Kerberos = rpc.Kerberos
	// Plain is a login with SASL PLAIN.
	Plain = rpc.Plain
	// HTTP is the transport that Hive 4 offers beside the binary one.
	HTTP = rpc.HTTP
)

// ParseURI returns the host:port of a metastore's URI.
func ParseURI(uri string) (address string, err error) {
	return rpc.ParseURI(uri)
}
