package sitefile

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-metastore/internal/textcheck"
)

const propertySpace = " \t\f"

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// entryPattern splits a logical line into its key and its value, both still escaped.
	entryPattern = regexp.MustCompile(`^((?:\\.|[^\\=: \t\f])*)[ \t\f]*[=:]?[ \t\f]*(.*)$`)
	// escapePattern takes a run of \uXXXX at once, since two of them may be one character.
	escapePattern = regexp.MustCompile(`(?:\\u[0-9a-fA-F]{4})+|\\.`)
	controlNames  = map[string]string{"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
)

// loadProperties reads the format of java.util.Properties.
func (l *loader) loadProperties(text string) error {
	var entry strings.Builder
	// The added line ends an entry whose last line is continued.
	for i, line := range strings.Split(lineEnds.Replace(text)+"\n", "\n") {
		line = strings.TrimLeft(line, propertySpace)
		if entry.Len() == 0 && (line == "" || line[0] == '#' || line[0] == '!') {
			continue
		}
		if !textcheck.IsUTF8(line) {
			return fmt.Errorf(`line %d: the text is not UTF-8; save it as UTF-8, or write characters as \uXXXX`, i+1)
		}
		if backslashes := len(line) - len(strings.TrimRight(line, `\`)); backslashes%2 == 1 {
			entry.WriteString(line[:len(line)-1])
			continue
		}
		if err := l.loadEntry(entry.String() + line); err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
		entry.Reset()
	}
	return nil
}

func (l *loader) loadEntry(entry string) error {
	parts := entryPattern.FindStringSubmatch(entry)
	key, err := unescapeProperty(parts[1])
	if err != nil {
		return err
	}
	value, err := unescapeProperty(parts[2])
	if err != nil {
		return err
	}
	l.site.set(key, value)
	return nil
}

func unescapeProperty(text string) (string, error) {
	var err error
	unescaped := escapePattern.ReplaceAllStringFunc(text, func(escape string) string {
		name := escape[1:]
		switch {
		case name == "u":
			err = errors.New(`\u is not followed by four hexadecimal digits; write a backslash as \\`)
		case name[0] == 'u':
			// JSON has the same \uXXXX, and escapePattern has checked it.
			_ = json.Unmarshal([]byte(`"`+escape+`"`), &name)
		case controlNames[name] != "":
			return controlNames[name]
		}
		return name
	})
	return unescaped, err
}
