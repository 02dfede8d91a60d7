package catalog

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// nullPartition is the value under which engines file the rows whose key is NULL or empty.
const nullPartition = "__HIVE_DEFAULT_PARTITION__"

var escape = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)

// needsEscape reports whether Hive writes a character as %XX in a partition's name.
func needsEscape(character rune) bool {
	return character < ' ' || character == 0x7F || strings.ContainsRune(`"#%'*/:=?\{[]^`, character)
}

// PartitionName is a partition's keys and values, such as day=2026-01-01/hour=3.
type PartitionName struct {
	Keys, Values []string
}

// ParsePartitionName reads a name escaped as Hive does. Only "/" and, before two hex digits, "%" must be escaped.
func ParsePartitionName(name string) (PartitionName, error) {
	var parsed PartitionName
	for part := range strings.SplitSeq(strings.Trim(name, "/"), "/") {
		key, value, found := strings.Cut(part, "=")
		if !found || key == "" {
			return PartitionName{}, fmt.Errorf(`%.100q is not key=value; a "/" within a value is written %%2F`, part)
		}
		if value == "" {
			return PartitionName{}, fmt.Errorf("%.100q has no value; engines write a NULL as %s", key, nullPartition)
		}
		key, errKey := unescape(strings.TrimSpace(key))
		value, errValue := unescape(value)
		if err := errors.Join(errKey, errValue); err != nil {
			return PartitionName{}, err
		}
		parsed.Keys, parsed.Values = append(parsed.Keys, strings.ToLower(key)), append(parsed.Values, value)
	}
	return parsed, nil
}

func unescape(text string) (plain string, err error) {
	if !strings.Contains(text, "%") {
		return text, nil
	}
	plain = escape.ReplaceAllStringFunc(text, func(code string) string {
		const asciiBits = 7
		character, tooWide := strconv.ParseUint(code[1:], 16, asciiBits)
		if tooWide != nil {
			err = fmt.Errorf(`%s is not an escape that Hive writes: type a non-ASCII character as it is, and a "%%" as %%25`, code)
		}
		return string(rune(character))
	})
	return plain, err
}

// String spells the name as the server does.
func (n PartitionName) String() string {
	parts := make([]string, min(len(n.Keys), len(n.Values)))
	for i := range parts {
		parts[i] = escapeName(strings.ToLower(n.Keys[i])) + "=" + escapeName(n.Values[i])
	}
	return strings.Join(parts, "/")
}

func escapeName(text string) string {
	if text == "" {
		return nullPartition
	}
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var escaped []byte
	for _, character := range []byte(text) {
		if needsEscape(rune(character)) {
			escaped = fmt.Appendf(escaped, "%%%02X", character)
		} else {
			escaped = append(escaped, character)
		}
	}
	return string(escaped)
}

// PartitionName returns the name of the table's partition that has these values.
func (t StoredTable) PartitionName(values []string) string {
	return PartitionName{Keys: columnNames(t.PartitionKeys), Values: values}.String()
}

func columnNames(columns []Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = strings.ToLower(column.Name)
	}
	return names
}

// DirectoryAsSpelt returns the default directory of a partition whose name a configuration spells in this way.
// The server would put the keys in lower case, while Spark writes them as they are declared.
func DirectoryAsSpelt(spelling string) string {
	name, _ := ParsePartitionName(spelling) // Validate has refused one that does not parse.
	parts := strings.Split(strings.Trim(spelling, "/"), "/")[:len(name.Values)]
	for i, part := range parts {
		key, _, _ := strings.Cut(part, "=")
		key, _ = unescape(strings.TrimSpace(key))
		parts[i] = escapeName(key) + "=" + escapeName(name.Values[i])
	}
	return strings.Join(parts, "/")
}
