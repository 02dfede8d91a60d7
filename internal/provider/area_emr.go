package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

var emrArea = area{
	resources: []func() resource.Resource{
		func() resource.Resource { return &jobTemplateResource{} },
	},
	dataSources: []func() datasource.DataSource{
		func() datasource.DataSource { return &virtualClusterDataSource{} },
		func() datasource.DataSource { return &sidecarPodDataSource{} },
	},
	actions: []func() action.Action{
		func() action.Action { return &jobRunAction{} },
	},
	lists: []func() list.ListResource{
		func() list.ListResource { return &jobTemplateResource{} },
	},
}
