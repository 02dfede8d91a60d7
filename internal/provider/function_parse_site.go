package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/clientconfig/sitefile"
)

func newParseSiteXMLFunction() function.Function {
	return siteFunction("parse_site_xml", "Hadoop XML", "hive-site.xml", sitefile.ParseXML)
}

func newParsePropertiesFunction() function.Function {
	return siteFunction("parse_properties", "Java properties", "job.properties", sitefile.ParseProperties)
}

// siteFunction turns the text of one kind of configuration file into a map.
func siteFunction(name, format, example string, parse func(string) (*sitefile.Site, error)) function.Function {
	return textFunction[map[string]string]{
		name:    name,
		summary: "Reads " + format + " into a map",
		description: "Returns the properties of a file such as `" + example + "`, " +
			"with `${variables}` resolved as Hadoop resolves them and each value trimmed.",
		argument: "The content of the file.",
		returns:  function.MapReturn{ElementType: types.StringType},
		read: func(text string) (map[string]string, error) {
			site, err := parse(text)
			if err != nil {
				return nil, err
			}
			return site.Properties()
		},
	}
}
