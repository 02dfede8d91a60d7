package tfclients

import (
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/provider/textfunc"
	"terraform-provider-metastore/internal/sitefile"
)

// NewParseSiteXMLFunction returns the function parse_site_xml.
func NewParseSiteXMLFunction() function.Function {
	return siteFunction("parse_site_xml", "Hadoop XML", "hive-site.xml", sitefile.ParseXML)
}

// NewParsePropertiesFunction returns the function parse_properties.
func NewParsePropertiesFunction() function.Function {
	return siteFunction("parse_properties", "Java properties", "job.properties", sitefile.ParseProperties)
}

// siteFunction turns the text of one kind of configuration file into a map.
func siteFunction(name, format, example string, parse func(string) (*sitefile.Site, error)) function.Function {
	return textfunc.Function[map[string]string]{
		Name:    name,
		Summary: "Reads " + format + " into a map",
		Description: "Returns the properties of a file such as `" + example + "`. " +
			"Each value is trimmed, and its `${variables}` are resolved as Hadoop resolves them.",
		Argument: "The content of the file.",
		Returns:  function.MapReturn{ElementType: types.StringType},
		Read: func(text string) (map[string]string, error) {
			site, err := parse(text)
			if err != nil {
				return nil, err
			}
			return site.Properties()
		},
	}
}
