package sitefile

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestPropertiesSyntax(t *testing.T) {
	for text, want := range map[string]map[string]string{
		`a\ b\=c = d = e`:            {"a b=c": "d = e"},
		"a":                          {"a": ""},
		"a=b\\":                      {"a": "b"},
		"a=b\\\\\nc=d":               {"a": `b\`, "c": "d"},
		"a=b\\\n  #c\\\n\nd=e":       {"a": "b#c", "d": "e"},
		"# not continued \\\na=b":    {"a": "b"},
		`a=\ud83d\ude00\t\q\\u0041é`: {"a": "😀\tq\\u0041é"},
		"# caf\xe9\na=b":             {"a": "b"},
	} {
		site, err := ParseProperties(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		assertProperties(t, site, want)
	}
}

func TestPropertiesErrors(t *testing.T) {
	for text, want := range map[string]string{
		"a=b\nc=C:\\users": `line 2: \u is not followed by four hexadecimal digits`,
		"a=caf\xe9":        "line 1: the text is not UTF-8",
		"a\x00=\x00b\x00":  "line 1: the text is not UTF-8",
	} {
		_, err := ParseProperties(text)
		assertError(t, err, want)
	}
}

func FuzzParseProperties(f *testing.F) {
	fuzzParser(f, "testdata/*/*.properties", ParseProperties, func(properties map[string]string) string {
		var text strings.Builder
		for key, value := range properties {
			for _, part := range [][2]string{{key, "="}, {value, "\n"}} {
				for _, unit := range utf16.Encode([]rune(part[0])) {
					fmt.Fprintf(&text, `\u%04x`, unit)
				}
				text.WriteString(part[1])
			}
		}
		return text.String()
	})
}
