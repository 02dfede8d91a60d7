package standin

import "github.com/zclconf/go-cty/cty"

// terraform_data is Terraform's own resource, whose id and output are not known until it is applied.
const dataTypeName = "terraform_data"

var dataSchema = newSchema(map[string]attribute{
	"id":     {computed: true, exact: cty.String, written: cty.String},
	"input":  {optional: true, exact: cty.DynamicPseudoType, written: cty.DynamicPseudoType},
	"output": {computed: true, exact: cty.DynamicPseudoType, written: cty.DynamicPseudoType},
})

func isData(address string) bool {
	return typeNameOf(address) == dataTypeName
}

func dataObject(id, input, output cty.Value) object {
	return object{value: dataSchema.encode(cty.ObjectVal(map[string]cty.Value{"id": id, "input": input, "output": output}))}
}

func planData(prior object, config value) object {
	if config.IsNull() {
		return object{}
	}
	input := config.GetAttr("input")
	switch {
	case !prior.exists():
		return dataObject(cty.UnknownVal(cty.String), input, cty.UnknownVal(input.Type()))
	case !input.RawEquals(prior.value.GetAttr("input")):
		return dataObject(prior.value.GetAttr("id"), input, cty.UnknownVal(input.Type()))
	}
	return prior
}

func applyData(address string, planned object) object {
	if !planned.exists() {
		return object{}
	}
	input := planned.value.GetAttr("input")
	return dataObject(cty.StringVal("the id of "+address), input, input)
}
