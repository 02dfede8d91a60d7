package clientconfig

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/textcheck"
)

// A clientMistake changes a sound client. It must give one problem, described as "path: summary".
type clientMistake struct {
	want string
	make func(*Client)
}

func assertMistakes(t *testing.T, sound func() Client, mistakes []clientMistake) {
	t.Helper()
	for _, mistake := range mistakes {
		c := sound()
		mistake.make(&c)
		_, problems := c.Render()
		var got []string
		for _, p := range problems {
			if p.Warning {
				p.Summary += " (warning)"
			}
			got = append(got, fmt.Sprintf("%s: %s", p.Path, p.Summary))
			if p.Check.Name == "" {
				t.Errorf("no named check found %s", p.Summary)
			}
			if strings.Contains(p.Detail, "hunter2") || strings.Contains(p.Detail, "%!") {
				t.Errorf("the detail quotes a secret or is garbled: %s", p.Detail)
			}
		}
		if strings.Join(got, "\n") != mistake.want {
			t.Errorf("got %q, want %q", got, mistake.want)
		}
	}
}

func withConf(key, value string) func(*Client) {
	return func(c *Client) { c.Spark.Conf = settings{key: value} }
}

func withSpark(s Spark) func(*Client) {
	return func(c *Client) { c.Spark = s }
}

func TestConnectionMistakes(t *testing.T) {
	assertMistakes(t, kerberosClient, []clientMistake{
		{"metastore.thrift.uris[0]: Invalid metastore URI", func(c *Client) { c.Metastore.Thrift.URIs[0] = "hms:9083" }},
		{"metastore.thrift.uris[1]: Invalid metastore URI", func(c *Client) { c.Metastore.Thrift.URIs[1] = "thrift://hms\n-b:9083" }},
		{"kerberos.service_principal: No service principal", func(c *Client) { c.Kerberos.ServicePrincipal = "" }},
		{"kerberos.service_principal: Invalid value", func(c *Client) { c.Kerberos.ServicePrincipal = "hive@R" }},
		{"kerberos.protection: Invalid value", func(c *Client) { c.Kerberos.Protection = "auth-conf" }},
		{"kerberos.keytab: Not a local file", func(c *Client) { c.Kerberos.Keytab = "hdfs:///keys/etl.keytab" }},
		{"kerberos: Incomplete Kerberos login", func(c *Client) { c.Kerberos.Principal = "" }},
		{"tls: TLS without a metastore server", func(c *Client) { c.Metastore, c.TLS = Metastore{Glue: &Glue{}}, &TLS{} }},
		{`hive_properties["spark.hadoop.a"]: Spark's prefix on a Hive setting`, func(c *Client) { c.HiveProperties = settings{"spark.hadoop.a": "b"} }},
		{`hive_properties["hive.metastore.uris"]: Conflicting setting`, func(c *Client) { c.HiveProperties = settings{KeyURIs: "thrift://c:1"} }},
		{`hive_properties["hive.metastore.warehouse.dir"]: Setting has an argument`, func(c *Client) { c.HiveProperties = settings{KeyWarehouseDir: "/w"} }},
	})
}

func TestSparkSubmitMistakes(t *testing.T) {
	assertMistakes(t, kerberosClient, []clientMistake{
		{`spark.conf["hive.metastore.uris"]: Spark would drop this setting`, withConf(KeyURIs, bothURIs)},
		{`spark.conf["spark.hive.metastore.uris"]: Conflicting setting`, withConf("spark."+KeyURIs, "thrift://c:1")},
		{"", withConf("spark."+KeyURIs, bothURIs)},
		{`spark.conf["spark.a=b"]: Invalid value`, withConf("spark.a=b", "c")},
		{`spark.conf["spark.yarn.keytab"]: Setting has an argument`, withConf("spark.yarn.keytab", "k")},
		{`spark.conf["spark.files"]: Keytab shipped twice`, withConf("spark.files", "a, hdfs:///etl.keytab")},
		{"spark.files[0]: Keytab shipped twice", withSpark(Spark{Files: []string{"hdfs:///user/etl.keytab"}})},
		{"spark.metastore_version: No Spark version", withSpark(Spark{MetastoreVersion: "2.3.9"})},
		{"spark.metastore_version: Metastore jars needed", withSpark(Spark{Version: "3.5", MetastoreVersion: "3.1.3"})},
		{"spark.metastore_version: Metastore jars needed", withSpark(Spark{Version: "4.1", MetastoreVersion: "2.3.9", MetastoreJars: "builtin"})},
		{"spark.metastore_version: Unsupported metastore client", withSpark(Spark{Version: "3.5", MetastoreVersion: "4.0.0", MetastoreJars: "maven"})},
		{"spark.metastore_version: Unsupported metastore client", withSpark(Spark{Version: "4.0", MetastoreVersion: "1.2.2", MetastoreJars: "maven"})},
		{"", withSpark(Spark{Version: "4.0", MetastoreVersion: "2.3.9", MetastoreJars: "maven"})},
		{"spark.metastore_version: Client version not checked (warning)", withSpark(Spark{Version: "9.0", MetastoreVersion: "5.0"})},
		{"spark.metastore_jars: Conflicting metastore jars", withSpark(Spark{MetastoreJars: "path"})},
		{"spark.metastore_jars_path: Spark is too old", withSpark(Spark{Version: "3.0.3", MetastoreJarsPath: []string{"/a.jar"}})},
	})
}

