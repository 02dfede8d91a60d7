package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"

	"terraform-provider-metastore/internal/ddl"
)

type parseDDLFunction struct{}

func newParseDDLFunction() function.Function { return parseDDLFunction{} }

func (parseDDLFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "parse_ddl"
}

func (parseDDLFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Reads CREATE TABLE statements into arguments for metastore_table",
		MarkdownDescription: "Reads a script from Hive, Spark or Athena, and returns a list with one object for each " +
			"`CREATE TABLE`. The objects' attributes are named as the arguments of `metastore_table`.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "text", MarkdownDescription: "One or more statements, at most 16 MiB."},
		},
		Return: function.ListReturn{ElementType: ddlTableType()},
	}
}

func (parseDDLFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	if resp.Error = req.Arguments.Get(ctx, &text); resp.Error != nil {
		return
	}
	tables, err := ddl.Parse(text)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	models := make([]ddlTableModel, len(tables))
	for i, table := range tables {
		models[i] = newDDLTableModel(table)
	}
	resp.Error = resp.Result.Set(ctx, models)
}
