package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
)

var clientsArea = area{
	dataSources: []func() datasource.DataSource{newClientConfigDataSource},
	ephemerals:  []func() ephemeral.EphemeralResource{newClientConfigEphemeral},
	functions:   []func() function.Function{newParseDDLFunction, newParseSiteXMLFunction, newParsePropertiesFunction},
}
