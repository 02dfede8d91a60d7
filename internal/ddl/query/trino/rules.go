// Package trino types expressions as Trino does with its default settings.
//
// The signatures are data, in signatures.go. A test draws calls of every function that a real Trino lists, and holds each type against it.
package trino

import (
	"fmt"
	"slices"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl/query/typing"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
)

// Rules are the [typing.Rules] of Trino's dialect.
type Rules struct {
	// Athena asks for the rules of Trino's older releases, on which Athena's engine rests. They differ in
	// the arithmetic of decimals, take a varchar for a char rather than the reverse, and keep a row whole in UNNEST.
	Athena bool
}

// The calls that only Trino's syntax makes.
const (
	ArrayOf    = "an ARRAY"
	AtTimeZone = "AT TIME ZONE"
	IsDistinct = "IS DISTINCT FROM"
	Negative   = "a minus sign"
	Positive   = "a plus sign"
	// Extract has the field as a text, and the value.
	Extract = "EXTRACT"
	// Document checks the first argument of JSON_VALUE and its like.
	Document       = "a JSON document"
	Unnest         = "UNNEST"
	NumberedUnnest = "UNNEST WITH ORDINALITY"
	// Fields gives those of a row as columns.
	Fields = "a row's star"
)

// Engines implements [typing.Rules].
func (r Rules) Engines() engines.Set {
	if r.Athena {
		return engines.Athena
	}
	return engines.Trino
}

func (r Rules) refuse(format string, args ...any) error {
	return typing.Refuse(r.Engines(), format, args...)
}

// ColumnType implements [typing.Rules]. It takes the column of a Hive table, or a type in Trino's own spelling.
func (r Rules) ColumnType(stored string) (Type, error) {
	t, err := hivetype.Parse(stored)
	switch {
	case err != nil:
		return r.CastType(stored)
	case typing.Contains(t, isNull):
		return Type{}, fmt.Errorf("the Hive connector hides a column of %.200s", stored)
	}
	return fromHive(t), nil
}

// CastType implements [typing.Rules].
func (Rules) CastType(written string) (Type, error) {
	spelt, err := catalog.TrinoType(written)
	if err != nil {
		return Type{}, fmt.Errorf("the type %.200s cannot be read: %w", written, err)
	}
	t := binding{}.build(parsePattern(spelt))
	if !isPossible(t) {
		return Type{}, fmt.Errorf("%.200s is beyond the limits of Trino's types", written)
	}
	return t, nil
}

// Function implements [typing.Rules]. Any name counts as built in, since a plugin may bring it and a metastore cannot.
func (r Rules) Function(name string) typing.Function {
	f := typing.Function{Role: functions()[name].role, BuiltInto: r.Engines()}
	switch name {
	case Unnest, NumberedUnnest, Fields:
		f.Role = typing.Generator
	case "nullif", "grouping":
		f.Role = typing.Scalar
	}
	return f
}

// Call implements [typing.Rules].
func (r Rules) Call(c typing.Call) (Type, error) {
	if t, isSpecial, err := r.special(c); isSpecial {
		return t, err
	}
	f, known := functions()[c.Name]
	if !known {
		return Type{}, typing.ErrUnknown
	}
	args := c.Args[:len(c.Args)-c.Ordered]
	t, err := r.choose(c.Name, f, args)
	if err == nil {
		err = r.checkClauses(f.role, c)
	}
	if err == nil {
		err = r.checkTexts(c.Name, args)
	}
	return t, err
}

// Generate implements [typing.Rules].
func (r Rules) Generate(c typing.Call) (columns []typing.Field, _ error) {
	for _, arg := range c.Args {
		switch t := arg.Type; {
		case c.Name == typing.Values:
			columns = append(columns, typing.Field{Type: t})
		case !typing.Known(t):
			return nil, typing.ErrUnknown
		case c.Name == Fields && t.Fields == nil:
			return nil, r.refuse("only a row has fields, and this is %.200s", Spell(t))
		case c.Name == Fields:
			columns = t.Fields
		case t.Kind == hivetype.Array && t.Element.Fields != nil && !r.Athena:
			columns = append(columns, t.Element.Fields...)
		case t.Kind == hivetype.Array, t.Kind == hivetype.Map:
			columns = append(columns, container(hivetype.Struct, partsOf(t)...).Fields...)
		default:
			return nil, r.refuse("UNNEST takes arrays and maps, and not %.200s", Spell(t))
		}
	}
	if c.Name == NumberedUnnest {
		columns = append(columns, typing.Field{Type: bigint})
	}
	return columns, nil
}

// Stored implements [typing.Rules].
func (Rules) Stored(t Type) (string, error) {
	spelt := Spell(t)
	stored, err := catalog.TrinoType(spelt)
	switch {
	case typing.Contains(t, isNull):
		return "", fmt.Errorf("this expression is %.200s, since nothing gives its NULL or its empty list a type", spelt)
	case err != nil:
		return "", fmt.Errorf("this expression is %.200s, which a view's column cannot be here", spelt)
	}
	return stored, nil
}

// Widens implements [typing.Rules]. Trino calls any other view stale.
func (r Rules) Widens(given, stored Type) bool { return r.passes(given, stored) }

// checkClauses judges DISTINCT, FILTER, ORDER BY and OVER.
func (r Rules) checkClauses(role typing.Role, c typing.Call) error {
	values := len(c.Args) - c.Ordered
	fails := func(args []typing.Value, test func(Type) bool) bool {
		return slices.ContainsFunc(args, func(arg typing.Value) bool { return !test(arg.Type) })
	}
	switch w := c.Window; {
	case role != typing.Aggregate && (c.Distinct || c.Filtered || c.Ordered > 0):
		return r.refuse("%s is not an aggregate, so it takes no DISTINCT, FILTER or ORDER BY", c.Name)
	case c.Distinct && fails(c.Args[:values], isComparable):
		return r.refuse("the arguments of %s cannot be compared, so they cannot be made DISTINCT", c.Name)
	case fails(c.Args[values:], isOrderable):
		return r.refuse("the ORDER BY of %s has a value that cannot be sorted", c.Name)
	case role == typing.Analytic && w == nil:
		return r.refuse("%s needs a window: add OVER (...)", c.Name)
	case w == nil:
	case role == typing.Scalar:
		return r.refuse("%s is not an aggregate, so it cannot have a window", c.Name)
	case c.Filtered:
		return r.refuse("%s cannot have both FILTER and a window; give it a CASE in place of the filter", c.Name)
	case (c.Name == "lag" || c.Name == "lead") && !r.Athena && (w.Framed || !w.Named && !w.Ordered):
		return r.refuse("the window of %s needs an ORDER BY, and cannot have ROWS or RANGE", c.Name)
	}
	return nil
}

// checkTexts judges the functions that make text of values of any type.
func (r Rules) checkTexts(name string, args []typing.Value) error {
	for _, arg := range args {
		t := arg.Type
		if name == "array_join" && t.Kind == hivetype.Array {
			t = *t.Element
		}
		if (name == "array_join" || name == "format") && typing.Known(t) && !r.casts(t, varchar) || name == "listagg" && (t.Kind == hivetype.Char || isNull(t)) {
			return r.refuse("%s cannot make text of %.200s", name, Spell(t))
		}
	}
	return nil
}
