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
		MarkdownDescription: "A database in the metastore. A destroy never deletes the database's directory, and is refused while the database holds tables or functions. " +
			"On Glue, a destroy also needs `force_destroy`.",
		Attributes: map[string]schema.Attribute{
			"id": computedText("The database's name in lower case."),
			"name": attribute.RequiredText("The database's name. It may have ASCII letters in either case, digits and `_`. Glue also allows `-`. " +
				"No metastore can rename a database, so a change replaces the database."),
			"comment": ownableText("A description of the database. By default there is none. Changes in place on Glue and from Hive 3 on. " +
				"Only Glue can clear a comment."),
			"location": ownableText("The directory in which new tables get their directories. Defaults to `<name>.db` in the server's warehouse directory. Glue has no default. " +
				"Changes in place on Glue and from Hive 3 on, and moves no file."),
			"managed_location": ownableText("The directory in which managed tables get their directories. Only Hive 4 has this setting. " +
				"By default the server chooses the directory. Changes in place."),
			"owner": ownableText("The database's owner. A new database gets the provider's `user` by default. Changes in place. Glue does not store an owner."),
			"parameters": ownableTextMap("The database's properties. Terraform manages only the keys that are listed here, and by default no key. " +
				"Changes in place."),
			"parameters_wo":         writeOnlyMap("parameters", "parameters_wo_version"),
			"parameters_wo_keys":    writeOnlyKeys("parameters_wo"),
			"parameters_wo_version": writeOnlyVersion("`parameters_wo`"),
			"force_destroy": schema.BoolAttribute{Optional: true, MarkdownDescription: "Permits dropping the database from Glue. " +
				"Glue then also drops any table that the provider is not allowed to see. A table or function that the provider can see always stops the drop. " +
				"Apply this argument before the destroy. It has no effect on a Hive Metastore. Defaults to `false`. Changing only this argument writes nothing to the metastore."},
			"warn_only": warnOnly(""),
		},
	}
}
