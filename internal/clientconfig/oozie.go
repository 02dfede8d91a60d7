package clientconfig

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

// Defaults of a HiveServer.
const (
	DefaultHiveServerPort     = 10000
	DefaultHiveServerHTTPPort = 10001
	DefaultReadMode           = "JDBC_CLUSTER"
)

// Oozie is a workflow with a Spark action.
type Oozie struct {
	// HiveServer switches the Hive Warehouse Connector on.
	HiveServer *HiveServer
	ShareLib   []string
	// ShareLibJars is the content of the hwc ShareLib, which is only checked.
	ShareLibJars []string
	Properties   map[string]string
}

// HiveServer is the HiveServer2 through which the Hive Warehouse Connector reads.
type HiveServer struct {
	Host           string
	Port           int
	Database       string
	HTTPPath       string // empty for the binary transport
	TLS            bool
	TruststorePath string
	Principal      string
	ReadMode       string
	PySparkZip     string
}

var (
	readModeForm = NewForm(`[A-Z][A-Z0-9_]*`, "a read mode such as JDBC_CLUSTER or DIRECT_READER_V2")
	urlPartForm  = NewForm(`[^;\s]([^;\r\n]*[^;\s])?`, `one line without ";", which would end this part of the JDBC URL`)
)

func (r *renderer) renderOozie(spark settings) {
	o := r.Oozie
	if o == nil || !r.needsSharedServer(problem.Path{"oozie"}, "Oozie") {
		return
	}
	job := settings{
		"oozie.use.system.libpath":        "true",
		"oozie.action.sharelib.for.spark": strings.Join(o.shareLib(r.problems), ","),
		"HCAT_METASTORE_URI":              strings.Join(r.Metastore.URIs(), ","),
	}
	// The credentials refer to the job's properties, so that workflow.xml holds no secret.
	credentials := map[string]settings{}
	if r.Kerberos != nil {
		job["HCAT_PRINCIPAL"] = r.Kerberos.ServicePrincipal
		credentials["hcat"] = settings{"hcat.metastore.uri": "${HCAT_METASTORE_URI}", "hcat.metastore.principal": "${HCAT_PRINCIPAL}"}
		// Oozie asks for the token at the level that the action sets, and not at that of its own hive-site.xml.
		setIfGiven(credentials["hcat"], keyProtection, r.Kerberos.Protection)
	}
	if server := o.HiveServer; server != nil {
		r.checkHiveServer(*server)
		job["JDBC_URL"] = server.url(r.secrets().HiveServerTruststorePassword)
		spark = r.withConnector(spark, *server, job["JDBC_URL"])
		if server.Principal != "" {
			job["JDBC_PRINCIPAL"] = server.Principal
			credentials["hive2"] = settings{"hive2.jdbc.url": "${JDBC_URL}", "hive2.server.principal": "${JDBC_PRINCIPAL}"}
		}
	}
	job["SPARK_OPTS"] = r.oozieSparkOptions(spark, union(job, o.Properties))
	r.addFree(job, problem.Path{"oozie", "properties"}, o.Properties)

	r.out.OozieJobProperties = javaProperties(job)
	r.out.OozieCredentialsXML = oozieCredentials(credentials)
	r.out.OozieCred = strings.Join(keysInOrder(credentials), ",")
}

// needsSharedServer reports whether the metastore is a server that an engine outside the job can reach.
func (r *renderer) needsSharedServer(at problem.Path, engine string) bool {
	if m := r.Metastore; m.JDBC == nil && m.Sidecar == nil && m.Glue == nil {
		return true
	}
	jobcheck.Structure.Errorf(r.problems, at, "No metastore server", "%s needs a metastore server of its own address. Use the thrift or eks_service mode.", engine)
	return false
}

func (o Oozie) shareLib(p *problem.List) []string {
	at, needed := problem.Path{"oozie", "sharelib"}, []string{"spark"}
	if o.HiveServer != nil {
		needed = append(needed, "hwc")
	}
	for i, jar := range o.ShareLibJars {
		if strings.HasSuffix(jar, "-standalone.jar") {
			jobcheck.ShareLib.Errorf(p, problem.Path{"oozie", "sharelib_jars", i}, "Standalone jar in the ShareLib",
				"%s bundles classes that clash with Spark's. Remove it from the ShareLib, and use the plain jar.", jar)
		}
	}
	if missing := missingJars(o.ShareLibJars, "hive-warehouse-connector-assembly", "hive-jdbc", "hive-jdbc-handler", "hive-service",
		"spark-sql-kafka"); missing != "" {
		jobcheck.MissingJar.Warnf(p, problem.Path{"oozie", "sharelib_jars"}, "Missing jar", "The hwc ShareLib usually also holds %s.", missing)
	}
	if o.ShareLib == nil {
		return needed
	}
	for i, name := range o.ShareLib {
		CheckForm(p, at.To(i), name, plainNameForm)
	}
	for _, name := range needed {
		if !slices.Contains(o.ShareLib, name) && !slices.ContainsFunc(o.ShareLib, IsOpaque) {
			jobcheck.ShareLib.Errorf(p, at, "Missing ShareLib", "The list replaces Oozie's own, so the action would lack the %s jars. Add %[1]q.", name)
		}
	}
	return o.ShareLib
}

