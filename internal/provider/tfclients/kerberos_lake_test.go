package tfclients_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/testenv"
)

// A kerberosLake is a cluster with Kerberos whose own site file says nothing of the metastore, which demands privacy.
// So a job can reach the metastore only by what the provider renders.
type kerberosLake struct {
	kdc     *testenv.KDC
	hive    *testenv.Hive
	confDir string
}

func newKerberosLake(t *testing.T, metastoreCoreSite map[string]string) kerberosLake {
	t.Helper()
	kdc, confDir := testenv.SharedKDC(t), t.TempDir()
	if err := testenv.WriteSiteFile(filepath.Join(confDir, "core-site.xml"), map[string]string{
		"hadoop.security.authentication": "kerberos",
		// With Kerberos, Hadoop's input formats list no file without it.
		"yarn.resourcemanager.principal": "yarn/localhost@" + testenv.Realm,
	}); err != nil {
		t.Fatal(err)
	}
	return kerberosLake{kdc: kdc, confDir: confDir, hive: testenv.NewHive(t, kdc.Secure(testenv.HiveOptions{CoreSite: metastoreCoreSite}, "privacy"))}
}

// apply has Terraform make lake.words, which has rows, and the empty lake.copies. It returns the results of a data source with these arguments.
func (l kerberosLake) apply(t *testing.T, arguments string) renderedClient {
	t.Helper()
	user := l.kdc.NewUser(t, "terraform")
	return applyForResult[renderedClient](t, fmt.Sprintf(`
		provider "metastore" {
		  uris     = [%q]
		  kerberos = { service_principal = "hive/_HOST@%s", protection = "privacy", keytab = %q, config_file = %q }
		}
		resource "metastore_database" "lake" { name = "lake" }
		resource "metastore_table" "words" {
		  database = metastore_database.lake.name
		  name     = "words"
		  format   = "text"
		  location = %q
		  columns  = [{ name = "id", type = "int" }, { name = "word", type = "string" }]
		}
		resource "metastore_table" "copies" {
		  database       = metastore_database.lake.name
		  name           = "copies"
		  format         = "orc"
		  location       = %q
		  columns        = [{ name = "id", type = "int" }, { name = "word", type = "string" }]
		  partition_keys = [{ name = "source", type = "string" }]
		}
		%s
		output "result" {
		  value     = %s
		  sensitive = true
		}`, l.hive.NamedURI(), testenv.Realm, user.Keytab, l.kdc.ConfigPath(),
		clientConfDir(t, map[string]string{"rows": "1\x01hello\n2\x01café\n"}), t.TempDir(), clientConfigWith(arguments), clientConfigAddress))
}

// spark starts Spark 3.5 on the cluster.
func (l kerberosLake) spark(t *testing.T, args []string, env ...string) *testenv.Spark {
	t.Helper()
	options, err := testenv.Spark35(t.Context(), testenv.SparkOptions{
		ConfDir: l.confDir, JVMFlags: l.kdc.JVMFlags(), Args: args, Env: append(env, noTicketCache),
	})
	if err != nil {
		t.Fatal(err)
	}
	return testenv.NewSpark(t, options)
}

// noTicketCache hides the tickets of the user who runs the tests.
const noTicketCache = "KRB5CCNAME=FILE:/no/such/tickets"

func assertHasTheWords(t *testing.T, spark *testenv.Spark, from string) {
	t.Helper()
	got := spark.SQL(t, "SELECT id, word FROM "+from+" ORDER BY id")
	if diff := cmp.Diff([][]string{{"1", "hello"}, {"2", "café"}}, got); diff != "" {
		t.Errorf("the rows of %s (-want +got):\n%s", from, diff)
	}
}
