package provider

import "github.com/hashicorp/terraform-plugin-framework/function"

var clientsArea = area{
	functions: []func() function.Function{newParseDDLFunction, newParseSiteXMLFunction, newParsePropertiesFunction},
}
