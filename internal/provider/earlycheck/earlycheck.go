// Package earlycheck reads a configuration so that it can be checked before all of it is known.
package earlycheck

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/provider/report"
)

// ReadWithStandIns reads a configuration into a model of plain Go values, so that it can be checked
// before all of it is known. Unknown text and numbers become clientconfig's stand-ins. Nothing can
// stand in for an unknown object or flag: it reads as null, and complete is false. The model's lists
// and maps of objects must therefore hold pointers.
func ReadWithStandIns(ctx context.Context, config tfsdk.Config, model any, diags *diag.Diagnostics) (complete bool) {
	complete = true
	var nulls problem.List
	raw, err := tftypes.Transform(config.Raw, func(at *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
		if _, isAttribute := at.LastStep().(tftypes.AttributeName); value.IsNull() && !isAttribute {
			element := report.PathOf(at)
			checks.MissingValue.Errorf(&nulls, element, "Null element", "%s is null. Leave it out, or give it a value.", element)
		}
		if value.IsKnown() {
			return value, nil
		}
		standIn := standInFor(value.Type())
		complete = complete && !standIn.IsNull()
		return standIn, nil
	})
	report.Problems(diags, nulls)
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
