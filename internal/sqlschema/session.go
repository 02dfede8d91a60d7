package sqlschema

import (
	"context"
	"crypto/x509"
	"database/sql"
	"errors"
	"fmt"
	"hash/fnv"
	"net"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const progressInterval = 10 * time.Second

// A session is a single connection. Closing it releases its lock and rolls back its transaction.
type session struct {
	db      Database
	dialect dialect
	pool    *sql.DB
	conn    *sql.Conn
}

var errNoDatabase = errors.New("the database does not exist")

// open connects to the named database or, if name is empty, to the server alone.
func (db Database) open(ctx context.Context, name string) (*session, error) {
	password, err := db.Password(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{db: db, dialect: db.Engine.dialect()}
	connector, err := s.dialect.connector(db, name, password)
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(ctx, db.ConnectTimeout)
	defer cancel()
	s.pool = sql.OpenDB(connector)
	if s.conn, err = s.pool.Conn(ctx); err == nil {
		err = s.dialect.prepare(ctx, s, name)
	}
	if err != nil {
		s.close()
		return nil, fmt.Errorf("connecting to %s: %w", db, s.explainConnectError(err))
	}
	return s, nil
}

func (s *session) explainConnectError(err error) error {
	_, unknownAuthority := errors.AsType[x509.UnknownAuthorityError](err)
	_, wrongName := errors.AsType[x509.HostnameError](err)
	networkErr, failedOnNetwork := errors.AsType[*net.OpError](err)

	switch class := s.dialect.classify(err); {
	case class == noSuchDatabase:
		return errNoDatabase
	case class == loginRefused && s.db.TokenLogin:
		return fmt.Errorf("%w\n\nAn IAM login needs IAM authentication turned on for the instance, a database user set up for it, "+
			"rds-db:connect on that user, and the RDS endpoint itself as the host", err)
	case class == loginRefused:
		return fmt.Errorf("%w\n\nCheck the username, the password and tls_mode in the provider's sql settings, "+
			"and that the user has privileges on the database", err)
	case class == tlsNotOffered:
		return errors.New(`the server does not offer TLS. Turn it on there or, on a network that you trust, set tls_mode = "disable"`)
	case unknownAuthority:
		return fmt.Errorf("%w\n\nSet ca_pem to the authority that signed the server's certificate. For RDS and Aurora that is the bundle "+
			"at https://truststore.pki.rds.amazonaws.com/global/global-bundle.pem, and in GovCloud the one "+
			"at https://truststore.pki.us-gov-west-1.rds.amazonaws.com/global/global-bundle.pem", err)
	case wrongName:
		return fmt.Errorf("%w\n\nSet host to a name in the certificate. To go through a tunnel or an alias, put its address in tunnel_address", err)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%w: no %s server answered within connect_timeout (%s)", ErrUnreachable, s.db.Engine, s.db.ConnectTimeout)
	case failedOnNetwork && networkErr.Op == "dial":
		return fmt.Errorf("%w: %w", ErrUnreachable, networkErr)
	}
	return err
}

func (s *session) roleError(err error) error {
	return fmt.Errorf("taking on the role %[1]s: %[3]w\n\nCheck role in the provider's sql settings, or have an administrator run:\n\n  GRANT %[1]s TO %[2]s;",
		s.dialect.quote(s.db.Role), s.dialect.quote(s.db.Username), err)
}

func (s *session) close() {
	if s.conn != nil {
		_ = s.conn.Close()
	}
	_ = s.pool.Close()
}

// query calls scan for each row.
func (s *session) query(ctx context.Context, query string, args []any, scan func(*sql.Rows) error) error {
	rows, err := s.conn.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

type reader struct {
	query string
	scan  func(*sql.Rows) error
}

func (s *session) queryEach(ctx context.Context, args []any, readers []reader) error {
	for _, r := range readers {
		if err := s.query(ctx, r.query, args, r.scan); err != nil {
			return err
		}
	}
	return nil
}

// run executes statements in order, and logs each.
func (s *session) run(ctx context.Context, statements []string) error {
	for i, statement := range statements {
		fields := map[string]any{"statement": statement, "step": i + 1, "steps": len(statements)}
		tflog.Debug(ctx, "Running SQL", fields)
		stop := logProgress(ctx, "Still running SQL", fields)
		_, err := s.conn.ExecContext(ctx, statement)
		stop()
		if err == nil && s.db.afterStatement != nil {
			err = s.db.afterStatement(statement)
		}
		if err != nil && s.dialect.classify(err) == lockTimedOut {
			err = fmt.Errorf("%w (another session held the table for longer than lock_timeout; stop the metastore or raise lock_timeout)", err)
		}
		if err != nil {
			return fmt.Errorf("%w\n\nThe statement was: %s", err, statement)
		}
	}
	return nil
}

// logProgress repeats a message until stop is called.
func logProgress(ctx context.Context, message string, fields map[string]any) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	start := time.Now()
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(progressInterval):
				tflog.Info(ctx, message, fields, map[string]any{"elapsed": time.Since(start).Round(time.Second).String()})
			}
		}
	}()
	return stop
}

// openLocked connects to the database, and has the schema to itself until the session ends.
// Reading needs that too: beside an upgrade it would ask for tables that are being renamed.
func (db Database) openLocked(ctx context.Context) (*session, error) {
	s, err := db.open(ctx, db.Name)
	if err != nil {
		return nil, err
	}
	defer logProgress(ctx, "Waiting for another plan or apply to finish with the schema", nil)()
	locked, err := s.dialect.lock(ctx, s)
	if locked {
		return s, nil
	}
	s.close()
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", db, err)
	}
	return nil, fmt.Errorf("another plan or apply has held %s for longer than lock_timeout (%s); wait for it or raise lock_timeout", db, db.LockTimeout)
}

// lockKey ignores case, as some servers do in names.
func (s *session) lockKey() int64 {
	hash := fnv.New64a()
	fmt.Fprintf(hash, "metastore_schema %q %q", strings.ToLower(s.db.Name), s.db.Schema)
	return int64(hash.Sum64() >> 1)
}
