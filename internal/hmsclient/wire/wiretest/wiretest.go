// Package wiretest makes Thrift values for property tests.
package wiretest

import (
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
	"pgregory.net/rapid"

	"terraform-provider-metastore/internal/hmsclient/wire"
)

// AnyStruct makes structs with fields of every type, in any order. Their ids are above any that Hive uses.
var AnyStruct = rapid.Custom(func(t *rapid.T) wire.Struct { return drawStruct(t, 3) })

func drawStruct(t *rapid.T, depth int) wire.Struct {
	s := wire.Struct{}
	for _, id := range rapid.SliceOfNDistinct(rapid.Int16Range(100, 200), 1, 4, rapid.ID).Draw(t, "ids") {
		s = append(s, wire.Field{ID: id, Value: drawValue(t, drawKind(t, depth), depth-1)})
	}
	return s
}

func drawKind(t *rapid.T, depth int) thrift.TType {
	kinds := []thrift.TType{thrift.BOOL, thrift.BYTE, thrift.I16, thrift.I32, thrift.I64, thrift.DOUBLE, thrift.STRING, thrift.UUID}
	if depth > 0 {
		kinds = append(kinds, thrift.STRUCT, thrift.LIST, thrift.SET, thrift.MAP)
	}
	return rapid.SampledFrom(kinds).Draw(t, "kind")
}

func drawValue(t *rapid.T, kind thrift.TType, depth int) wire.Value {
	switch kind {
	case thrift.STRUCT:
		return drawStruct(t, depth)
	case thrift.LIST, thrift.SET:
		list := wire.List{IsSet: kind == thrift.SET, Of: drawKind(t, depth)}
		for range rapid.IntRange(0, 3).Draw(t, "length") {
			list.Items = append(list.Items, drawValue(t, list.Of, depth-1))
		}
		return list
	case thrift.MAP:
		m := wire.Map{From: drawKind(t, depth), To: drawKind(t, depth)}
		for range rapid.IntRange(0, 3).Draw(t, "size") {
			m.Entries = append(m.Entries, wire.Entry{Key: drawValue(t, m.From, depth-1), Value: drawValue(t, m.To, depth-1)})
		}
		return m
	}
	number, data := rapid.Int64().Draw(t, "number"), rapid.SliceOfN(rapid.Byte(), 0, 16).Draw(t, "data")
	var id wire.UUID
	copy(id[:], data)
	return map[thrift.TType]wire.Value{
		thrift.BOOL: wire.Bool(number%2 == 0), thrift.BYTE: wire.Byte(number), thrift.I16: wire.I16(number), thrift.I32: wire.I32(number),
		thrift.I64: wire.I64(number), thrift.DOUBLE: wire.Double(number) / 3, thrift.STRING: wire.String(data), thrift.UUID: id,
	}[kind]
}

// Encode returns a value's bytes in a protocol.
func Encode(t testing.TB, factory thrift.TProtocolFactory, value wire.Value) []byte {
	t.Helper()
	buffer := thrift.NewTMemoryBuffer()
	if err := wire.Write(t.Context(), factory.GetProtocol(buffer), value); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}
