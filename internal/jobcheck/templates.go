package jobcheck

// These checks look at job templates and job runs for [EMR on EKS](emr-on-eks.md).
var (
	// APILimit finds a length or a count beyond the limits of EMR's API, a blank value, or a tag that begins with `aws:`. AWS would
	// refuse the request.
	APILimit = waivable("api_limit")

	// APIPattern finds text that AWS may refuse according to its documentation. That means a line break in a value, brackets in an
	// argument, or a placeholder where the API has no room for one.
	APIPattern = advisory("api_pattern")

	// ReleaseLabel finds a release label that cannot run a Spark job on EKS. The label lacks `-latest` or a date, names Flink, or was
	// never released for EKS. A release that the provider does not know gives a warning.
	ReleaseLabel = waivable("release_label")

	// ReleaseFeature finds a feature that the EMR release lacks. A pod template needs 5.33 or 6.3, and a password in a variable needs
	// 6.x. `hudi` needs 6.5, `iceberg` 6.6, `spark_sql` 6.7, and `delta` and `max_attempts` 6.9. Jars that an image may lack give a
	// warning.
	ReleaseFeature = waivable("release_feature")

	// Placeholder finds a `${Name}` that is not declared in `parameters`, so that no run could fill it in. An unused parameter, or a
	// placeholder in a key, gives a warning.
	Placeholder = waivable("placeholder")

	// CommandLine finds unbalanced quotes, an option without its value, or a word that belongs to no option. `spark-submit` would take
	// such a word for the application.
	CommandLine = waivable("command_line")

	// ReservedProperty finds a property that EMR sets itself, such as the namespace. The image's pull policy gives a warning, because
	// EMR may ignore it.
	ReservedProperty = waivable("reserved_property")

	// SecretReference finds `EMR.secret@`, or `${env:NAME}` as the database password. Neither form is replaced by a secret on EMR on
	// EKS.
	SecretReference = waivable("secret_reference")

	// Classification finds a classification that only EMR on EC2 has, or a third level of classifications, which is never sent to AWS.
	// An unknown classification gives a warning.
	Classification = waivable("classification")

	// JarsOverridden finds a `--jars` option that leaves out a jar of the template. That option replaces `spark.jars`, so the job would
	// lose the jar.
	JarsOverridden = waivable("jars_overridden")

	// DriverVisibility finds a JDBC driver that is only among the job's jars, from EMR 7 or Java 11 on. The metastore's code cannot load
	// the driver from there, and fails with "No suitable driver".
	DriverVisibility = advisory("driver_visibility")

	// Localhost finds a metastore or a database on a loopback address, in a job without a pod template. Nothing listens on that address
	// in the driver's pod.
	Localhost = waivable("localhost")

	// NoMetastore finds a job that uses Hive's catalog but names no metastore. Each run would get an empty local metastore.
	NoMetastore = advisory("no_metastore")

	// NoWarehouse finds a job with a metastore but without a warehouse directory. Spark would put new databases on the driver's disk,
	// which is lost after the run. A path without a scheme, or Iceberg on Glue without `warehouse_dir`, gives a warning.
	NoWarehouse = waivable("no_warehouse")

	// RunParameter finds a run that sets a parameter which the template lacks, or that omits a parameter which has no default.
	RunParameter = waivable("run_parameter")

	// VirtualCluster finds a virtual cluster that is missing, unreadable, arrested or terminated, so that no job can start there. The
	// finding is a warning if the template does not change, or if the cluster is still starting.
	VirtualCluster = waivable("virtual_cluster")
)