func (r *renderer) checkHiveServer(s HiveServer) {
	at := problem.Path{"oozie", "hive_server"}
	CheckHost(r.problems, at.To("host"), s.Host)
	CheckPort(r.problems, at.To("port"), s.Port)
	CheckOptionalForm(r.problems, at.To("database"), s.Database, plainNameForm)
	CheckOptionalForm(r.problems, at.To("http_path"), s.HTTPPath, urlPartForm)
	CheckOptionalForm(r.problems, at.To("truststore_path"), s.TruststorePath, urlPartForm)
	CheckOptionalForm(r.problems, at.To("principal"), s.Principal, servicePrincipalForm)
	CheckOptionalForm(r.problems, at.To("read_mode"), s.ReadMode, readModeForm)
	CheckOptionalForm(r.problems, at.To("pyspark_zip"), s.PySparkZip, fileForm)
	if r.Kerberos != nil && s.Principal == "" {
		jobcheck.Kerberos.Errorf(r.problems, at.To("principal"), "No HiveServer2 principal",
			"With Kerberos, Oozie fetches a token from both servers. Set this to HiveServer2's principal, such as hive/_HOST@EXAMPLE.COM.")
	}
	if s.TruststorePath != "" && !s.TLS {
		jobcheck.TLS.Errorf(r.problems, at.To("truststore_path"), "Trust store without TLS", "A trust store is read only with tls = true.")
	}
	if strings.Contains(r.secrets().HiveServerTruststorePassword, ";") {
		jobcheck.SecretValue.Errorf(r.problems, problem.Path{"secrets", "hive_server_truststore_password"}, "Invalid secret",
			`The password holds ";", which Hive's JDBC URL has no way to escape. Choose another password.`)
	}
}

func (s HiveServer) url(truststorePassword string) string {
	port, parts := DefaultHiveServerPort, []string{"/" + cmp.Or(s.Database, "default")}
	if s.HTTPPath != "" {
		port, parts = DefaultHiveServerHTTPPort, append(parts, "transportMode=http", "httpPath="+s.HTTPPath)
	}
	if s.TLS {
		parts = append(parts, "ssl=true")
	}
	if s.TruststorePath != "" {
		parts = append(parts, "sslTrustStore="+s.TruststorePath)
	}
	if truststorePassword != "" {
		parts = append(parts, "trustStorePassword="+truststorePassword)
	}
	return "jdbc:hive2://" + net.JoinHostPort(strings.Trim(s.Host, "[]"), numberText(s.Port, port)) + escapeJDBCPath(strings.Join(parts, ";"))
}

// escapeJDBCPath writes the path of a java.net.URI, whose percent signs the driver undoes. Variables stay as they are, for Oozie
// to fill in, and no two hyphens stay together, since Oozie would take them for the start of an option.
func escapeJDBCPath(path string) string {
	var b strings.Builder
	variables := append(oozieVariable.FindAllString(path, -1), "")
	for i, text := range oozieVariable.Split(path, -1) {
		escaped := (&url.URL{Path: text}).EscapedPath()
		b.WriteString(strings.ReplaceAll(escaped, "--", "-%2D") + variables[i])
	}
	return b.String()
}

func (r *renderer) withConnector(spark settings, s HiveServer, jdbcURL string) settings {
	spark = union(spark)
	r.addRendered(spark, problem.Path{"oozie", "hive_server"}, givenOnly(settings{
		"spark.sql.hive.hiveserver2.jdbc.url":           jdbcURL,
		"spark.sql.hive.hiveserver2.jdbc.url.principal": s.Principal,
		"spark.datasource.hive.warehouse.read.mode":     cmp.Or(s.ReadMode, DefaultReadMode),
	}))
	appendItems(spark, SparkExtensions, "com.hortonworks.spark.sql.rule.Extensions")
	appendItems(spark, sparkPyFiles, s.PySparkZip)
	return spark
}

// oozieCredentials names each credential after its type.
func oozieCredentials(byType map[string]settings) string {
	if len(byType) == 0 {
		return ""
	}
	var b strings.Builder
	for _, kind := range keysInOrder(byType) {
		fmt.Fprintf(&b, "  <credential name=%q type=%[1]q>\n%s  </credential>\n", kind, propertyElements(byType[kind], "    "))
	}
	return "<credentials>\n" + b.String() + "</credentials>\n"
}
