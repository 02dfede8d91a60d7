// Package spark types expressions as Spark 3.5 does with its default settings, which leave ANSI mode off.
//
// The signatures are data, in signatures.go. A test draws expressions from them, and holds each type against a real Spark.
package spark

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/ddl/query/typing"
	"terraform-provider-metastore/internal/engines"
	"terraform-provider-metastore/internal/hivetype"
)

// Rules are the [typing.Rules] of the dialect that Hive and Spark share. Only Spark reads the types that a view stores.
type Rules struct{}

// Engines implements [typing.Rules].
func (Rules) Engines() engines.Set { return engines.Spark | engines.Hive }

// ColumnType implements [typing.Rules].
func (Rules) ColumnType(stored string) (Type, error) { return hivetype.ParseForSpark(stored) }

// CastType implements [typing.Rules].
func (Rules) CastType(written string) (Type, error) {
	if words := strings.Fields(strings.ToLower(written)); len(words) > 1 && words[0] == "interval" {
		return intervalOf(words[1:])
	}
	if t, err := hivetype.ParseForSpark(written); err == nil {
		return t, nil
	}
	return hivetype.Parse(written)
}

// Function implements [typing.Rules].
func (Rules) Function(name string) typing.Function {
	if s := byName()[name]; s != nil {
		return typing.Function{Role: s.Role, BuiltInto: engines.Spark}
	}
	return typing.Function{BuiltInto: builtInto(name)}
}

// Call implements [typing.Rules].
func (Rules) Call(c typing.Call) (Type, error) {
	switch c.Name {
	case typing.Cast, typing.TryCast:
		return cast(c)
	case typing.Member:
		return member(c.Args[0].Type, c.Args[1])
	case typing.Union, typing.Using:
		return unite(c)
	}
	s := byName()[c.Name]
	if s == nil || s.Role == typing.Generator || c.Ordered > 0 && !slices.Contains(orderedAggregates, c.Name) {
		return Type{}, typing.ErrUnknown
	}
	t, err := s.apply(c)
	if err == nil {
		err = checkClauses(s, c)
	}
	return t, err
}

// Generate implements [typing.Rules].
func (Rules) Generate(c typing.Call) ([]typing.Field, error) {
	t, err := byName()[c.Name].apply(c)
	return t.Fields, err
}

// withHiveKinds lets Hive's parser judge the rest of a type. Spark's copy of a view's schema holds these two.
var withHiveKinds = strings.NewReplacer(string(hivetype.TimestampNTZ), "timestamp", string(hivetype.Variant), "string")

// Stored implements [typing.Rules].
func (Rules) Stored(t Type) (string, error) {
	text := t.String()
	if typing.Contains(t, isInterval) {
		return "", fmt.Errorf("this expression is %.200s, which is not a type that a metastore can hold", text)
	}
	if t.IsPrimitive() {
		return text, nil
	}
	if typing.Contains(t, hasOddField) {
		return "", fmt.Errorf("this expression is %.200s, and Spark 3.5 reads a stored field only if its name is a plain word", text)
	}
	if _, err := hivetype.Parse(withHiveKinds.Replace(text)); err != nil {
		return "", fmt.Errorf("this expression is %.200s, which a metastore cannot hold: %w", text, err)
	}
	return text, nil
}

var plainWord = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// hasOddField finds a name such as those that arrays_zip makes of positions.
func hasOddField(t Type) bool {
	return slices.ContainsFunc(t.Fields, func(f typing.Field) bool { return !plainWord.MatchString(f.Name) })
}

// Widens implements [typing.Rules].
func (Rules) Widens(given, stored Type) bool { return upCasts(plain(given), plain(stored)) }

// checkClauses judges DISTINCT, FILTER and OVER.
func checkClauses(s *Signature, c typing.Call) error {
	switch w := c.Window; {
	case s.Role != typing.Aggregate && (c.Distinct || c.Filtered):
		return refuse("%s is not an aggregate, so it takes neither DISTINCT nor FILTER", c.Name)
	case s.Role == typing.Analytic && w == nil:
		return refuse("%s needs a window: add OVER (...)", c.Name)
	case w == nil:
	case s.Role == typing.Scalar:
		return refuse("%s is not an aggregate, so it cannot have a window", c.Name)
	case c.Distinct:
		return refuse("%s(DISTINCT ...) cannot have a window; aggregate in a subquery, or use size(collect_set(...) OVER ...)", c.Name)
	case c.Filtered:
		return refuse("%s cannot have both FILTER and a window; give it a CASE in place of the filter", c.Name)
	case s.Role == typing.Analytic && !w.Named && !w.Ordered:
		return refuse("the window of %s needs an ORDER BY", c.Name)
	case (w.Ordered || w.Framed) && (c.Name == "median" || c.Ordered > 0):
		return refuse("the window of %s can have only PARTITION BY", c.Name)
	case w.Framed && slices.Contains([]string{"lag", "lead"}, c.Name):
		return refuse("the window of %s cannot have ROWS or RANGE", c.Name)
	}
	return nil
}

// refuse is for what both releases of Spark refuse.
func refuse(format string, args ...any) error { return typing.Refuse(engines.Spark, format, args...) }
