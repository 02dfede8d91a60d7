package tfclients_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/testenv"
)

// oozieWorkflow takes the credentials, the action's cred attribute and its master.
const oozieWorkflow = `<workflow-app xmlns="uri:oozie:workflow:1.0" name="load">
  %s
  <start to="load"/>
  <action name="load" %s>
    <spark xmlns="uri:oozie:spark-action:1.0">
      <resource-manager>localhost:0</resource-manager>
      <name-node>file:///</name-node>
      %s
      <name>load</name>
      <class>Statements</class>
      <jar>spark-internal</jar>
      <spark-opts>${SPARK_OPTS}</spark-opts>
    </spark>
    <ok to="end"/>
    <error to="failed"/>
  </action>
  <kill name="failed"><message>failed</message></kill>
  <end name="end"/>
</workflow-app>`

const inLauncher, onYARN = "<master>local[1]</master>", "<master>yarn</master><mode>cluster</mode>"

func prepareAction(t *testing.T, oozie *testenv.Oozie, rendered renderedClient, master string) testenv.OozieAction {
	t.Helper()
	cred := ""
	if rendered.OozieCred != "" {
		cred = fmt.Sprintf("cred=%q", rendered.OozieCred)
	}
	action, err := oozie.Prepare(t.Context(), fmt.Sprintf(oozieWorkflow, rendered.OozieCredentials, cred, master), rendered.OozieProperties)
	if err != nil {
		t.Fatalf("%v\njob.properties:\n%s", err, rendered.OozieProperties)
	}
	return action
}

// valuesOf returns what follows each use of an option in the arguments of spark-submit.
func valuesOf(option string, arguments []string) []string {
	var values []string
	for i, argument := range arguments[1:] {
		if arguments[i] == option {
			values = append(values, argument)
		}
	}
	return values
}

func TestAccSlowClientConfigOozie(t *testing.T) {
	kdc := testenv.SharedKDC(t)
	server := kdc.NewUser(t, "oozie")
	name, _, _ := strings.Cut(server.Principal, "@")
	lake := newKerberosLake(t, map[string]string{"hadoop.proxyuser." + name + ".hosts": "*", "hadoop.proxyuser." + name + ".users": "etl"})
	oozie := testenv.NewOozie(t, testenv.OozieOptions{KDC: kdc, User: server, HadoopConfDir: lake.confDir})

	t.Run("Spark reads a table with the token", func(t *testing.T) { assertSparkRunsTheAction(t, lake, oozie) })
	t.Run("the connector's settings on YARN", func(t *testing.T) { assertConnectorOnYARN(t, lake, oozie) })
	t.Run("drawn values arrive or are refused", func(t *testing.T) { assertDrawnValuesArrive(t, oozie) })
}

func assertSparkRunsTheAction(t *testing.T, lake kerberosLake, oozie *testenv.Oozie) {
	// The KDC does not know etl and the keytab does not exist, so Spark has only the token.
	rendered := lake.apply(t, fmt.Sprintf(`
		kerberos = { principal = "etl@%s", keytab = "/no/such/etl.keytab" }
		spark = { conf = {
		  "spark.note.a_for_spark"        = "$${env:STAGE}"
		  "spark.note.awkward"            = %q
		  "spark.note.escaped"            = "a &amp; b"
		  "spark.note.for_oozie"          = "$${team} at $${user.name}"
		  "spark.note.with_under-score"   = "two  words "
		  "spark.driver.extraJavaOptions" = "-Dnote=\"a b\" -Dfolder=C:/x"
		} }
		oozie = { properties = { team = "R&D", note = %[2]q } }`, testenv.Realm, awkwardValue))
	action := prepareAction(t, oozie, rendered, inLauncher)
	if got := action.Properties["note"]; got != awkwardValue {
		t.Errorf("the job's property is %q, want %q", got, awkwardValue)
	}

	spark := lake.spark(t, action.Arguments, "HADOOP_TOKEN_FILE_LOCATION="+action.TokenFile)
	assertHasTheWords(t, spark, "lake.words")
	for statement, want := range map[string]string{
		"SET spark.note.a_for_spark":                                   "${env:STAGE}",
		"SET spark.note.awkward":                                       awkwardValue,
		"SET spark.note.escaped":                                       "a &amp; b",
		"SET spark.note.for_oozie":                                     "R&D at etl",
		"SET `spark.note.with_under-score`":                            "two  words ",
		"SELECT 1, reflect('java.lang.System', 'getProperty', 'note')": "a b",
	} {
		if got := spark.SQL(t, statement)[0][1]; got != want {
			t.Errorf("%s gives %q, want %q", statement, got, want)
		}
	}
}

