// Package plan decides what a change to the catalog is: what the configuration owns, which
// spellings mean the same, what needs a replacement, and what can already be checked.
// It knows neither Terraform's types nor a server.
//
// A resource is a struct of [Value]s, any of which may be unknown. Terraform plans each change
// again when it applies it, and demands that the second plan only fill in the first. So every
// function here must give, for a configuration with unknown parts, a result that holds for each
// value that they may take. The property tests hold the package to that.
package plan

// Presence says whether a Value has content.
type Presence uint8

// The zero Presence is null: left out of a configuration, or not tracked by a state.
const (
	IsNull Presence = iota
	IsUnknown
	IsSet
)

// A Value is an attribute or an element. Its Content is zero unless it is set.
type Value[T any] struct {
	Presence Presence
	Content  T
}

// An object is the Value of a struct whose fields are Values, each tagged with its attribute's name.
type (
	// Text is a string.
	Text = Value[string]
	// Flag is a bool.
	Flag = Value[bool]
	// Integer is a whole number.
	Integer = Value[int64]
	// List is a list, each of whose elements may be unknown.
	List[E any] = Value[[]Value[E]]
	// Map is a map, each of whose values may be unknown.
	Map[E any] = Value[map[string]Value[E]]
)

// Set returns a known value.
func Set[T any](content T) Value[T] { return Value[T]{Presence: IsSet, Content: content} }

// Unknown returns a value that is not known until apply.
func Unknown[T any]() Value[T] { return Value[T]{Presence: IsUnknown} }

// IsNull reports whether v is left out.
func (v Value[T]) IsNull() bool { return v.Presence == IsNull }

// IsUnknown reports whether v as a whole is unknown.
func (v Value[T]) IsUnknown() bool { return v.Presence == IsUnknown }

// IsSet reports whether v has content, parts of which may be unknown.
func (v Value[T]) IsSet() bool { return v.Presence == IsSet }

// Or returns v, or the default if v is null.
func (v Value[T]) Or(byDefault T) Value[T] {
	if v.IsNull() {
		return Set(byDefault)
	}
	return v
}

// Maybe reports whether a flag is true or may yet turn out so.
func Maybe(flag Flag) bool { return flag.Content || flag.IsUnknown() }

// OptionalText is null for "", which a metastore does not tell from nothing.
func OptionalText(text string) Text {
	if text == "" {
		return Text{}
	}
	return Set(text)
}

// ListOf converts items to a list.
func ListOf[T, E any](items []T, convert func(T) Value[E]) List[E] {
	elements := make([]Value[E], len(items))
	for i, item := range items {
		elements[i] = convert(item)
	}
	return Set(elements)
}

// Items converts a list's elements. It returns nil only for a null or unknown list.
func Items[E, T any](list List[E], convert func(E) T) []T {
	if !list.IsSet() {
		return nil
	}
	items := make([]T, len(list.Content))
	for i, element := range list.Content {
		items[i] = convert(element.Content)
	}
	return items
}

// TextList converts texts to a list.
func TextList(texts []string) List[string] { return ListOf(texts, Set[string]) }

// Texts is the reverse of TextList. An unknown element reads as "".
func Texts(list List[string]) []string { return Items(list, func(text string) string { return text }) }

// TextMap converts texts to a map.
func TextMap(texts map[string]string) Map[string] {
	entries := make(map[string]Text, len(texts))
	for key, text := range texts {
		entries[key] = Set(text)
	}
	return Set(entries)
}

// Entries is the reverse of TextMap. An unknown value reads as "".
func Entries(m Map[string]) map[string]string {
	texts := make(map[string]string, len(m.Content))
	for key, text := range m.Content {
		texts[key] = text.Content
	}
	return texts
}
