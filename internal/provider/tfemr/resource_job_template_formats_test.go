package tfemr_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/testenv"
)

func TestAccSlowEMRSparkTableFormats(t *testing.T) {
	formats := map[string]struct{ parameter, want string }{
		"iceberg": {"table_type", "ICEBERG"},
		"delta":   {"spark.sql.sources.provider", "DELTA"},
	}
	for _, format := range slices.Sorted(maps.Keys(formats)) {
		t.Run(format, func(t *testing.T) {
			c := formats[format]
			a, _ := newEMRStandIn(t)
			hive, database := testenv.SharedHive(t, testenv.Hive23), "emr_"+format
			w := a.applyWithCatalog(t, hive, database, emrTripsTable(t.TempDir(), emrParquet), fmt.Sprintf(`
  metastore = { warehouse_dir = "file:%s", thrift = { uris = ["thrift://%s:%d"] } }
  %s = {}
  spark_conf = {
    # A schema that the metastore made for itself has no lock tables.
    "spark.hadoop.iceberg.engine.hive.lock-enabled" = "false"
    # Only for speed.
    "spark.databricks.delta.snapshotPartitions" = "1"
  }`, hive.Warehouse(), emrServerHost, hive.Port(), format))

			properties := a.sparkDefaults(t)
			if image := "local:///usr/share/aws/" + format + "/lib/"; !strings.HasPrefix(properties["spark.jars"], image) {
				t.Fatalf("spark.jars is %q, want the jars in %s", properties["spark.jars"], image)
			}
			properties["spark.jars"] = "local://" + strings.Join(testenv.Jars(t, format), ",local://")
			spark := startSparkWith(t, properties)

			spark.SQL(t, fmt.Sprintf("CREATE TABLE %s.fares (id int, fare double) USING %s", database, format))
			spark.SQL(t, "INSERT INTO "+database+".fares VALUES (1, 2.5), (2, 4.0)")
			spark.SQL(t, "UPDATE "+database+".fares SET fare = 3.5 WHERE id = 1")
			wantSparkRows(t, spark, "SELECT id, fare FROM "+database+".fares ORDER BY id", "[[1 3.5] [2 4.0]]")
			wantSparkRows(t, spark, "SELECT count(*) FROM "+database+".trips", "[[0]]") // The catalog still serves other tables.
			if format == "iceberg" {
				spark.SQL(t, "ALTER TABLE "+database+".fares ADD PARTITION FIELD id") // Only the extension parses this.
			}

			w.Write("fares.tf", fmt.Sprintf(`
data "metastore_table" "fares" {
  database = %q
  name     = "fares"
}
output "format" { value = upper(data.metastore_table.fares.parameters[%q]) }`, database, c.parameter))
			w.Succeeds("plan", fmt.Sprintf("format = %q", c.want))
		})
	}
}

func TestAccEMRFormatsAreImportedAndRespelled(t *testing.T) {
	t.Parallel()
	a, server := newEMRStandIn(t)
	config := a.Template("etl", emrSubmit+emrThrift+`iceberg = {}`) + a.Template("own", emrSubmit+`delta = { jars = [] }`)
	w := a.Workspace(t, config)
	w.Succeeds("apply -auto-approve", "2 added", "iceberg-spark3-runtime.jar", "io.delta.sql.DeltaSparkSessionExtension")

	for _, held := range a.held(t) {
		config += fmt.Sprintf("import {\n  to = metastore_emr_job_template.%s\n  id = %q\n}\n", strings.TrimPrefix(*held.Name, a.Prefix), *held.Id)
	}
	a.Workspace(t, config).Succeeds("plan", "2 to import, 0 to add, 0 to change, 0 to destroy")

	w.Write("main.tf", strings.Replace(config, "iceberg = {}", `iceberg = { catalog = "spark_catalog" }`, 1))
	w.Succeeds("plan", "No changes.")
	w.Write("main.tf", strings.Replace(config, "iceberg = {}", "iceberg = {}\ndelta = {}", 1))
	w.Fails("plan", "Two table formats", "Check: structure.")
	if calls := server.Calls("CreateJobTemplate"); calls != 2 {
		t.Errorf("%d creations, want 2", calls)
	}
}
