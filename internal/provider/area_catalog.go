package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

var catalogArea = area{
	resources: []func() resource.Resource{newDatabaseResource, newTableResource, newViewResource, newPartitionsResource},
	dataSources: []func() datasource.DataSource{
		newServerDataSource, newDatabaseDataSource, newDatabasesDataSource,
		newTableDataSource, newTablesDataSource, newPartitionsDataSource,
	},
	functions: []func() function.Function{newNormalizeTypeFunction},
	lists:     []func() list.ListResource{newDatabaseList, newTableList, newViewList},
}
