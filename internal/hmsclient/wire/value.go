// Package wire holds any Thrift value as a tree that encodes back to the bytes it came from.
//
// A metastore replaces a whole object on every alter. Generated bindings would drop the fields
// that a newer server has, and turn an absent string into an empty one; this tree does neither.
package wire

import "github.com/apache/thrift/lib/go/thrift"

// Value is one of this package's types. Values are never modified: changes make copies.
type Value interface {
	Type() thrift.TType
}

// Bool is Thrift's bool.
type Bool bool

// Byte is Thrift's byte.
type Byte int8

// I16 is Thrift's i16.
type I16 int16

// I32 is Thrift's i32, or an enum.
type I32 int32

// I64 is Thrift's i64.
type I64 int64

// Double is Thrift's double.
type Double float64

// String is Thrift's string or binary.
type String string

// UUID is Thrift's uuid.
type UUID thrift.Tuuid

// Struct is a struct, union or exception, with its fields in wire order.
type Struct []Field

// Field is a member of a Struct.
type Field struct {
	ID    int16
	Value Value
}

// List is a list or a set.
type List struct {
	IsSet bool
	Of    thrift.TType
	Items []Value
}

// Map keeps its entries in wire order. Its keys may be of any type.
type Map struct {
	From, To thrift.TType
	Entries  []Entry
}

// Entry is a member of a Map.
type Entry struct {
	Key, Value Value
}

// Type implements Value.
func (Bool) Type() thrift.TType { return thrift.BOOL }

// Type implements Value.
func (Byte) Type() thrift.TType { return thrift.BYTE }

// Type implements Value.
func (I16) Type() thrift.TType { return thrift.I16 }

// Type implements Value.
func (I32) Type() thrift.TType { return thrift.I32 }

// Type implements Value.
func (I64) Type() thrift.TType { return thrift.I64 }

// Type implements Value.
func (Double) Type() thrift.TType { return thrift.DOUBLE }

// Type implements Value.
func (String) Type() thrift.TType { return thrift.STRING }

// Type implements Value.
func (UUID) Type() thrift.TType { return thrift.UUID }

// Type implements Value.
func (Struct) Type() thrift.TType { return thrift.STRUCT }

// Type implements Value.
func (Map) Type() thrift.TType { return thrift.MAP }

// Type implements Value.
func (l List) Type() thrift.TType {
	if l.IsSet {
		return thrift.SET
	}
	return thrift.LIST
}
