package rpc_test

import (
	"net"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/rpc"
	"terraform-provider-metastore/internal/kerberos"
	"terraform-provider-metastore/internal/testenv"
)

// secureConfigs returns each way to ask more of a server than plain Thrift.
func secureConfigs(t *testing.T) map[string]rpc.Config {
	kdc := testenv.SharedKDC(t)
	login := kerberosLogin(kdc, kerberos.Credentials{KeytabFile: kdc.NewUser(t, "mismatch").Keytab})
	login.ServicePrincipal = testenv.HivePrincipal
	return map[string]rpc.Config{
		"kerberos": {Kerberos: login},
		"plain":    {Plain: &rpc.Plain{Username: "ana", Password: "secret"}},
		"tls":      {TLS: &rpc.TLS{}},
		"http":     {HTTP: &rpc.HTTP{}},
		"framed":   {Framed: true},
		"compact":  {Compact: true},
	}
}

func TestAccMismatchWithAnOpenMetastore(t *testing.T) {
	configs := secureConfigs(t)
	for _, version := range []testenv.HiveVersion{testenv.Hive12, testenv.Hive23} { // They differ in their Thrift library.
		uri := testenv.SharedHive(t, version).URI()
		for name, phrase := range map[string]string{
			"kerberos": "the server asks for no login",
			"plain":    "the server asks for no login",
			"tls":      "the server does not speak TLS",
			"http":     "speaks binary Thrift and not HTTP",
			"framed":   `set transport = "buffered"`,
			"compact":  `set protocol = "binary"`,
		} {
			t.Run(string(version)+"/"+name, func(t *testing.T) {
				t.Parallel()
				wantRefusal(t, configs[name], uri, phrase)
			})
		}
	}
}

func TestAccMismatchWithAKerberosMetastore(t *testing.T) {
	configs := secureConfigs(t)
	uri := testenv.SharedKerberosHive(t).URI()
	for _, name := range []string{"nothing", "plain", "tls", "http", "framed", "compact"} {
		t.Run(name, func(t *testing.T) { wantRefusal(t, configs[name], uri, "demands Kerberos") })
	}
}

func TestAccTicketForAnotherService(t *testing.T) {
	kdc, hive := testenv.SharedKDC(t), testenv.SharedKerberosHive(t)
	if err := kdc.Admin(t.Context(), "addprinc", "-randkey", "hdfs/localhost"); err != nil {
		t.Fatal(err)
	}
	login := kerberosLogin(kdc, kerberos.Credentials{KeytabFile: kdc.NewUser(t, "service").Keytab})
	wantRefusal(t, rpc.Config{Kerberos: login}, hive.URI(), "does not know the service hive/127.0.0.1@", "not its IP address")

	login.ServicePrincipal = "hdfs/_HOST"
	wantRefusal(t, rpc.Config{Kerberos: login}, hive.NamedURI(), "the ticket is for hdfs/localhost", "GSS initiate failed")
}

func TestAccSlowAddressOfTheSQLDatabase(t *testing.T) {
	configs := secureConfigs(t)
	for engine, phrase := range map[string]string{"postgres": "this is a PostgreSQL server", "mysql": "this is a MySQL or MariaDB server"} {
		uri := "thrift://" + testenv.LoopbackAddress(testenv.SharedSQL(t, engine).Port)
		for _, name := range []string{"nothing", "kerberos", "http"} {
			t.Run(engine+"/"+name, func(t *testing.T) { wantRefusal(t, configs[name], uri, phrase, "hive.metastore.uris") })
		}
	}
}

func TestAccSlowAddressOfHiveServer2(t *testing.T) {
	configs := secureConfigs(t)
	uri := "thrift://" + testenv.NewHiveServer2(t)
	wantRefusal(t, rpc.Config{}, uri, "HiveServer2, usually on port 10000, answers like this too")
	wantRefusal(t, configs["kerberos"], uri, "HiveServer2")
	wantRefusal(t, configs["plain"], uri, "not a metastore, most likely HiveServer2")
}

func TestAddressOfAnSSHServer(t *testing.T) {
	uri := serveTCP(t, 0, func(conn net.Conn) {
		_, _ = conn.Write([]byte("SSH-2.0-OpenSSH_9.2\r\n"))
		_, _ = conn.Read(make([]byte, 1024))
	})
	wantRefusal(t, rpc.Config{}, uri, "this is an SSH server")
}
