package iceberg

import (
	"bytes"
	"encoding/json"
	"maps"
)

// An object is a JSON object with all its members, known here or not. Numbers keep their digits.
type object map[string]any

func decode(raw []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// encode is for values made of maps, slices, texts and numbers, which always have a JSON form.
func encode(value any) json.RawMessage {
	raw, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return raw
}

func (o object) text(key string) string {
	text, _ := o[key].(string)
	return text
}

func (o object) flag(key string) bool {
	flag, _ := o[key].(bool)
	return flag
}

func (o object) number(key string) int {
	return asNumber(o[key])
}

func asNumber(value any) int {
	digits, _ := value.(json.Number)
	number, _ := digits.Int64() // Absent or malformed counts as zero.
	return int(number)
}

func (o object) list(key string) []any {
	list, _ := o[key].([]any)
	return list
}

// fields returns the objects that a struct, a spec, an order or a name mapping lists.
func (o object) fields() []object {
	return convert(o.list("fields"), func(item any) object {
		members, _ := item.(map[string]any)
		return members
	})
}

// with returns a copy of o with other members. A nil value removes one.
func (o object) with(members object) object {
	changed := make(object, len(o)+len(members))
	maps.Copy(changed, o)
	for key, value := range members {
		changed[key] = value
		if value == nil {
			delete(changed, key)
		}
	}
	return changed
}

// convert never returns nil, which would be encoded as null.
func convert[From, To any](items []From, each func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = each(item)
	}
	return converted
}
