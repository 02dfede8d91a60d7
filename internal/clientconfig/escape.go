package clientconfig

import (
	"encoding/xml"
	"fmt"
	"strings"
	"unicode/utf16"
)

// siteXML writes a Hadoop configuration file, or nothing if there is no setting.
func siteXML(properties settings) string {
	if len(properties) == 0 {
		return ""
	}
	return xml.Header + "<configuration>\n" + propertyElements(properties, "  ") + "</configuration>\n"
}

func propertyElements(properties settings, indent string) string {
	var b strings.Builder
	for _, key := range keysInOrder(properties) {
		fmt.Fprintf(&b, "%[1]s<property>\n%[1]s  <name>%[2]s</name>\n%[1]s  <value>%[3]s</value>\n%[1]s</property>\n",
			indent, escapeXML(key), escapeXML(properties[key]))
	}
	return b.String()
}

func escapeXML(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder cannot fail
	return b.String()
}

// javaProperties writes the format of java.util.Properties in ASCII, which reads the same whether
// a program takes the file for Latin-1 or for UTF-8.
func javaProperties(properties settings) string {
	var b strings.Builder
	for _, key := range keysInOrder(properties) {
		value := escapeProperty(properties[key], `\`)
		if strings.HasPrefix(value, " ") {
			value = `\` + value
		}
		b.WriteString(escapeProperty(key, `\ =:#!`) + "=" + value + "\n")
	}
	return b.String()
}

func escapeProperty(text, special string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch r := rune(unit); {
		case r < ' ' || r > '~':
			fmt.Fprintf(&b, `\u%04x`, unit)
		case strings.ContainsRune(special, r):
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
