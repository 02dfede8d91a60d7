package tfemr_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"terraform-provider-metastore/internal/emr"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

const (
	readTrips = "SELECT 'fares', sum(fare) FROM emr_pod.trips;"
	tripsRow  = "fares\t6.5\n"
	// keepRunning is a statement that outlasts the test.
	keepRunning = "SELECT java_method('java.lang.Thread', 'sleep', 3600000L);"

	// longerThanStale is longer than the 15 seconds after which the sidecar takes a heartbeat for stopped.
	longerThanStale = 18 * time.Second
)

// The ways in which an image's entry point runs the metastore's command.
const (
	inItsPlace = "exec %s"
	asItsChild = "%s & wait" // as in AWS's sample image
)

func TestAccSlowEMRSidecarEndsWithItsDriver(t *testing.T) {
	secret := newSidecarDatabase(t)

	t.Run("the driver succeeds", func(t *testing.T) {
		t.Parallel()
		job := newSidecarJob(t, secret, inItsPlace, "")
		driver := job.startDriver(job.properties, readTrips)
		sidecar := job.startSidecar()
		wantEnd(t, driver, 0, tripsRow)
		job.wantSidecarEnd(sidecar, "Spark has ended")
	})

	t.Run("the driver starts late and fails", func(t *testing.T) {
		t.Parallel()
		job := newSidecarJob(t, secret, asItsChild, "")
		sidecar := job.startSidecar()
		wantStillRunning(t, sidecar)
		driver := job.startDriver(job.properties, readTrips+"SELECT * FROM emr_pod.absent;")
		wantEnd(t, driver, 1, tripsRow, "TABLE_OR_VIEW_NOT_FOUND")
		job.wantSidecarEnd(sidecar, "Spark has ended")
	})

	t.Run("the driver runs long and is killed", func(t *testing.T) {
		t.Parallel()
		// The time to start in is no limit on the driver's life.
		job := newSidecarJob(t, secret, inItsPlace, "driver_start_timeout_seconds = 10")
		driver := job.startDriver(job.properties, readTrips+keepRunning)
		sidecar := job.startSidecar()
		err := sidecar.WaitForPort(t.Context(), job.port)
		if err := errors.Join(err, driver.WaitForLog(t.Context(), tripsRow)); err != nil {
			t.Fatal(err)
		}
		wantStillRunning(t, sidecar)
		driver.Kill()
		wantEnd(t, driver, -1)
		job.wantSidecarEnd(sidecar, "Spark has ended")
	})

	t.Run("the driver never starts", func(t *testing.T) {
		t.Parallel()
		job := newSidecarJob(t, secret, inItsPlace, "driver_start_timeout_seconds = 10")
		job.wantSidecarEnd(job.startSidecar(), "Spark never started")
	})
}

