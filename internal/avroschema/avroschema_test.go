package avroschema_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/avroschema"
	"terraform-provider-metastore/internal/hivetype"
)

func recordOf(fieldType string) string {
	return `{"type": "record", "name": "row", "namespace": "x", "fields": [{"name": "f", "type": ` + fieldType + `}]}`
}

// These are the answers of SchemaToTypeInfo in Hive 2.3, 4.0 and 4.2.
func TestHiveKnowsFewLogicalTypes(t *testing.T) {
	for pair, want := range map[string]hivetype.Kind{
		"long timestamp-millis": hivetype.Timestamp, "long local-timestamp-millis": hivetype.BigInt,
		"long timestamp-micros": hivetype.BigInt, "long local-timestamp-micros": hivetype.BigInt, "long timestamp-nanos": hivetype.BigInt,
		"int time-millis": hivetype.Int, "int date": hivetype.Date,
	} {
		kind, logical, _ := strings.Cut(pair, " ")
		fields, err := avroschema.Parse(recordOf(fmt.Sprintf(`["null", {"type": %q, "logicalType": %q}]`, kind, logical)))
		if err != nil || fields[0].Type.HiveKind() != want {
			t.Errorf("%s: got %+v, %v; want %s", pair, fields, err, want)
		}
	}
}

func TestNamesAreResolved(t *testing.T) {
	got, err := avroschema.Parse(`{"type": "record", "name": "x.row", "fields": [
		{"name": "a", "doc": "First", "aliases": ["old"], "default": null, "type": ["null", {"type": "enum", "name": "E"}]},
		{"name": "b", "type": ["E", "int"]}, {"name": "c", "type": {"type": "array", "items": "x.row"}}]}`)
	enum := avroschema.Type{Kind: avroschema.Enum}
	want := []avroschema.Field{
		{Name: "a", Doc: "First", Aliases: []string{"old"}, HasDefault: true, Type: enum},
		{Name: "b", Type: avroschema.Type{Kind: avroschema.Union, Branches: []avroschema.Type{enum, {Kind: avroschema.Int}}}},
		{Name: "c", Type: avroschema.Type{Kind: avroschema.Array, Element: &avroschema.Type{Kind: avroschema.Recursion}}},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestOnlyWhatAvroRefusesIsInvalid(t *testing.T) {
	for _, c := range []struct {
		schema, says string
		invalid      bool
	}{
		{recordOf(`"nowhere"`), "undefined type", true},
		{recordOf(`null`), "a type is missing", true},
		{`"int"`, "not that of a record", false},
		{`/* Avro takes comments. */ {}`, "not plain JSON", false},
		{recordOf(strings.Repeat(`{"type": "array", "items": `, 200) + `"int"` + strings.Repeat("}", 200)), "nested more than", false},
		{strings.Repeat(" ", avroschema.MaxBytes+1), "larger than", false},
	} {
		_, err := avroschema.Parse(c.schema)
		if err == nil || !strings.Contains(err.Error(), c.says) || errors.Is(err, avroschema.ErrInvalid) != c.invalid {
			t.Errorf("%.80s: got %v, want %q", c.schema, err, c.says)
		}
	}
}
