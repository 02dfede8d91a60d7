// Package tfvalue reads and makes Terraform's values without the framework's reflection. A plan can hold
// 100,000 columns or partitions, and reflection would be most of its cost.
package tfvalue

import (
	"maps"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Object holds the attributes of a configuration, plan, state or nested object. It is nil for a
// null or unknown value. The readers below likewise give a zero value for both.
type Object map[string]tftypes.Value

// ObjectOf also reads a map. The result shares its storage with v, so clone it before a change.
func ObjectOf(v tftypes.Value) Object {
	var attributes map[string]tftypes.Value
	if IsSet(v) {
		_ = v.As(&attributes) // The schema guarantees the type.
	}
	return attributes
}

// IsSet reports whether v is neither null nor unknown.
func IsSet(v tftypes.Value) bool {
	return v.IsKnown() && !v.IsNull()
}

// ScalarOf reads v as a T, as Value.As does.
func ScalarOf[T any](v tftypes.Value) (scalar T) {
	if IsSet(v) {
		_ = v.As(&scalar) // The schema guarantees the type.
	}
	return scalar
}

// Text reads a string attribute.
func (o Object) Text(name string) string { return ScalarOf[string](o[name]) }

// Flag reads a bool attribute.
func (o Object) Flag(name string) bool { return ScalarOf[bool](o[name]) }

// Has reports whether the object's type has the attribute, null or not.
func (o Object) Has(name string) bool {
	_, ok := o[name]
	return ok
}

// Integer reads a number attribute.
func (o Object) Integer(name string) int64 {
	number := ScalarOf[big.Float](o[name])
	integer, _ := number.Int64()
	return integer
}

// With returns a copy of o that also has the attributes of other.
func (o Object) With(other Object) Object {
	merged := make(Object, len(o)+len(other))
	maps.Copy(merged, o)
	maps.Copy(merged, other)
	return merged
}

// Value makes an object of type t, in which the attributes that o lacks are null. It leaves out those that t lacks.
func (o Object) Value(t tftypes.Type) tftypes.Value {
	objectType, _ := t.(tftypes.Object)
	attributes := make(map[string]tftypes.Value, len(objectType.AttributeTypes))
	for name, attributeType := range objectType.AttributeTypes {
		value, ok := o[name]
		if !ok {
			value = Null(attributeType)
		}
		attributes[name] = value
	}
	return tftypes.NewValue(t, attributes)
}

// Null is the null of a type.
func Null(t tftypes.Type) tftypes.Value { return tftypes.NewValue(t, nil) }

// Unknown is the unknown value of a type.
func Unknown(t tftypes.Type) tftypes.Value { return tftypes.NewValue(t, tftypes.UnknownValue) }

// Text makes a string.
func Text(text string) tftypes.Value { return tftypes.NewValue(tftypes.String, text) }

// Flag makes a bool.
func Flag(flag bool) tftypes.Value { return tftypes.NewValue(tftypes.Bool, flag) }

// Integer makes a number.
func Integer(n int64) tftypes.Value { return tftypes.NewValue(tftypes.Number, n) }

// OptionalText is null for "".
func OptionalText(text string) tftypes.Value {
	if text == "" {
		return Null(tftypes.String)
	}
	return Text(text)
}

// List makes a list, which is empty and not null for no items.
func List[T any](elementType tftypes.Type, items []T, convert func(T) tftypes.Value) tftypes.Value {
	elements := make([]tftypes.Value, len(items))
	for i, item := range items {
		elements[i] = convert(item)
	}
	return tftypes.NewValue(tftypes.List{ElementType: elementType}, elements)
}

// Texts makes a list of strings.
func Texts(texts []string) tftypes.Value {
	return List(tftypes.String, texts, Text)
}

// Map makes a map, which is empty and not null for no entries.
func Map[T any](elementType tftypes.Type, entries map[string]T, convert func(T) tftypes.Value) tftypes.Value {
	elements := make(map[string]tftypes.Value, len(entries))
	for key, entry := range entries {
		elements[key] = convert(entry)
	}
	return tftypes.NewValue(tftypes.Map{ElementType: elementType}, elements)
}

// TextMap makes a map of strings.
func TextMap(texts map[string]string) tftypes.Value {
	return Map(tftypes.String, texts, Text)
}

// Same is Value.Equal for two values of one type, without its cost, which is a path and a lookup from the root for every nested value.
func Same(a, b tftypes.Value) bool {
	if !IsSet(a) || !IsSet(b) {
		return a.IsKnown() == b.IsKnown() && a.IsNull() == b.IsNull()
	}
	switch a.Type().(type) {
	case tftypes.Object, tftypes.Map:
		return maps.EqualFunc(ObjectOf(a), ObjectOf(b), Same)
	case tftypes.List:
		return slices.EqualFunc(ScalarOf[[]tftypes.Value](a), ScalarOf[[]tftypes.Value](b), Same)
	}
	if a.Type().Is(tftypes.String) {
		return ScalarOf[string](a) == ScalarOf[string](b)
	}
	return a.Equal(b)
}
