package iceberg

import (
	"fmt"
	"strings"

	"terraform-provider-metastore/internal/hivetype"
)

// storedNames gives the stored type for each word that Spark takes, and for Iceberg's own name
// where Spark has none. As in Spark, small integers become int.
var storedNames = map[string]string{
	"boolean": "boolean", "date": "date", "string": "string", "binary": "binary", "double": "double",
	"int": "int", "integer": "int", "tinyint": "int", "byte": "int", "smallint": "int", "short": "int",
	"bigint": "long", "long": "long", "float": "float", "real": "float",
	"timestamp": "timestamptz", "timestamp_ltz": "timestamptz", "timestamptz": "timestamptz", "timestamp_ntz": "timestamp",
	"time": "time", "uuid": "uuid", "variant": "variant", "void": "unknown", "unknown": "unknown",
	"timestamp_ns": "timestamp_ns", "timestamptz_ns": "timestamptz_ns",
}

// sparkNames holds the stored types that Spark spells otherwise.
var sparkNames = map[string]string{"long": "bigint", "timestamptz": "timestamp", "timestamp": "timestamp_ntz", "unknown": "void"}

func parseType(text string) (dataType, error) {
	return scanAll(text, func(s *scanner) dataType { return s.dataType(0) })
}

// SameType reports whether two texts spell one type. Text that does not parse equals only itself.
func SameType(a, b string) bool {
	if a == b {
		return true
	}
	typeA, errA := parseType(a)
	typeB, errB := parseType(b)
	return errA == nil && errB == nil && typeA.same(typeB)
}

func (s *scanner) dataType(depth int) dataType {
	if depth > hivetype.MaxDepth {
		s.fail("it is nested more than %d levels deep", hivetype.MaxDepth)
	}
	switch word := strings.ToLower(s.word()); word {
	case "array", "map", "struct":
		s.require("<")
		t := s.container(word, depth+1)
		s.require(">")
		return t
	case "decimal", "dec", "numeric":
		return s.decimal()
	case "varchar", "char":
		s.length()
		return dataType{name: "string"}
	case "fixed":
		return dataType{name: fmt.Sprintf("fixed[%d]", s.length())}
	case "geometry", "geography":
		return s.spatial(word)
	case "":
		s.expected("a type")
	default:
		if word == "timestamp" && s.zoneless {
			word = "timestamp_ntz"
		}
		if name, known := storedNames[word]; known {
			return dataType{name: name}
		}
		s.fail("%.40q is not a type; write Spark's name for it, such as string, bigint, timestamp, array<int> or struct<a:int>", word)
	}
	return dataType{}
}

func (s *scanner) container(word string, depth int) dataType {
	switch word {
	case "array":
		return dataType{name: listType, fields: []field{s.field("element", depth)}}
	case "map":
		key := s.field("key", depth)
		key.required = true
		s.require(",")
		return dataType{name: mapType, fields: []field{key, s.field("value", depth)}}
	}
	t := dataType{name: structType}
	for more := true; more; more = s.accept(",") {
		name := s.name()
		s.accept(":")
		f := s.field(name, depth)
		if s.keywords("comment") {
			f.comment = s.text()
		}
		t.fields = append(t.fields, f)
	}
	return t
}

func (s *scanner) field(name string, depth int) field {
	return field{name: name, dataType: s.dataType(depth), required: s.keywords("not", "null")}
}

func (s *scanner) decimal() dataType {
	precision, scale := 10, 0
	if s.accept("(") {
		precision = s.number()
		if s.accept(",") {
			scale = s.number()
		}
		s.require(")")
	}
	if precision < 1 || precision > hivetype.MaxPrecision || scale > precision {
		s.fail("a decimal's precision is 1 to %d, and its scale at most its precision", hivetype.MaxPrecision)
	}
	return dataType{name: decimalName(precision, scale)}
}

func (s *scanner) length() int {
	s.require("(")
	length := s.number()
	s.require(")")
	if length < 1 {
		s.fail("a length is at least 1")
	}
	return length
}

// spatial keeps the reference system, which is free text, as it is written.
func (s *scanner) spatial(word string) dataType {
	if !s.accept("(") {
		return dataType{name: word}
	}
	parameters, _, _ := strings.Cut(s.rest, ")")
	s.rest = s.rest[len(parameters):]
	s.require(")")
	return dataType{name: word + "(" + strings.TrimSpace(parameters) + ")"}
}

// String returns the type as it is declared.
func (t dataType) String() string { return t.spelling(declaredQuoting) }

func (t dataType) spelling(q Quoting) string {
	switch t.family() {
	case structType:
		return "struct<" + strings.Join(convert(t.fields, func(f field) string { return q.Name(f.name) + ":" + f.spelling(q) }), ",") + ">"
	case listType:
		return "array<" + t.fields[0].spelling(q) + ">"
	case mapType:
		return "map<" + t.fields[0].dataType.spelling(q) + "," + t.fields[1].spelling(q) + ">"
	case "decimal":
		return strings.ReplaceAll(t.name, " ", "")
	case "fixed":
		return "fixed(" + strings.Trim(t.name[len("fixed"):], "[] ") + ")"
	}
	if name, differs := sparkNames[t.name]; differs {
		return name
	}
	return t.name
}

func (f field) spelling(q Quoting) string {
	text := f.dataType.spelling(q)
	if f.required {
		text += " NOT NULL"
	}
	if f.comment != "" {
		text += " COMMENT " + q.Comment(f.comment)
	}
	return text
}
