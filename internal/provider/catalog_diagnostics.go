package provider

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/problem"
)

func addProblems(diags *diag.Diagnostics, problems problem.List) {
	for _, p := range problems {
		at := path.Empty()
		for _, step := range p.Path {
			switch step := step.(type) {
			case string:
				at = at.AtName(step)
			case int:
				at = at.AtListIndex(step)
			case problem.MapKey:
				at = at.AtMapKey(string(step))
			}
		}
		if p.Warning {
			diags.AddAttributeWarning(at, p.Summary, p.Detail)
		} else {
			diags.AddAttributeError(at, p.Summary, p.Detail)
		}
	}
}

// reportFailure reports a failed operation, such as "create table sales.trips", and tells whether there was one.
func reportFailure(diags *diag.Diagnostics, operation string, err error) bool {
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		addProblems(diags, refusal.Problems)
	} else if err != nil {
		diags.AddError("Cannot "+operation, err.Error())
	}
	return err != nil
}

// reportExists refuses to create over an existing object, and shows how to adopt it.
func reportExists(diags *diag.Diagnostics, kind, id, label string) {
	diags.AddAttributeError(path.Root("name"), "The "+kind+" already exists", fmt.Sprintf(
		"The metastore already has %s, and nothing is overwritten. To manage it here, import it to this resource's address:\n\n"+
			"  import {\n    to = metastore_%s.%s\n    id = %q\n  }\n\n"+
			"If another resource in this state manages it, use a moved block.", id, kind, label, id))
}

// settled drops the problems that come from a value being unknown, which the converters read as empty.
func settled(problems problem.List, values object) problem.List {
	return slices.DeleteFunc(problems, func(p problem.Problem) bool {
		return !knownAt(values, p.Path) || slices.ContainsFunc(p.Needs, func(name string) bool { return !values[name].IsFullyKnown() })
	})
}

// knownAt reports whether the value at a path, and each that holds it, is known.
func knownAt(values object, at problem.Path) bool {
	var elements []tftypes.Value
	for _, step := range at {
		var value tftypes.Value
		switch step := step.(type) {
		case string:
			value = values[step]
		case problem.MapKey:
			value = values[string(step)]
		case int:
			value = elements[step]
		}
		if !value.IsKnown() {
			return false
		}
		values, elements = objectOf(value), scalarOf[[]tftypes.Value](value)
	}
	return true
}

// checkNoNulls refuses a null element of a map or list, which the server could not tell from "".
func checkNoNulls(ps *problem.List, at problem.Path, collection tftypes.Value) {
	const summary, detail = "Null element", "%s is null. Leave it out, or give it a value."
	for key, value := range objectOf(collection) {
		if element := at.To(problem.MapKey(key)); value.IsNull() {
			ps.Errorf(element, summary, detail, element)
		}
	}
	for i, value := range scalarOf[[]tftypes.Value](collection) {
		if value.IsNull() {
			ps.Errorf(at.To(i), summary, detail, at.To(i))
		}
		checkNoNulls(ps, at.To(i), value)
	}
}

// checkNotEmpty refuses "" where it would be taken for "left out".
func checkNotEmpty(ps *problem.List, at problem.Path, values object, names ...string) {
	for _, name := range names {
		if isSet(values[name]) && values.text(name) == "" {
			ps.Errorf(at.To(name), "Empty value", "%s is an empty string. Give it a value, or leave it out with null.", name)
		}
	}
}
