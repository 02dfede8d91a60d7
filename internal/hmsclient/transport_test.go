package hmsclient_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/hmsclient/kerberos"
	"terraform-provider-metastore/internal/hmsclient/sasl"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/testenv"
)

func clientAt(t *testing.T, config hmsclient.Config, uris ...string) *hmsclient.Client {
	t.Helper()
	config.URIs = uris
	client, err := hmsclient.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

// echo sends text to the server and expects it back, as the default of a setting that is not set.
func echo(t *testing.T, client *hmsclient.Client, text string) {
	t.Helper()
	reply, err := client.Call(t.Context(), hmsclient.Method{Name: "get_config_value"}, wire.Args(wire.String("hive.unset"), wire.String(text)))
	if err != nil {
		t.Fatal(err)
	}
	if got := string(wire.As[wire.String](reply)); got != text {
		t.Fatalf("sent %d bytes and got back %d other ones", len(text), len(got))
	}
}

// wantWorking passes three megabytes each way, and then shows that the connection is still in step.
func wantWorking(t *testing.T, config hmsclient.Config, uri string) {
	t.Helper()
	client := clientAt(t, config, uri)
	echo(t, client, strings.Repeat("0123456789", 300_000))
	if names, err := client.DatabaseNames(t.Context()); err != nil || !slices.Contains(names, "default") {
		t.Fatalf("the databases are %q, error %v", names, err)
	}
}

// wantRefusal expects an error that holds every phrase, and that did not come from running out of time.
func wantRefusal(t *testing.T, config hmsclient.Config, uri string, phrases ...string) {
	t.Helper()
	config.Retries, config.Timeout = hmsclient.DefaultRetries, time.Minute
	_, err := clientAt(t, config, uri).DatabaseNames(t.Context())
	if failure, ok := errors.AsType[*hmsclient.ConnectError](err); !ok || failure.Waited != 0 || hmsclient.IsUnreachable(err) {
		t.Fatalf("want a prompt ConnectError, got %v", err)
	}
	for _, phrase := range append(phrases, uri) {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("want %q in: %v", phrase, err)
		}
	}
}

func kerberosLogin(kdc *testenv.KDC, credentials kerberos.Credentials) *hmsclient.Kerberos {
	credentials.ConfigFile = kdc.ConfigPath()
	return &hmsclient.Kerberos{ServicePrincipal: "hive/_HOST@" + testenv.Realm, Credentials: credentials}
}

func TestKerberosAtEachProtection(t *testing.T) {
	kdc := testenv.SharedKDC(t)
	user := kdc.NewUser(t, "levels")
	keytab, err := os.ReadFile(user.Keytab)
	if err != nil {
		t.Fatal(err)
	}
	credentials := map[string]kerberos.Credentials{
		"keytab file":    {Principal: user.Principal, KeytabFile: user.Keytab},
		"keytab content": {Keytab: keytab},
		"ticket cache":   {TicketCache: user.TicketCache},
		"password":       {Principal: user.Principal, Password: user.Password},
	}

	for level, version := range map[sasl.Protection]testenv.HiveVersion{
		sasl.Authentication: testenv.Hive12, sasl.Integrity: testenv.Hive31, sasl.Privacy: testenv.Hive23,
	} {
		t.Run(level.String(), func(t *testing.T) {
			var hive *testenv.Hive
			if level == sasl.Privacy {
				hive = testenv.SharedKerberosHive(t) // It offers all three, and the strongest must win.
			} else {
				hive = testenv.NewHive(t, kdc.Secure(testenv.HiveOptions{Version: version}, level.String()))
			}
			for name, credentials := range credentials {
				t.Run(name, func(t *testing.T) {
					login := kerberosLogin(kdc, credentials)
					login.Protection = level
					wantWorking(t, hmsclient.Config{Kerberos: login}, hive.NamedURI())
				})
			}
			if level != sasl.Privacy {
				demanding := kerberosLogin(kdc, credentials["ticket cache"])
				demanding.Protection = sasl.Privacy
				wantRefusal(t, hmsclient.Config{Kerberos: demanding}, hive.NamedURI(), `offers only the protection "`+level.String())
			}
		})
	}
}

func TestKerberosInsideTLSWithAnAcceptorSubkey(t *testing.T) {
	kdc, authority := testenv.SharedKDC(t), testenv.NewAuthority(t)
	options := testenv.HiveOptions{Version: testenv.Hive4, JVMFlags: []string{"-Dsun.security.krb5.acceptor.subkey=true"}}
	uri := testenv.NewHive(t, authority.Issue(t, "localhost").Secure(t, kdc.Secure(options, "privacy"))).NamedURI()
	login := kerberosLogin(kdc, kerberos.Credentials{KeytabFile: kdc.NewUser(t, "subkey").Keytab})

	wantWorking(t, hmsclient.Config{Kerberos: login, TLS: &hmsclient.TLS{CAPEM: authority.PEM}}, uri)
	wantRefusal(t, hmsclient.Config{}, uri, "the server speaks TLS", "the server demands Kerberos")
}

