package gluetest

import (
	"encoding/json"
	"maps"
	"strings"
)

// These read the members of an object that fits its shape. A missing member reads as zero.

func textAt(o Object, member string) string {
	value, _ := o[member].(string)
	return value
}

func nameAt(o Object, member string) string { return strings.ToLower(textAt(o, member)) }

func numberAt(o Object, member string) int {
	value, _ := o[member].(json.Number)
	number, _ := value.Int64()
	return int(number)
}

func objectAt(o Object, member string) Object {
	value, _ := o[member].(Object)
	return value
}

func listAt[T any](o Object, member string) []T {
	values, _ := o[member].([]any)
	list := make([]T, len(values))
	for i, value := range values {
		list[i], _ = value.(T)
	}
	return list
}

// with returns a shallow copy of an object, in which more replaces its members.
func with(o, more Object) Object {
	copied := make(Object, len(o)+len(more))
	maps.Copy(copied, o)
	maps.Copy(copied, more)
	return copied
}

// only returns those of the named members that an object has.
func only(o Object, members ...string) Object {
	kept := Object{}
	for _, member := range members {
		if value, present := o[member]; present {
			kept[member] = value
		}
	}
	return kept
}

// without returns a shallow copy of an object that lacks a member.
func without(o Object, member string) Object {
	copied := maps.Clone(o)
	delete(copied, member)
	return copied
}
