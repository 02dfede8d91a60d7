package testenv

import (
	"context"
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-sql-driver/mysql"
)

func (s *SQLServer) launchMySQL(ctx context.Context, options SQLOptions) (err error) {
	s.User, s.open = "admin", s.openMySQL
	initFile := filepath.Join(s.dir, "init.sql")
	account := "DROP USER root@localhost;\n" +
		"CREATE USER admin IDENTIFIED BY '" + s.Password + "';\n" +
		"GRANT ALL ON *.* TO admin WITH GRANT OPTION;\n"
	if err := os.WriteFile(initFile, []byte(account), 0o600); err != nil {
		return err
	}

	common := slices.Concat([]string{
		"--no-defaults", "--datadir=" + filepath.Join(s.dir, "data"), "--tmpdir=" + s.dir,
		"--skip-log-bin", "--performance-schema=OFF", "--innodb-flush-method=nosync", "--innodb-doublewrite=OFF",
		"--innodb-flush-log-at-trx-commit=0", "--innodb-use-native-aio=OFF", "--innodb-log-writer-threads=OFF",
		"--innodb-file-per-table=OFF", "--innodb-stats-persistent=OFF",
		"--character-set-server=utf8mb4", "--collation-server=utf8mb4_0900_ai_ci",
	}, options.Flags)
	if os.Geteuid() == 0 {
		common = append(common, "--user=root")
	}
	if err := Run(exec.CommandContext(ctx, Tool("mysqld"), append(slices.Clone(common), "--initialize-insecure")...)); err != nil {
		return err
	}

	args := slices.Concat(common, []string{
		"--bind-address=127.0.0.1", "--port=" + strconv.Itoa(s.Port), "--socket=" + filepath.Join(s.dir, "socket"),
		"--mysqlx=OFF", "--skip-name-resolve", "--init-file=" + initFile,
	})
	if options.Certificate != nil {
		args = append(args, "--require-secure-transport=ON", "--ssl-cert="+s.pemFile(), "--ssl-key="+s.pemFile())
	} else {
		args = append(args, "--tls-version=")
	}
	server := exec.CommandContext(context.WithoutCancel(ctx), Tool("mysqld"), args...)
	s.process, err = StartProcess(server, filepath.Join(s.dir, "server.log"))
	return err
}

func (s *SQLServer) openMySQL(database string) (*sql.DB, error) {
	config := mysql.NewConfig()
	config.Net, config.Addr = "tcp", LoopbackAddress(s.Port)
	config.User, config.Passwd, config.DBName = s.User, s.Password, database
	config.TLSConfig = "preferred"
	config.MultiStatements = true
	config.Params = map[string]string{"sql_mode": "'ANSI_QUOTES,STRICT_ALL_TABLES'"}
	config.Logger = &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}