func TestTLS(t *testing.T) {
	authority := testenv.NewAuthority(t)
	hive := testenv.NewHive(t, authority.Issue(t, "localhost").Secure(t, testenv.HiveOptions{}))
	with := func(settings hmsclient.TLS) hmsclient.Config { return hmsclient.Config{TLS: &settings} }
	stranger := testenv.NewAuthority(t).PEM

	wantWorking(t, with(hmsclient.TLS{CAPEM: authority.PEM}), hive.NamedURI())
	wantWorking(t, with(hmsclient.TLS{CAPEM: "\ufeff" + strings.ReplaceAll(authority.PEM, "\n", "\r\n")}), hive.NamedURI())
	wantWorking(t, with(hmsclient.TLS{CAPEM: authority.PEM, ServerName: "localhost"}), hive.URI())
	wantWorking(t, with(hmsclient.TLS{CAPEM: authority.PEM, AnyName: true}), hive.URI())

	wantRefusal(t, with(hmsclient.TLS{CAPEM: authority.PEM}), hive.URI(), "certificate is for another name")
	wantRefusal(t, with(hmsclient.TLS{}), hive.NamedURI(), "not signed by a trusted authority")
	wantRefusal(t, with(hmsclient.TLS{CAPEM: stranger, AnyName: true}), hive.URI(), "not signed by a trusted authority")
	wantRefusal(t, hmsclient.Config{}, hive.URI(), "the server speaks TLS: set tls = {}")
}

// No release of Hive asks for a client certificate, so a proxy before a real metastore does.
func TestClientCertificate(t *testing.T) {
	authority := testenv.NewAuthority(t)
	server, user := authority.Issue(t, "localhost"), authority.Issue(t, "terraform")
	pair, err := tls.X509KeyPair([]byte(server.PEM), []byte(server.KeyPEM))
	if err != nil {
		t.Fatal(err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	config.ClientCAs.AppendCertsFromPEM([]byte(authority.PEM))
	backend := testenv.SharedHive(t, testenv.Hive23).Address()
	uri := serveTCP(t, 0, func(conn net.Conn) {
		relayTCP(t, tls.Server(conn, config), backend)
	})

	trust := hmsclient.TLS{CAPEM: authority.PEM, ServerName: "localhost"}
	wantRefusal(t, hmsclient.Config{TLS: &trust}, uri, "the server wants a client certificate")
	trust.CertificatePEM, trust.KeyPEM = user.PEM, user.KeyPEM
	wantWorking(t, hmsclient.Config{TLS: &trust}, uri)
}

func TestFramedAndCompact(t *testing.T) {
	uri := testenv.NewHive(t, testenv.HiveOptions{Properties: map[string]string{
		"hive.metastore.thrift.framed.transport.enabled": "true",
		"hive.metastore.thrift.compact.protocol.enabled": "true",
	}}).URI()

	wantWorking(t, hmsclient.Config{Framed: true, Compact: true}, uri)
	wantRefusal(t, hmsclient.Config{}, uri, `set transport = "framed"`, `set protocol = "compact"`)
	wantRefusal(t, hmsclient.Config{Framed: true}, uri, `set protocol = "compact"`)
	wantRefusal(t, hmsclient.Config{Compact: true}, uri, `set transport = "framed"`)
}

func TestPlain(t *testing.T) {
	uri := testenv.NewHive(t, testenv.HiveOptions{Version: testenv.Hive4, Properties: map[string]string{
		"metastore.authentication":                 "CONFIG",
		"metastore.authentication.config.username": "ana",
		"metastore.authentication.config.password": "right-password",
		"metastore.execute.setugi":                 "false",
	}}).URI()
	kdc := testenv.SharedKDC(t)
	ticket := kerberosLogin(kdc, kerberos.Credentials{KeytabFile: kdc.NewUser(t, "plain").Keytab})
	ticket.ServicePrincipal = testenv.HivePrincipal

	wantWorking(t, hmsclient.Config{Plain: &hmsclient.Plain{Username: "ana", Password: "right-password"}}, uri)
	wantRefusal(t, hmsclient.Config{Plain: &hmsclient.Plain{Username: "ana", Password: "wrong"}}, uri, "check plain.username and plain.password")
	wantRefusal(t, hmsclient.Config{}, uri, "demands a user name and password")
	wantRefusal(t, hmsclient.Config{Kerberos: ticket}, uri, "demands a user name and password")
}

// serveTCP handles each connection to a loopback port, a free one if 0, until the test ends. It returns the URI.
func serveTCP(t *testing.T, port int, handle func(net.Conn)) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", testenv.LoopbackAddress(port))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
	return "thrift://" + listener.Addr().String()
}

// relayTCP copies between conn and a backend until the client hangs up.
func relayTCP(t *testing.T, conn net.Conn, backend string) {
	upstream, err := new(net.Dialer).DialContext(t.Context(), "tcp", backend)
	if err != nil {
		return
	}
	defer upstream.Close()
	go func() { _, _ = io.Copy(conn, upstream) }()
	_, _ = io.Copy(upstream, conn)
}
