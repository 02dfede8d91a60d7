package sqlschema

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-sql-driver/mysql"
)

type mysqlDialect struct{}

func (mysqlDialect) engine() Engine { return MySQL }

func (mysqlDialect) model(version string) *catalog { return mysqlModels()[version] }

func (mysqlDialect) connector(db Database, name, password string) (_ driver.Connector, err error) {
	config := mysql.NewConfig()
	if config.TLS, err = db.tlsConfig(); err != nil {
		return nil, err
	}
	config.Net, config.Addr, config.DialFunc = "tcp", db.address(), db.dial
	config.User, config.Passwd, config.DBName = db.Username, password, name
	config.AllowCleartextPasswords = db.TokenLogin && config.TLS != nil
	config.Logger = &mysql.NopLogger{}
	return mysql.NewConnector(config)
}

// prepare sets a strict mode, so that no change truncates a value, and one in which the
// transaction with id 0 keeps that id. It lifts the server's limit on a statement's time, which
// would stop a long step at every attempt. MySQL runs only the first comment, and MariaDB the second.
func (mysqlDialect) prepare(ctx context.Context, s *session) error {
	_, err := s.conn.ExecContext(ctx, fmt.Sprintf("SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION', "+
		"autocommit = 1, sql_safe_updates = 0, foreign_key_checks = 1, lock_wait_timeout = %[1]d, innodb_lock_wait_timeout = %[1]d "+
		"/*!50708 , max_execution_time = 0 */ /*M! , max_statement_time = 0 */",
		int64(math.Ceil(s.db.LockTimeout.Seconds()))))
	return err
}

func (mysqlDialect) classify(err error) errorClass {
	if errors.Is(err, mysql.ErrNoTLS) {
		return tlsNotOffered
	}
	serverErr, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return otherError
	}
	switch serverErr.Number {
	case 1049:
		return noSuchDatabase
	case 1007:
		return databaseExists
	case 1044, 1045, 1524, 3159: // no access to the database, a wrong password, an unknown user, no TLS
		return loginRefused
	case 1205:
		return lockTimedOut
	}
	return otherError
}

// lock takes a lock that outlasts a client which dies during a statement, until that statement ends.
func (mysqlDialect) lock(ctx context.Context, s *session) (bool, error) {
	var locked sql.NullBool
	err := s.conn.QueryRowContext(ctx, "SELECT GET_LOCK(?, @@lock_wait_timeout)", fmt.Sprintf("metastore_schema_%x", s.lockKey())).Scan(&locked)
	return locked.Bool, err
}

// transaction returns nothing, because MySQL commits before and after every DDL statement.
func (mysqlDialect) transaction() (begin, commit []string) {
	return nil, nil
}

func (d mysqlDialect) checkAccess(ctx context.Context, s *session, p *planner) error {
	if p.found.server.requiresPrimaryKey && len(p.keyless) > 0 {
		return &RefusalError{Summary: "The server requires primary keys", Detail: fmt.Sprintf(
			"Hive's schema has tables without a primary key (%s), which the server refuses to create or alter while sql_require_primary_key "+
				"(on MariaDB, innodb_force_primary_key) is on. Turn that off or, for new tables on MySQL 8.0.30 or later, turn on "+
				"sql_generate_invisible_primary_key. On RDS these are set in the parameter group.", abbreviate(p.keyless))}
	}
	return d.checkGrants(ctx, s)
}

func (d mysqlDialect) checkCanCreateDatabase(ctx context.Context, s *session) error {
	return d.checkGrants(ctx, s)
}

func (d mysqlDialect) checkGrants(ctx context.Context, s *session) error {
	var grants []string
	err := s.query(ctx, "SHOW GRANTS", nil, func(rows *sql.Rows) error {
		var grant string
		err := rows.Scan(&grant)
		grants = append(grants, grant)
		return err
	})
	if err != nil {
		return err
	}
	if missing := strings.Join(missingGrants(grants, s.db.Name), ", "); missing != "" {
		return missingPrivileges(fmt.Sprintf("%s lacks %s on the database. Have an administrator run:\n\n  GRANT %[2]s ON %s.* TO %[1]s;",
			d.quote(s.db.Username), missing, d.quote(s.db.Name)))
	}
	return nil
}
