package tfclients_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

// renderedClient is what the engines under test take from metastore_client_config.
type renderedClient struct {
	HiveSite   string            `json:"hive_site_xml"`
	CoreSite   string            `json:"core_site_xml"`
	HDFSSite   string            `json:"hdfs_site_xml"`
	Defaults   string            `json:"spark_defaults_conf"`
	SubmitArgs []string          `json:"spark_submit_args"`
	Serverless map[string]string `json:"serverless_spark_config"`

	BeamProperties map[string]string `json:"beam_properties"`
	BeamSubmitArgs []string          `json:"beam_spark_submit_args"`

	OozieProperties  string `json:"oozie_job_properties"`
	OozieCredentials string `json:"oozie_credentials_xml"`
	OozieCred        string `json:"oozie_cred"`
}

func renderClientConfig(t *testing.T, providerArguments, arguments string) renderedClient {
	t.Helper()
	return applyForResult[renderedClient](t, `provider "metastore" {`+"\n"+providerArguments+"\n}\n"+
		clientConfigWith(arguments)+"output \"result\" {\n  value     = "+clientConfigAddress+"\n  sensitive = true\n}")
}

func clientConfDir(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// assertSparkUses tells the real metastore from the local one that Spark silently falls back to.
func assertSparkUses(t *testing.T, spark *testenv.Spark, hive *testenv.Hive) {
	t.Helper()
	if got := fmt.Sprint(spark.SQL(t, "DESCRIBE DATABASE default")); !strings.Contains(got, hive.Warehouse()) {
		t.Errorf("the default database is not in %s: %s", hive.Warehouse(), got)
	}
}

// awkwardValue needs escaping in XML and in properties.
const awkwardValue = `a <1> & "c" \ #é=😀`

func assertSparkHolds(t *testing.T, spark *testenv.Spark, key string) {
	t.Helper()
	if got := spark.SQL(t, "SET "+key)[0][1]; got != awkwardValue {
		t.Errorf("%s = %q, want %q", key, got, awkwardValue)
	}
}

// listenAsNameNode reports whether a client has opened Hadoop's RPC on the address. It answers nothing.
func listenAsNameNode(t *testing.T) (string, *atomic.Bool) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	called := new(atomic.Bool)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			if greeting, _ := io.ReadAll(io.LimitReader(conn, 4)); string(greeting) == "hrpc" {
				called.Store(true)
			}
			conn.Close()
		}
	}()
	return listener.Addr().String(), called
}

func TestAccClientConfigSparkReadsTheSiteFiles(t *testing.T) {
	hive := testenv.SharedHive(t, testenv.Hive23)
	first, firstCalled := listenAsNameNode(t)
	second, secondCalled := listenAsNameNode(t)
	rendered := renderClientConfig(t, fmt.Sprintf("uris = [%q]", hive.URI()), fmt.Sprintf(`
		hdfs = { nameservices = { lake = [%q, %q] } }
		hive_properties = {
		  "site.note"                        = %q
		  "dfs.client.failover.max.attempts" = "2"
		}`, first, second, awkwardValue))
	spark := testenv.NewSpark(t, testenv.SparkOptions{
		ConfDir: clientConfDir(t, map[string]string{"hive-site.xml": rendered.HiveSite, "hdfs-site.xml": rendered.HDFSSite}),
	})
	assertSparkUses(t, spark, hive)
	assertSparkHolds(t, spark, "site.note")

	_, err := spark.Query(t.Context(), "SELECT * FROM text.`hdfs://lake/file`")
	if !firstCalled.Load() || !secondCalled.Load() {
		t.Errorf("Hadoop called the first name node: %t, and the second: %t; %v", firstCalled.Load(), secondCalled.Load(), err)
	}
}

func TestAccSlowClientConfigSparkWithKerberos(t *testing.T) {
	kdc, hive := testenv.SharedKDC(t), testenv.SharedKerberosHive(t)
	user := kdc.NewUser(t, "spark")
	rendered := renderClientConfig(t,
		fmt.Sprintf("uris = [%q]\n"+`kerberos = { service_principal = "hive/_HOST@%s", protection = "privacy" }`, hive.NamedURI(), testenv.Realm),
		fmt.Sprintf(`kerberos = { principal = %q, keytab = %q }`, user.Principal, user.Keytab))

	t.Run("site files and a ticket cache", func(t *testing.T) {
		assertSparkUses(t, testenv.NewSpark(t, testenv.SparkOptions{
			ConfDir:  clientConfDir(t, map[string]string{"hive-site.xml": rendered.HiveSite, "core-site.xml": rendered.CoreSite}),
			JVMFlags: kdc.JVMFlags(),
			Env:      []string{"KRB5CCNAME=FILE:" + user.TicketCache},
		}), hive)
	})
	t.Run("spark-submit's arguments and a keytab", func(t *testing.T) {
		assertSparkUses(t, testenv.NewSpark(t, testenv.SparkOptions{
			// Hadoop decides on Kerberos before it sees Spark's settings, so they cannot replace this file.
			ConfDir:  clientConfDir(t, map[string]string{"core-site.xml": rendered.CoreSite}),
			Args:     rendered.SubmitArgs,
			JVMFlags: kdc.JVMFlags(),
		}), hive)
	})
}

