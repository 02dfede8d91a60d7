package testenv_test

import (
	"net"
	"strconv"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.Main(m)
}

func TestAccHiveAnswersOnLoopbackOnly(t *testing.T) {
	for _, version := range testenv.FewOrAll([]testenv.HiveVersion{testenv.Hive23}, testenv.HiveVersions) {
		t.Run(string(version), func(t *testing.T) {
			hive := testenv.SharedHive(t, version)

			socket := thrift.NewTSocketConf(hive.Address(), &thrift.TConfiguration{SocketTimeout: 2 * time.Minute})
			if err := socket.Open(); err != nil {
				t.Fatal(err)
			}
			defer socket.Close()
			protocol := thrift.NewTBinaryProtocolConf(socket, nil)
			ctx := t.Context()
			_ = protocol.WriteMessageBegin(ctx, "get_all_databases", thrift.CALL, 1)
			_ = protocol.WriteFieldStop(ctx)
			if _, kind, _, err := protocol.ReadMessageBegin(ctx); err != nil || kind != thrift.REPLY {
				t.Fatalf("get_all_databases: message type %d, error %v\n%s", kind, err, hive.Log())
			}

			// The wildcard address would hold the port on this second loopback address too.
			other, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.2:"+strconv.Itoa(hive.Port()))
			if err != nil {
				t.Fatalf("the metastore listens on more than 127.0.0.1: %v", err)
			}
			other.Close()
		})
	}
}

func TestAccSlowSparkOutlivesAFailedStatement(t *testing.T) {
	spark := testenv.SharedSpark(t)
	if _, err := spark.Query(t.Context(), "SELECT * FROM absent"); err == nil {
		t.Error("a query of a missing table succeeded")
	}
	got := spark.SQL(t, "SELECT 'é\\n',\n array(1, 2), NULL")
	if diff := cmp.Diff([][]string{{"é\n", "[1,2]", "NULL"}}, got); diff != "" {
		t.Error(diff)
	}
}
