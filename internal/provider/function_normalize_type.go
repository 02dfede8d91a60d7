package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"

	"terraform-provider-metastore/internal/hivetype"
)

type normalizeTypeFunction struct{}

func newNormalizeTypeFunction() function.Function { return normalizeTypeFunction{} }

func (normalizeTypeFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "normalize_type"
}

func (normalizeTypeFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Spell a column type as the metastore stores it",
		MarkdownDescription: "Returns the canonical spelling of a column type. " +
			"Fails, with the cause and the fix, on a type that Hive or Spark could not read.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "text", MarkdownDescription: "A type as Hive or Spark DDL spells it."},
		},
		Return: function.StringReturn{},
	}
}

func (normalizeTypeFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	if resp.Error = req.Arguments.Get(ctx, &text); resp.Error != nil {
		return
	}
	canonical, err := hivetype.Normalize(text)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, canonical)
}