func TestAccSlowClientConfigSparkStraightToPostgreSQL(t *testing.T) {
	server := testenv.SharedSQL(t, "postgres")
	database := server.NewDatabase(t)
	w := providertest.NewWorkspace(t, providertest.Factories)
	w.Write("main.tf", fmt.Sprintf(`
		ephemeral "metastore_client_config" "test" {
		  metastore = {
		    warehouse_dir = %q
		    jdbc          = { engine = "postgres", host = "127.0.0.1", port = %d, database = %q, username = %q }
		  }
		  spark            = { conf = { "spark.note" = %q } }
		  serverless_spark = {}
		  secrets          = { database_password = %q }
		}
		resource "terraform_data" "save" {
		  provisioner "local-exec" {
		    command     = "printenv RENDERED > rendered.json"
		    environment = { RENDERED = jsonencode(ephemeral.metastore_client_config.test) }
		  }
		}`, t.TempDir(), server.Port, database, server.User, awkwardValue, server.Password))
	w.Succeeds("apply -auto-approve")
	var rendered renderedClient
	if err := json.Unmarshal([]byte(w.Read("rendered.json")), &rendered); err != nil {
		t.Fatal(err)
	}

	delete(rendered.Serverless, "spark.note") // so that Spark can have it only from the file
	spark := testenv.NewSpark(t, testenv.SparkOptions{
		Properties: rendered.Serverless,
		ConfDir:    clientConfDir(t, map[string]string{"spark-defaults.conf": rendered.Defaults}),
		Jars:       testenv.Jars(t, "jdbc"),
	})
	spark.SQL(t, "CREATE DATABASE made_by_spark")
	assertSparkHolds(t, spark, "spark.note")

	db, err := server.Open(database)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var count int
	if err := db.QueryRowContext(t.Context(), `SELECT count(*) FROM "DBS" WHERE "NAME" = 'made_by_spark'`).Scan(&count); err != nil || count != 1 {
		t.Errorf("PostgreSQL holds the database %d times: %v", count, err)
	}
}

//go:embed testdata/BeamRead.java
var beamReadSource []byte

func TestAccSlowClientConfigBeamReadsATable(t *testing.T) {
	hive := testenv.SharedHive(t, testenv.Hive23)
	properties := applyForResult[map[string]string](t, fmt.Sprintf(`
		provider "metastore" { uris = [%q] }
		resource "metastore_database" "test" { name = "client_beam" }
		resource "metastore_table" "test" {
		  database = metastore_database.test.name
		  name     = "words"
		  format   = "text"
		  location = %q
		  columns  = [{ name = "word", type = "string" }]
		}
		data "metastore_client_config" "test" { beam = {} }
		output "result" { value = nonsensitive(data.metastore_client_config.test.beam_properties) }`,
		hive.URI(), clientConfDir(t, map[string]string{"rows": "hello\nbeam\n"})))
	if got := readWithBeam(t, properties, "client_beam", "words"); !slices.Equal(got, []string{"beam", "hello"}) {
		t.Errorf("Beam read %q", got)
	}
}

func readWithBeam(t *testing.T, properties map[string]string, database, table string) []string {
	t.Helper()
	classPath := slices.Concat([]string{filepath.Join(testenv.SparkHome(), "jars", "*")}, testenv.Jars(t, "hcatalog"), testenv.Jars(t, "beam"))
	classes, err := testenv.CompileJava(t.Context(), "BeamRead", beamReadSource, classPath...)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	rows := filepath.Join(dir, "rows")
	args := []string{
		"-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + dir, "--add-opens=java.base/java.net=ALL-UNNAMED",
		"-classpath", strings.Join(append(classPath, classes), string(os.PathListSeparator)), "BeamRead", database, table, rows,
	}
	for key, value := range properties {
		args = append(args, key+"="+value)
	}
	beam := exec.CommandContext(t.Context(), testenv.Tool("java"), args...)
	beam.Dir = dir
	if err := testenv.Run(beam); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(rows)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Sorted(strings.FieldsSeq(string(content)))
}