func TestNameserviceMistakes(t *testing.T) {
	sound := func() Client {
		c := plainClient()
		c.HDFS.Nameservices = map[string][]string{"lake": {"a:8020", "b:8020"}}
		return c
	}
	assertMistakes(t, sound, []clientMistake{
		{"metastore.warehouse_dir: Unknown nameservice", func(c *Client) { c.Metastore.WarehouseDir = "hdfs://pond/w" }},
		{"metastore.warehouse_dir: Unknown nameservice (warning)", func(c *Client) { c.Metastore.WarehouseDir, c.HDFS = "hdfs://pond", HDFS{} }},
		{"", func(c *Client) { c.Metastore.WarehouseDir = "hdfs://pond:8020/w" }},
		{`spark.conf["spark.eventLog.dir"]: Port on a nameservice`, withConf("spark.eventLog.dir", "hdfs://lake:9000/logs")},
		{`hdfs.nameservices["lake"]: Too few name nodes`, func(c *Client) { c.HDFS.Nameservices["lake"][1] = "a:8020" }},
		{`hdfs.nameservices["lake"][1]: Invalid name node`, func(c *Client) { c.HDFS.Nameservices["lake"][1] = "hdfs://b:8020" }},
		{"hdfs: Conflicting setting", func(c *Client) { c.HiveProperties = settings{"dfs.ha.namenodes.lake": "x,y"} }},
		{"hdfs: Incomplete nameservice", func(c *Client) {
			c.HiveProperties, c.HDFS = c.HDFS.properties(), HDFS{}
			delete(c.HiveProperties, "dfs.namenode.rpc-address.lake.nn2")
		}},
	})
}

