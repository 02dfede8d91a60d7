// Package avroschema reads the JSON of an Avro schema, and tells which type Hive's serde sees in each part. It does no I/O.
package avroschema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"terraform-provider-metastore/internal/hivetype"
)

// Limits on one schema. A named type counts at each use, since uses can double the tree at every level.
const (
	MaxBytes = 1 << 20
	maxTypes = 50_000
)

// ErrInvalid marks a schema that Avro itself refuses. One that fails with another error may be sound.
var ErrInvalid = errors.New("the schema is invalid")

// A Kind is Avro's name for a type.
type Kind string

// The kinds of Avro's specification.
const (
	Null    Kind = "null"
	Boolean Kind = "boolean"
	Int     Kind = "int"
	Long    Kind = "long"
	Float   Kind = "float"
	Double  Kind = "double"
	Bytes   Kind = "bytes"
	String  Kind = "string"
	Enum    Kind = "enum"
	Fixed   Kind = "fixed"
	Array   Kind = "array"
	Map     Kind = "map"
	Record  Kind = "record"
	Union   Kind = "union"
	// Recursion is not Avro's. It stands for a record where that holds itself.
	Recursion Kind = "recursion"
)

// A Type is a part of a schema, with every name resolved. A union of null and one other type is that type.
type Type struct {
	Kind Kind
	// Logical is the logical type, such as "timestamp-millis". The numbers are its parameters.
	Logical                     string
	Precision, Scale, MaxLength int
	Element                     *Type   // Of an array, or a map's value.
	Fields                      []Field // Of a record.
	Branches                    []Type  // Of a union, without null.
}

// A Field is a member of a record.
type Field struct {
	Name, Doc  string
	Type       Type
	Aliases    []string
	HasDefault bool
}

// Parse returns the fields of the record that a schema describes. Like Avro's own reader of files, it checks neither names nor defaults.
func Parse(text string) ([]Field, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the schema is larger than %d MiB", MaxBytes>>20)
	}
	var root any
	if err := json.Unmarshal([]byte(text), &root); err != nil {
		return nil, fmt.Errorf("the schema is not plain JSON: %w", err)
	}
	p := parser{named: map[string]*definition{}}
	row := p.parse(root, "")
	if p.err != nil {
		return nil, p.err
	}
	if row.Kind != Record {
		return nil, errors.New("the schema is not that of a record")
	}
	return row.Fields, nil
}

// A parser keeps its first error, and from then on reads nothing more.
type parser struct {
	named        map[string]*definition
	types, depth int
	err          error
}

// A definition is parsed anew for each use, so that the limits see the whole tree.
type definition struct {
	object    map[string]any
	namespace string
	open      bool
}

func (p *parser) fail(format string, args ...any) Type {
	p.err = cmp.Or(p.err, fmt.Errorf(format, args...))
	return Type{}
}

func (p *parser) parse(schema any, namespace string) Type {
	p.types++
	switch {
	case p.err != nil:
		return Type{}
	case p.types > maxTypes:
		return p.fail("the schema has more than %d columns and nested fields", maxTypes)
	case p.depth > hivetype.MaxDepth:
		return p.fail("a type is nested more than %d levels deep", hivetype.MaxDepth)
	}
	p.depth++
	defer func() { p.depth-- }()
	switch schema := schema.(type) {
	case string:
		return p.parseName(schema, namespace)
	case []any:
		return p.parseUnion(schema, namespace)
	case map[string]any:
		return p.parseObject(schema, namespace)
	}
	return p.fail("%w: a type is missing", ErrInvalid)
}

func (p *parser) parseName(name, namespace string) Type {
	switch kind := Kind(name); kind {
	case Null, Boolean, Int, Long, Float, Double, Bytes, String:
		return Type{Kind: kind}
	}
	if defined := cmp.Or(p.named[namespace+"."+name], p.named[name], p.named["."+name]); defined != nil {
		return p.parseNamed(defined)
	}
	return p.fail("%w: it uses the undefined type %.100q", ErrInvalid, name)
}

func (p *parser) parseUnion(listed []any, namespace string) Type {
	var branches []Type
	for _, branch := range listed {
		if t := p.parse(branch, namespace); t.Kind != Null && p.err == nil {
			branches = append(branches, t)
		}
	}
	switch len(branches) {
	case 0:
		return Type{Kind: Null}
	case 1:
		return branches[0]
	}
	return Type{Kind: Union, Branches: branches}
}

func (p *parser) parseObject(object map[string]any, namespace string) Type {
	switch Kind(member[string](object, "type")) {
	case Array:
		return Type{Kind: Array, Element: new(p.parse(object["items"], namespace))}
	case Map:
		return Type{Kind: Map, Element: new(p.parse(object["values"], namespace))}
	case Record, "error", Enum, Fixed:
		name := member[string](object, "name")
		if own, stated := object["namespace"].(string); stated {
			namespace = own
		}
		if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
			namespace, name = name[:dot], name[dot+1:]
		}
		defined := &definition{object: object, namespace: namespace}
		p.named[namespace+"."+name] = defined
		return p.parseNamed(defined)
	}
	return withLogicalType(p.parse(object["type"], namespace), object)
}

func (p *parser) parseNamed(defined *definition) Type {
	switch kind := Kind(member[string](defined.object, "type")); {
	case kind == Enum, kind == Fixed:
		return withLogicalType(Type{Kind: kind}, defined.object)
	case defined.open:
		return Type{Kind: Recursion}
	}
	defined.open = true
	defer func() { defined.open = false }()
	record := Type{Kind: Record}
	for _, listed := range member[[]any](defined.object, "fields") {
		object, _ := listed.(map[string]any)
		field := Field{Name: member[string](object, "name"), Doc: member[string](object, "doc"), Type: p.parse(object["type"], defined.namespace)}
		if p.err != nil {
			break
		}
		_, field.HasDefault = object["default"]
		for _, alias := range member[[]any](object, "aliases") {
			if name, isText := alias.(string); isText {
				field.Aliases = append(field.Aliases, name)
			}
		}
		record.Fields = append(record.Fields, field)
	}
	return record
}

func withLogicalType(t Type, object map[string]any) Type {
	if logical := member[string](object, "logicalType"); logical != "" {
		number := func(name string) int { return int(member[float64](object, name)) }
		t.Logical, t.Precision, t.Scale, t.MaxLength = logical, number("precision"), number("scale"), number("maxLength")
	}
	return t
}

// member returns a member of a JSON object, or the zero value if it is missing or of another type.
func member[T any](object map[string]any, name string) T {
	value, _ := object[name].(T)
	return value
}
