package provider

import (
	"maps"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// The catalog's resources convert Terraform's values directly. A plan can hold 100,000 columns or
// partitions, and the framework's reflection would be most of its cost.

// object holds the attributes of a configuration, plan, state or nested object. It is nil for a
// null or unknown value. The readers below likewise give a zero value for both.
type object map[string]tftypes.Value

// objectOf also reads a map. The result shares its storage with v, so clone it before a change.
func objectOf(v tftypes.Value) object {
	var attributes map[string]tftypes.Value
	if isSet(v) {
		_ = v.As(&attributes) // The schema guarantees the type.
	}
	return attributes
}

func isSet(v tftypes.Value) bool {
	return v.IsKnown() && !v.IsNull()
}

func scalarOf[T any](v tftypes.Value) (scalar T) {
	if isSet(v) {
		_ = v.As(&scalar) // The schema guarantees the type.
	}
	return scalar
}

func (o object) text(name string) string { return scalarOf[string](o[name]) }
func (o object) flag(name string) bool   { return scalarOf[bool](o[name]) }

// maybe reports whether a flag is true or may yet turn out so.
func (o object) maybe(name string) bool { return o.flag(name) || !o[name].IsKnown() }

func (o object) has(name string) bool {
	_, ok := o[name]
	return ok
}

func (o object) integer(name string) int64 {
	number := scalarOf[big.Float](o[name])
	integer, _ := number.Int64()
	return integer
}

// listOf converts a list's elements. It returns nil only for a null or unknown list.
func listOf[T any](v tftypes.Value, convert func(tftypes.Value) T) []T {
	if !isSet(v) {
		return nil
	}
	elements := scalarOf[[]tftypes.Value](v)
	items := make([]T, len(elements))
	for i, element := range elements {
		items[i] = convert(element)
	}
	return items
}

func textsOf(v tftypes.Value) []string {
	return listOf(v, scalarOf[string])
}

func textMapOf(v tftypes.Value) map[string]string {
	entries := objectOf(v)
	texts := make(map[string]string, len(entries))
	for key := range entries {
		texts[key] = entries.text(key)
	}
	return texts
}

// with returns a copy of o that also has the attributes of other.
func (o object) with(other object) object {
	merged := make(object, len(o)+len(other))
	maps.Copy(merged, o)
	maps.Copy(merged, other)
	return merged
}

// value makes an object of type t, in which the attributes that o lacks are null. It leaves out those that t lacks.
func (o object) value(t tftypes.Type) tftypes.Value {
	objectType, _ := t.(tftypes.Object)
	attributes := make(map[string]tftypes.Value, len(objectType.AttributeTypes))
	for name, attributeType := range objectType.AttributeTypes {
		value, ok := o[name]
		if !ok {
			value = nullValue(attributeType)
		}
		attributes[name] = value
	}
	return tftypes.NewValue(t, attributes)
}

var (
	textListType = tftypes.List{ElementType: tftypes.String}
	textMapType  = tftypes.Map{ElementType: tftypes.String}
)

func nullValue(t tftypes.Type) tftypes.Value    { return tftypes.NewValue(t, nil) }
func unknownValue(t tftypes.Type) tftypes.Value { return tftypes.NewValue(t, tftypes.UnknownValue) }
func textValue(text string) tftypes.Value       { return tftypes.NewValue(tftypes.String, text) }
func flagValue(flag bool) tftypes.Value         { return tftypes.NewValue(tftypes.Bool, flag) }
func integerValue(n int64) tftypes.Value        { return tftypes.NewValue(tftypes.Number, n) }

// optionalTextValue is null for "".
func optionalTextValue(text string) tftypes.Value {
	if text == "" {
		return nullValue(tftypes.String)
	}
	return textValue(text)
}

func listValue[T any](elementType tftypes.Type, items []T, convert func(T) tftypes.Value) tftypes.Value {
	elements := make([]tftypes.Value, len(items))
	for i, item := range items {
		elements[i] = convert(item)
	}
	return tftypes.NewValue(tftypes.List{ElementType: elementType}, elements)
}

func textsValue(texts []string) tftypes.Value {
	return listValue(tftypes.String, texts, textValue)
}

func mapValue[T any](elementType tftypes.Type, entries map[string]T, convert func(T) tftypes.Value) tftypes.Value {
	elements := make(map[string]tftypes.Value, len(entries))
	for key, entry := range entries {
		elements[key] = convert(entry)
	}
	return tftypes.NewValue(tftypes.Map{ElementType: elementType}, elements)
}

func textMapValue(texts map[string]string) tftypes.Value {
	return mapValue(tftypes.String, texts, textValue)
}

// sameAttributes is Value.Equal without its cost, which is a path and a lookup from the root for every nested value.
func sameAttributes(a, b object) bool {
	return (a == nil) == (b == nil) && maps.EqualFunc(a, b, sameValue)
}

func sameValue(a, b tftypes.Value) bool {
	if !isSet(a) || !isSet(b) {
		return a.IsKnown() == b.IsKnown() && a.IsNull() == b.IsNull()
	}
	switch a.Type().(type) {
	case tftypes.Object, tftypes.Map:
		return maps.EqualFunc(objectOf(a), objectOf(b), sameValue)
	case tftypes.List:
		return slices.EqualFunc(scalarOf[[]tftypes.Value](a), scalarOf[[]tftypes.Value](b), sameValue)
	}
	if a.Type().Is(tftypes.String) {
		return scalarOf[string](a) == scalarOf[string](b)
	}
	return a.Equal(b)
}
