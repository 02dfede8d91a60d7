package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/clientconfig/sitefile"
)

// parseSiteFunction turns the text of one kind of configuration file into a map.
type parseSiteFunction struct {
	name    string
	summary string
	example string
	parse   func(string) (*sitefile.Site, error)
}

func newParseSiteXMLFunction() function.Function {
	return parseSiteFunction{
		name:    "parse_site_xml",
		summary: "Reads Hadoop XML into a map",
		example: "hive-site.xml",
		parse:   sitefile.ParseXML,
	}
}

func newParsePropertiesFunction() function.Function {
	return parseSiteFunction{
		name:    "parse_properties",
		summary: "Reads Java properties into a map",
		example: "job.properties",
		parse:   sitefile.ParseProperties,
	}
}

func (f parseSiteFunction) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = f.name
}

func (f parseSiteFunction) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: f.summary,
		MarkdownDescription: "Returns the properties of a file such as `" + f.example + "`, " +
			"with `${variables}` resolved as Hadoop resolves them and each value trimmed.",
		Parameters: []function.Parameter{
			function.StringParameter{Name: "text", MarkdownDescription: "The content of the file, at most 8 MiB."},
		},
		Return: function.MapReturn{ElementType: types.StringType},
	}
}

func (f parseSiteFunction) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	if resp.Error = req.Arguments.Get(ctx, &text); resp.Error != nil {
		return
	}
	site, err := f.parse(text)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	properties, err := site.Properties()
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, properties)
}
