package sqlschema

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"
)

// A Database says where a metastore's schema is, and how to log in.
type Database struct {
	Engine Engine
	Host   string
	Port   int
	Name   string
	// Schema is the PostgreSQL schema that holds the tables. MySQL has no such level.
	Schema   string
	Username string
	// Password is called for every connection, since tokens expire.
	Password func(context.Context) (string, error)
	// TokenLogin lets MySQL ask for the password as it is, inside TLS, as RDS does for IAM tokens.
	TokenLogin bool
	// TunnelAddress, as host:port, is dialed in place of Host, which the certificate must still name.
	TunnelAddress string
	TLSMode       TLSMode
	// CAPEM holds authorities to trust besides the system's.
	CAPEM          string
	ConnectTimeout time.Duration
	// LockTimeout limits each wait for another plan or apply, and for a table that the metastore is using.
	LockTimeout time.Duration

	// afterStatement lets tests cut an apply short.
	afterStatement func(statement string) error
}

// A TLSMode has the meaning of libpq's sslmode, on both engines.
type TLSMode string

// The TLS modes. The zero value means VerifyFull.
const (
	VerifyFull TLSMode = "verify-full"
	VerifyCA   TLSMode = "verify-ca"
	RequireTLS TLSMode = "require"
	DisableTLS TLSMode = "disable"
)

// ErrNoCertificate says that [Database.CAPEM] is of no use.
var ErrNoCertificate = errors.New("ca_pem holds no PEM certificate; give it a file's content, as with file(), and not its path")

func (db Database) address() string {
	return net.JoinHostPort(db.Host, strconv.Itoa(db.Port))
}

// String names the database for people.
func (db Database) String() string {
	return fmt.Sprintf("the database %q at %s", db.Name, db.address())
}

// ErrUnreachable marks a server that did not answer at all, and so may simply not exist yet.
var ErrUnreachable = errors.New("the server cannot be reached")

func (db Database) dial(ctx context.Context, _, _ string) (net.Conn, error) {
	address := db.address()
	if db.TunnelAddress != "" {
		address = db.TunnelAddress
	}
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

func (db Database) tlsConfig() (*tls.Config, error) {
	if db.TLSMode == DisableTLS {
		return nil, nil
	}
	if db.TLSMode == RequireTLS {
		return &tls.Config{ServerName: db.Host, InsecureSkipVerify: true}, nil
	}

	roots, err := db.authorities()
	if err != nil {
		return nil, err
	}
	config := &tls.Config{ServerName: db.Host, RootCAs: roots}
	if db.TLSMode == VerifyCA {
		config.InsecureSkipVerify = true // Go has no switch for the name alone, so the chain is verified here
		config.VerifyConnection = func(state tls.ConnectionState) error {
			options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
			for _, certificate := range state.PeerCertificates[1:] {
				options.Intermediates.AddCert(certificate)
			}
			_, err := state.PeerCertificates[0].Verify(options)
			return err
		}
	}
	return config, nil
}

// authorities keeps the system's, since RDS Proxy has public certificates. It leaves them out
// where a given authority is all that identifies the server, as anyone can get one of theirs.
func (db Database) authorities() (*x509.CertPool, error) {
	roots, err := x509.SystemCertPool()
	if db.CAPEM == "" {
		return roots, err
	}
	if err != nil || db.TLSMode == VerifyCA {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM([]byte(db.CAPEM)) {
		return nil, ErrNoCertificate
	}
	return roots, nil
}
