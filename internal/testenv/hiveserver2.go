package testenv

import (
	"path/filepath"
	"strconv"
	"testing"
)

// NewHiveServer2 starts the HiveServer2 that ships with Spark, with its default authentication,
// and returns its host:port.
func NewHiveServer2(t testing.TB) string {
	t.Helper()
	port, err := FreePort()
	if err != nil {
		t.Fatal(err)
	}
	s := &Spark{conversation{dir: t.TempDir()}}
	cmd, err := s.command(t.Context(), "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2", SparkOptions{
		Properties: map[string]string{
			"spark.hadoop.hive.metastore.uris":           SharedHive(t, Hive23).URI(),
			"spark.hadoop.hive.server2.thrift.bind.host": "127.0.0.1",
			"spark.hadoop.hive.server2.thrift.port":      strconv.Itoa(port),
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	if s.process, err = StartProcess(cmd, filepath.Join(s.dir, "server.log")); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Stop)
	if err := s.process.WaitForPort(t.Context(), port); err != nil {
		t.Fatal(err)
	}
	return LoopbackAddress(port)
}
