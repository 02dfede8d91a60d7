package clientconfig

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/sitefile"
)

const bothURIs = "thrift://hms-a:9083,thrift://hms-b:9083"

func plainClient() Client {
	return Client{Metastore: Metastore{Thrift: &Thrift{URIs: strings.Split(bothURIs, ",")}}}
}

func kerberosClient() Client {
	c := plainClient()
	c.Kerberos = &Kerberos{ServicePrincipal: "hive/_HOST@R", Principal: "etl@R", Keytab: "/keys/etl.keytab"}
	return c
}

func serverlessClient() Client {
	return Client{
		Metastore: Metastore{
			WarehouseDir: "cos://lake.main/warehouse",
			JDBC:         &JDBC{Engine: "postgres", Host: "pg", Port: 31000, Database: "ibmclouddb", Username: "admin"},
		},
		ServerlessSpark: &ServerlessSpark{
			LibrarySets: []string{"certs"}, CAFile: "postgres.cert", ObjectStores: map[string]ObjectStore{"main": {Endpoint: "s3.example.com"}},
		},
		Secrets: &Secrets{DatabasePassword: "p&w", ObjectStores: map[string]ObjectStoreKeys{"main": {AccessKey: "id", SecretKey: "key"}}},
	}
}

func mustRender(t *testing.T, c Client) Rendered {
	t.Helper()
	rendered, problems := c.Render()
	if len(problems) > 0 {
		t.Fatalf("problems: %+v", problems)
	}
	return rendered
}

