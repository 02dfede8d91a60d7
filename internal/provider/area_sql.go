package provider

import "github.com/hashicorp/terraform-plugin-framework/resource"

var sqlArea = area{resources: []func() resource.Resource{newSchemaResource}}
