package testenv

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// SparkOptions describes a Spark session.
type SparkOptions struct {
	// Properties are passed with --conf, over the defaults.
	Properties map[string]string
	// Jars are added to the driver's class path.
	Jars []string
	// ConfDir is Spark's and Hadoop's configuration directory, with files such as hive-site.xml.
	ConfDir string
	// Env holds further variables, as NAME=value.
	Env []string
	// Args are further arguments for spark-submit.
	Args     []string
	JVMFlags []string
}

// Spark is a real Spark session, with Hive support, that runs one statement at a time.
type Spark struct {
	conversation
}

// StartSpark starts Spark. The first statement waits until it is ready, and reports a failed start.
func StartSpark(ctx context.Context, options SparkOptions) (_ *Spark, err error) {
	s := &Spark{}
	if s.dir, err = os.MkdirTemp("", "spark-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Stop()
			err = fmt.Errorf("starting Spark: %w", err)
		}
	}()

	cmd, err := s.command(ctx, "Statements", options)
	if err != nil {
		return nil, err
	}
	return s, s.start(cmd)
}

// NewSpark starts Spark for one test.
func NewSpark(t testing.TB, options SparkOptions) *Spark {
	t.Helper()
	return ForTest(t, func() (*Spark, error) { return StartSpark(t.Context(), options) })
}

// SharedSpark returns the test binary's Spark, which uses the shared Hive 2.3. It has Hive's JSON
// serde, and an Iceberg catalog named iceberg on the same metastore.
func SharedSpark(t testing.TB) *Spark {
	t.Helper()
	hive := SharedHive(t, Hive23)
	jars := slices.Concat(Jars(t, "hcatalog"), Jars(t, "iceberg"))
	return Shared(t, "Spark", func() (*Spark, error) {
		return StartSpark(t.Context(), SparkOptions{Jars: jars, Properties: SparkCatalogs(hive)})
	})
}

// SparkCatalogs returns the properties that put Spark's own catalog, and an Iceberg catalog named iceberg, on a metastore.
func SparkCatalogs(hive *Hive) map[string]string {
	return map[string]string{
		"spark.hadoop.hive.metastore.uris":        hive.URI(),
		"spark.sql.warehouse.dir":                 "file:" + hive.Warehouse(),
		"spark.sql.catalog.iceberg":               "org.apache.iceberg.spark.SparkCatalog",
		"spark.sql.catalog.iceberg.type":          "hive",
		"spark.sql.catalog.iceberg.cache-enabled": "false",
		// A schema that the metastore made for itself has no lock tables. Iceberg then uses compare-and-set.
		"spark.hadoop.iceberg.engine.hive.lock-enabled": "false",
	}
}

// Query runs one statement and returns its rows, each value as spark-sql prints it.
// If ctx ends first, Spark is killed.
func (s *Spark) Query(ctx context.Context, statement string) ([][]string, error) {
	return ask[[]string](ctx, &s.conversation, sparkRequest{Statement: statement})
}

// Rows is [Spark.Query] with values that can be compared with another engine's.
func (s *Spark) Rows(ctx context.Context, statement string) ([]Row, error) {
	return ask[Row](ctx, &s.conversation, sparkRequest{Statement: statement, Normalize: true})
}

// A sparkRequest is a line of input to Statements.java.
type sparkRequest struct {
	Statement string
	Normalize bool
}

// SQL is [Spark.Query] for a statement that must succeed.
func (s *Spark) SQL(t testing.TB, statement string) [][]string {
	t.Helper()
	rows, err := s.Query(t.Context(), statement)
	if err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
	return rows
}

func (s *Spark) command(ctx context.Context, class string, options SparkOptions) (*exec.Cmd, error) {
	driver, err := CompileJava(ctx, "Statements", statementsSource, filepath.Join(SparkHome(), "jars", "*"))
	if err != nil {
		return nil, err
	}
	logging := filepath.Join(s.dir, "log4j2.properties")
	if err := os.WriteFile(logging, []byte(log4j2Properties), 0o644); err != nil {
		return nil, err
	}
	flags := slices.Concat(quickJVMFlags, []string{"-Djava.io.tmpdir=" + s.dir, "-Dlog4j.configurationFile=" + logging}, options.JVMFlags)

	args := []string{"--class", class, "--driver-class-path", joinClassPath(append([]string{driver}, options.Jars...))}
	properties := s.defaultProperties()
	maps.Copy(properties, options.Properties)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		args = append(args, "--conf", name+"="+properties[name])
	}
	// spark-internal stands in for the application's jar when its class is already on the class path.
	args = slices.Concat(args, options.Args, []string{"spark-internal"})

	cmd := exec.CommandContext(context.WithoutCancel(ctx), filepath.Join(SparkHome(), "bin", "spark-submit"), args...)
	cmd.Dir = s.dir
	confDir := cmp.Or(options.ConfDir, s.dir)
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8", "JAVA_HOME=" + javaHome(), "SPARK_HOME=" + SparkHome(),
		"SPARK_CONF_DIR=" + confDir, "HADOOP_CONF_DIR=" + confDir, "SPARK_LOCAL_IP=127.0.0.1",
		"SPARK_SUBMIT_OPTS=" + strings.Join(flags, " "),
	}, options.Env...)
	return cmd, nil
}

func (s *Spark) defaultProperties() map[string]string {
	return map[string]string{
		"spark.master":                         "local[1]",
		"spark.driver.host":                    "127.0.0.1",
		"spark.driver.bindAddress":             "127.0.0.1",
		"spark.ui.enabled":                     "false",
		"spark.sql.shuffle.partitions":         "1",
		"spark.sql.codegen.wholeStage":         "false", // compiling costs more than it saves on a few rows
		"spark.hadoop.hive.exec.scratchdir":    "file:" + filepath.Join(s.dir, "scratch"),
		"spark.hadoop.hadoop.tmp.dir":          filepath.Join(s.dir, "hadoop"),
		"spark.sql.artifact.isolation.enabled": "false",
	}
}
