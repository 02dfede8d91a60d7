package sitefile

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// A recording is what Hadoop 3.4.2 and Hive 2.3.10 made of one folder of testdata.
type recording struct {
	dir        string
	File       string
	Properties map[string]struct{ Raw, Value, Trimmed string }
	Final      []string
	Lists      map[string][]string
	HiveConf   *struct {
		SocketTimeout int64  `json:"socket_timeout_ms"`
		SASL          bool   `json:"sasl_enabled"`
		Principal     string `json:"kerberos_principal"`
	}
}

func recordings(t testing.TB) map[string]recording {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*/expected.json")
	if len(paths) == 0 {
		t.Fatal("no recordings")
	}
	all := map[string]recording{}
	for _, path := range paths {
		r := recording{dir: filepath.Dir(path)}
		if err := json.Unmarshal([]byte(readFile(t, path)), &r); err != nil {
			t.Fatal(err)
		}
		all[filepath.Base(r.dir)] = r
	}
	return all
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// writeFiles puts files in a new folder, which becomes the working directory.
func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func load(t *testing.T, paths ...string) *Site {
	t.Helper()
	site, err := Load(paths...)
	if err != nil {
		t.Fatal(err)
	}
	return site
}

func assertEqual(t *testing.T, what string, want, got any) {
	t.Helper()
	if diff := gocmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func assertProperties(t *testing.T, site *Site, want map[string]string) {
	t.Helper()
	got, err := site.Properties()
	if err != nil {
		t.Fatal(err)
	}
	assertEqual(t, "properties", want, got)
}

func assertError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error = %v, want one with %q", err, want)
	}
}

func (r recording) check(t *testing.T, site *Site) {
	t.Helper()
	trimmed := map[string]string{}
	for key, want := range r.Properties {
		value, _ := site.resolve(key)
		assertEqual(t, key, []string{want.Raw, want.Value}, []string{site.raw[key], value})
		trimmed[key] = want.Trimmed
	}
	assertProperties(t, site, trimmed)
	assertEqual(t, "final", r.Final, slices.Sorted(maps.Keys(site.final)))
	for key, want := range r.Lists {
		value, _ := site.Get(key)
		assertEqual(t, key, want, splitList(value))
	}
}

func TestRecordedFiles(t *testing.T) {
	for name, r := range recordings(t) {
		t.Run(name, func(t *testing.T) { r.check(t, load(t, filepath.Join(r.dir, r.File))) })
	}
}

func TestRecordedHiveSettings(t *testing.T) {
	for name, r := range recordings(t) {
		if r.HiveConf == nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			site := load(t, filepath.Join(r.dir, r.File))
			// Hive 2.3, which was recorded, does not know this spelling.
			maps.DeleteFunc(site.raw, func(key, _ string) bool { return strings.HasPrefix(key, "metastore.client.") })
			client, err := site.Client()
			if err != nil {
				t.Fatal(err)
			}
			got := *r.HiveConf
			got.SocketTimeout = cmp.Or(orZero(client.SocketTimeout), 600*time.Second).Milliseconds()
			got.SASL = client.SASL
			got.Principal = cmp.Or(client.ServicePrincipal, "hive-metastore/_HOST@EXAMPLE.COM")
			assertEqual(t, "settings", *r.HiveConf, got)
			assertEqual(t, "uris", append(r.Lists["hive.metastore.uris"], r.Lists["metastore.thrift.uris"]...), client.URIs)
		})
	}
}

