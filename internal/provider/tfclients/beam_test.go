package tfclients_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"terraform-provider-metastore/internal/testenv"
)

//go:embed testdata/BeamCopy.java
var beamCopySource []byte

func TestAccSlowClientConfigBeamOnSparkWithKerberos(t *testing.T) {
	lake := newKerberosLake(t, nil)
	user := lake.kdc.NewUser(t, "beam")
	keytabCopy := filepath.Join(t.TempDir(), "executors.keytab")
	if err := os.Link(user.Keytab, keytabCopy); err != nil {
		t.Fatal(err)
	}
	jars := slices.Concat(testenv.Jars(t, "hcatalog"), testenv.Jars(t, "beam"), testenv.Jars(t, "beam-spark"))
	jarList, err := json.Marshal(jars)
	if err != nil {
		t.Fatal(err)
	}
	rendered := lake.apply(t, fmt.Sprintf(`
		kerberos = { principal = %q, keytab = %q }
		beam     = { keytab_copy = %q, jars = %s }`, user.Principal, user.Keytab, keytabCopy, jarList))

	pipeline, err := testenv.CompileJava(t.Context(), "BeamCopy", beamCopySource, slices.Concat(jars, testenv.Jars(t, "spark-3.5"))...)
	if err != nil {
		t.Fatal(err)
	}
	var properties []string
	for key, value := range rendered.BeamProperties {
		properties = append(properties, key+"="+value)
	}
	testenv.RunOnSpark35Cluster(t, pipeline, "BeamCopy", testenv.SparkOptions{
		Args: rendered.BeamSubmitArgs,
		// What every node of a cluster with Kerberos has.
		ConfDir:  lake.confDir,
		JVMFlags: lake.kdc.JVMFlags(),
		Env:      []string{"KRB5_CONFIG=" + lake.kdc.ConfigPath(), noTicketCache},
	}, properties...)

	assertHasTheWords(t, lake.spark(t, rendered.SubmitArgs), "lake.copies WHERE source = 'beam'")
}
