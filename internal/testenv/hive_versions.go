package testenv

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
)

// A HiveVersion is a release of Hive that this package can start.
type HiveVersion string

// The releases under test.
const (
	Hive11 HiveVersion = "1.1.1"
	Hive12 HiveVersion = "1.2.2"
	Hive23 HiveVersion = "2.3.10"
	Hive31 HiveVersion = "3.1.3"
	Hive4  HiveVersion = "4.0.1"
	Hive41 HiveVersion = "4.1.0"
	Hive42 HiveVersion = "4.2.0"
)

// HiveVersions lists every release, oldest first.
var HiveVersions = []HiveVersion{Hive11, Hive12, Hive23, Hive31, Hive4, Hive41, Hive42}

type hiveRelease struct {
	// jarSets name folders in tools/jars, in the order of the class path. The release that ships with Spark has none.
	jarSets []string
	// java names the folder in .cache of a newer Java than the usual one.
	java       string
	properties map[string]string
	jvmFlags   []string
}

// standaloneProperties replace the defaults that name classes of Hive's query engine.
var standaloneProperties = map[string]string{
	"metastore.expression.proxy":    "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
	"metastore.task.threads.always": "org.apache.hadoop.hive.metastore.events.EventCleanerTask",
}

// asJava8 is for Hive 1, whose DataNucleus knows only the Java versions that begin with "1.".
var asJava8 = []string{"-Dloopback.java.version=1.8.0"}

var hiveReleases = map[HiveVersion]hiveRelease{
	Hive11: {jarSets: []string{"hive-1.1"}, jvmFlags: asJava8},
	Hive12: {jarSets: []string{"hive-1.2"}, jvmFlags: asJava8},
	// Spark leaves out BoneCP, the default pool.
	Hive23: {properties: map[string]string{"datanucleus.connectionPoolingType": "HikariCP"}},
	Hive31: {jarSets: []string{"hive-3.1"}, properties: standaloneProperties},
	Hive4:  {jarSets: []string{"hive-4"}, properties: standaloneProperties},
	Hive41: {jarSets: []string{"hive-4.1", "hive-4-libraries", "hive-4"}, properties: standaloneProperties},
	Hive42: {jarSets: []string{"hive-4.2", "hive-4-libraries", "hive-4"}, properties: standaloneProperties, java: "java-21"},
}

// Jars returns the class path of the release's metastore, downloading it once.
func (v HiveVersion) Jars(ctx context.Context) ([]string, error) {
	release, ok := hiveReleases[v]
	if !ok {
		return nil, fmt.Errorf("no Hive %q among %v", v, HiveVersions)
	}
	if len(release.jarSets) == 0 {
		return filepath.Glob(filepath.Join(SparkHome(), "jars", "*.jar"))
	}
	var jars []string
	for _, set := range release.jarSets {
		more, err := ResolveJars(ctx, set)
		if err != nil {
			return nil, err
		}
		if len(jars) > 0 {
			more = slices.DeleteFunc(more, func(jar string) bool { return replacedJar.MatchString(filepath.Base(jar)) })
		}
		jars = append(jars, more...)
	}
	return jars, nil
}

// replacedJar matches the jars of Hive 4.0 that later releases bring their own of.
var replacedJar = regexp.MustCompile(`^(hive-|datanucleus-.*-5\.|javax\.jdo-)`)

func (v HiveVersion) java() string {
	if folder := hiveReleases[v].java; folder != "" {
		return cachePath(folder, "bin", "java")
	}
	return Tool("java")
}
