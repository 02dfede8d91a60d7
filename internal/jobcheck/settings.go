package jobcheck

// These checks apply to job templates, job runs, sidecar pods and [client settings](clients.md) alike.
var (
	// Structure finds arguments from which the provider cannot render a result. Examples are two job drivers, no metastore mode,
	// `iceberg` together with `delta`, and a pod template that is not YAML.
	Structure = binding("structure")

	// ValueForm finds a value in the wrong form, such as a malformed name, ARN, port, principal or version.
	ValueForm = waivable("value_form")

	// LiteralSecret finds a [password, token or key](secrets.md) in a property, option, argument, URL, variable or tag. Anyone who can
	// read the state or the job could read the secret. The message never quotes the secret.
	LiteralSecret = waivable("literal_secret")

	// Typography finds curly quotes, long dashes and no-break spaces, which text from a web page often has. The job would receive those
	// characters unchanged. In an application's own argument they give a warning.
	Typography = waivable("typography")

	// ExampleLeftover finds a placeholder that is left over from an example, such as `<s3 prefix>` or `CHANGEME`.
	ExampleLeftover = waivable("example_leftover")

	// DroppedProperty finds a Spark key that does not begin with `spark.`, or a Hive key with Spark's prefix. The job would run without
	// that setting.
	DroppedProperty = waivable("dropped_property")

	// ConflictingSetting finds a `--conf`, a `-hiveconf`, a property or a classification that contradicts what another argument renders,
	// or that selects another metastore.
	ConflictingSetting = waivable("conflicting_setting")

	// MetastoreURI finds a metastore URI that lacks `thrift://` or a port, or that holds white space.
	MetastoreURI = waivable("metastore_uri")

	// DatabasePassword finds the `jdbc` mode without a password, so that the job could not log in to the metastore's database.
	DatabasePassword = waivable("database_password")

	// DatabaseTLS finds a URL of the metastore's database without an option that says whether to use TLS. The driver would log in to any
	// server that answers. A loopback address needs no such option.
	DatabaseTLS = waivable("database_tls")

	// SecretVolume finds a mounted secret whose name has a dot or more than 56 characters. Kubernetes refuses the volume that Spark
	// names after such a secret. In client settings the finding is a warning.
	SecretVolume = waivable("secret_volume")

	// MissingJar finds a job without a JDBC driver among its jars, and `beam.jars` without `hive-hcatalog-core` or `snappy-java`. The
	// job would fail to load those classes. A missing driver gives a warning if another jar may bundle it.
	MissingJar = waivable("missing_jar")
)
