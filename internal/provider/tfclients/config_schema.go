package tfclients

import (
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/provider/attribute"
	"terraform-provider-metastore/internal/provider/metastoreattr"
	"terraform-provider-metastore/internal/provider/warnonly"
)

// clientConfigAttributes is the schema of the data source or, with secrets, of the ephemeral resource.
func clientConfigAttributes(withSecrets bool) map[string]schema.Attribute {
	attributes := clientConfigArguments()
	maps.Copy(attributes, clientConfigResults())
	if withSecrets {
		attributes["secrets"] = clientSecretsAttribute()
	}
	return attributes
}

func clientConfigArguments() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"metastore": attribute.OptionalObject("How clients reach the metastore, with at most one of the five modes. By default it is the provider's "+
			"own connection: its URIs, transport, catalog, TLS switch, and Kerberos service principal and protection.", metastoreattr.Attributes()),
		"kerberos": attribute.OptionalObject("Kerberos. Defaults to that of the provider's connection if that is used, else to none.",
			map[string]schema.Attribute{
				"service_principal": attribute.OptionalText("The metastore's principal, such as `hive/_HOST@EXAMPLE.COM`. " +
					"Defaults to the provider's if its connection is used."),
				"protection": attribute.OptionalText("`hadoop.rpc.protection`: `authentication`, `integrity` or `privacy`, or several joined by commas. " +
					"Defaults to the provider's if its connection is used, else to the cluster's own."),
				"principal": attribute.OptionalText("The principal that the client logs in as. Defaults to that of the ticket cache."),
				"keytab":    attribute.OptionalText("The path of that principal's keytab on the client's machine. Defaults to none."),
			}),
		"tls": attribute.OptionalObject("TLS to the metastore server. Defaults to that of the provider's connection if that is used, else to none.",
			map[string]schema.Attribute{
				"truststore_path": attribute.OptionalText("The path of a Java trust store on the client's machine. Defaults to none."),
				"truststore_type": attribute.OptionalText("The trust store's type, such as `PKCS12`. Defaults to the JVM's."),
			}),
		"hdfs": attribute.OptionalObject("HDFS with several name nodes. Defaults to none.", map[string]schema.Attribute{
			"nameservices": schema.MapAttribute{
				MarkdownDescription: "For each nameservice, the `host:port` of its name nodes. They get the ids `nn1`, `nn2` and so on.",
				Required:            true,
				ElementType:         types.ListType{ElemType: types.StringType},
			},
			"service_principal": attribute.OptionalText("The name nodes' Kerberos principal, such as `hdfs/_HOST@EXAMPLE.COM`. Defaults to none."),
		}),
		"hive_properties": attribute.OptionalTextMap("Further settings for hive-site.xml, Spark, Beam and Oozie, without Spark's prefix. Defaults to none."),

		"spark": attribute.OptionalObject("What is particular to Spark, also under Beam, Oozie and serverless Spark. Defaults to nothing.", clientSparkAttributes()),
		"serverless_spark": attribute.OptionalObject("Renders `serverless_spark_config`, for IBM Analytics Engine. Needs `metastore.jdbc` with PostgreSQL. Defaults to off.",
			clientServerlessAttributes()),
		"beam":  attribute.OptionalObject("Renders the `beam_*` attributes, for HCatalogIO. Defaults to off; `beam = {}` is enough.", clientBeamAttributes()),
		"oozie": attribute.OptionalObject("Renders the `oozie_*` attributes, for a Spark action. Defaults to off; `oozie = {}` is enough.", clientOozieAttributes()),
		"trino": attribute.OptionalObject("Renders the `trino_*` attributes, for the Hive connector. Defaults to off; `trino = {}` is enough.", clientTrinoAttributes()),
		"flink": attribute.OptionalObject("Renders the `flink_*` attributes, for a `HiveCatalog`. Defaults to off.", clientFlinkAttributes()),

		"warn_only": warnonly.Attribute(),
	}
}

func clientSparkAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"version": attribute.OptionalText("Spark's version, such as `3.5.1`, against which `metastore_version` is checked. " +
			"By default, settings are spelt for Spark 3 and later."),
		"metastore_version": attribute.OptionalText("The version of the Hive *client* that Spark loads. Defaults to the one built in."),
		"metastore_jars": attribute.OptionalText("Where that client comes from: `builtin`, `maven`, `path` or a class path. " +
			"Defaults to `path` with `metastore_jars_path`, else to `builtin`."),
		"metastore_jars_path": attribute.OptionalTextList("The locations of that client's jars, for Spark 3.1 and later. Defaults to none."),
		"conf":                attribute.OptionalTextMap("Further settings, each starting with `spark.`. Defaults to none."),
		"files":               attribute.OptionalTextList("Files to ship with the job, such as hive-site.xml in YARN's cluster mode. Defaults to none."),
		"jars":                attribute.OptionalTextList("Jars to ship with the job. Defaults to none."),
	}
}

func clientServerlessAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"library_sets": attribute.OptionalTextList("The library sets that Spark mounts. Defaults to none."),
		"ca_file": attribute.OptionalText("The file name of the database's CA certificate, as PEM, in the first library set. " +
			"It switches on `sslmode=verify-ca`. Defaults to none."),
		"object_stores": schema.MapNestedAttribute{
			MarkdownDescription: "The object stores, each by the SERVICE of its `cos://BUCKET.SERVICE/path` locations. Defaults to none.",
			Optional:            true,
			NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
				"endpoint": attribute.RequiredText("The store's endpoint."),
			}},
		},
		"create_schema": clientFlag("Whether Spark creates the metastore's SQL tables as it needs them. Defaults to `true`. " +
			"Set it to `false` where `metastore_schema` manages them."),
	}
}

func clientBeamAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"version":      attribute.OptionalText("Beam's version, which is only checked against `hive_version`. Defaults to unchecked."),
		"hive_version": attribute.OptionalText("The version of the Hive jars that the pipeline runs with. Defaults to unchecked."),
		"keytab_copy": attribute.OptionalText("A copy of `kerberos.keytab` under another file name, usually on HDFS. Spark's executors log in " +
			"with it, which they must do to write a table. Defaults to none."),
		"jars": attribute.OptionalTextList("Jars to ship with the pipeline, among them `hive-hcatalog-core` and `snappy-java`. " +
			"Defaults to none, for a pipeline that bundles them."),
	}
}

func clientOozieAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"sharelib": attribute.OptionalTextList("The action's ShareLibs. Defaults to `spark`, with `hwc` if `hive_server` is set."),
		"sharelib_jars": attribute.OptionalTextList("The jars in the `hwc` ShareLib, as `oozie admin -shareliblist hwc` prints them. " +
			"They are only checked. Defaults to unchecked."),
		"properties": attribute.OptionalTextMap("Further entries of job.properties, such as `oozie.wf.application.path`. Defaults to none."),
		"hive_server": attribute.OptionalObject("The HiveServer2 behind the Hive Warehouse Connector. Defaults to none, and so to no connector.",
			map[string]schema.Attribute{
				"host": attribute.RequiredText("HiveServer2's host name."),
				"port": attribute.OptionalPort(fmt.Sprintf("Its port. Defaults to `%d`, or to `%d` with `http_path`.",
					clientconfig.DefaultHiveServerPort, clientconfig.DefaultHiveServerHTTPPort)),
				"database":        attribute.OptionalText("The database of the JDBC URL. Defaults to `default`."),
				"http_path":       attribute.OptionalText("The path of the HTTP transport, usually `cliservice`. Defaults to the binary transport."),
				"tls":             clientFlag("Whether HiveServer2 speaks TLS. Defaults to `false`."),
				"truststore_path": attribute.OptionalText("The path of a Java trust store on the cluster's nodes. Defaults to the JVM's own."),
				"principal":       attribute.OptionalText("HiveServer2's principal. Required with Kerberos; defaults to none."),
				"read_mode":       attribute.OptionalText("The connector's read mode. Defaults to `" + clientconfig.DefaultReadMode + "`."),
				"pyspark_zip":     attribute.OptionalText("The location of the `pyspark_hwc` zip, for a job in Python. Defaults to none."),
			}),
	}
}

func clientTrinoAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"username":      attribute.OptionalText("The user that Trino is to the metastore. Defaults to Trino's own choice."),
		"impersonation": clientFlag("Whether Trino acts as each query's user. Defaults to `false`."),
		"properties": attribute.OptionalTextMap("Further catalog properties, such as the switch of an object store's file system. They win over " +
			"those that are rendered for HDFS. Defaults to none."),
	}
}

func clientFlinkAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"catalog_name":     attribute.OptionalText("The catalog's name in Flink. Defaults to `" + clientconfig.DefaultFlinkCatalog + "`."),
		"hive_conf_dir":    attribute.RequiredText("The folder in which you put `hive_site_xml` as hive-site.xml. Flink has no option for the URIs."),
		"hadoop_conf_dir":  attribute.OptionalText("The folder of core-site.xml and hdfs-site.xml. Defaults to Flink's `HADOOP_CONF_DIR`."),
		"default_database": attribute.OptionalText("The catalog's current database. Defaults to `default`."),
		"hive_version":     attribute.OptionalText("The version of Flink's Hive jars. Defaults to the one that Flink detects."),
	}
}

func clientFlag(description string) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: description, Optional: true}
}

func clientSecretsAttribute() schema.Attribute {
	secret := func(description string) schema.Attribute {
		return schema.StringAttribute{MarkdownDescription: description + " Defaults to none.", Optional: true, Sensitive: true}
	}
	return attribute.OptionalObject("Secrets to write into the results. Defaults to none.", map[string]schema.Attribute{
		"database_password":               secret("The password of `metastore.jdbc.username`."),
		"truststore_password":             secret("The password of `tls.truststore_path`."),
		"hive_server_truststore_password": secret("The password of `oozie.hive_server.truststore_path`."),
		"object_stores": schema.MapNestedAttribute{
			MarkdownDescription: "The HMAC keys of each of `serverless_spark.object_stores`. Defaults to none.",
			Optional:            true,
			NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
				"access_key": secret("The access key's id."),
				"secret_key": secret("The secret key."),
			}},
		},
	})
}

// clientConfigResults are sensitive, since they repeat arguments that may be, and Terraform's mark on one does not reach a copy.
func clientConfigResults() map[string]schema.Attribute {
	text := func(description string) schema.Attribute {
		return schema.StringAttribute{MarkdownDescription: description, Computed: true, Sensitive: true}
	}
	list := func(description string) schema.Attribute {
		return schema.ListAttribute{MarkdownDescription: description, Computed: true, Sensitive: true, ElementType: types.StringType}
	}
	settings := func(description string) schema.Attribute {
		return schema.MapAttribute{MarkdownDescription: description, Computed: true, Sensitive: true, ElementType: types.StringType}
	}
	return map[string]schema.Attribute{
		"hive_site_xml": text("The content of hive-site.xml."),
		"core_site_xml": text("What core-site.xml must hold for Kerberos; no other result can replace it. Null without Kerberos."),
		"hdfs_site_xml": text("The content of hdfs-site.xml. Null without `hdfs`."),

		"spark_properties":    settings("Spark's settings. They include those of hive-site.xml and hdfs-site.xml."),
		"spark_defaults_conf": text("The same as the content of spark-defaults.conf, or of a `--properties-file`."),
		"spark_submit_args":   list("The same as arguments of `spark-submit`, unquoted."),
		"spark_submit_shell":  text("Those arguments on one line, quoted for a POSIX shell."),

		"serverless_spark_config": settings("An Analytics Engine instance's `default_config`. Null without `serverless_spark`."),

		"beam_properties":        settings("The map for HCatalogIO's `withConfigProperties`. Null without `beam`."),
		"beam_spark_submit_args": list("The arguments of `spark-submit` for Beam's Spark runner, with its Kerberos options. Null without `beam`."),

		"oozie_job_properties":  text("The content of job.properties. Its `SPARK_OPTS` is for `<spark-opts>`. Null without `oozie`."),
		"oozie_credentials_xml": text("The `<credentials>` element of workflow.xml. Null without `oozie` or without Kerberos."),
		"oozie_cred":            text("The action's `cred` attribute, which names those credentials. Null if there are none."),

		"trino_properties":   settings("The properties of a Trino catalog. Null without `trino`."),
		"trino_catalog_file": text("The same as the content of a file in `etc/catalog`."),

		"flink_catalog_options": settings("The options of a Flink catalog. Null without `flink`."),
		"flink_catalog_sql":     text("The same as a `CREATE CATALOG` statement."),
		"flink_properties":      settings("What Flink's own configuration needs for the Kerberos login. Null without `flink`."),
	}
}