type fatalTester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func assertRendered(t fatalTester, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func readBack(t fatalTester, parse func(string) (*sitefile.Site, error), text string) settings {
	t.Helper()
	site, err := parse(text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	properties, err := site.Properties()
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return properties
}

func TestPlainClientRendersOnlyHiveAndSpark(t *testing.T) {
	assertRendered(t, Rendered{
		HiveSiteXML: `<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>hive.metastore.uris</name>
    <value>` + bothURIs + `</value>
  </property>
</configuration>
`,
		SparkProperties:  settings{"spark.hadoop.hive.metastore.uris": bothURIs, "spark.sql.catalogImplementation": "hive"},
		SparkDefaults:    "spark.hadoop.hive.metastore.uris=" + bothURIs + "\nspark.sql.catalogImplementation=hive\n",
		SparkSubmitArgs:  []string{"--conf", "spark.hadoop.hive.metastore.uris=" + bothURIs, "--conf", "spark.sql.catalogImplementation=hive"},
		SparkSubmitShell: "--conf spark.hadoop.hive.metastore.uris=" + bothURIs + " --conf spark.sql.catalogImplementation=hive",
	}, mustRender(t, plainClient()))
}

func TestSiteFilesOfAnInheritedConnection(t *testing.T) {
	own := Client{
		Metastore: Metastore{WarehouseDir: "hdfs://lake/warehouse"},
		Kerberos:  &Kerberos{Protection: "privacy"},
		TLS:       &TLS{TruststorePath: "/t.p12", TruststoreType: "PKCS12"},
		HDFS:      HDFS{Nameservices: map[string][]string{"lake": {"a:8020", "b:8020"}}},
		Secrets:   &Secrets{TruststorePassword: "<&>"},
	}
	got := mustRender(t, own.Through(Connection{
		URIs: []string{"thrift://hms:9083"}, ServicePrincipal: "hive/_HOST@R", Protection: "integrity",
		Wire: Wire{Compact: true, HTTPPath: "hms", Catalog: "spark"},
	}))
	core := settings{"hadoop.security.authentication": "kerberos", "hadoop.rpc.protection": "privacy"}
	assertRendered(t, core, readBack(t, sitefile.ParseXML, got.CoreSiteXML))
	assertRendered(t, union(core, settings{
		"hive.metastore.uris":                            "thrift://hms:9083",
		"hive.metastore.warehouse.dir":                   "hdfs://lake/warehouse",
		"hive.metastore.sasl.enabled":                    "true",
		"hive.metastore.kerberos.principal":              "hive/_HOST@R",
		"hive.metastore.use.SSL":                         "true",
		"hive.metastore.truststore.path":                 "/t.p12",
		"hive.metastore.truststore.type":                 "PKCS12",
		"hive.metastore.truststore.password":             "<&>",
		"hive.metastore.thrift.compact.protocol.enabled": "true",
		"hive.metastore.client.thrift.transport.mode":    "http",
		"hive.metastore.client.thrift.http.path":         "hms",
		"metastore.catalog.default":                      "spark",
	}), readBack(t, sitefile.ParseXML, got.HiveSiteXML))
	assertRendered(t, settings{
		"dfs.nameservices":                        "lake",
		"dfs.ha.namenodes.lake":                   "nn1,nn2",
		"dfs.namenode.rpc-address.lake.nn1":       "a:8020",
		"dfs.namenode.rpc-address.lake.nn2":       "b:8020",
		"dfs.client.failover.proxy.provider.lake": "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider",
	}, readBack(t, sitefile.ParseXML, got.HDFSSiteXML))
	assertRendered(t, "b:8020", got.SparkProperties["spark.hadoop.dfs.namenode.rpc-address.lake.nn2"])
}

func TestSparkLoginAndClientFollowTheVersion(t *testing.T) {
	c := kerberosClient()
	c.Spark = Spark{Version: "2.4.8", MetastoreVersion: "1.2.1"}
	assertRendered(t, "etl@R", mustRender(t, c).SparkProperties["spark.yarn.principal"])

	c.Spark = Spark{Version: "3.5.1-amzn-0", MetastoreVersion: "3.1.3", MetastoreJarsPath: []string{"file:/hive/*.jar", "file:/b.jar"}}
	got := mustRender(t, c).SparkProperties
	assertRendered(t, []string{"etl@R", "3.1.3", "path", "file:/hive/*.jar,file:/b.jar"}, []string{
		got["spark.kerberos.principal"], got["spark.sql.hive.metastore.version"],
		got["spark.sql.hive.metastore.jars"], got["spark.sql.hive.metastore.jars.path"],
	})
}

func TestServerlessSparkConfig(t *testing.T) {
	assertRendered(t, settings{
		"ae.spark.librarysets":                               "certs",
		"spark.sql.catalogImplementation":                    "hive",
		"spark.sql.warehouse.dir":                            "cos://lake.main/warehouse",
		"spark.hadoop.javax.jdo.option.ConnectionDriverName": "org.postgresql.Driver",
		"spark.hadoop.javax.jdo.option.ConnectionUserName":   "admin",
		"spark.hadoop.javax.jdo.option.ConnectionPassword":   "p&w",
		"spark.hadoop.javax.jdo.option.ConnectionURL": "jdbc:postgresql://pg:31000/ibmclouddb?socketTimeout=30&sslmode=verify-ca&" +
			"sslrootcert=/home/spark/shared/user-libs/certs/custom/postgres.cert",
		"spark.hadoop.datanucleus.schema.autoCreateTables":               "true",
		"spark.hadoop.hive.metastore.schema.verification":                "false",
		"spark.hadoop.hive.metastore.schema.verification.record.version": "false",
		"spark.hadoop.fs.cos.main.endpoint":                              "s3.example.com",
		"spark.hadoop.fs.cos.main.access.key":                            "id",
		"spark.hadoop.fs.cos.main.secret.key":                            "key",
	}, mustRender(t, serverlessClient()).ServerlessSparkConfig)
}

func TestBeamWithKerberos(t *testing.T) {
	c := kerberosClient()
	c.Spark = Spark{Files: []string{"hive-site.xml"}, Conf: settings{"spark.driver.extraJavaOptions": "-Xss4m"}}
	c.Beam = &Beam{KeytabCopy: "hdfs:///keys/copy.keytab", Jars: []string{"/l/hive-hcatalog-core-2.3.jar", "/l/snappy-java-1.1.jar"}}
	got := mustRender(t, c)
	assertRendered(t, settings{
		"hive.metastore.uris": bothURIs, "hive.metastore.sasl.enabled": "true",
		"hive.metastore.kerberos.principal": "hive/_HOST@R", "hadoop.security.authentication": "kerberos",
		"hcatalog.hive.client.cache.disabled": "true",
	}, got.BeamProperties)
	assertRendered(t, []string{
		"--conf", "spark.driver.extraJavaOptions=-Xss4m -Djavax.security.auth.useSubjectCredsOnly=false",
		"--conf", "spark.executor.extraJavaOptions=-Dsun.security.jgss.native=true -Djavax.security.auth.useSubjectCredsOnly=false",
		"--conf", "spark.executorEnv.KRB5CCNAME=MEMORY:beam",
		"--conf", "spark.executorEnv.KRB5_CLIENT_KTNAME=FILE:copy.keytab",
		"--files", "hive-site.xml,hdfs:///keys/copy.keytab",
		"--conf", "spark.hadoop.hadoop.security.authentication=kerberos",
		"--conf", "spark.hadoop.hive.metastore.kerberos.principal=hive/_HOST@R",
		"--conf", "spark.hadoop.hive.metastore.sasl.enabled=true",
		"--conf", "spark.hadoop.hive.metastore.uris=" + bothURIs,
		"--jars", "/l/hive-hcatalog-core-2.3.jar,/l/snappy-java-1.1.jar",
		"--keytab", "/keys/etl.keytab",
		"--principal", "etl@R",
		"--conf", "spark.sql.catalogImplementation=hive",
	}, got.BeamSparkSubmitArgs)
	assertRendered(t, "-Xss4m", got.SparkProperties["spark.driver.extraJavaOptions"])
}

func TestBeamKeepsTheExecutorsOwnLogin(t *testing.T) {
	for _, c := range []struct {
		conf   settings
		keytab string
	}{
		{nil, "FILE:alias"},
		{settings{"spark.executorEnv.KRB5_CLIENT_KTNAME": "/own"}, "/own"},
		{settings{sparkExecutorJavaOptions: "-Djava.security.auth.login.config=jaas.conf"}, ""},
		{settings{sparkExecutorJavaOptions: "-Dsun.security.jgss.native=false"}, ""},
	} {
		spark := union(c.conf)
		addExecutorLogin(spark, "hdfs:///keys/copy.keytab#alias")
		assertRendered(t, c.keytab, spark["spark.executorEnv.KRB5_CLIENT_KTNAME"])
		assertRendered(t, c.keytab != "", strings.Contains(spark[sparkExecutorJavaOptions], "native=true"))
	}
}

func TestOozieWithTheWarehouseConnector(t *testing.T) {
	c := kerberosClient()
	c.Spark.Conf = settings{"spark.app.name": "load #1"}
	c.Secrets = &Secrets{HiveServerTruststorePassword: "a b?"}
	c.Oozie = &Oozie{Properties: settings{"queue": "etl"}, HiveServer: &HiveServer{
		Host: "hs2", HTTPPath: "cliservice", TLS: true, TruststorePath: "/t.jks", Principal: "hs2/_HOST@R", PySparkZip: "/hwc.zip",
	}}
	got := mustRender(t, c)
	const url = "jdbc:hive2://hs2:10001/default;transportMode=http;httpPath=cliservice;ssl=true;sslTrustStore=/t.jks;trustStorePassword=a%20b%3F"
	assertRendered(t, settings{
		"oozie.use.system.libpath": "true", "oozie.action.sharelib.for.spark": "spark,hwc", "queue": "etl",
		"HCAT_METASTORE_URI": bothURIs, "HCAT_PRINCIPAL": "hive/_HOST@R", "JDBC_URL": url, "JDBC_PRINCIPAL": "hs2/_HOST@R",
		"SPARK_OPTS": `--conf "spark.app.name=load #1" --conf spark.datasource.hive.warehouse.read.mode=JDBC_CLUSTER ` +
			"--conf spark.hadoop.hadoop.security.authentication=kerberos --conf spark.hadoop.hive.metastore.kerberos.principal=hive/_HOST@R " +
			"--conf spark.hadoop.hive.metastore.sasl.enabled=true --conf spark.hadoop.hive.metastore.uris=" + bothURIs +
			" --conf spark.sql.catalogImplementation=hive --conf spark.sql.extensions=com.hortonworks.spark.sql.rule.Extensions " +
			"--conf spark.sql.hive.hiveserver2.jdbc.url=" + url + " --conf spark.sql.hive.hiveserver2.jdbc.url.principal=hs2/_HOST@R " +
			"--conf spark.submit.pyFiles=/hwc.zip",
	}, readBack(t, sitefile.ParseProperties, got.OozieJobProperties))
	assertRendered(t, "hcat,hive2", got.OozieCred)
	assertRendered(t, `<credentials>
  <credential name="hcat" type="hcat">
    <property>
      <name>hcat.metastore.principal</name>
      <value>${HCAT_PRINCIPAL}</value>
    </property>
    <property>
      <name>hcat.metastore.uri</name>
      <value>${HCAT_METASTORE_URI}</value>
    </property>
  </credential>
  <credential name="hive2" type="hive2">
    <property>
      <name>hive2.jdbc.url</name>
      <value>${JDBC_URL}</value>
    </property>
    <property>
      <name>hive2.server.principal</name>
      <value>${JDBC_PRINCIPAL}</value>
    </property>
  </credential>
</credentials>
`, got.OozieCredentialsXML)
}

func TestOozieWithoutKerberosHasNoCredentials(t *testing.T) {
	c := plainClient()
	c.Oozie = &Oozie{HiveServer: &HiveServer{Host: "hs2"}}
	got := mustRender(t, c)
	assertRendered(t, "", got.OozieCredentialsXML+got.OozieCred)
	assertRendered(t, "jdbc:hive2://hs2:10000/default", readBack(t, sitefile.ParseProperties, got.OozieJobProperties)["JDBC_URL"])
}

func TestOozieGetsFilesAsOptions(t *testing.T) {
	c := plainClient()
	c.Oozie, c.Spark = &Oozie{}, Spark{Files: []string{"hdfs:///a.conf", "hdfs:///b c"}, Conf: settings{"spark.archives": "hdfs:///env.zip"}}
	assertRendered(t, `--archives hdfs:///env.zip --files "hdfs:///a.conf,hdfs:///b c" --conf spark.hadoop.hive.metastore.uris=`+bothURIs+
		" --conf spark.sql.catalogImplementation=hive", readBack(t, sitefile.ParseProperties, mustRender(t, c).OozieJobProperties)["SPARK_OPTS"])
}

// TestAccSlowClientConfigOozie has Oozie itself read such values.
func TestOozieOptionsAreWrittenForItsParser(t *testing.T) {
	const own = "--conf spark.hadoop.hive.metastore.uris=" + bothURIs + " --conf spark.sql.catalogImplementation=hive"
	for _, c := range []struct {
		conf settings
		want string
	}{
		{settings{"spark.x_y": "a b "}, own + ` --conf "spark.x_y=a b "`},
		{settings{"spark.x": `-Da="b c"`}, own + ` --conf spark.x=-Da="b c"`},
		{settings{"spark.x": "&amp;]]>"}, "<![CDATA[" + own + " --conf spark.x=&amp;]]]]>&gt;<![CDATA[]]>"},
		{
			settings{"spark.a": "${env.A}", "spark.b": "${later}", "spark.x": "${queue}"},
			own + " --conf spark.x=${queue} --conf spark.b=${later} --conf spark.a=${env.A}",
		},
	} {
		client := plainClient()
		client.Spark.Conf, client.Oozie = c.conf, &Oozie{Properties: settings{"queue": "etl"}}
		_, got, _ := strings.Cut(mustRender(t, client).OozieJobProperties, "SPARK_OPTS=")
		got, _, _ = strings.Cut(got, "\n")
		assertRendered(t, c.want, got)
	}
	assertRendered(t, "/${dir}/a%20-%2D-b;${x}", escapeJDBCPath("/${dir}/a ---b;${x}"))
}

func TestOozieAsksForItsTokenWithTheProtection(t *testing.T) {
	c := kerberosClient()
	c.Kerberos.Protection, c.Oozie = "privacy", &Oozie{}
	const want = "<name>hadoop.rpc.protection</name>\n      <value>privacy</value>"
	if got := mustRender(t, c).OozieCredentialsXML; !strings.Contains(got, want) {
		t.Errorf("the credentials lack the protection:\n%s", got)
	}
}

func trinoOnS3() *Trino {
	return &Trino{Properties: settings{"fs.s3.enabled": "true"}}
}

func TestTrinoOnHDFS(t *testing.T) {
	const enabled, login, principal, keytab = "fs.hadoop.enabled", "hive.hdfs.authentication.type", "hive.hdfs.trino.principal", "hive.hdfs.trino.keytab"
	for _, c := range []struct {
		client      Client
		given, want settings
	}{
		{plainClient(), nil, settings{enabled: "true"}},
		{kerberosClient(), nil, settings{enabled: "true", login: "KERBEROS", principal: "etl@R", keytab: "/keys/etl.keytab"}},
		{kerberosClient(), settings{principal: "hdfs@R", keytab: "/k"}, settings{enabled: "true", login: "KERBEROS", principal: "hdfs@R", keytab: "/k"}},
		{kerberosClient(), settings{login: "NONE"}, settings{enabled: "true", login: "NONE"}},
		{kerberosClient(), settings{enabled: "false", "fs.s3.enabled": "true"}, settings{enabled: "false", "fs.s3.enabled": "true"}},
	} {
		c.client.Metastore.WarehouseDir, c.client.Trino = "hdfs://nn:8020/warehouse", &Trino{Properties: c.given}
		got := mustRender(t, c.client).TrinoProperties
		maps.DeleteFunc(got, func(key, _ string) bool { return key == "connector.name" || strings.HasPrefix(key, "hive.metastore.") })
		assertRendered(t, c.want, got)
	}
}

func TestTrinoCatalog(t *testing.T) {
	c := kerberosClient()
	c.TLS, c.Secrets, c.Trino = &TLS{TruststorePath: "/t.jks"}, &Secrets{TruststorePassword: `a\b`}, trinoOnS3()
	c.Trino.Impersonation = true
	assertRendered(t, `connector.name=hive
fs.s3.enabled=true
hive.metastore.authentication.type=KERBEROS
hive.metastore.client.keytab=/keys/etl.keytab
hive.metastore.client.principal=etl@R
hive.metastore.service.principal=hive/_HOST@R
hive.metastore.thrift.client.ssl.enabled=true
hive.metastore.thrift.client.ssl.trust-certificate=/t.jks
hive.metastore.thrift.client.ssl.trust-certificate-password=a\\b
hive.metastore.thrift.impersonation.enabled=true
hive.metastore.uri=`+bothURIs+"\n", mustRender(t, c).TrinoCatalogFile)

	glue := Client{Metastore: Metastore{Glue: &Glue{}}, Trino: trinoOnS3()}
	assertRendered(t, settings{"connector.name": "hive", "hive.metastore": "glue", "fs.s3.enabled": "true"}, mustRender(t, glue).TrinoProperties)
}

func TestFlinkCatalog(t *testing.T) {
	c := kerberosClient()
	c.Flink = &Flink{CatalogName: "la`ke", HiveConfDir: "/o'clock", DefaultDatabase: "sales"}
	got := mustRender(t, c)
	assertRendered(t, "CREATE CATALOG `la``ke` WITH (\n  'default-database' = 'sales',\n  'hive-conf-dir' = '/o''clock',\n  'type' = 'hive'\n);\n",
		got.FlinkCatalogSQL)
	assertRendered(t, settings{"security.kerberos.login.principal": "etl@R", "security.kerberos.login.keytab": "/keys/etl.keytab"}, got.FlinkProperties)
}