func TestEngineMistakes(t *testing.T) {
	server := func() *HiveServer { return &HiveServer{Host: "hs2", Principal: "hive/_HOST@R"} }
	assertMistakes(t, kerberosClient, []clientMistake{
		{"beam.hive_version: Beam and Hive do not match", func(c *Client) { c.Beam = &Beam{Version: "2.3.0", HiveVersion: "1.1.0-cdh5.12.0"} }},
		{"beam.jars: Missing jar", func(c *Client) { c.Beam = &Beam{Jars: []string{"/l/hive-hcatalog-core.jar"}} }},
		{"beam.keytab_copy: Keytab shipped twice", func(c *Client) { c.Beam = &Beam{KeytabCopy: "hdfs:///etl.keytab"} }},
		{"beam.keytab_copy: No keytab", func(c *Client) { c.Beam, c.Kerberos = &Beam{KeytabCopy: "hdfs:///k"}, nil }},
		{`spark.conf["spark.executor.extraJavaOptions"]: Kerberos login would fail`, func(c *Client) {
			c.Beam, c.Spark.Conf = &Beam{}, settings{sparkExecutorJavaOptions: subjectCredentials + "true"}
		}},
		{"oozie.sharelib: Missing ShareLib", func(c *Client) { c.Oozie = &Oozie{HiveServer: server(), ShareLib: []string{"spark"}} }},
		{"oozie.sharelib_jars[0]: Standalone jar in the ShareLib\noozie.sharelib_jars: Missing jar (warning)", func(c *Client) {
			c.Oozie = &Oozie{ShareLibJars: []string{"hive-jdbc-3.1-standalone.jar"}}
		}},
		{"oozie.hive_server.principal: No HiveServer2 principal", func(c *Client) { c.Oozie = &Oozie{HiveServer: &HiveServer{Host: "hs2"}} }},
		{"oozie.hive_server.http_path: Invalid value", func(c *Client) {
			c.Oozie = &Oozie{HiveServer: server()}
			c.Oozie.HiveServer.HTTPPath = "a;ssl=false"
		}},
		{"oozie.hive_server: Conflicting setting", func(c *Client) {
			c.Oozie, c.Spark.Conf = &Oozie{HiveServer: server()}, settings{"spark.datasource.hive.warehouse.read.mode": "DIRECT_READER_V2"}
		}},
		{"oozie: Setting does not fit Oozie", func(c *Client) { c.Oozie, c.Spark.Conf = &Oozie{}, settings{"spark.a": `"b"`} }},
		{"oozie: Setting does not fit Oozie", func(c *Client) { c.Oozie, c.Spark.Conf = &Oozie{}, settings{"spark.a": `b="c" `} }},
		{"oozie: Setting does not fit Oozie", func(c *Client) { c.Oozie, c.Spark.Conf = &Oozie{}, settings{"spark.a": "b\nc"} }},
		{"oozie: Setting does not fit Oozie", func(c *Client) { c.Oozie, c.Metastore.WarehouseDir = &Oozie{}, "s3a://lake--x-s3/warehouse" }},
		{"oozie: Variable that Oozie would not fill in", func(c *Client) {
			c.Oozie, c.Spark.Conf = &Oozie{Properties: settings{"queue": "etl"}}, settings{"spark.a": "${env.A}/${queue}"}
		}},
		{"oozie: No metastore server", func(c *Client) { c.Oozie, c.Metastore = &Oozie{}, Metastore{Glue: &Glue{}} }},
		{"trino: No keytab", func(c *Client) { c.Trino, c.Kerberos.Principal, c.Kerberos.Keytab = trinoOnS3(), "", "" }},
		{"trino: No trust store", func(c *Client) { c.Trino, c.TLS = trinoOnS3(), &TLS{} }},
		{"trino: Transport not rendered for Trino", func(c *Client) { c.Trino, c.Wire.Framed = trinoOnS3(), true }},
		{"kerberos.protection: Protection that Trino lacks (warning)", func(c *Client) { c.Trino, c.Kerberos.Protection = trinoOnS3(), "integrity" }},
		{"", func(c *Client) { c.Trino, c.Kerberos.Protection = trinoOnS3(), "privacy,integrity" }},
		{"trino.properties: No file system for Trino (warning)", func(c *Client) { c.Trino, c.Metastore.WarehouseDir = &Trino{}, "s3://lake" }},
		{"trino.properties: No file system for Trino (warning)", func(c *Client) {
			c.Trino = &Trino{Properties: settings{"fs.cache.enabled": "true", "fs.hadoop.enabled": "false"}}
		}},
		{"trino.properties: Nameservice hidden from Trino (warning)", func(c *Client) {
			c.Trino, c.HDFS.Nameservices = &Trino{}, map[string][]string{"lake": {"a:8020", "b:8020"}}
		}},
		{"flink: No metastore server", func(c *Client) {
			c.Flink, c.Metastore = &Flink{HiveConfDir: "/conf"}, serverlessClient().Metastore
			c.Metastore.JDBC.Options = settings{"sslmode": "verify-full"}
		}},
		{"flink: No metastore server (warning)", func(c *Client) { c.Flink, c.Metastore = &Flink{HiveConfDir: "/conf"}, Metastore{Glue: &Glue{}} }},
		{"metastore.jdbc.password_secret.name: Secret that Spark cannot mount (warning)", func(c *Client) {
			c.Metastore = serverlessClient().Metastore
			c.Metastore.JDBC.Password, c.Metastore.JDBC.Options = &PasswordSecret{Name: "metastore.db"}, settings{"sslmode": "verify-full"}
		}},
		{"flink.hive_conf_dir: Not a folder", func(c *Client) { c.Flink = &Flink{HiveConfDir: "/conf/hive-site.xml"} }},
	})
}

func TestServerlessSparkMistakes(t *testing.T) {
	assertMistakes(t, serverlessClient, []clientMistake{
		{"serverless_spark: Serverless Spark needs PostgreSQL", func(c *Client) { c.Metastore.JDBC.Engine = "mysql" }},
		{"serverless_spark.ca_file: No library set", func(c *Client) { c.ServerlessSpark.LibrarySets = nil }},
		{`metastore.jdbc.options["sslrootcert"]: Library set not loaded`, func(c *Client) {
			c.ServerlessSpark.CAFile, c.Metastore.JDBC.Options = "", settings{"sslmode": "verify-ca", "sslrootcert": librarySetRoot + "other/custom/ca"}
		}},
		{"metastore.jdbc.options: No TLS option for the database", func(c *Client) { c.ServerlessSpark.CAFile = "" }},
		{"metastore.warehouse_dir: Unknown object store", func(c *Client) { c.Metastore.WarehouseDir = "cos://lake.other/w" }},
		{"metastore.warehouse_dir: Unknown object store", func(c *Client) { c.Metastore.WarehouseDir = "cos://main/w" }},
		{`serverless_spark.object_stores["main"]: No keys for an object store`, func(c *Client) { c.Secrets.ObjectStores = nil }},
		{`serverless_spark.object_stores["main"]: Conflicting setting`, withConf(objectStorePrefix+"main.endpoint", "other.internal")},
		{"secrets.database_password: No database password", func(c *Client) { c.Secrets.DatabasePassword = "" }},
		{"", func(c *Client) { c.Secrets = nil }},
	})
}

