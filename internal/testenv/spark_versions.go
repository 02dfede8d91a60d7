package testenv

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Spark35 returns options for Spark 3.5, which EMR 7 runs, in place of the pinned Spark. It has Iceberg and the source avro.
func Spark35(ctx context.Context, options SparkOptions) (SparkOptions, error) {
	jars, err := ResolveJars(ctx, "spark-3.5")
	if err != nil {
		return options, err
	}
	home, err := cached("spark", "3.5", []byte(strings.Join(jars, "\n")), func(dir string) error { return linkSparkHome(dir, jars) })
	options.Env = slices.Concat(options.Env, spark35Env(home))
	return options, err
}

// linkSparkHome makes dir the home of another Spark. Spark's scripts run whichever jars lie beside them.
func linkSparkHome(dir string, jars []string) error {
	err := errors.Join(os.Symlink(filepath.Join(SparkHome(), "bin"), filepath.Join(dir, "bin")), os.Mkdir(filepath.Join(dir, "jars"), 0o755))
	for _, jar := range jars {
		err = errors.Join(err, os.Symlink(jar, filepath.Join(dir, "jars", filepath.Base(jar))))
	}
	return err
}

func spark35Env(home string) []string {
	return []string{"SPARK_HOME=" + home, "SPARK_SCALA_VERSION=2.12"}
}

// SharedSpark35 returns the test binary's Spark 3.5, which is set up as [SharedSpark] is.
func SharedSpark35(t testing.TB) *Spark {
	t.Helper()
	hive := SharedHive(t, Hive23)
	jars := Jars(t, "hcatalog")
	return Shared(t, "Spark 3.5", func() (*Spark, error) {
		options, err := Spark35(t.Context(), SparkOptions{Jars: jars, Properties: SparkCatalogs(hive)})
		if err != nil {
			return nil, err
		}
		return StartSpark(t.Context(), options)
	})
}

// WithHive4Client returns options for the pinned Spark with Hive 4.0's client, which a metastore from 4.0.1 on needs.
func WithHive4Client(ctx context.Context, options SparkOptions) (SparkOptions, error) {
	client, errClient := ResolveJars(ctx, "hive-4-client")
	server, errServer := ResolveJars(ctx, "hive-4")
	// Spark's own jars stand in for the libraries of a Hive installation.
	libraries, err := filepath.Glob(filepath.Join(SparkHome(), "jars", "*.jar"))
	libraries = slices.DeleteFunc(libraries, func(jar string) bool { return strings.HasPrefix(filepath.Base(jar), "hive-") })
	options.Properties = merged(options.Properties, map[string]string{
		"spark.sql.hive.metastore.version":   string(Hive4),
		"spark.sql.hive.metastore.jars":      "path",
		"spark.sql.hive.metastore.jars.path": "file://" + strings.Join(slices.Concat(client, server, libraries), ",file://"),
	})
	return options, errors.Join(errClient, errServer, err)
}
