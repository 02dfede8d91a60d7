package sitefile

import (
	"strings"
	"testing"
	"time"
)

func clientOf(t *testing.T, properties string) (Client, error) {
	t.Helper()
	site, err := ParseProperties(properties)
	if err != nil {
		t.Fatal(err)
	}
	return site.Client()
}

func TestClientReadsBothSpellings(t *testing.T) {
	const properties = `
		metastore.thrift.uris = thrift://a:1 ,thrift://b:2,
		hive.metastore.uris = thrift://loses:1
		metastore.catalog.default = lake
		hadoop.rpc.protection = Privacy, integrity
		~service.discovery.mode = ZooKeeper
		~connect.retries = not used
		~client.socket.timeout = 5m
		~thrift.framed.transport.enabled = true
		~thrift.compact.protocol.enabled = True
		~execute.setugi = false
		~client.thrift.transport.mode = HTTP
		~client.thrift.http.path = hms
		~client.http.additional.headers = a=b,c=d
		~sasl.enabled = true
		~kerberos.principal = hive/_HOST@R
		~client.auth.mode = jwt
		~client.plain.username = etl
		~use.SSL = true
		~truststore.path = ${java.home}/cacerts`
	want := Client{
		URIs: []string{"thrift://a:1", "thrift://b:2"}, ServiceDiscovery: "zookeeper",
		Catalog: "lake", SocketTimeout: new(5 * time.Minute),
		Framed: true, Compact: true, SetUGI: new(false), TransportMode: "http", HTTPPath: "hms", HTTPHeaders: []string{"a=b", "c=d"},
		SASL: true, ServicePrincipal: "hive/_HOST@R", RPCProtection: []string{"privacy", "integrity"},
		AuthMode: "JWT", PlainUsername: "etl", TLS: true,
	}
	for _, prefix := range []string{"metastore.", "hive.metastore."} {
		got, err := clientOf(t, strings.ReplaceAll(properties, "~", prefix))
		if err != nil {
			t.Fatal(err)
		}
		assertEqual(t, prefix, want, got)
	}
}

func TestClientNamesEveryUnusableValue(t *testing.T) {
	_, err := clientOf(t, `
		hive.metastore.uris = thrift://${host}:9083
		hive.metastore.sasl.enabled = yes
		hadoop.rpc.protection = auth-conf
		metastore.client.socket.timeout = 1.5h
		metastore.client.auth.mode = LDAP`)
	assertError(t, err, "hive.metastore.uris: ${host} is not set")
	assertError(t, err, `hive.metastore.sasl.enabled: "yes" is neither true nor false`)
	assertError(t, err, `hadoop.rpc.protection: "auth-conf" is not a list of`)
	assertError(t, err, `metastore.client.socket.timeout: "1.5h" is not a time`)
	assertError(t, err, `"LDAP" is not one of NOSASL, PLAIN, KERBEROS, JWT`)
}

func TestTimeUnits(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "7": 7 * time.Second, "7L": 7 * time.Second, "7 Seconds": 7 * time.Second, "7ns": 7, "7usec": 7 * time.Microsecond,
		"7MS": 7 * time.Millisecond, "7msecs": 7 * time.Millisecond, "7minutes": 7 * time.Minute, "7h": 7 * time.Hour, "1day": 24 * time.Hour,
	} {
		if got, err := parseTime(text); err != nil || got != want {
			t.Errorf("%s = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"-1", "s", "1w", "1h30m", "999999999999d"} {
		if got, err := parseTime(text); err == nil {
			t.Errorf("%s = %v, want an error", text, got)
		}
	}
}
