package fileschema

import (
	"encoding/binary"
	"errors"
	"strings"

	"terraform-provider-metastore/internal/avroschema"
	"terraform-provider-metastore/internal/hivetype"
)

const avroMagic = "Obj\x01"

func readAvro(s *source, head []byte) (_ Schema, err error) {
	text, found := avroHeaderSchema(head)
	if !found && s.size > int64(len(head)) {
		if head, err = s.read(0, min(s.size, avroschema.MaxBytes)); err != nil {
			return Schema{}, err
		}
		text, found = avroHeaderSchema(head)
	}
	switch {
	case found:
		return ParseAvro(string(text))
	case s.size > int64(len(head)):
		return Schema{}, beyondReader("its first %d MiB hold no whole schema", avroschema.MaxBytes>>20)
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

// ParseAvro reads the JSON of an Avro schema.
func ParseAvro(text string) (Schema, error) {
	fields, err := avroschema.Parse(text)
	switch {
	case errors.Is(err, avroschema.ErrInvalid):
		return Schema{}, damaged("%v", err)
	case err != nil:
		return Schema{}, beyondReader("%v", err)
	}
	return Schema{Format: Avro, Columns: fieldsOfAvro(fields), AvroJSON: text}, nil
}

func fieldsOfAvro(from []avroschema.Field) (fields []Field) {
	for _, field := range from {
		fields = append(fields, Field{Name: field.Name, Type: typeOfAvro(field.Type), aliases: field.Aliases, hasDefault: field.HasDefault})
	}
	return fields
}

var storedInAvro = map[avroschema.Kind]storedAs{
	avroschema.Int: asInt32, avroschema.Long: asInt64, avroschema.Float: asFloat, avroschema.Double: asDouble,
	avroschema.Bytes: asBytes, avroschema.String: asBytes, avroschema.Enum: asEnum, avroschema.Fixed: asFixed,
}

func typeOfAvro(from avroschema.Type) Type {
	t := Type{kind: from.HiveKind(), fields: fieldsOfAvro(from.Fields), quirk: quirkOfAvro(from)}
	switch {
	case from.Kind == avroschema.Union:
		return unionOfAvro(from.Branches)
	case t.kind == hivetype.Decimal:
		t = decimal(from.Precision, from.Scale)
	case t.kind == hivetype.Char, t.kind == hivetype.Varchar:
		t = sized(t.kind, from.MaxLength)
	case t.kind == hivetype.Array:
		t.element = new(typeOfAvro(*from.Element))
	case t.kind == hivetype.Map:
		t.key, t.element = &Type{kind: hivetype.String, stored: asBytes}, new(typeOfAvro(*from.Element))
	case from.Kind == avroschema.Long && from.Logical == "local-timestamp-millis":
		t.kind, t.localMillis = hivetype.Timestamp, true
	}
	t.stored = storedInAvro[from.Kind]
	return t
}

func quirkOfAvro(t avroschema.Type) quirk {
	isLong := t.Kind == avroschema.Long
	switch {
	case t.Kind == avroschema.Recursion:
		return recursive
	case t.Kind == avroschema.Enum:
		return enumeration
	case t.Kind == avroschema.Fixed && t.Logical == "decimal":
		return fixedDecimal
	case t.Kind == avroschema.Fixed:
		return fixedBytes
	case (isLong || t.Kind == avroschema.Int) && strings.HasPrefix(t.Logical, "time-"):
		return timeOfDay
	case isLong && strings.HasSuffix(t.Logical, "timestamp-micros"):
		return timestampMicros
	case isLong && strings.HasSuffix(t.Logical, "timestamp-nanos"):
		return timestampNanos
	}
	return ""
}

func unionOfAvro(branches []avroschema.Type) Type {
	t := Type{quirk: union}
	for _, branch := range branches {
		t.branches = append(t.branches, typeOfAvro(branch))
	}
	if len(branches) == 2 {
		if wider, ok := widerOf(t.branches[0], t.branches[1]); ok && wider.kind.IsNumeric() {
			t.kind, t.precision, t.scale = wider.kind, wider.precision, wider.scale
		}
	}
	return t
}
