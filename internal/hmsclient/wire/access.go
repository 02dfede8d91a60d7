package wire

import (
	"maps"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"
)

// Args numbers its values from 1, as a method's arguments and most requests are. It leaves out a nil one.
func Args(values ...Value) Struct {
	var s Struct
	for i, value := range values {
		s = s.With(int16(i+1), value)
	}
	return s
}

// Get returns a field's value, or nil if it is absent.
func (s Struct) Get(id int16) Value {
	for _, field := range s {
		if field.ID == id {
			return field.Value
		}
	}
	return nil
}

// With returns a copy of s in which a field has this value, or is absent if it is nil.
func (s Struct) With(id int16, value Value) Struct {
	changed := slices.Clone(s)
	at := slices.IndexFunc(s, func(field Field) bool { return field.ID == id })
	switch {
	case at >= 0 && value == nil:
		return slices.Delete(changed, at, at+1)
	case at >= 0:
		changed[at].Value = value
	case value != nil:
		changed = append(changed, Field{id, value})
	}
	return changed
}

// As returns v as a T, or T's zero value if v is nil or of another type.
func As[T Value](v Value) T {
	t, _ := v.(T)
	return t
}

// Text returns a string field, or "".
func (s Struct) Text(id int16) string { return string(As[String](s.Get(id))) }

// Struct returns a struct field, or nil.
func (s Struct) Struct(id int16) Struct { return As[Struct](s.Get(id)) }

// List returns a list field, or an empty list.
func (s Struct) List(id int16) List { return As[List](s.Get(id)) }

// Map returns a map field, or an empty map.
func (s Struct) Map(id int16) Map { return As[Map](s.Get(id)) }

// OptionalText is text as a String, or nil if it is empty: a server tells "" from absent.
func OptionalText(text string) Value {
	if text == "" {
		return nil
	}
	return String(text)
}

// ListOf converts items to a list of V.
func ListOf[T any, V Value](items []T, convert func(T) V) List {
	var zero V
	list := List{Of: zero.Type(), Items: make([]Value, len(items))}
	for i, item := range items {
		list.Items[i] = convert(item)
	}
	return list
}

// Convert returns the items of l, taken as V, converted. It returns nil for an empty list.
func Convert[V Value, T any](l List, convert func(V) T) []T {
	items := slices.Grow([]T(nil), len(l.Items))
	for _, item := range l.Items {
		items = append(items, convert(As[V](item)))
	}
	return items
}

// Strings makes a list of strings.
func Strings(items []string) List {
	return ListOf(items, func(item string) String { return String(item) })
}

// Strings returns the items of a list of strings.
func (l List) Strings() []string {
	return Convert(l, func(item String) string { return string(item) })
}

// Structs makes a list of structs.
func Structs(items []Struct) List {
	return ListOf(items, func(item Struct) Struct { return item })
}

// Structs returns the items of a list of structs.
func (l List) Structs() []Struct {
	return Convert(l, func(item Struct) Struct { return item })
}

// StringMap makes a map of strings, in key order.
func StringMap(entries map[string]string) Map {
	m := Map{From: thrift.STRING, To: thrift.STRING}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		m.Entries = append(m.Entries, Entry{String(key), String(entries[key])})
	}
	return m
}

// Strings returns the entries of a map of strings.
func (m Map) Strings() map[string]string {
	entries := make(map[string]string, len(m.Entries))
	for _, entry := range m.Entries {
		entries[string(As[String](entry.Key))] = string(As[String](entry.Value))
	}
	return entries
}
