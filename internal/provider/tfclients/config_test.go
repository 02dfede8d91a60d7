package tfclients_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"terraform-provider-metastore/internal/provider/providertest"
)

const clientConfigAddress = "data.metastore_client_config.test"

func applyForResult[T any](t *testing.T, config string) T {
	t.Helper()
	w := providertest.NewWorkspace(t, providertest.Factories)
	w.Write("main.tf", config)
	w.Succeeds("apply -auto-approve")
	return providertest.Result[T](w)
}

func clientConfigWith(arguments string) string {
	return `data "metastore_client_config" "test" {` + "\n" + arguments + "\n}\n"
}

func clientResultIs(check knownvalue.Check, attribute string, keys ...string) statecheck.StateCheck {
	at := tfjsonpath.New(attribute)
	for _, key := range keys {
		at = at.AtMapKey(key)
	}
	return statecheck.ExpectKnownValue(clientConfigAddress, at, check)
}

func clientTextHas(text string) knownvalue.Check {
	return knownvalue.StringRegexp(regexp.MustCompile(regexp.QuoteMeta(text)))
}

// wrappedMessage matches a message wherever Terraform breaks its lines.
func wrappedMessage(text string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(text), " ", `\s+`))
}

func TestAccClientConfigEveryEngine(t *testing.T) {
	const config = `
		provider "metastore" {
		  uris     = ["thrift://hms-a.invalid:9083", "thrift://hms-b.invalid:9083"]
		  kerberos = { service_principal = "hive/_HOST@R", protection = "integrity" }
		  tls      = {}
		}
		resource "terraform_data" "late" { input = "hs2" }
		data "metastore_client_config" "test" {
		  metastore       = { warehouse_dir = "hdfs://lake/warehouse" }
		  kerberos        = { principal = "etl@R", keytab = "/keys/etl.keytab" }
		  tls             = { truststore_path = "/trust.p12", truststore_type = "PKCS12" }
		  hdfs            = { nameservices = { lake = ["nn-a:8020", "nn-b:8020"] }, service_principal = "hdfs/_HOST@R" }
		  hive_properties = { "hive.metastore.client.socket.timeout" = "1800" }
		  spark           = { version = "3.5.1", metastore_version = "3.1.3", metastore_jars = "maven", files = ["a b.xml"] }
		  beam            = { keytab_copy = "hdfs://lake/copy.keytab" }
		  oozie           = { hive_server = { host = terraform_data.late.output, port = 1234, tls = true, principal = "hs2/_HOST@R" } }
		  trino           = { impersonation = true }
		  flink           = { hive_conf_dir = "/conf", catalog_name = "lake" }
		}`
	resource.ParallelTest(t, resource.TestCase{
		ProtoV6ProviderFactories: providertest.Factories,
		Steps: []resource.TestStep{{
			Config: config,
			ConfigStateChecks: []statecheck.StateCheck{
				clientResultIs(clientTextHas("<value>thrift://hms-a.invalid:9083,thrift://hms-b.invalid:9083</value>"), "hive_site_xml"),
				clientResultIs(clientTextHas("<value>privacy,integrity</value>"), "core_site_xml"),
				clientResultIs(clientTextHas("<value>hdfs/_HOST@R</value>"), "hdfs_site_xml"),
				clientResultIs(knownvalue.StringExact("PKCS12"), "spark_properties", "spark.hadoop.hive.metastore.truststore.type"),
				clientResultIs(clientTextHas("spark.sql.hive.metastore.version=3.1.3\n"), "spark_defaults_conf"),
				clientResultIs(clientTextHas("--files 'a b.xml'"), "spark_submit_shell"),
				clientResultIs(knownvalue.StringExact("1800"), "beam_properties", "hive.metastore.client.socket.timeout"),
				clientResultIs(knownvalue.ListPartial(map[int]knownvalue.Check{9: knownvalue.StringExact("a b.xml,hdfs://lake/copy.keytab")}),
					"beam_spark_submit_args"),
				clientResultIs(clientTextHas("JDBC_URL=jdbc:hive2://hs2:1234/default;ssl=true\n"), "oozie_job_properties"),
				clientResultIs(clientTextHas(`type="hive2"`), "oozie_credentials_xml"),
				clientResultIs(knownvalue.StringExact("hcat,hive2"), "oozie_cred"),
				clientResultIs(knownvalue.StringExact("hive/_HOST@R"), "trino_properties", "hive.metastore.service.principal"),
				clientResultIs(clientTextHas("impersonation.enabled=true"), "trino_catalog_file"),
				clientResultIs(knownvalue.StringExact("/conf"), "flink_catalog_options", "hive-conf-dir"),
				clientResultIs(clientTextHas("CREATE CATALOG `lake`"), "flink_catalog_sql"),
				clientResultIs(knownvalue.StringExact("etl@R"), "flink_properties", "security.kerberos.login.principal"),
				clientResultIs(knownvalue.Null(), "serverless_spark_config"),
			},
		}},
	})
}

