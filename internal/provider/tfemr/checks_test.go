package tfemr_test

import (
	"strings"
	"testing"

	"terraform-provider-metastore/internal/provider/providertest"
)

func TestAccEMRChecksCanBeMadeWarnings(t *testing.T) {
	t.Parallel()
	a, server := newEMRStandIn(t)
	config := func(lines string) string {
		return a.Template("etl", `spark_submit = { entry_point = "s3://code/etl.py", arguments = ["--next-token", "start"] }
  spark_conf = { "spark.kubernetes.namespace" = "jobs" }
  `+lines)
	}
	const both = `warn_only = ["literal_secret", "reserved_property"]`

	w := a.Workspace(t, config(`warn_only = ["literal_secret"]`))
	w.Fails("plan", `Check: reserved_property. If it is wrong here, add "reserved_property" to warn_only.`)
	w.Write("main.tf", config(`warn_only = ["literal_secrets"]`))
	w.Fails("validate", `no check is named "literal_secrets"`)

	w.Write("main.tf", config(`warn_only = terraform_data.names.output == "" ? [] : ["literal_secret", "reserved_property"]`)+
		`resource "terraform_data" "names" { input = "known at apply" }`)
	w.Succeeds("apply -auto-approve", "2 added", "Check: literal_secret, which is in warn_only.")
	providertest.WantNoDrift(w)

	w.Write("main.tf", config(`virtual_cluster_id = "gone"`+"\n"+strings.Replace(both, "]", `, "virtual_cluster"]`, 1)))
	w.Succeeds("apply -auto-approve", "0 added, 1 changed", "No such virtual cluster")

	// An import hides the supposed secret. The configuration that spells it out still fits the template.
	imported := a.Workspace(t, config(both))
	imported.Succeeds("import "+emrETL+" "+*a.held(t)[0].Id, "Secret in a job template")
	imported.Write("main.tf", strings.Replace(config(both), "start", "other", 1))
	imported.Succeeds("plan", "must be replaced")
	imported.Write("main.tf", config(both))
	imported.Succeeds("apply -auto-approve", "0 added, 1 changed, 0 destroyed")
	providertest.WantNoDrift(imported)
	if calls := server.Calls("CreateJobTemplate"); calls != 1 {
		t.Errorf("%d creations, want 1", calls)
	}
}

func TestAccEMRThirdLevelIsNotDroppedSilently(t *testing.T) {
	t.Parallel()
	a, _ := newEMRStandIn(t)
	const deep = `classifications = [{ classification = "spark-env", configurations = [
    { classification = "export", configurations = [{ classification = "deeper" }] },
  ] }]
  `
	w := a.Workspace(t, a.Template("etl", emrSubmit+deep))
	w.Fails("plan", "Classification too deep")
	w.Write("main.tf", a.Template("etl", emrSubmit+deep+`warn_only = ["classification"]`))
	w.Succeeds("apply -auto-approve", "1 added", "the job would run without this classification")
	providertest.WantNoDrift(w)
}

func TestAccEMRHeredocGoesOnOneLine(t *testing.T) {
	t.Parallel()
	a, _ := newEMRStandIn(t)
	config := a.Template("etl", `spark_submit = {
    entry_point = "s3://code/etl.jar"
    parameters  = <<-EOT
      --class a.B\
        --conf spark.hadoop.hive.metastore.uris=thrift://hms:9083
    EOT
  }
  spark_conf = { "spark.sql.warehouse.dir" = "s3://lake/warehouse" }`)
	w := a.Workspace(t, config)
	w.Succeeds("apply -auto-approve", "1 added")
	providertest.WantNoDrift(w)
	held := a.held(t)[0]
	const want = "--class a.B --conf spark.hadoop.hive.metastore.uris=thrift://hms:9083"
	if got := *held.JobTemplateData.JobDriver.SparkSubmitJobDriver.SparkSubmitParameters; got != want {
		t.Errorf("AWS holds %q, want %q", got, want)
	}

	imported := a.Workspace(t, config)
	imported.Succeeds("import "+emrETL+" "+*held.Id, "with --conf spark.hadoop.hive.metastore.uris in spark_submit", "and so replaces the template")
	if output := imported.Succeeds("plan", "No changes."); strings.Contains(output, "Warning:") {
		t.Error(output)
	}
}

func TestAccEMRSidecarPodSettings(t *testing.T) {
	t.Parallel()
	config := func(lines string) string {
		return `
data "metastore_sidecar_pod_template" "this" {
  image                        = "hive-metastore:3.1.3"
  driver_start_timeout_seconds = 600
  base                         = yamlencode({ spec = { dnsPolicy = "Default" } })
  security_context = {
    run_as_user = 1000, run_as_group = 0, run_as_non_root = true, allow_privilege_escalation = false
    drop_capabilities = ["ALL"], seccomp_profile = "RuntimeDefault"
  }
  ` + lines + `
}
locals { sidecar = yamldecode(nonsensitive(data.metastore_sidecar_pod_template.this.yaml)).spec.containers[1] }
output "result" { value = jsonencode([local.sidecar.command[5], local.sidecar.securityContext]) }`
	}
	w := providertest.NewWorkspace(t, providertest.Factories)
	w.Write("main.tf", config(""))
	w.Fails("plan", "sets spec.dnsPolicy", "Check: pod_field.")
	w.Write("main.tf", config(`warn_only = ["pod_field"]`))
	w.Succeeds("apply -auto-approve", "which is in warn_only")
	const want = `["600",{"allowPrivilegeEscalation":false,"capabilities":{"drop":["ALL"]},"runAsGroup":0,"runAsNonRoot":true,` +
		`"runAsUser":1000,"seccompProfile":{"type":"RuntimeDefault"}}]`
	if got := providertest.Result[string](w); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAccEMRHazardRefusesOnlyANewTemplate(t *testing.T) {
	t.Parallel()
	a, _ := newEMRStandIn(t)
	const stray = `spark_submit = { entry_point = "s3://code/etl.py", parameters = "--conf spark.app.name=two words" }` + "\n"
	w := a.Workspace(t, a.Template("etl", stray))
	w.Fails("plan", "Error: Stray word")
	w.Write("main.tf", a.Template("etl", stray+`warn_only = ["command_line"]`))
	w.Succeeds("apply -auto-approve", "1 added")
	w.Write("main.tf", a.Template("etl", stray))
	w.Succeeds("apply -auto-approve", "0 added, 1 changed")
	w.Succeeds("plan", "No changes.", "Warning: Stray word")
	w.Write("main.tf", a.Template("etl", strings.Replace(stray, "etl.py", "other.py", 1)))
	w.Fails("plan", "Error: Stray word")
}
