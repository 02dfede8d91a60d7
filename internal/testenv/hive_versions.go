package testenv

import (
	"context"
	"fmt"
	"path/filepath"
)

// A HiveVersion is a release of Hive that this package can start.
type HiveVersion string

// The releases under test.
const (
	Hive12 HiveVersion = "1.2.2"
	Hive23 HiveVersion = "2.3.10"
	Hive31 HiveVersion = "3.1.3"
	Hive4  HiveVersion = "4.0.1"
)

// HiveVersions lists every release, oldest first.
var HiveVersions = []HiveVersion{Hive12, Hive23, Hive31, Hive4}

type hiveRelease struct {
	// jarSet names a folder in tools/jars. It is empty for the release that ships with Spark.
	jarSet     string
	properties map[string]string
	jvmFlags   []string
}

// standaloneProperties replace the defaults that name classes of Hive's query engine.
var standaloneProperties = map[string]string{
	"metastore.expression.proxy":    "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
	"metastore.task.threads.always": "org.apache.hadoop.hive.metastore.events.EventCleanerTask",
}

var hiveReleases = map[HiveVersion]hiveRelease{
	// Its DataNucleus knows only the Java versions that begin with "1.".
	Hive12: {jarSet: "hive-1.2", jvmFlags: []string{"-Dloopback.java.version=1.8.0"}},
	// Spark leaves out BoneCP, the default pool.
	Hive23: {properties: map[string]string{"datanucleus.connectionPoolingType": "HikariCP"}},
	Hive31: {jarSet: "hive-3.1", properties: standaloneProperties},
	Hive4:  {jarSet: "hive-4", properties: standaloneProperties},
}

// Jars returns the class path of the release's metastore, downloading it once.
func (v HiveVersion) Jars(ctx context.Context) ([]string, error) {
	release, ok := hiveReleases[v]
	if !ok {
		return nil, fmt.Errorf("no Hive %q among %v", v, HiveVersions)
	}
	if release.jarSet == "" {
		return filepath.Glob(filepath.Join(SparkHome(), "jars", "*.jar"))
	}
	return ResolveJars(ctx, release.jarSet)
}
