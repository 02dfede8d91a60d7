package kerberos

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

const ordinaryProfile = `# Configuration snippets may be placed in this directory as well
includedir DIR/conf.d/

[logging]
 default = FILE:/var/log/krb5libs.log

[libdefaults]
 dns_canonicalize_hostname = fallback
 default_tkt_enctypes = DEFAULT
 dns_lookup_kdc = no ; no SRV records here
 default_realm = EXAMPLE.TEST
 default_ccache_name = KEYRING:persistent:%{uid}

[realms]
 EXAMPLE.TEST = {
  kdc = a.example.test
  auth_to_local = RULE:[2:$1@$0](.*@EXAMPLE.TEST)s/@.*//
  auth_to_local_names = {
    kdc = not-a-kdc
  }
  kdc = tcp/b.example.test:750  # the standby
  kdc = [::1]
 }*
 OTHER.TEST =
 {
  kdc = "c.other.test"
 }

[domain_realm]
 .Other.Test = OTHER.TEST
`

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOrdinaryProfileHoweverItIsSaved(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "conf.d", "site.conf"), "[realms]\nTHIRD.TEST = {\nkdc = d.third.test\n}\n")
	writeFile(t, filepath.Join(dir, "conf.d", "site.conf~"), "[libdefaults]\ndefault_realm = BACKUP.TEST\n")
	clean := strings.Replace(ordinaryProfile, "DIR", dir, 1)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)

	for name, content := range map[string]string{
		"clean":           clean,
		"Windows":         "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          wide,
		"tabs and spaces": strings.NewReplacer(" = ", "=", "\n ", " \n\t").Replace(clean),
		"capitals":        strings.NewReplacer("[libdefaults]", "[LibDefaults]", "kdc =", "KDC =").Replace(clean),
	} {
		t.Run(name, func(t *testing.T) {
			p, err := loadProfile(writeFile(t, filepath.Join(dir, "krb5.conf"), content))
			if err != nil {
				t.Fatal(err)
			}
			settings := p.config()
			got := map[string]any{
				"default": settings.LibDefaults.DefaultRealm,
				"dns":     settings.LibDefaults.DNSLookupKDC,
				"mapped":  settings.ResolveRealm("hms.other.test"),
			}
			for _, realm := range settings.Realms {
				got[realm.Realm] = realm.KDC
			}
			want := map[string]any{
				"default": "EXAMPLE.TEST", "dns": false, "mapped": "OTHER.TEST",
				"EXAMPLE.TEST": []string{"a.example.test:88", "b.example.test:750", "[::1]:88"},
				"OTHER.TEST":   []string{"c.other.test:88"},
				"THIRD.TEST":   []string{"d.third.test:88"},
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFirstFileOfKRB5ConfigWins(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("KRB5_CONFIG", strings.Join([]string{
		filepath.Join(dir, "absent"),
		writeFile(t, filepath.Join(dir, "own"), "[libdefaults]\ndefault_realm = OWN.TEST"),
		writeFile(t, filepath.Join(dir, "system"), "[libdefaults]\ndefault_realm = SYSTEM.TEST"),
	}, ":"))
	p, err := loadProfile("")
	if err != nil {
		t.Fatal(err)
	}
	if got := p.config().LibDefaults.DefaultRealm; got != "OWN.TEST" {
		t.Errorf("the default realm is %s", got)
	}
}

func TestBadProfiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "krb5.conf")
	for phrase, content := range map[string]string{
		"line 2: \"default_realm X\" is not": "[libdefaults]\ndefault_realm X",
		"line 2: \"}\" is not":               "[realms]\n}",
		"include itself":                     "include " + path,
		"no such file":                       "include " + path + ".absent",
		"is larger than":                     strings.Repeat("#", maxProfileBytes+1),
		"nested more than":                   "[realms]\n" + strings.Repeat("a = {\n", 100),
	} {
		_, err := loadProfile(writeFile(t, path, content))
		if err == nil || !strings.Contains(err.Error(), phrase) || len(err.Error()) > 2000 {
			t.Errorf("got %.500v, want %q", err, phrase)
		}
	}
}

func TestTicketCacheNames(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "primary"), "tktAB\n")
	for name, want := range map[string]string{
		"":                     "/tmp/krb5cc_" + strconv.Itoa(os.Getuid()),
		"/run/tickets":         "/run/tickets",
		"FILE:/run/tickets":    "/run/tickets",
		"DIR::/run/cache/tkt1": "/run/cache/tkt1",
		"DIR:" + dir:           filepath.Join(dir, "tktAB"),
	} {
		t.Setenv("KRB5CCNAME", name)
		if got, err := new(profile).ticketCachePath(""); got != want || err != nil {
			t.Errorf("%q gives %q, %v; want %q", name, got, err, want)
		}
	}
}
