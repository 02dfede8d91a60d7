package provider

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/clientconfig"
)

// metastoreAttributes is the inside of a `metastore` attribute, for metastoreModel. It has no
// defaults or plan modifiers, so its entries also fit a data source's or an ephemeral resource's schema.
func metastoreAttributes() map[string]schema.Attribute {
	const oneMode = " One of the five modes, none of which is set by default."
	return map[string]schema.Attribute{
		"warehouse_dir": optionalText("Where new databases and managed tables go, such as `s3://lake/warehouse`. " +
			"Defaults to the engine's own choice, which for Spark is a folder on the driver's disk."),
		"enable_hive_support": schema.BoolAttribute{
			MarkdownDescription: "Whether to set `spark.sql.catalogImplementation` to `hive`. Defaults to `true`. " +
				"With `false`, the job's code must call `enableHiveSupport()`.",
			Optional: true,
		},
		"thrift": optionalObject("Metastore servers at known addresses, such as the primary node of an EMR on EC2 cluster."+oneMode,
			map[string]schema.Attribute{
				"uris": schema.ListAttribute{
					MarkdownDescription: "One or more addresses of the form `thrift://host:9083`.",
					Required:            true,
					ElementType:         types.StringType,
				},
			}),
		"jdbc": optionalObject("No server: the job opens the metastore's SQL database itself."+oneMode, metastoreJDBCAttributes()),
		"eks_service": optionalObject("A metastore server behind a Kubernetes service in the job's cluster."+oneMode,
			map[string]schema.Attribute{
				"service":        optionalText("The service's name. Defaults to `" + clientconfig.DefaultService + "`."),
				"namespace":      requiredText("The service's namespace, which need not be the job's."),
				"port":           optionalPort(fmt.Sprintf("The service's port. Defaults to `%d`.", clientconfig.DefaultThriftPort)),
				"cluster_domain": optionalText("The cluster's DNS domain. Defaults to `" + clientconfig.DefaultClusterDomain + "`."),
			}),
		"sidecar": optionalObject("A metastore server inside the pod of Spark's driver."+oneMode, map[string]schema.Attribute{
			"pod_template_file": requiredText("Where the driver's pod template is, such as `s3://code/driver.yaml`. " +
				"`metastore_sidecar_pod_template` renders its content."),
			"port": optionalPort(fmt.Sprintf("The port that the sidecar listens on. Defaults to `%d`.", clientconfig.DefaultThriftPort)),
			"startup_timeout_seconds": schema.Int64Attribute{
				MarkdownDescription: fmt.Sprintf("How long the job keeps trying while the sidecar starts. Defaults to `%d`.",
					clientconfig.DefaultStartupSeconds),
				Optional:   true,
				Validators: []validator.Int64{int64validator.AtLeast(1)},
			},
		}),
		"glue": optionalObject("The AWS Glue Data Catalog. Write `glue = {}` for that of the job's own account."+oneMode,
			map[string]schema.Attribute{
				"catalog_id": optionalText("The id of the account that owns the catalog. Defaults to the job's account."),
			}),
	}
}

func metastoreJDBCAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"engine":   requiredText("`mysql`, `mariadb` or `postgres`."),
		"host":     requiredText("The database server's host name, without a port."),
		"port":     optionalPort("The database server's port. Defaults to `5432` for PostgreSQL and `3306` otherwise."),
		"database": requiredText("The SQL database that holds the metastore's schema."),
		"username": requiredText("The user to log in as."),
		"options":  optionalTextMap("The driver's options, such as `sslmode`, which become the query of the URL. Defaults to none."),
		"driver_class": optionalText("The JDBC driver. Defaults, by engine, to `com.mysql.cj.jdbc.Driver`, " +
			"`org.mariadb.jdbc.Driver` or `org.postgresql.Driver`."),
		"driver_jar": optionalText("Where the driver's jar is: an `s3://` URI, or a `local://` URI for one in the image. " +
			"From Spark 3.5 or Java 11 it must also be on Spark's own class path. " +
			"Defaults to none, for a jar that the job is given in another way."),
		"password_secret": optionalObject("The Kubernetes secret, in the job's namespace, that holds the password. "+
			"Defaults to none, but a job template needs one.",
			map[string]schema.Attribute{
				"name": requiredText("The secret's name."),
				"form": optionalText("`credential_store` for a Hadoop JCEKS file with the alias `" + clientconfig.KeyConnectionPassword +
					"`, or `environment` for the bare password, passed in a variable. Defaults to `credential_store`."),
				"key": optionalText("The key within the secret. Defaults to `" + clientconfig.DefaultStoreKey +
					"` for a credential store and to `" + clientconfig.DefaultPasswordKey + "` otherwise."),
				"mount_path": optionalText("The folder in which the driver finds a credential store. Defaults to `" +
					clientconfig.DefaultMountPath + "`."),
			}),
	}
}

func requiredText(description string) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Required: true}
}

func optionalText(description string) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Optional: true}
}

func optionalTextList(description string) schema.ListAttribute {
	return schema.ListAttribute{MarkdownDescription: description, Optional: true, ElementType: types.StringType}
}

func optionalTextMap(description string) schema.MapAttribute {
	return schema.MapAttribute{MarkdownDescription: description, Optional: true, ElementType: types.StringType}
}

func optionalPort(description string) schema.Int64Attribute {
	return schema.Int64Attribute{
		MarkdownDescription: description,
		Optional:            true,
		Validators:          []validator.Int64{int64validator.Between(1, 65535)},
	}
}

func optionalObject(description string, attributes map[string]schema.Attribute) schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{MarkdownDescription: description, Optional: true, Attributes: attributes}
}
