package rpc_test

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terraform-provider-metastore/internal/hmsclient/rpc"
	"terraform-provider-metastore/internal/testenv"
)

func TestAccHTTP(t *testing.T) {
	uri := testenv.NewHive(t, testenv.HiveOptions{Version: testenv.Hive4, Properties: map[string]string{
		"metastore.server.thrift.transport.mode": "http",
	}}).URI()

	wantWorking(t, rpc.Config{User: "ana", HTTP: &rpc.HTTP{}}, uri)
	wantRefusal(t, rpc.Config{}, uri, "the server speaks HTTP: set http = {}")
	wantRefusal(t, rpc.Config{User: "ana", HTTP: &rpc.HTTP{}, TLS: &rpc.TLS{}}, uri, "the server does not speak TLS")
}

func TestAccSlowHTTPSWithAToken(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	keySet := filepath.Join(t.TempDir(), "jwks.json")
	content := fmt.Appendf(nil, `{"keys":[{"kty":"RSA","kid":"1","alg":"RS256","e":"AQAB","n":%q}]}`, base64.RawURLEncoding.EncodeToString(key.N.Bytes()))
	if err := os.WriteFile(keySet, content, 0o600); err != nil {
		t.Fatal(err)
	}
	authority := testenv.NewAuthority(t)
	uri := testenv.NewHive(t, authority.Issue(t, "localhost").Secure(t, testenv.HiveOptions{
		Version: testenv.Hive4,
		Properties: map[string]string{
			"metastore.server.thrift.transport.mode": "http",
			"metastore.authentication":               "JWT",
			"metastore.authentication.jwt.jwks.url":  "file://" + keySet,
		},
	})).NamedURI()
	with := func(token string) rpc.Config {
		return rpc.Config{User: "ana", HTTP: &rpc.HTTP{Token: token}, TLS: &rpc.TLS{CAPEM: authority.PEM}}
	}

	wantWorking(t, with(signedToken(t, key, time.Hour)+"\n"), uri)
	wantRefusal(t, with(signedToken(t, key, -time.Hour)), uri, "did not accept the identity", "401")
	wantRefusal(t, with(""), uri, "set http.token")
	wantRefusal(t, rpc.Config{User: "ana", HTTP: &rpc.HTTP{}}, uri, "the server speaks TLS")
}

func signedToken(t *testing.T, key *rsa.PrivateKey, lifetime time.Duration) string {
	t.Helper()
	encode := base64.RawURLEncoding.EncodeToString
	claims := fmt.Appendf(nil, `{"sub":"ana","exp":%d}`, time.Now().Add(lifetime).Unix())
	signed := encode([]byte(`{"alg":"RS256","kid":"1"}`)) + "." + encode(claims)
	digest := sha256.Sum256([]byte(signed))
	signature, err := rsa.SignPKCS1v15(rand.Reader, key, crypto.SHA256, digest[:])
	if err != nil {
		t.Fatal(err)
	}
	return signed + "." + encode(signature)
}

func TestWebServerThatIsNoMetastore(t *testing.T) {
	routes := http.NewServeMux()
	routes.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html></html>") })
	routes.Handle("/moved", http.RedirectHandler("/target", http.StatusTemporaryRedirect))
	routes.HandleFunc("/target", func(http.ResponseWriter, *http.Request) { t.Error("the token followed a redirect") })
	routes.HandleFunc("/guarded", func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("X-Team"); got != "rides" {
			t.Errorf("X-Team is %q", got)
		}
		w.WriteHeader(http.StatusForbidden)
	})
	routes.HandleFunc("/picky", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadRequest) })
	server := httptest.NewServer(routes)
	defer server.Close()
	uri := strings.Replace(server.URL, "http", "thrift", 1)

	for path, phrase := range map[string]string{
		"page": "this is a web server", "absent": "set http.path", "/moved/": "status 307", "guarded": "status 403", "picky": "status 400",
	} {
		settings := &rpc.HTTP{Path: path, Token: "token", Headers: map[string]string{"x-team": "rides"}}
		wantRefusal(t, rpc.Config{HTTP: settings}, uri, phrase)
	}
}