// newSidecarDatabase has the provider make a schema on PostgreSQL and a table in it, and leaves no metastore running.
// It returns the database's secret, as Secrets Manager has one for RDS.
func newSidecarDatabase(t *testing.T) map[string]string {
	t.Helper()
	server, location := testenv.SharedSQL(t, "postgres"), t.TempDir()
	database := server.NewDatabase(t)
	applySchemaForSpark(t, server, database, "3.1.0")
	hive := testenv.NewHive(t, testenv.HiveOptions{Version: testenv.Hive31, Database: server.JDBC(database)})
	defer hive.Kill()
	providertest.NewLab(t, hive).Workspace(
		`resource "metastore_database" "this" { name = "emr_pod" }`,
		emrTripsTable(location, "format = \"text\"\ncolumns = [{ name = \"fare\", type = \"double\" }]"),
	).Succeeds("apply -auto-approve", "2 added")
	if err := os.WriteFile(filepath.Join(location, "rows"), []byte("2.5\n4\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"host": "127.0.0.1", "port": strconv.Itoa(server.Port), "dbname": database, "username": server.User, "password": server.Password,
	}
}

// A sidecarJob is the pod template and the job template of one configuration.
type sidecarJob struct {
	localPod
	properties map[string]string
	port       int
	entryPoint string
}

// newSidecarJob applies a configuration whose pod template has the given lines too.
func newSidecarJob(t *testing.T, secret map[string]string, entryPoint, lines string) sidecarJob {
	t.Helper()
	image, port := newMetastoreImage(t, entryPoint)
	a, _ := newEMRStandIn(t)
	w := a.Workspace(t, fmt.Sprintf(`
data "metastore_sidecar_pod_template" "driver" {
  image    = "registry.internal/hive-metastore:3.1.3"
  database = { engine = "postgres", secret_name = "hive-db" }
  environment = {
    DB_URL      = "jdbc:postgresql://$(HIVE_DB_HOST):$(HIVE_DB_PORT)/$(HIVE_DB_NAME)"
    DB_PASSWORD = "$(HIVE_DB_PASS)"
  }
  %s
}
output "result" { value = nonsensitive(data.metastore_sidecar_pod_template.driver.yaml) }`, lines)+a.Template("etl", emrSubmit+fmt.Sprintf(`
  metastore = {
    warehouse_dir = "file:%s"
    sidecar       = { pod_template_file = "s3://code/driver.yaml", port = %d, startup_timeout_seconds = 600 }
  }`, t.TempDir(), port)))
	w.Succeeds("apply -auto-approve")
	pod := newLocalPod(t, providertest.Result[string](w), image, map[string]map[string]string{"hive-db": secret})
	return sidecarJob{localPod: pod, properties: a.sparkDefaults(t), port: port, entryPoint: entryPoint}
}

// newMetastoreImage stands in for an image of Hive 3.1, which knows its database only from the pod's variables.
func newMetastoreImage(t *testing.T, entryPoint string) (_ localImage, port int) {
	t.Helper()
	hive := testenv.ForTest(t, func() (*testenv.Hive, error) {
		return testenv.InstallHive(t.Context(), testenv.HiveOptions{Version: testenv.Hive31, Database: &testenv.JDBCDatabase{
			URL: "${env.DB_URL}", Driver: "${env.HIVE_DB_DRIVER}", User: "${env.HIVE_DB_USER}", Password: "${env.DB_PASSWORD}",
		}})
	})
	metastore := hive.Command(t.Context())
	var words []string
	for _, word := range metastore.Args {
		words = append(words, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
	}
	image := localImage{root: t.TempDir(), env: metastore.Env}
	script, shell := filepath.Join(image.root, emr.DefaultSidecarCommand), filepath.Join(image.root, "bin", "sh")
	err := errors.Join(
		os.MkdirAll(filepath.Dir(shell), 0o700), os.Symlink("/bin/sh", shell),
		os.MkdirAll(filepath.Dir(script), 0o700), os.WriteFile(script, fmt.Appendf(nil, "#!/bin/sh\n"+entryPoint+"\n", strings.Join(words, " ")), 0o700),
	)
	if err != nil {
		t.Fatal(err)
	}
	return image, hive.Port()
}

// wantSidecarEnd checks that the sidecar ends by itself with the status 0, which does not fail the pod.
func (j sidecarJob) wantSidecarEnd(sidecar localContainer, reason string) {
	j.t.Helper()
	status, leftOthers, err := sidecar.wait(j.t.Context())
	if err != nil {
		j.t.Fatal(err)
	}
	if status != 0 || !strings.Contains(sidecar.Log(), reason) {
		j.t.Errorf("the sidecar ended with %d, want 0 and %q:\n%s", status, reason, sidecar.Log())
	}
	// A child of the entry point gets no signal, and ends with the container.
	if leftOthers && j.entryPoint == inItsPlace {
		j.t.Errorf("the sidecar has not stopped its metastore:\n%s", sidecar.Log())
	}
}

func wantEnd(t *testing.T, driver *testenv.Process, wantStatus int, wanted ...string) {
	t.Helper()
	status, err := driver.Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if status != wantStatus {
		t.Fatalf("the driver ended with %d, want %d:\n%s", status, wantStatus, driver.Log())
	}
	for _, text := range wanted {
		if !strings.Contains(driver.Log(), text) {
			t.Errorf("the driver did not print %q:\n%s", text, driver.Log())
		}
	}
}

func wantStillRunning(t *testing.T, sidecar localContainer) {
	t.Helper()
	select {
	case <-sidecar.Exited():
		t.Fatalf("the sidecar has ended too soon:\n%s", sidecar.Log())
	case <-time.After(longerThanStale):
	}
}
