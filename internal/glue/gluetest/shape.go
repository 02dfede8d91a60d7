package gluetest

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A shape is the API's constraint on one JSON value.
type shape interface {
	// read returns the value as Glue keeps it. It may change an object or a list in place.
	read(value any) (any, *misfit)
}

// A misfit is the rule that a value breaks, worded to follow "must".
type misfit struct{ path, rule string }

const unknownMember = "be one that the stand-in knows"

func must(format string, args ...any) *misfit { return &misfit{rule: fmt.Sprintf(format, args...)} }

func (m *misfit) within(member string) *misfit { return &misfit{"." + member + m.path, m.rule} }

// text has a length in bytes. Unverified: AWS may count characters, which would allow more.
type text struct {
	min, max int
	// controls are the characters below U+0020 that the text may hold, or "" if it may hold any character.
	controls string
}

func anyText(minimum, maximum int) text { return text{minimum, maximum, ""} }
func oneLine(minimum, maximum int) text { return text{minimum, maximum, "\t"} }
func lines(minimum, maximum int) text   { return text{minimum, maximum, "\t\r\n"} }

func (t text) read(value any) (any, *misfit) {
	s, ok := value.(string)
	switch {
	case !ok:
		return nil, must("be a string")
	case len(s) < t.min:
		return nil, must("have length greater than or equal to %d", t.min)
	case len(s) > t.max:
		return nil, must("have length less than or equal to %d", t.max)
	case t.controls != "" && strings.ContainsFunc(s, t.forbids):
		return nil, must("satisfy regular expression pattern: characters from U+0020 up, and %q", t.controls)
	}
	return value, nil
}

func (t text) forbids(r rune) bool {
	return r < ' ' && !strings.ContainsRune(t.controls, r) || r == 0xFFFE || r == 0xFFFF
}

type enum []string

func (e enum) read(value any) (any, *misfit) {
	if s, _ := value.(string); !slices.Contains(e, s) {
		return nil, must("satisfy enum value set: %v", []string(e))
	}
	return value, nil
}

type integer struct{ min, max int64 }

func (i integer) read(value any) (any, *misfit) {
	written, _ := value.(json.Number)
	if number, err := written.Int64(); err != nil || number < i.min || number > i.max {
		return nil, must("be an integer from %d to %d", i.min, i.max)
	}
	return value, nil
}

type double struct{}

func (double) read(value any) (any, *misfit) {
	if _, ok := value.(json.Number); ok {
		return value, nil
	}
	return enum{"NaN", "Infinity", "-Infinity"}.read(value)
}

// timestamp is kept in whole seconds.
type timestamp struct{}

func (timestamp) read(value any) (any, *misfit) {
	written, _ := value.(json.Number)
	seconds, err := written.Float64()
	if err != nil {
		return nil, must("be a number of seconds")
	}
	return int64(math.Floor(seconds)), nil
}

type boolean struct{}

func (boolean) read(value any) (any, *misfit) {
	if _, ok := value.(bool); !ok {
		return nil, must("be true or false")
	}
	return value, nil
}

type list struct {
	min, max int
	element  shape
}

func listOf(element shape) list { return list{0, math.MaxInt, element} }

func (l list) read(value any) (any, *misfit) {
	elements, ok := value.([]any)
	if !ok || len(elements) < l.min || len(elements) > l.max {
		return nil, must("be a list of %d to %d members", l.min, l.max)
	}
	for i, element := range elements {
		kept, wrong := l.element.read(element)
		if wrong != nil {
			return nil, wrong.within(fmt.Sprint(i + 1))
		}
		elements[i] = kept
	}
	return value, nil
}

type dictionary struct {
	max        int
	key, value text
}

func (d dictionary) read(value any) (any, *misfit) {
	entries, ok := value.(Object)
	if !ok || len(entries) > d.max {
		return nil, must("be a map of at most %d entries", d.max)
	}
	for key, entry := range entries {
		if _, wrong := d.key.read(key); wrong != nil {
			return nil, wrong.within("key")
		}
		if _, wrong := d.value.read(entry); wrong != nil {
			return nil, wrong.within(key)
		}
	}
	return value, nil
}

// members takes a null for a member that is left out.
type members map[string]shape

type required struct{ shape }

func (m members) read(value any) (any, *misfit) {
	object, ok := value.(Object)
	if !ok {
		return nil, must("be an object")
	}
	for name, member := range object {
		if m[name] == nil {
			return nil, &misfit{"." + name, unknownMember}
		}
		if member == nil {
			delete(object, name)
			continue
		}
		kept, wrong := m[name].read(member)
		if wrong != nil {
			return nil, wrong.within(name)
		}
		object[name] = kept
	}
	for name, member := range m {
		if _, needed := member.(required); needed && object[name] == nil {
			return nil, must("not be null").within(name)
		}
	}
	return value, nil
}
