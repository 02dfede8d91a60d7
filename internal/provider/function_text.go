package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"
)

// A textFunction is a provider function that reads one text.
type textFunction[Result any] struct {
	name, summary, description string
	// argument describes the text.
	argument string
	returns  function.Return
	read     func(text string) (Result, error)
}

func (f textFunction[Result]) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.name
}

func (f textFunction[Result]) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary:             f.summary,
		MarkdownDescription: f.description,
		Parameters:          []function.Parameter{function.StringParameter{Name: "text", MarkdownDescription: f.argument}},
		Return:              f.returns,
	}
}

func (f textFunction[Result]) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	if resp.Error = req.Arguments.Get(ctx, &text); resp.Error != nil {
		return
	}
	result, err := f.read(text)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, result)
}
