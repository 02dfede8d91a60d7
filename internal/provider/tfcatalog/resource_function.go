package tfcatalog

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/managed"
)

// NewFunctionResource returns the resource metastore_function.
func NewFunctionResource() resource.Resource {
	return &managed.Resource[plan.Function]{
		Name: "function", Describe: functionSchema, Identity: tableIdentity, Operations: (*lifecycle.Session).Functions,
	}
}

func functionSchema() schema.Schema {
	addresses := func(description string) schema.ListAttribute {
		return schema.ListAttribute{
			ElementType: types.StringType, Optional: true, Computed: true,
			MarkdownDescription: description + " By default there are none. Changes [in place](#changing-jars-files-and-archives).",
		}
	}
	return schema.Schema{
		MarkdownDescription: "A permanent function, which Spark and Hive call as `database.name(...)`. Destroying it never deletes its jars.",
		Attributes: map[string]schema.Attribute{
			"id":        computedText("`database.name`, in lower case."),
			"database":  attribute.RequiredText("The database's name. A change moves the function in place."),
			"name":      attribute.RequiredText("The name: ASCII letters, digits and `_`, in any case. A change renames the function in place."),
			"class":     attribute.RequiredText("The Java class that implements it, such as `com.example.Mask`. Changes in place."),
			"owner":     ownableText("The owner. By default, the provider's `user` at creation. Changes in place."),
			"jars":      addresses("The addresses of the jars that an engine adds to its class path, in this order, before it loads the class."),
			"files":     addresses("The addresses of files that an engine hands to each of its workers."),
			"archives":  addresses("The addresses of archives that an engine unpacks on each of its workers."),
			"warn_only": warnOnly(""),
		},
	}
}
