package fileschema

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"strings"

	"terraform-provider-metastore/internal/hivetype"
)

const (
	avroMagic = "Obj\x01"
	// MaxAvroSchemaBytes is the longest Avro schema that is read.
	MaxAvroSchemaBytes = 1 << 20
)

func readAvro(s *source, head []byte) (_ Schema, err error) {
	text, found := avroHeaderSchema(head)
	if !found && s.size > int64(len(head)) {
		if head, err = s.read(0, min(s.size, MaxAvroSchemaBytes)); err != nil {
			return Schema{}, err
		}
		text, found = avroHeaderSchema(head)
	}
	switch {
	case found:
		return ParseAvro(string(text))
	case s.size > int64(len(head)):
		return Schema{}, beyondReader("its first %d MiB hold no whole schema", MaxAvroSchemaBytes>>20)
	}
	return Schema{}, damaged("its header holds no whole schema")
}

// avroHeaderSchema finds the schema in the map that follows the magic.
func avroHeaderSchema(head []byte) (schema []byte, found bool) {
	rest, whole := head[len(avroMagic):], true
	number := func() int64 {
		value, length := binary.Varint(rest)
		whole, rest = whole && length > 0, rest[max(length, 0):]
		return value
	}
	text := func() (content []byte) {
		length := number()
		whole = whole && length >= 0 && length <= int64(len(rest))
		if whole {
			content, rest = rest[:length], rest[length:]
		}
		return content
	}
	for entries := number(); whole && entries != 0; entries = number() {
		if entries < 0 { // The block's size in bytes follows.
			entries, _ = -entries, number()
		}
		for ; whole && entries > 0; entries-- {
			if key, value := text(), text(); whole && string(key) == "avro.schema" {
				return value, true
			}
		}
	}
	return nil, false
}

// ParseAvro reads the JSON of an Avro schema. Like Avro's own reader of files, it checks neither names nor defaults.
func ParseAvro(text string) (Schema, error) {
	var root any
	if len(text) > MaxAvroSchemaBytes {
		return Schema{}, beyondReader("its schema is larger than %d MiB", MaxAvroSchemaBytes>>20)
	}
	if err := json.Unmarshal([]byte(text), &root); err != nil {
		return Schema{}, beyondReader("its schema is not plain JSON: %v", err)
	}
	tree := avroTree{named: map[string]*avroDefinition{}}
	row := tree.convert(root, "")
	if tree.err == nil && row.kind != hivetype.Struct {
		return Schema{}, beyondReader("its rows are not records")
	}
	if tree.err != nil {
		return Schema{}, tree.err
	}
	return Schema{Format: Avro, Columns: row.fields, AvroJSON: text}, nil
}

type avroTree struct {
	budget
	named map[string]*avroDefinition
}

// An avroDefinition is converted anew for each use, so that the budget sees the whole tree.
type avroDefinition struct {
	object    map[string]any
	namespace string
	open      bool
}

var avroPrimitives = map[string]Type{
	"null":    {kind: hivetype.Void},
	"boolean": {kind: hivetype.Boolean},
	"int":     {kind: hivetype.Int, stored: asInt32},
	"long":    {kind: hivetype.BigInt, stored: asInt64},
	"float":   {kind: hivetype.Float, stored: asFloat},
	"double":  {kind: hivetype.Double, stored: asDouble},
	"bytes":   {kind: hivetype.Binary, stored: asBytes},
	"string":  {kind: hivetype.String, stored: asBytes},
}

func (tree *avroTree) convert(schema any, namespace string) Type {
	if !tree.enter() {
		return Type{}
	}
	defer tree.leave()
	switch schema := schema.(type) {
	case string:
		if primitive, ok := avroPrimitives[schema]; ok {
			return primitive
		}
		if definition := cmp.Or(tree.named[namespace+"."+schema], tree.named[schema], tree.named["."+schema]); definition != nil {
			return tree.convertNamed(definition)
		}
		tree.fail(damaged("its schema uses the undefined type %.100q", schema))
		return Type{}
	case []any:
		return tree.convertUnion(schema, namespace)
	case map[string]any:
		return tree.convertObject(schema, namespace)
	}
	tree.fail(damaged("its schema lacks a type"))
	return Type{}
}

