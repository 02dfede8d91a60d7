package awsconfig_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/emrcontainers"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"terraform-provider-metastore/internal/awsconfig"
	"terraform-provider-metastore/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.Main(m)
}

const rolePrefix = "arn:aws:iam::111122223333:role/"

// tokenService stands in for STS. The key that it hands out for a role is the role's name.
type tokenService struct {
	url string

	mu sync.Mutex
	// requests holds each call's form, with the key that signed it under "Signer".
	requests []url.Values
}

var signingKey = regexp.MustCompile(`Credential=([^/]+)`)

func (s *tokenService) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	action, role := req.FormValue("Action"), strings.TrimPrefix(req.FormValue("RoleArn"), rolePrefix)
	if signer := signingKey.FindStringSubmatch(req.Header.Get("Authorization")); signer != nil {
		req.Form.Set("Signer", signer[1])
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, req.Form)
	fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Account>111122223333</Account><Credentials><AccessKeyId>%[2]s</AccessKeyId>`+
		`<SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>`+
		`</Credentials></%[1]sResult></%[1]sResponse>`, action, role)
}

// newSettings returns settings with a static key, whose every endpoint is the stand-in.
func newSettings(t *testing.T) (awsconfig.Settings, *tokenService) {
	service := &tokenService{}
	server := httptest.NewServer(service)
	t.Cleanup(server.Close)
	service.url = server.URL
	t.Setenv("AWS_ENDPOINT_URL", server.URL+"/not-overridden")
	return awsconfig.Settings{
		Region: "eu-west-1", AccessKey: "static", SecretKey: "s", SkipMetadataAPICheck: true,
		Endpoints: awsconfig.Endpoints{STS: server.URL},
	}, service
}

func loadedKey(t *testing.T, settings awsconfig.Settings) string {
	t.Helper()
	cfg, err := awsconfig.Load(t.Context(), settings)
	if err != nil {
		t.Fatal(err)
	}
	credentials, err := cfg.Credentials.Retrieve(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return credentials.AccessKeyID
}

func TestEndpointsWinOverTheEnvironment(t *testing.T) {
	settings, service := newSettings(t)
	settings.Endpoints = awsconfig.Endpoints{EMRContainers: service.url + "/e", RDS: service.url + "/r", SecretsManager: service.url + "/m"}
	cfg, err := awsconfig.Load(t.Context(), settings)
	if err != nil {
		t.Fatal(err)
	}
	for want, got := range map[string]*string{
		"/e":              emrcontainers.NewFromConfig(cfg).Options().BaseEndpoint,
		"/r":              rds.NewFromConfig(cfg).Options().BaseEndpoint,
		"/m":              secretsmanager.NewFromConfig(cfg).Options().BaseEndpoint,
		"/not-overridden": sts.NewFromConfig(cfg).Options().BaseEndpoint,
	} {
		if *got != service.url+want {
			t.Errorf("got %s, want %s", *got, want)
		}
	}
	if attempts := cfg.Retryer().MaxAttempts(); attempts != 26 || len(service.requests) > 0 {
		t.Errorf("%d attempts and calls %v, want 26 and none", attempts, service.requests)
	}
}

func TestRolesAreAssumedInTurn(t *testing.T) {
	settings, service := newSettings(t)
	settings.WebIdentity = &awsconfig.WebIdentity{Session: awsconfig.Session{RoleARN: rolePrefix + "web"}, Token: "jwt"}
	settings.Roles = []awsconfig.Role{
		{Session: awsconfig.Session{RoleARN: rolePrefix + "hub", Duration: time.Hour}, ExternalID: "x", Tags: map[string]string{"team": "a"}},
		{Session: awsconfig.Session{RoleARN: rolePrefix + "spoke", Name: "ci", PolicyARNs: []string{"narrow"}}},
	}
	if key := loadedKey(t, settings); key != "spoke" || len(service.requests) != 3 {
		t.Fatalf("got the key of %s after %v", key, service.requests)
	}
	for i, want := range []map[string]string{
		{"Action": "AssumeRoleWithWebIdentity", "WebIdentityToken": "jwt"},
		{"Signer": "web", "DurationSeconds": "3600", "ExternalId": "x", "Tags.member.1.Key": "team"},
		{"Signer": "hub", "RoleSessionName": "ci", "PolicyArns.member.1.arn": "narrow"},
	} {
		for name, value := range want {
			if got := service.requests[i].Get(name); got != value {
				t.Errorf("call %d: %s is %q, want %q", i, name, got, value)
			}
		}
	}
}

func TestProfileRolesUseTheSTSEndpoint(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	profiles := "[profile base]\naws_access_key_id = base\naws_secret_access_key = s\n" +
		"[profile chained]\nregion = eu-north-1\nsource_profile = base\nrole_arn = " + rolePrefix + "chained\n" +
		"[profile web]\nregion = eu-north-1\nweb_identity_token_file = " + filepath.Join(home, "config") + "\nrole_arn = " + rolePrefix + "web\n"
	if err := os.WriteFile(filepath.Join(home, "config"), []byte(profiles), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, profile := range []string{"chained", "web"} {
		wanted, overriding := newSettings(t)
		_, ambient := newSettings(t)
		settings := awsconfig.Settings{Profile: profile, SharedConfigFiles: []string{"~/config"}, Endpoints: wanted.Endpoints}
		if key := loadedKey(t, settings); key != profile || len(overriding.requests) != 1 || len(ambient.requests) != 0 {
			t.Errorf("%s: key %s, with %d calls at the override and %d elsewhere", profile, key, len(overriding.requests), len(ambient.requests))
		}
	}
}

func TestLoadErrors(t *testing.T) {
	for want, adjust := range map[string]func(*awsconfig.Settings){
		"no AWS region is set":                      func(s *awsconfig.Settings) { s.Region = "" },
		`"eu-west-1a" is not the name of an AWS`:    func(s *awsconfig.Settings) { s.Region = "eu-west-1a" },
		"no usable AWS credentials":                 func(s *awsconfig.Settings) { s.AccessKey = "" },
		"failed to get shared config profile, typo": func(s *awsconfig.Settings) { s.Profile = "typo" },
		"reading custom_ca_bundle":                  func(s *awsconfig.Settings) { s.CABundleFile = "missing.pem" },
		"111122223333, which is in forbidden":       func(s *awsconfig.Settings) { s.ForbiddenAccountIDs = []string{"111122223333"} },
		"allowed_account_ids has only 444455556666": func(s *awsconfig.Settings) { s.AllowedAccountIDs = []string{"444455556666"} },
	} {
		settings, _ := newSettings(t)
		adjust(&settings)
		if _, err := awsconfig.Load(t.Context(), settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTagPolicy(t *testing.T) {
	policy := awsconfig.TagPolicy{
		Defaults:        map[string]string{"team": "data", "stage": "prod"},
		IgnoredKeys:     []string{"audit"},
		IgnoredPrefixes: []string{"cost:"},
	}
	all := policy.Merge(map[string]string{"stage": "test", "audit": "1", "cost:centre": "2", "aws:createdBy": "3"})
	if got, want := policy.Visible(all), map[string]string{"team": "data", "stage": "test"}; !maps.Equal(got, want) {
		t.Errorf("visible: got %v, want %v", got, want)
	}
	if got, want := policy.Own(all), map[string]string{"stage": "test"}; !maps.Equal(got, want) {
		t.Errorf("own: got %v, want %v", got, want)
	}
}
