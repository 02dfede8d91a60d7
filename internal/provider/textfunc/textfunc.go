// Package textfunc makes a provider function of a parser.
package textfunc

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"
)

// A Function is a provider function that reads one text.
type Function[Result any] struct {
	Name, Summary, Description string
	// Argument describes the text.
	Argument string
	Returns  function.Return
	Read     func(text string) (Result, error)
}

// Metadata gives the function's name.
func (f Function[Result]) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.Name
}

// Definition describes the function and its one parameter.
func (f Function[Result]) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary:             f.Summary,
		MarkdownDescription: f.Description,
		Parameters:          []function.Parameter{function.StringParameter{Name: "text", MarkdownDescription: f.Argument}},
		Return:              f.Returns,
	}
}

// Run reports a text that cannot be read as the argument's error.
func (f Function[Result]) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	resp.Error = req.Arguments.Get(ctx, &text)
	if resp.Error != nil {
		return
	}
	result, err := f.Read(text)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, result)
}
