package standin

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// A value is that of a whole block. It keeps its encoding, since most are sent several times.
type value struct {
	cty.Value
	encoded *tfprotov6.DynamicValue
}

// A schema describes a resource, the provider's settings, or the objects within a nested attribute.
type schema struct {
	attributes map[string]attribute
	// exact is the type of its values. In written, the attributes that need not be given are optional.
	exact, written cty.Type
	version        int64
}

type attribute struct {
	required, optional, computed bool
	exact, written               cty.Type
	// nested is nil for a plain attribute.
	nested *schema
}

func newSchema(attributes map[string]attribute) *schema {
	exact, written := map[string]cty.Type{}, map[string]cty.Type{}
	var optional []string
	for name, a := range attributes {
		exact[name], written[name] = a.exact, a.written
		if !a.required {
			optional = append(optional, name)
		}
	}
	return &schema{attributes: attributes, exact: cty.Object(exact), written: cty.ObjectWithOptionalAttrs(written, optional)}
}

func readSchema(described []*tfprotov6.SchemaAttribute) (*schema, error) {
	attributes := map[string]attribute{}
	for _, d := range described {
		a := attribute{required: d.Required, optional: d.Optional, computed: d.Computed}
		spelled, err := json.Marshal(d.ValueType())
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(spelled, &a.exact); err != nil {
			return nil, err
		}
		a.written = a.exact
		if d.NestedType != nil {
			if a.nested, err = readSchema(d.NestedType.Attributes); err != nil {
				return nil, err
			}
			a.written = collectionLike(a.exact, a.nested.written)
		}
		attributes[d.Name] = a
	}
	return newSchema(attributes), nil
}

// collectionLike returns element itself if model is no collection.
func collectionLike(model, element cty.Type) cty.Type {
	switch {
	case model.IsListType():
		return cty.List(element)
	case model.IsMapType():
		return cty.Map(element)
	case model.IsSetType():
		return cty.Set(element)
	}
	return element
}

// encode panics for a value of another type, which only a mistake in this package can give it.
func (s *schema) encode(v cty.Value) value {
	encoded, err := msgpack.Marshal(v, s.exact)
	if err != nil {
		panic(err)
	}
	return value{v, &tfprotov6.DynamicValue{MsgPack: encoded}}
}

func (s *schema) null() value {
	return s.encode(cty.NullVal(s.exact))
}

// orNull gives the zero value its type.
func (s *schema) orNull(v value) value {
	if v.encoded == nil {
		return s.null()
	}
	return v
}

// decode returns sent if the provider has answered with that.
func (s *schema) decode(answer *tfprotov6.DynamicValue, sent value) (value, error) {
	switch answer {
	case nil:
		return s.null(), nil
	case sent.encoded:
		return sent, nil
	}
	v, err := msgpack.Unmarshal(answer.MsgPack, s.exact)
	return value{v, answer}, err
}

// evaluate works out a block's arguments, given the resources that it refers to.
func (s *schema) evaluate(b *block, resources map[string]cty.Value) (value, error) {
	if b.constant.encoded != nil {
		return b.constant, nil
	}
	for name := range b.arguments {
		if a := s.attributes[name]; !a.required && !a.optional {
			return value{}, fmt.Errorf("an argument named %q is not expected", name)
		}
	}
	scope, values := scopeOf(b, resources), map[string]cty.Value{}
	for name, a := range s.attributes {
		argument, given := b.arguments[name]
		if !given && a.required {
			return value{}, fmt.Errorf("the argument %q is required", name)
		}
		if !given {
			values[name] = cty.NullVal(a.exact)
			continue
		}
		written, problems := argument.Expr.Value(scope)
		if problems.HasErrors() {
			return value{}, problems
		}
		converted, err := convert.Convert(written, a.written)
		if err != nil {
			return value{}, fmt.Errorf("%s: %w", name, err)
		}
		values[name] = converted
	}
	whole := s.encode(cty.ObjectVal(values))
	if len(b.references) == 0 {
		b.constant = whole
	}
	return whole, nil
}

func scopeOf(b *block, resources map[string]cty.Value) *hcl.EvalContext {
	byType := map[string]map[string]cty.Value{}
	for _, address := range b.references {
		typeName, name, _ := strings.Cut(address, ".")
		if byType[typeName] == nil {
			byType[typeName] = map[string]cty.Value{}
		}
		byType[typeName][name] = resources[address]
	}
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: functions}
	for typeName, named := range byType {
		scope.Variables[typeName] = cty.ObjectVal(named)
	}
	return scope
}

var functions = map[string]function.Function{"length": function.New(&function.Spec{
	Params: []function.Parameter{{Name: "value", Type: cty.DynamicPseudoType}},
	Type:   function.StaticReturnType(cty.Number),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if args[0].Type() == cty.String {
			return stdlib.Strlen(args[0])
		}
		return stdlib.Length(args[0])
	},
})}

// propose fills what a configuration leaves to the provider from the prior value. It does not look into nested attributes.
func (s *schema) propose(prior, config value) value {
	if prior.IsNull() || config.IsNull() {
		return config
	}
	values := config.AsValueMap()
	for name, a := range s.attributes {
		if a.computed && values[name].IsNull() {
			values[name] = prior.GetAttr(name)
		}
	}
	proposed := cty.ObjectVal(values)
	if same(proposed, prior.Value) {
		return prior
	}
	return s.encode(proposed)
}