// The connector's jar is not published, so this ends with Spark's arguments.
func assertConnectorOnYARN(t *testing.T, lake kerberosLake, oozie *testenv.Oozie) {
	const url = "jdbc:hive2://hs2.invalid:10001/default;transportMode=http;httpPath=cliservice;ssl=true;sslTrustStore=/etc/pki/a%20-%2Db.jks"
	rendered := renderClientConfig(t, fmt.Sprintf("uris = [%q]", lake.hive.NamedURI()), fmt.Sprintf(`
		kerberos = { service_principal = %q, protection = "privacy" }
		spark    = { files = ["file:///conf/a b.conf#a.conf"], conf = { "spark.archives" = "file:///env.zip#env" } }
		oozie = {
		  properties  = { certificates = "/etc/pki" }
		  hive_server = { host = "hs2.invalid", http_path = "cliservice", tls = true, truststore_path = "$${certificates}/a --b.jks", principal = "hive/_HOST@R" }
		}`, testenv.HivePrincipal))
	action := prepareAction(t, oozie, rendered, onYARN)
	if diff := cmp.Diff(map[string]string{"hive2.jdbc.url": url, "hive2.server.principal": "hive/_HOST@R"}, action.Credentials["hive2"]); diff != "" {
		t.Errorf("the credential for HiveServer2 (-want +got):\n%s", diff)
	}
	if !slices.Contains(valuesOf("--conf", action.Arguments), "spark.sql.hive.hiveserver2.jdbc.url="+url) {
		t.Errorf("the connector's URL is not among %q", action.Arguments)
	}
	shipped := strings.Split(strings.Join(slices.Concat(valuesOf("--files", action.Arguments), valuesOf("--archives", action.Arguments)), ","), ",")
	for _, file := range []string{"file:///conf/a b.conf#a.conf", "file:///env.zip#env"} {
		if !slices.Contains(shipped, file) {
			t.Errorf("%s is not among the shipped files %q", file, shipped)
		}
	}
}

// A refusal must have its cause: Oozie must really garble what the provider then renders.
func assertDrawnValuesArrive(t *testing.T, oozie *testenv.Oozie) {
	pieces := []string{
		"a", " ", "\t", `"`, `"`, "'", `\`, "-", "--", "=", "é", "😀", "&", "&amp;", "&#65;", "<", "<b/>", "<!-- c -->", "]]>", "$", "#{a}", "${team}",
	}
	random, refusals := rand.New(rand.NewPCG(1, 1)), 0
	const rounds = 200
	for round := range rounds {
		key, value := []string{"spark.note", "spark.executorEnv.A_NOTE"}[round%2], ""
		for range random.IntN(6) {
			value += pieces[random.IntN(len(pieces))]
		}
		rendered, problems := clientconfig.Client{
			Metastore: clientconfig.Metastore{Thrift: &clientconfig.Thrift{URIs: []string{"thrift://hms.invalid:9083"}}},
			Spark:     clientconfig.Spark{Conf: map[string]string{key: value}},
			Oozie:     &clientconfig.Oozie{Properties: map[string]string{"team": `R&D "1"`}},
		}.Render()
		arguments := prepareAction(t, oozie, renderedClient{OozieProperties: rendered.OozieJobProperties}, inLauncher).Arguments
		at := slices.Index(arguments, key+"="+strings.ReplaceAll(value, "${team}", `R&D "1"`))
		arrived, refused := at >= 0 && arguments[at+1] == "--conf", len(problems) > 0
		if arrived == refused {
			t.Errorf("%s=%q: arrived: %t, with the problems %v, in %q", key, value, arrived, problems, arguments)
		}
		if refused {
			refusals++
		}
	}
	t.Logf("%d of %d values were refused", refusals, rounds)
}
