package hivetype

import (
	"slices"
	"strings"
)

// numericOrder is the order along which Hive converts numbers implicitly.
var numericOrder = []Kind{TinyInt, SmallInt, Int, BigInt, Decimal, Float, Double}

// integerDigits is the number of decimal digits that each integer kind can need.
var integerDigits = map[Kind]int{TinyInt: 3, SmallInt: 5, Int: 10, BigInt: 19}

// IsNumeric reports whether k is an integer, decimal or floating-point kind.
func (k Kind) IsNumeric() bool { return slices.Contains(numericOrder, k) }

// IsText reports whether k is string, varchar or char.
func (k Kind) IsText() bool { return k == String || k == Varchar || k == Char }

// Promotes reports whether both kinds are numeric and to is not before k in Hive's conversion order.
// That may lose digits, as from bigint to float.
func (k Kind) Promotes(to Kind) bool {
	return k.IsNumeric() && slices.Index(numericOrder, k) <= slices.Index(numericOrder, to)
}

// Layout says how a file format finds and encodes values, which decides what a type may become.
type Layout struct {
	ByName     bool // Some reader matches columns and struct fields by name.
	ByPosition bool // Some reader matches them by position.
	Textual    bool // Values are stored as text, so any primitive can be read as a string.
}

// Widens reports whether every value written as from, in files of this layout, reads back intact as to.
func (l Layout) Widens(from, to Type) bool {
	switch {
	case from.Kind == Void:
		return true
	case from.IsPrimitive():
		return widensPrimitive(from, to) || l.Textual && to.Kind == String
	case from.Kind != to.Kind:
		return false
	case from.Kind == Struct:
		return l.widensFields(from.Fields, to.Fields)
	case from.Kind == Map && !l.Widens(*from.Key, *to.Key):
		return false
	}
	return l.Widens(*from.Element, *to.Element)
}

func widensPrimitive(from, to Type) bool {
	digits, isInteger := integerDigits[from.Kind]
	switch {
	case from.Kind.IsText():
		return to.Kind == String || to.Kind.IsText() && from.Kind != String && to.Length >= from.Length
	case from.Kind == Decimal:
		return to.Kind == Decimal && to.Scale >= from.Scale && to.Precision-to.Scale >= from.Precision-from.Scale
	case isInteger && to.Kind == Decimal:
		return to.Precision-to.Scale >= digits
	case isInteger:
		return integerDigits[to.Kind] >= digits || to.Kind == Double && from.Kind != BigInt
	}
	return from.Kind == to.Kind || from.Kind == Float && to.Kind == Double
}

func (l Layout) widensFields(from, to []Field) bool {
	positions := make(map[string]int, len(to))
	for i, field := range to {
		positions[strings.ToLower(field.Name)] = i
	}
	for i, field := range from {
		position, kept := positions[strings.ToLower(field.Name)]
		if !kept && !l.ByName && i < len(to) {
			position, kept = i, true // Renamed, and no reader looks at the name.
		}
		if !kept || l.ByPosition && position != i || !l.Widens(field.Type, to[position].Type) {
			return false
		}
	}
	return true
}

// SameInParquet reports whether a type and one that it widens to are encoded alike in Parquet. Spark 3.5 converts nothing else.
func SameInParquet(from, to Type) bool {
	switch {
	case from.Kind == Void:
		return true
	case from.IsPrimitive():
		return from.parquetEncoding() == to.parquetEncoding()
	case from.Kind != to.Kind:
		return false
	case from.Kind == Struct:
		types := make(map[string]Type, len(to.Fields))
		for _, field := range to.Fields {
			types[strings.ToLower(field.Name)] = field.Type
		}
		return !slices.ContainsFunc(from.Fields, func(field Field) bool {
			wider, kept := types[strings.ToLower(field.Name)]
			return kept && !SameInParquet(field.Type, wider)
		})
	}
	return (from.Kind != Map || SameInParquet(*from.Key, *to.Key)) && SameInParquet(*from.Element, *to.Element)
}

// parquetEncoding returns the widest type that Spark writes as it does t.
func (t Type) parquetEncoding() string {
	const intDigits, longDigits, mostDigits = 9, 18, 38
	switch {
	case t.Kind == TinyInt, t.Kind == SmallInt:
		return string(Int)
	case t.Kind.IsText():
		return string(String)
	case t.Kind == Decimal:
		sizes := []int{intDigits, longDigits, mostDigits}
		size, _ := slices.BinarySearch(sizes[:2], t.Precision)
		t.Precision = sizes[size]
	}
	return t.String()
}
