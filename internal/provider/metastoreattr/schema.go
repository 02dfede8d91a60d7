// Package metastoreattr is the `metastore` attribute, by which a job template or a client says how to reach a metastore.
package metastoreattr

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/provider/attribute"
)

// Attributes is the inside of a `metastore` attribute, for Model. It has no
// defaults or plan modifiers, so its entries also fit a data source's or an ephemeral resource's schema.
func Attributes() map[string]schema.Attribute {
	const oneMode = " This is one of the five modes, and is not set by default."
	return map[string]schema.Attribute{
		"warehouse_dir": attribute.OptionalText("The directory for new databases and managed tables, such as `s3://lake/warehouse`. " +
			"By default, the engine chooses the directory, and Spark chooses a folder on the driver's disk."),
		"enable_hive_support": schema.BoolAttribute{
			MarkdownDescription: "Whether to set `spark.sql.catalogImplementation` to `hive`. Defaults to `true`. " +
				"With `false`, the job's code must call `enableHiveSupport()`.",
			Optional: true,
		},
		"thrift": attribute.OptionalObject("Connects to metastore servers at known addresses, such as the primary node of an EMR on EC2 cluster."+oneMode,
			map[string]schema.Attribute{
				"uris": schema.ListAttribute{
					MarkdownDescription: "One or more addresses of the form `thrift://host:9083`.",
					Required:            true,
					ElementType:         types.StringType,
				},
			}),
		"jdbc": attribute.OptionalObject("Has the job open the metastore's SQL database itself, without a metastore server."+oneMode, jdbcAttributes()),
		"eks_service": attribute.OptionalObject("Connects to a metastore server behind a Kubernetes service in the job's cluster."+oneMode,
			map[string]schema.Attribute{
				"service":        attribute.OptionalText("The service's name. Defaults to `" + clientconfig.DefaultService + "`."),
				"namespace":      attribute.RequiredText("The service's namespace, which may differ from the job's namespace."),
				"port":           attribute.OptionalPort(fmt.Sprintf("The service's port. Defaults to `%d`.", clientconfig.DefaultThriftPort)),
				"cluster_domain": attribute.OptionalText("The cluster's DNS domain. Defaults to `" + clientconfig.DefaultClusterDomain + "`."),
			}),
		"sidecar": attribute.OptionalObject("Connects to a metastore server inside the pod of Spark's driver."+oneMode, map[string]schema.Attribute{
			"pod_template_file": attribute.RequiredText("The location of the driver's pod template, such as `s3://code/driver.yaml`. " +
				"`metastore_sidecar_pod_template` renders the file's content."),
			"port": attribute.OptionalPort(fmt.Sprintf("The port that the sidecar listens on. Defaults to `%d`.", clientconfig.DefaultThriftPort)),
			"startup_timeout_seconds": schema.Int64Attribute{
				MarkdownDescription: fmt.Sprintf("How many seconds the job keeps trying to connect while the sidecar starts. Defaults to `%d`.",
					clientconfig.DefaultStartupSeconds),
				Optional:   true,
				Validators: []validator.Int64{int64validator.AtLeast(1)},
			},
		}),
		"glue": attribute.OptionalObject("Connects to the AWS Glue Data Catalog. Write `glue = {}` for the catalog of the job's own account."+oneMode,
			map[string]schema.Attribute{
				"catalog_id": attribute.OptionalText("The id of the account that owns the catalog. Defaults to the job's account."),
			}),
	}
}

func jdbcAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"engine":   attribute.RequiredText("The kind of database: `mysql`, `mariadb` or `postgres`."),
		"host":     attribute.RequiredText("The database server's host name, without a port."),
		"port":     attribute.OptionalPort("The database server's port. Defaults to `5432` for PostgreSQL and `3306` otherwise."),
		"database": attribute.RequiredText("The SQL database that holds the metastore's schema."),
		"username": attribute.RequiredText("The user to log in as."),
		"options":  attribute.OptionalTextMap("The JDBC driver's options, such as `sslmode`. They become the query of the JDBC URL. Defaults to none."),
		"driver_class": attribute.OptionalText("The JDBC driver's class. Depending on `engine`, it defaults to `com.mysql.cj.jdbc.Driver`, " +
			"`org.mariadb.jdbc.Driver` or `org.postgresql.Driver`."),
		"driver_jar": attribute.OptionalText("The location of the JDBC driver's jar. Give an `s3://` URI, or a `local://` URI for a jar in the image. " +
			"From Spark 3.5 or Java 11, the jar must also be on Spark's own class path. " +
			"Defaults to none, in which case the job must get the jar in another way."),
		"password_secret": attribute.OptionalObject("The Kubernetes secret, in the job's namespace, that holds the password. "+
			"Defaults to none, but a job template needs this secret.",
			map[string]schema.Attribute{
				"name": attribute.RequiredText("The secret's name."),
				"form": attribute.OptionalText("What the secret holds. Use `credential_store` for a Hadoop JCEKS file with the alias `" +
					clientconfig.KeyConnectionPassword + "`. Use `environment` for the bare password, which reaches the job in a variable. " +
					"Defaults to `credential_store`."),
				"key": attribute.OptionalText("The key within the secret. Defaults to `" + clientconfig.DefaultStoreKey +
					"` for a credential store and to `" + clientconfig.DefaultPasswordKey + "` otherwise."),
				"mount_path": attribute.OptionalText("The folder in which Spark's driver finds a credential store. Defaults to `" +
					clientconfig.DefaultMountPath + "`."),
			}),
	}
}