func TestSecretMistakes(t *testing.T) {
	assertMistakes(t, serverlessClient, []clientMistake{
		{"secrets.database_password: Invalid secret", func(c *Client) { c.Secrets.DatabasePassword = "hunter2\n" }},
		{"secrets.database_password: Invalid secret", func(c *Client) { c.Secrets.DatabasePassword = "${hunter2}" }},
		{"secrets.database_password: Leftover from an example", func(c *Client) { c.Secrets.DatabasePassword = "update_this_password" }},
		{"secrets.truststore_password: Unused secret", func(c *Client) { c.Secrets.TruststorePassword = "hunter2" }},
		{"spark.jars[0]: Invalid value", withSpark(Spark{Jars: []string{"https://etl:hunter2@repo/a b.jar"}})},
	})
}

func TestCheckText(t *testing.T) {
	for _, c := range []struct{ setting, text, want string }{
		{"spark.app.name", "“load”", "Typographic character"},
		{"", "thrift://CHANGEME:9083", "Leftover from an example"},
		{"spark.a", "a\x01", "Control character"},
		{"db.password", "<hunter2>", ""},
		{"db.password", "changeme", "Leftover from an example"},
	} {
		var problems problem.List
		CheckText(&problems, problem.Path{"x"}, c.setting, c.text, false)
		var got []string
		for _, p := range problems {
			got = append(got, p.Summary)
		}
		if strings.Join(got, "\n") != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestStoredTextHoldsNoSecret(t *testing.T) {
	keyID := "AKIA" + strings.Repeat("A", 16)
	for _, c := range []struct{ setting, text, redacted string }{
		{"fs.s3a.secret.key", "/hunter2/a+b", "<redacted>"},
		{"spark.url", "jdbc:hive2://h/;trustStorePassword=$hunter2;ssl=true", "jdbc:hive2://h/;trustStorePassword=<redacted>;ssl=true"},
		{sparkDriverJavaOptions, "-Dfs.s3a.secret.key=hunter2 -Xss4m", "-Dfs.s3a.secret.key=<redacted> -Xss4m"},
		{"", "https://etl:a@hunter2@repo/a.jar", "https://etl:<redacted>@repo/a.jar"},
		{"", "s3a://" + keyID + ":a/hunter2@lake/w", "s3a://<redacted>@lake/w"},

		{"fs.s3a.secret.key", "${env.KEY}", ""},
		{sparkDriverJavaOptions, "-Dpassword=$DB_PASS", ""},
		{"spark.url", "jdbc:mysql://db:3306/hive?allowEmptyPassword=true", ""},
		{"spark.executorEnv.GOOGLE_APPLICATION_CREDENTIALS", "/etc/gcp/key.json", ""},
		{"fs.s3a.encryption.key", "alias/lake", ""},
	} {
		var problems problem.List
		CheckText(&problems, problem.Path{"x"}, c.setting, c.text, true)
		if refused := len(problems) == 1 && problems[0].Summary == "Literal secret"; refused != (c.redacted != "") {
			t.Errorf("%q: got %v", c.text, problems)
		}
		if got, want := textcheck.Redact(c.setting, c.text), cmp.Or(c.redacted, c.text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestUnknownValuesAreNoMistake(t *testing.T) {
	list, free := []string{Unknown}, settings{Unknown: Unknown}
	c := Client{
		Metastore:      Metastore{WarehouseDir: "hdfs://lake/w", Thrift: &Thrift{URIs: list}},
		Kerberos:       &Kerberos{ServicePrincipal: Unknown, Protection: Unknown, Principal: Unknown, Keytab: Unknown},
		TLS:            &TLS{TruststorePath: Unknown},
		HDFS:           HDFS{Nameservices: map[string][]string{"lake": list}},
		HiveProperties: free,
		Spark:          Spark{Version: Unknown, MetastoreVersion: Unknown, MetastoreJarsPath: list, Conf: free, Files: list, Jars: list},
		Beam:           &Beam{Version: Unknown, KeytabCopy: Unknown, Jars: list},
		Oozie:          &Oozie{ShareLib: list, ShareLibJars: list, Properties: free, HiveServer: &HiveServer{Host: Unknown, Port: UnknownNumber, Principal: Unknown}},
		Trino:          &Trino{Properties: free},
		Flink:          &Flink{HiveConfDir: Unknown},
	}
	mustRender(t, c)

	c = serverlessClient()
	c.Metastore.JDBC.Engine, c.Metastore.JDBC.Options, c.ServerlessSpark.LibrarySets, c.Secrets.DatabasePassword = Unknown, free, list, Unknown
	mustRender(t, c)
}