func (tree *avroTree) convertUnion(listed []any, namespace string) Type {
	var branches []Type
	for _, branch := range listed {
		if t := tree.convert(branch, namespace); t.kind != hivetype.Void && tree.err == nil {
			branches = append(branches, t)
		}
	}
	switch len(branches) {
	case 0:
		return Type{kind: hivetype.Void}
	case 1:
		return branches[0]
	}
	t := Type{branches: branches, quirk: union}
	if len(branches) == 2 {
		if wider, ok := widerOf(branches[0], branches[1]); ok && wider.kind.IsNumeric() {
			t.kind, t.precision, t.scale = wider.kind, wider.precision, wider.scale
		}
	}
	return t
}

func (tree *avroTree) convertObject(object map[string]any, namespace string) Type {
	switch member[string](object, "type") {
	case "array":
		return Type{kind: hivetype.Array, element: new(tree.convert(object["items"], namespace))}
	case "map":
		return Type{kind: hivetype.Map, key: new(avroPrimitives["string"]), element: new(tree.convert(object["values"], namespace))}
	case "record", "error", "enum", "fixed":
		name := member[string](object, "name")
		if own, stated := object["namespace"].(string); stated {
			namespace = own
		}
		if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
			namespace, name = name[:dot], name[dot+1:]
		}
		definition := &avroDefinition{object: object, namespace: namespace}
		tree.named[namespace+"."+name] = definition
		return tree.convertNamed(definition)
	}
	return withLogicalType(tree.convert(object["type"], namespace), object)
}

func (tree *avroTree) convertNamed(definition *avroDefinition) Type {
	switch object := definition.object; {
	case object["type"] == "enum":
		return Type{kind: hivetype.String, stored: asEnum, quirk: enumeration}
	case object["type"] == "fixed" && object["logicalType"] == "decimal":
		return Type{kind: hivetype.Binary, stored: asFixed, quirk: fixedDecimal}
	case object["type"] == "fixed":
		return Type{kind: hivetype.Binary, stored: asFixed, quirk: fixedBytes}
	case definition.open:
		return Type{quirk: recursive}
	}
	definition.open = true
	defer func() { definition.open = false }()
	record := Type{kind: hivetype.Struct}
	for _, listed := range member[[]any](definition.object, "fields") {
		object, _ := listed.(map[string]any)
		field := Field{Name: member[string](object, "name"), Type: tree.convert(object["type"], definition.namespace), aliases: member[[]any](object, "aliases")}
		_, field.hasDefault = object["default"]
		if tree.err != nil {
			break
		}
		record.fields = append(record.fields, field)
	}
	return record
}

// withLogicalType gives a type the meaning that Hive's serde sees in it.
func withLogicalType(t Type, object map[string]any) Type {
	logical, stored := member[string](object, "logicalType"), t.stored
	switch integer := stored == asInt32 || stored == asInt64; {
	case logical == "decimal" && t.kind == hivetype.Binary && stored == asBytes:
		t = decimal(int(member[float64](object, "precision")), int(member[float64](object, "scale")))
	case (logical == "char" || logical == "varchar") && t.kind == hivetype.String:
		t = sized(hivetype.Kind(logical), int(member[float64](object, "maxLength")))
	case logical == "date" && stored == asInt32:
		t.kind = hivetype.Date
	case strings.HasPrefix(logical, "time-") && integer:
		t.quirk = timeOfDay
	case strings.HasSuffix(logical, "timestamp-millis") && stored == asInt64:
		t.kind = hivetype.Timestamp
	case strings.HasSuffix(logical, "timestamp-micros") && stored == asInt64:
		t.quirk = timestampMicros
	case strings.HasSuffix(logical, "timestamp-nanos") && stored == asInt64:
		t.quirk = timestampNanos
	}
	t.stored = stored
	return t
}

// member returns a member of a JSON object, or the zero value if it is missing or of another type.
func member[T any](object map[string]any, name string) T {
	value, _ := object[name].(T)
	return value
}
