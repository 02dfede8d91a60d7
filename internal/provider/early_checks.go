package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/clientconfig"
)

// readWithStandIns reads a configuration into a model of plain Go values, so that it can be checked
// before all of it is known. Unknown text and numbers become clientconfig's stand-ins. Nothing can
// stand in for an unknown object or flag: it reads as null, and complete is false. The model's lists
// and maps of objects must therefore hold pointers.
func readWithStandIns(ctx context.Context, config tfsdk.Config, model any, diags *diag.Diagnostics) (complete bool) {
	complete = true
	raw, err := tftypes.Transform(config.Raw, func(at *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
		if _, isAttribute := at.LastStep().(tftypes.AttributeName); value.IsNull() && !isAttribute {
			element := problemPathOf(at)
			diags.AddAttributeError(attributePath(element), "Null element", element.String()+" is null. Leave it out, or give it a value.")
		}
		if value.IsKnown() {
			return value, nil
		}
		standIn := standInFor(value.Type())
		complete = complete && !standIn.IsNull()
		return standIn, nil
	})
	if err != nil {
		diags.AddError("Unreadable configuration", err.Error())
	}
	if !diags.HasError() {
		diags.Append(tfsdk.Config{Schema: config.Schema, Raw: raw}.Get(ctx, model)...)
	}
	return complete
}

func standInFor(t tftypes.Type) tftypes.Value {
	text := tftypes.NewValue(tftypes.String, clientconfig.Unknown)
	switch {
	case t.Equal(tftypes.String):
		return text
	case t.Equal(tftypes.Number):
		return tftypes.NewValue(t, clientconfig.UnknownNumber)
	case t.Equal(tftypes.List{ElementType: tftypes.String}):
		return tftypes.NewValue(t, []tftypes.Value{text})
	case t.Equal(tftypes.Map{ElementType: tftypes.String}):
		return tftypes.NewValue(t, map[string]tftypes.Value{clientconfig.Unknown: text})
	}
	return tftypes.NewValue(t, nil)
}

// reportProblems turns what a check found into diagnostics that point at the attributes.
func reportProblems(diags *diag.Diagnostics, problems clientconfig.Problems) {
	for _, problem := range problems {
		if problem.Warning {
			diags.AddAttributeWarning(attributePath(problem.Path), problem.Summary, problem.Detail)
		} else {
			diags.AddAttributeError(attributePath(problem.Path), problem.Summary, problem.Detail)
		}
	}
}

func attributePath(steps clientconfig.Path) path.Path {
	at := path.Empty()
	for _, step := range steps {
		switch step := step.(type) {
		case string:
			at = at.AtName(step)
		case int:
			at = at.AtListIndex(step)
		case clientconfig.MapKey:
			at = at.AtMapKey(string(step))
		}
	}
	return at
}

func problemPathOf(at *tftypes.AttributePath) clientconfig.Path {
	var steps clientconfig.Path
	for _, step := range at.Steps() {
		switch step := step.(type) {
		case tftypes.AttributeName:
			steps = append(steps, string(step))
		case tftypes.ElementKeyInt:
			steps = append(steps, int(step))
		case tftypes.ElementKeyString:
			steps = append(steps, clientconfig.MapKey(step))
		}
	}
	return steps
}
