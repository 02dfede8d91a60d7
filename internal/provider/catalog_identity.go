package provider

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// An identity lists the attributes that name an object. Its id is their values in lower case, joined by dots.
type identity []string

var (
	databaseIdentity   = identity{"name"}
	tableIdentity      = identity{"database", "name"}
	partitionsIdentity = identity{"database", "table"}
)

func (i identity) schema() identityschema.Schema {
	attributes := map[string]identityschema.Attribute{}
	for _, name := range i {
		description := "The " + name + "'s name."
		if name == "name" {
			description = "The object's name."
		}
		attributes[name] = identityschema.StringAttribute{RequiredForImport: true, Description: description}
	}
	return identityschema.Schema{Attributes: attributes}
}

// id is unknown while one of its parts is.
func (i identity) id(values object) tftypes.Value {
	parts := make([]string, len(i))
	for n, name := range i {
		if !values[name].IsKnown() {
			return unknownValue(tftypes.String)
		}
		parts[n] = strings.ToLower(values.text(name))
	}
	return textValue(strings.Join(parts, "."))
}

func (i identity) record(target *tfsdk.ResourceIdentity, values object) {
	if target == nil {
		return
	}
	parts, types := object{}, map[string]tftypes.Type{}
	for _, name := range i {
		parts[name], types[name] = textValue(strings.ToLower(values.text(name))), tftypes.String
	}
	target.Raw = parts.value(tftypes.Object{AttributeTypes: types})
}

// parse reads an id, with or without SQL's back-quotes.
func (i identity) parse(id string) (object, bool) {
	parts := strings.Split(id, ".")
	if len(parts) != len(i) {
		return nil, false
	}
	values := object{}
	for n, name := range i {
		values[name] = textValue(strings.ToLower(strings.Trim(parts[n], " \t\r\n`")))
	}
	return values, !slices.ContainsFunc(slices.Collect(maps.Keys(values)), func(name string) bool { return values.text(name) == "" })
}

// imported returns the names that an import asks for, by id or by identity.
func (i identity) imported(req resource.ImportStateRequest, diags *diag.Diagnostics) (object, bool) {
	if req.ID == "" && req.Identity != nil {
		return objectOf(req.Identity.Raw), true
	}
	values, ok := i.parse(req.ID)
	if !ok {
		diags.AddError("Invalid import id", "The id has the form "+strings.Join(i, ".")+", unlike \""+req.ID+
			"\". A catalog is not part of it: set that in the provider.")
	}
	return values, ok
}

// save records an object's attributes and its identity.
func (i identity) save(state *tfsdk.State, target *tfsdk.ResourceIdentity, values object) {
	state.Raw = values.with(object{"id": i.id(values)}).value(state.Raw.Type())
	i.record(target, values)
}
