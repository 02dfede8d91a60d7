package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/hivetype"
)

// trinoTypes gives Trino's name for each of its own words and of Hive's.
var trinoTypes = map[string]string{
	"boolean": "boolean", "tinyint": "tinyint", "smallint": "smallint", "int": "integer", "integer": "integer", "bigint": "bigint",
	"real": "real", "float": "real", "double": "double", "decimal": "decimal", "number": "number",
	"varchar": "varchar", "string": "varchar", "char": "char", "varbinary": "varbinary", "binary": "varbinary",
	"date": "date", "time": "time", "timestamp": "timestamp", "json": "json", "variant": "variant", "uuid": "uuid", "ipaddress": "ipaddress",
	"hyperloglog": "HyperLogLog", "tdigest": "tdigest", "geometry": "Geometry", "sphericalgeography": "SphericalGeography",
}

// trinoSizes holds, for each type that takes sizes, those that it has by default. "" is none.
var trinoSizes = map[string][]string{"decimal": {"38", "0"}, "char": {"1"}, "varchar": {""}, "time": {"3"}, "timestamp": {"3"}}

var (
	trinoTypeToken = regexp.MustCompile(`"(?:[^"]|"")*"|` + "`[^`]*`" + `|[\pL\pN_]+|[^\s\x{FEFF}]`)
	trinoSize      = regexp.MustCompile(`^\d{1,10}$`)
)

// TrinoType returns a type as Trino stores it in a view. It takes Trino's spellings and Hive's.
func TrinoType(text string) (string, error) {
	if len(text) > hivetype.MaxBytes {
		return "", fmt.Errorf("it is longer than the limit of %d MiB", hivetype.MaxBytes>>20)
	}
	p := trinoTypeParser{tokens: trinoTypeToken.FindAllString(text, -1)}
	canonical := p.parse(0)
	if len(p.tokens) > 0 {
		p.expected("the end")
	}
	return canonical, p.err
}

// SameTrinoType reports whether two texts spell one type. Text that does not parse equals only itself.
func SameTrinoType(a, b string) bool {
	canonicalA, errA := TrinoType(a)
	canonicalB, errB := TrinoType(b)
	return a == b || errA == nil && errB == nil && strings.EqualFold(canonicalA, canonicalB)
}

// A trinoTypeParser has no tokens left after its first error.
type trinoTypeParser struct {
	tokens []string
	err    error
}

func (p *trinoTypeParser) peek(ahead int) string {
	if ahead >= len(p.tokens) {
		return ""
	}
	return strings.ToLower(p.tokens[ahead])
}

func (p *trinoTypeParser) expected(what string) {
	p.tokens, p.err = nil, cmp.Or(p.err, fmt.Errorf("expected %s, found %.40q", what, p.peek(0)))
}

// accept reads the words of a phrase if all of them come next.
func (p *trinoTypeParser) accept(phrase string) bool {
	words := strings.Fields(phrase)
	for i, word := range words {
		if p.peek(i) != word {
			return false
		}
	}
	p.tokens = p.tokens[len(words):]
	return true
}

// list reads items in Trino's parentheses or Hive's angle brackets.
func (p *trinoTypeParser) list(item func() string) (items []string) {
	closing := ")"
	if p.accept("<") {
		closing = ">"
	} else if !p.accept("(") {
		p.expected(`"("`)
	}
	for more := true; more; more = p.accept(",") {
		items = append(items, item())
	}
	if !p.accept(closing) {
		p.expected(`"` + closing + `"`)
	}
	return items
}

func (p *trinoTypeParser) parse(depth int) string {
	if depth > hivetype.MaxDepth {
		p.tokens, p.err = nil, cmp.Or(p.err, errors.New("it is nested too deeply"))
	}
	for _, interval := range []string{"interval day to second", "interval year to month"} {
		if p.accept(interval) {
			return interval
		}
	}
	switch word := p.peek(0); {
	case p.accept("row") || p.accept("struct"):
		return "row(" + strings.Join(p.list(func() string { return p.fieldName() + p.parse(depth+1) }), ",") + ")"
	case p.accept("array") || p.accept("map"):
		items := p.list(func() string { return p.parse(depth + 1) })
		if len(items) != map[string]int{"array": 1, "map": 2}[word] {
			p.tokens, p.err = nil, cmp.Or(p.err, errors.New("an array takes one type, and a map two"))
		}
		return word + "(" + strings.Join(items, ",") + ")"
	case p.accept("double precision"):
		return "double"
	case trinoTypes[word] != "" && p.accept(word):
		return p.sized(trinoTypes[word])
	}
	p.expected("one of Trino's types")
	return ""
}

// fieldName returns a row field's quoted name and a space, or "" for a field that has none.
func (p *trinoTypeParser) fieldName() string {
	if slices.Contains([]string{"", ",", "(", ")", "<", ">", "with", "without", "precision", "day", "year"}, p.peek(1)) {
		return ""
	}
	name := p.tokens[0]
	p.tokens = p.tokens[1:]
	p.accept(":")
	if !strings.HasPrefix(name, `"`) {
		name = `"` + strings.ReplaceAll(strings.Trim(name, "`"), `"`, `""`) + `"`
	}
	return name + " "
}

func (p *trinoTypeParser) sized(name string) string {
	sizes := slices.Clone(trinoSizes[name])
	if sizes != nil && p.peek(0) == "(" {
		count := 0
		copy(sizes, p.list(func() string {
			size := p.peek(0)
			count++
			if count > len(sizes) || !trinoSize.MatchString(size) || !p.accept(size) {
				p.expected("a size that " + name + " takes")
			}
			return size
		}))
	}
	hasZone := (name == "time" || name == "timestamp") && !p.accept("without time zone") && p.accept("with time zone")
	if joined := strings.Join(sizes, ","); joined != "" {
		name += "(" + joined + ")"
	}
	if hasZone {
		name += " with time zone"
	}
	return name
}
