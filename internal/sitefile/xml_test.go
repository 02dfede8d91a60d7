package sitefile

import (
	"encoding/xml"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func configuration(body string) string {
	return `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">` + body + `</configuration>`
}

func TestXMLForms(t *testing.T) {
	for name, text := range map[string]string{
		"nested configuration": configuration(`<configuration><property name="a" value="é"/></configuration>`),
		"comment in a value":   configuration(`<property><name>a</name><value><!-- was e -->&#233;</value></property>`),
		"nameless property":    configuration(`<property><value>x</value></property><property name="a" value="é"/>`),
		"padded final":         configuration(`<property><name>a</name><value>x</value><final> true</final></property><property name="a" value="é"/>`),
		"internal entity":      `<!DOCTYPE configuration [<!ENTITY e 'é'>]>` + configuration(`<property><name>a</name><value>&e;</value></property>`),
		"stale declaration":    "\ufeff" + `<?xml version="1.0" encoding="ISO-8859-1"?>` + configuration(`<property name="a" value="é"/>`),
	} {
		t.Run(name, func(t *testing.T) {
			site, err := ParseXML(text)
			if err != nil {
				t.Fatal(err)
			}
			assertProperties(t, site, map[string]string{"a": "é"})
		})
	}
}

func TestDeclaredEncoding(t *testing.T) {
	writeFiles(t, map[string]string{"a.xml": `<?xml version="1.0" encoding="windows-1252"?>` + configuration("<property name='a' value='\xe9\x80'/>")})
	assertProperties(t, load(t, "a.xml"), map[string]string{"a": "é€"})
}

func TestXMLErrors(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"", "no <configuration> element"},
		{"a=b", "text outside <configuration>"},
		{"<project/>", "the root element is <project>"},
		{"<configuration/>\n<property/>", "line 2: <property> follows the end"},
		{"<configuration>\n<property>", "line 2: the XML ends before"},
		{"<configuration><name></value>", "malformed XML: element <name> closed by </value>"},
		{configuration("<property><property/></property>"), "starts inside another"},
		{configuration("\n<property><value>a&hunter2</value></property>"), "line 2: an & that starts no known entity; write it as &amp;"},
		{configuration("<property><value>a<hunter2>b</value></property>"), "a <value> is not closed, or holds a <"},
		{configuration("<property><value>a<1hunter2</value></property>"), "write the < as &lt;"},
		{configuration("<property><value>a</value></name>"), "element <property> closed by </name>"},
		{"\x00<\x00c\x00>", "UTF-16 without a byte order mark"},
		{configuration("<property><value>\xe9</value></property>"), "not UTF-8"},
		{configuration(`<xi:include href="a.xml"><xi:fallback/></xi:include>`), "cannot be followed from text"},
		{`<!DOCTYPE c [<!ENTITY e SYSTEM "other.xml">]><configuration/>`, "never external ones"},
		{`<!DOCTYPE c [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><configuration/>`, "only entities of plain text"},
		{`<!DOCTYPE c [<!ENTITY a "` + strings.Repeat("x", 4096) + `">]>` + configuration(strings.Repeat("&a;", 4096)), "limit of 8 MiB"},
		{configuration(strings.Repeat("<a>", 200)), "nested more than 100 deep"},
		{strings.Repeat(" ", maxBytes+1), "limit of 8 MiB"},
	} {
		_, err := ParseXML(c.text)
		assertError(t, err, c.want)
		if err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error quotes a value: %v", err)
		}
	}
}

func TestIncludes(t *testing.T) {
	writeFiles(t, map[string]string{
		"conf/site.xml": configuration(`
			<xi:include href="sub/one.xml"><xi:fallback><property name="unused" value="x"/></xi:fallback></xi:include>
			<xi:include href="absent.xml"><xi:fallback><property name="fallback" value="3"/></xi:fallback></xi:include>`),
		"conf/sub/one.xml": configuration(`<property name="one" value="1"/><xi:include href="file:two.xml"/>`),
		"conf/sub/two.xml": `<property name="two" value="2"/>`,
	})
	assertProperties(t, load(t, "conf/site.xml"), map[string]string{"one": "1", "two": "2", "fallback": "3"})

	two, err := filepath.Abs("conf/sub/two.xml")
	if err != nil {
		t.Fatal(err)
	}
	writeFiles(t, map[string]string{"site.xml": configuration(`<xi:include href="file://` + two + `"/>`)})
	assertProperties(t, load(t, "site.xml"), map[string]string{"two": "2"})
}

func TestFileErrors(t *testing.T) {
	writeFiles(t, map[string]string{
		"loop.xml":    configuration(`<xi:include href="./loop.xml"/>`),
		"missing.xml": configuration(`<xi:include href="absent.xml"/>`),
		"remote.xml":  configuration(`<xi:include href="https://conf.invalid/a.xml"><xi:fallback/></xi:include>`),
		"outer.xml":   configuration("\n" + `<xi:include href="broken.xml"><xi:fallback/></xi:include>`),
		"broken.xml":  "<configuration>",
		"many.xml":    configuration(strings.Repeat(`<xi:include href="empty.xml"/>`, maxFiles)),
		"empty.xml":   "<configuration/>",
		"large.xml":   strings.Repeat(" ", maxBytes+1),
	})
	for path, want := range map[string]string{
		"loop.xml":               "loop.xml includes itself",
		"missing.xml":            "the included file absent.xml does not exist",
		"remote.xml":             "is not a local file",
		"outer.xml":              "outer.xml: line 2: broken.xml: line 1: the XML ends",
		"many.xml":               "more than 256 files",
		"large.xml":              "limit of 8 MiB",
		"absent.xml":             "absent.xml: no such file",
		"<value>hunter2</value>": "content is listed where its path belongs",
		".":                      "not a regular file",
	} {
		_, err := Load(path)
		assertError(t, err, want)
	}
}

// fuzzParser checks that what parse accepts is clean text, and reads the same after write has saved it.
func fuzzParser(f *testing.F, seeds string, parse func(string) (*Site, error), write func(map[string]string) string) {
	paths, _ := filepath.Glob(seeds)
	for _, path := range paths {
		f.Add(readFile(f, path))
	}
	f.Fuzz(func(t *testing.T, text string) {
		site, err := parse(text)
		if err != nil {
			return
		}
		saved := write(site.raw)
		again, err := parse(saved)
		if err != nil {
			t.Fatalf("%q: %v", saved, err)
		}
		assertEqual(t, saved, site.raw, again.raw)
		_, _ = site.Client()
		properties, _ := site.Properties()
		for key, value := range properties {
			if !utf8.ValidString(key) || !utf8.ValidString(value) || value != trim(value) {
				t.Errorf("%q = %q", key, value)
			}
		}
	})
}

func FuzzParseXML(f *testing.F) {
	f.Add(`<!DOCTYPE c [<!ENTITY e "x">]><configuration><property name="&e;" value="${x}"/></configuration>`)
	fuzzParser(f, "testdata/*/*.xml", ParseXML, func(properties map[string]string) string {
		escaped := func(text string) string {
			var b strings.Builder
			_ = xml.EscapeText(&b, []byte(text))
			return b.String()
		}
		var body strings.Builder
		for key, value := range properties {
			fmt.Fprintf(&body, `<property name="%s" value="%s"/>`, escaped(key), escaped(value))
		}
		return configuration(body.String())
	})
}