func TestAccClientConfigRefusals(t *testing.T) {
	const late, thrift = `resource "terraform_data" "late" {}` + "\n", `metastore = { thrift = { uris = ["thrift://hms:9083"] } }` + "\n"
	var steps []resource.TestStep
	for _, c := range []struct{ config, want string }{
		{clientConfigWith(""), "the provider's own connection cannot stand in: no metastore is configured"},
		{clientConfigWith(thrift + `secrets = { database_password = "x" }`), `An argument named "secrets" is not expected`},
		{clientConfigWith(thrift + `hive_properties = { "javax.jdo.option.ConnectionPassword" = "x" }`), "Use the ephemeral resource"},
		{clientConfigWith(thrift + `beam = { keytab_copy = "https://etl:x@repo/k" }`), "beam.keytab_copy holds a secret"},
		{clientConfigWith(thrift + `trino = { username = "CHANGEME" }`), "trino.username still holds CHANGEME"},
		{clientConfigWith(thrift + `spark = { files = [null] }`), "spark.files[0] is null"},
		// Found in the plan, although the data source itself could be read only during the apply.
		{late + clientConfigWith(`spark = { conf = { "hive.metastore.uris" = terraform_data.late.id } }`), "Spark would drop this setting"},
		{`ephemeral "metastore_client_config" "test" {` + "\n" + thrift + `secrets = { database_password = "x" }` + "\n}", "Unused secret"},
	} {
		steps = append(steps, resource.TestStep{Config: c.config, PlanOnly: true, ExpectError: wrappedMessage(c.want)})
	}
	resource.ParallelTest(t, resource.TestCase{ProtoV6ProviderFactories: providertest.Factories, Steps: steps})
}

func TestAccClientConfigKeepsSecretsOutOfState(t *testing.T) {
	t.Parallel()
	example, err := os.ReadFile("../../../examples/ephemeral-resources/metastore_client_config/ephemeral-resource.tf")
	if err != nil {
		t.Fatal(err)
	}
	w := providertest.NewWorkspace(t, providertest.Factories)
	w.Write("main.tf", string(example))
	w.Write("terraform.tfvars", `
		database_password = "hunter2&"
		store_keys        = { access_key = "hunter3", secret_key = "hunter4" }`)
	shown := w.Succeeds("apply -auto-approve") + w.Read("terraform.tfstate")
	if strings.Contains(shown, "hunter") {
		t.Errorf("a secret is in the output or the state:\n%s", shown)
	}

	var config map[string]string
	if err := json.Unmarshal([]byte(w.Read("default-config.json")), &config); err != nil {
		t.Fatal(err)
	}
	if config["spark.hadoop.javax.jdo.option.ConnectionPassword"] != "hunter2&" || config["spark.hadoop.fs.cos.main.secret.key"] != "hunter4" {
		t.Errorf("the provisioner did not get the secrets: %v", config)
	}
}

func TestAccClientConfigRefusesALateSecret(t *testing.T) {
	resource.ParallelTest(t, resource.TestCase{
		ProtoV6ProviderFactories: providertest.Factories,
		Steps: []resource.TestStep{{
			Config: `resource "terraform_data" "late" {}` + "\n" + clientConfigWith(`
				metastore = { glue = {} }
				spark     = { conf = { "spark.driver.extraJavaOptions" = "-Dapi.token=${terraform_data.late.id}" } }`),
			ExpectError: wrappedMessage("which a data source would write to the state"),
		}},
	})
}

func TestAccParseSiteFunctions(t *testing.T) {
	const xml = `<configuration><property name="a" value="1"/><property name="b" value=" $${a}&amp; "/></configuration>`
	want := knownvalue.MapExact(map[string]knownvalue.Check{"a": knownvalue.StringExact("1"), "b": knownvalue.StringExact("1&")})
	resource.ParallelTest(t, resource.TestCase{
		ProtoV6ProviderFactories: providertest.Factories,
		Steps: []resource.TestStep{
			{
				Config:      `output "xml" { value = provider::metastore::parse_site_xml("<configuration>\n<property>") }`,
				ExpectError: wrappedMessage("line 2: the XML ends before its elements are closed"),
			},
			{
				Config:      `output "properties" { value = provider::metastore::parse_properties("a=$${b}\nb=$${a}") }`,
				ExpectError: wrappedMessage("limit of 20 substitutions"),
			},
			{
				Config: fmt.Sprintf(`
					output "xml" { value = provider::metastore::parse_site_xml(%q) }
					output "properties" { value = provider::metastore::parse_properties("a: 1\r\nb=$${a}& ") }`, "\ufeff"+xml),
				ConfigStateChecks: []statecheck.StateCheck{
					statecheck.ExpectKnownOutputValue("xml", want),
					statecheck.ExpectKnownOutputValue("properties", want),
				},
			},
		},
	})
}

func TestAccClientConfigChecksCanBeMadeWarnings(t *testing.T) {
	t.Parallel()
	const arguments = `
  metastore = { warehouse_dir = "hdfs://nn:8020/changeme", thrift = { uris = ["thrift://hms:9083"] } }
  spark     = { version = "3.5", metastore_version = "4.0.1", metastore_jars = "maven" }
  trino     = {}
`
	w := providertest.NewWorkspace(t, providertest.Factories)
	w.Write("main.tf", clientConfigWith(arguments+`warn_only = ["example_leftover"]`))
	w.Fails("plan", `add "client_version" to warn_only`)

	config := clientConfigWith(arguments + `warn_only = ["example_leftover", "client_version"]`)
	w.Write("main.tf", config+strings.Replace(config, "data", "ephemeral", 1)+
		`output "hadoop" { value = nonsensitive(`+clientConfigAddress+`.trino_properties["fs.hadoop.enabled"]) }`)
	w.Succeeds("plan", `hadoop = "true"`, "Check: example_leftover, which is in warn_only.", "Check: client_version, which is in warn_only.")
}
