package tfcatalog

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/plan"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/managed"
)

var databaseIdentity = managed.Identity{"name"}

// NewDatabaseResource returns the resource metastore_database.
func NewDatabaseResource() resource.Resource {
	return &managed.Resource[plan.Database]{
		Name: "database", Describe: databaseSchema, Identity: databaseIdentity, Operations: (*lifecycle.Session).Databases,
		InAWS: managed.AWSDatabase,
	}
}

func databaseSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A database in the metastore. Destroying it never deletes its directory, and is refused while it holds tables or functions. " +
			"On Glue it also needs `force_destroy`.",
		Attributes: map[string]schema.Attribute{
			"id": computedText("The name, in lower case."),
			"name": attribute.RequiredText("The name: ASCII letters, digits and `_`, and on Glue `-`, in any case. " +
				"No metastore can rename a database, so a change replaces it."),
			"comment": ownableText("A description. By default there is none. Changes in place on Glue and from Hive 3 on. " +
				"Only Glue can clear it."),
			"location": ownableText("The default parent directory of new tables. By default, `<name>.db` in the server's warehouse, and none on Glue. " +
				"Changes in place on Glue and from Hive 3 on, and moves no file."),
			"managed_location": ownableText("The parent directory of managed tables, on Hive 4 only. " +
				"By default the server's choice. Changes in place."),
			"owner": ownableText("The owner. By default, the provider's `user` at creation. Changes in place. Glue does not store it."),
			"parameters": ownableTextMap("Properties. Only the keys listed here are managed, and by default none is. " +
				"Changes in place."),
			"parameters_wo":         writeOnlyMap("parameters", "parameters_wo_version"),
			"parameters_wo_keys":    writeOnlyKeys("parameters_wo"),
			"parameters_wo_version": writeOnlyVersion("`parameters_wo`"),
			"force_destroy": schema.BoolAttribute{Optional: true, MarkdownDescription: "Lets the database be dropped from Glue, which cannot prove that a database is empty: " +
				"it drops the tables that the provider may not see too. A table or function that the provider can see stops the drop in any case. " +
				"It must be applied before the destroy, and has no effect on a Hive Metastore. Defaults to `false`. A change by itself writes nothing."},
			"warn_only": warnOnly(""),
		},
	}
}