func TestRecordedFilesAsPeopleSaveThem(t *testing.T) {
	encoded := func(e encoding.Encoding, declared string) func(string) string {
		return func(text string) string {
			saved, err := e.NewEncoder().String(strings.Replace(text, `encoding="UTF-8"`, `encoding="`+declared+`"`, 1))
			if err != nil {
				t.Fatal(err)
			}
			return saved
		}
	}
	variants := map[string]func(string) string{
		"CRLF":                    strings.NewReplacer("\n", "\r\n").Replace,
		"CR":                      strings.NewReplacer("\n", "\r").Replace,
		"no last line end":        strings.TrimSpace,
		"blank lines around":      func(text string) string { return "\n\n" + text + "\n \n" },
		"byte order mark":         encoded(unicode.UTF8BOM, "utf-8"),
		"UTF-16":                  encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "UTF-16"),
		"UTF-16, declaring UTF-8": encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-8"),
		"Latin-1":                 encoded(charmap.ISO8859_1, "ISO-8859-1"),
	}
	for name, r := range recordings(t) {
		for variant, save := range variants {
			t.Run(name+"/"+variant, func(t *testing.T) {
				files := map[string]string{}
				paths, _ := filepath.Glob(r.dir + "/*")
				for _, path := range paths {
					files[filepath.Base(path)] = save(lineEnds.Replace(strings.TrimPrefix(readFile(t, path), "\ufeff")))
				}
				writeFiles(t, files)
				r.check(t, load(t, r.File))
			})
		}
	}
}

func TestLaterFilesWinUnlessFinal(t *testing.T) {
	writeFiles(t, map[string]string{
		"core.xml": configuration(`<property name="a" value="1"/><property name="b" value="1" final="true"/>
			<property name="c" value="${d}"/><property><name>locked</name><final>true</final></property>`),
		"hive.xml":       configuration(`<property name="a" value="2"/><property name="b" value="2"/><property name="locked" value="2"/>`),
		"job.PROPERTIES": "b=3\nd=3",
	})
	assertProperties(t, load(t, "core.xml", "hive.xml", "job.PROPERTIES"), map[string]string{"a": "2", "b": "1", "c": "3", "d": "3"})
}

func TestVariables(t *testing.T) {
	t.Setenv("SITE_SET", "set")
	t.Setenv("SITE_EMPTY", "")
	for value, want := range map[string]string{
		"${a}${a}":                   "xx",
		"${b.${a}}":                  "nested",
		"${a}/${missing}/${a}":       "x/${missing}/${a}",
		"${a}${self}":                "${a}${self}",
		"$a ${ a} ${} $${a}":         "$a ${ a} ${} $x",
		"${env.SITE_SET}":            "set",
		"${env.SITE_SET:-other}":     "set",
		"${env.SITE_EMPTY:-other}":   "other",
		"${env.SITE_EMPTY-other}":    "",
		"${env.SITE_UNSET-a-b}":      "a-b",
		"${env.SITE_UNSET:-${a}}":    "x",
		"${system:java.io.tmpdir}/a": "${system:java.io.tmpdir}/a",
	} {
		site := load(t)
		site.raw = map[string]string{"key": value, "a": "x", "b.x": "nested", "self": "${self}!"}
		if got, err := site.Get("key"); err != nil || got != want {
			t.Errorf("%s = %q, %v; want %q", value, got, err, want)
		}
	}
}

func TestTextNeverReadsTheEnvironment(t *testing.T) {
	t.Setenv("SITE_SET", "secret")
	site, err := ParseXML(configuration(`<property name="a" value="${env.SITE_SET:-none} ${env.SITE_SET}"/>`))
	if err != nil {
		t.Fatal(err)
	}
	assertProperties(t, site, map[string]string{"a": "none ${env.SITE_SET}"})
}

func TestVariableLimits(t *testing.T) {
	large := "a=" + strings.Repeat("x", 1<<20)
	for text, want := range map[string]string{
		"a=${b}\nb=${a}": "a: reached Hadoop's limit of 20 substitutions",
		large + "\nb=" + strings.Repeat("${a}", 9):      "b: with its variables resolved, the configuration is larger",
		large + "\nb=${a}${a}${a}\nc=${b}\nd=${a}${a}x": "with its variables resolved, the configuration is larger",
	} {
		site, err := ParseProperties(text)
		if err != nil {
			t.Fatal(err)
		}
		_, err = site.Properties()
		assertError(t, err, want)
	}
}
