package jobcheck

// These checks look at the settings that are rendered for Spark, Beam, Oozie, Trino and Flink.
var (
	// Kerberos finds settings with which a Kerberos login would fail. Examples are a missing principal or keytab, a shipped file with
	// the keytab's name, and `useSubjectCredsOnly=true` under Beam. The protection `integrity` alone gives a warning for Trino, which
	// does not offer it.
	Kerberos = waivable("kerberos")

	// TLS finds TLS without a metastore server, a trust store without TLS, or Trino with TLS but without a trust store.
	TLS = waivable("tls")

	// LocalFile finds a keytab or a trust store on `hdfs://` or another remote file system. Clients open those files only from their
	// local disk.
	LocalFile = waivable("local_file")

	// Nameservice finds an HDFS nameservice that is described only in part, or a location on a nameservice that is not described. If no
	// nameservice is described at all, the finding is a warning, because the cluster may know the name.
	Nameservice = waivable("nameservice")

	// ClientVersion finds a Hive client that the engine cannot load. Either `metastore_version` is outside Spark's documented range or
	// needs jars that are not given, or Beam 2.3 is combined with Hive 1.1.
	ClientVersion = waivable("client_version")

	// ShareLib finds an Oozie ShareLib list without `spark` or `hwc`, so that the action would lack those jars. It also finds a
	// `-standalone.jar` in the ShareLib, whose classes clash with Spark's.
	ShareLib = waivable("sharelib")

	// LibrarySet finds a certificate in a library set that Spark will not mount, so that the job could not open the certificate.
	LibrarySet = waivable("library_set")

	// ObjectStore finds a `cos://` location whose service has no endpoint or, in the ephemeral resource, no keys.
	ObjectStore = waivable("object_store")

	// SecretValue finds a secret that nothing uses, or that engines would misread because it holds `${`, a line break or a space at one
	// end.
	SecretValue = waivable("secret_value")

	// EngineSupport finds settings that cannot be rendered for an engine. Flink cannot use the `jdbc` mode, Trino's settings
	// cannot describe a framed, compact or HTTP transport, and Oozie would not pass some of Spark's settings on unchanged.
	// Flink on Glue gives a warning.
	EngineSupport = waivable("engine_support")

	// TrinoFileSystem finds a Trino catalog that enables no file system, or that uses a nameservice without `hive.config.resources`.
	// Trino could not read the tables' files.
	TrinoFileSystem = advisory("trino_file_system")
)
