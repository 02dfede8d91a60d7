package trino

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/ddl/query/typing"
)

// Trino tries each form of a function, and takes the one that widens the arguments least.

// A match is a form that takes a call's arguments.
type match struct {
	*signature
	// arguments have the types to which the form widens them. That of a lambda is the zero value.
	arguments []typing.Value
	result    Type
}

var (
	errNoMatch   = errors.New("the form does not take these arguments")
	errAmbiguous = errors.New("several forms of this function or operator fit its arguments equally well")
)

// choose types a call of a function.
func (r Rules) choose(name string, f function, args []typing.Value) (Type, error) {
	forms := slices.DeleteFunc(slices.Clone(f.signatures), func(s *signature) bool { return !s.takes(len(args)) })
	if len(forms) == 0 {
		return Type{}, r.refuse("%s does not take %d arguments", name, len(args))
	}
	if slices.ContainsFunc(args, func(arg typing.Value) bool { return arg.Lambda == nil && !typing.Known(arg.Type) }) {
		return sharedResult(forms)
	}
	var matches []match
	for _, form := range forms {
		switch m, err := r.bind(form, args); {
		case err == nil:
			matches = append(matches, m)
		case !errors.Is(err, errNoMatch):
			return sharedResult(forms)
		}
	}
	if len(matches) == 0 {
		return Type{}, r.mismatch(name, args)
	}
	best := slices.DeleteFunc(slices.Clone(matches), func(m match) bool {
		return slices.ContainsFunc(matches, func(other match) bool { return r.serves(m, other) && !r.serves(other, m) })
	})
	if len(best) > 1 { // A number is Trino's last resort.
		best = slices.DeleteFunc(best, func(m match) bool { return m.arguments[0].Type.Kind == number })
	}
	if len(best) != 1 {
		return Type{}, errAmbiguous
	}
	if !isPossible(best[0].result) {
		return Type{}, r.refuse("%s would give %.200s, which is not a type", title(name), Spell(best[0].result))
	}
	return best[0].result, nil
}

// sharedResult returns the type that all the forms give whatever their arguments, if there is one.
func sharedResult(forms []*signature) (Type, error) {
	result := binding{}.build(forms[0].result)
	for _, form := range forms {
		if !form.result.isFixed() || !typing.Equal(binding{}.build(form.result), result) {
			return Type{}, typing.ErrUnknown
		}
	}
	return result, nil
}

// serves reports whether the form of one match would take the arguments as another has widened them.
func (r Rules) serves(m, other match) bool {
	if m.signature == other.signature {
		return true
	}
	_, err := r.bind(m.signature, other.arguments)
	return err == nil
}

// bind matches arguments with one form. The error is errNoMatch, unless the type of a lambda's body is not known.
func (r Rules) bind(s *signature, args []typing.Value) (match, error) {
	b := binding{types: map[string]Type{}, sizes: sizes{}}
	var lambdas []int
	for i, arg := range args {
		switch p := s.parameter(i); {
		case p.kind == lambdaKind && arg.Lambda != nil && arg.Lambda.Parameters == len(p.parts)-1:
			lambdas = append(lambdas, i)
		case p.kind == lambdaKind || arg.Lambda != nil || !r.widen(b, p, arg.Type):
			return match{}, errNoMatch
		}
	}
	if err := r.bindLambdas(b, s, args, lambdas); err != nil {
		return match{}, err
	}
	for variable, t := range b.types {
		if variable[0] == 'C' && !isComparable(t) || variable[0] == 'O' && !isOrderable(t) {
			return match{}, errNoMatch
		}
	}
	m := match{signature: s, arguments: slices.Clone(args)}
	for i, arg := range args {
		if p := s.parameter(i); arg.Lambda == nil && p.kind != anyKind {
			m.arguments[i].Type = b.build(p)
		}
	}
	if s.derive != nil {
		s.derive(r, b.sizes)
	}
	m.result = b.build(s.result)
	return m, nil
}

// bindLambdas types the bodies again while that widens their parameters, as it may the state of reduce. Trino gives up after a few rounds.
func (r Rules) bindLambdas(b binding, s *signature, args []typing.Value, lambdas []int) error {
	const mostRounds = 3
	given := map[int][]Type{}
	for range mostRounds {
		settled := true
		for _, i := range lambdas {
			parts := s.parameter(i).parts
			parameters := make([]Type, len(parts)-1)
			for at := range parameters {
				parameters[at] = b.build(parts[at])
			}
			if earlier, typed := given[i]; typed && slices.EqualFunc(earlier, parameters, typing.Equal) {
				continue
			}
			settled, given[i] = false, parameters
			body := args[i].Lambda.Result(parameters...)
			if !typing.Known(body) {
				return typing.ErrUnknown
			}
			// Trino widens variables to fit a body, but never the body itself.
			if result := parts[len(parts)-1]; !r.widen(b, result, body) || !typing.Equal(b.build(result), body) {
				return errNoMatch
			}
		}
		if settled {
			return nil
		}
	}
	return typing.ErrUnknown
}

// widen makes the variables of a pattern wide enough for a type, and reports whether they can be.
func (r Rules) widen(b binding, p pattern, t Type) bool {
	switch {
	case p.kind == anyKind:
		return true
	case p.variable != "":
		common, ok := r.common(b.build(p), t)
		b.types[p.variable] = common
		return ok
	case p.isFixed():
		return r.passes(t, b.build(p))
	case p.parts != nil:
		return isNull(t) || t.Kind == p.kind && slices.EqualFunc(p.parts, partsOf(t), func(p pattern, t Type) bool { return r.widen(b, p, t) })
	}
	t, ok := r.asKind(t, p.kind)
	if !ok {
		return false
	}
	if _, bound := b.sizes[p.sizes[0]]; bound {
		t, _ = r.common(t, b.build(p))
	}
	for i, size := range sizesOf(&t) {
		b.sizes[p.sizes[i]] = *size
	}
	return true
}

func (r Rules) mismatch(name string, args []typing.Value) error {
	given := map[string]bool{}
	var described []string
	for _, arg := range args {
		description := "a lambda"
		if arg.Lambda == nil {
			description = Spell(arg.Type)
		}
		given[description], described = true, append(described, description)
	}
	if len(described) > 5 { // such as the rows of VALUES
		described = slices.Sorted(maps.Keys(given))
	}
	return r.refuse("%s does not take (%.300s); a CAST may be missing", title(name), strings.Join(described, ", "))
}

// title names a function or an operator in a message.
func title(name string) string {
	if name[0] < 'A' || name[0] == '|' {
		return `"` + name + `"`
	}
	return cmp.Or(map[string]string{"in": "IN", "and": "AND", "or": "OR", "not": "NOT", "like": "LIKE", "between": "BETWEEN"}[name], name)
}
