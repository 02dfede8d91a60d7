package testenv

import (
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

// systemTrustStore is where Debian keeps the machine's authorities for Java. The pinned JDK brings
// a list of its own, which lacks those of a company's proxy or mirror.
const systemTrustStore = "/etc/ssl/certs/java/cacerts"

// Jars is [ResolveJars] for a test. Among the sets are "jdbc", "iceberg" and "hcatalog".
func Jars(t testing.TB, set string) []string {
	t.Helper()
	RequireAcceptance(t)
	jars, err := ResolveJars(t.Context(), set)
	if err != nil {
		t.Fatal(err)
	}
	return jars
}

// ResolveJars returns the jars that tools/jars/<set>/pom.xml depends on, downloading them once.
func ResolveJars(ctx context.Context, set string) ([]string, error) {
	dir, err := jarsDir(set)
	if err == nil && !exists(dir) {
		err = FetchJars(ctx, set)
	}
	if err != nil {
		return nil, err
	}
	return filepath.Glob(filepath.Join(dir, "*.jar"))
}

func jarsDir(set string) (string, error) {
	pom, err := os.ReadFile(filepath.Join(Root(), "tools", "jars", set, "pom.xml"))
	return cachedDir("jars", set, pom), err
}

// FetchJars downloads those of the sets that are not in the cache, in one run of Maven.
func FetchJars(ctx context.Context, sets ...string) error {
	lock, err := lockCache("jars")
	if err != nil {
		return err
	}
	defer lock.Close()
	missing := map[string]string{}
	for _, set := range sets {
		dir, err := jarsDir(set)
		if err != nil {
			return err
		}
		if !exists(dir) {
			missing[set] = dir
		}
	}
	if len(missing) == 0 {
		return nil
	}

	partial, err := os.MkdirTemp(cachePath("jars"), "partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	if err := Run(copyDependencies(ctx, slices.Sorted(maps.Keys(missing)), partial)); err != nil {
		return fmt.Errorf("downloading jars: %w", err)
	}
	for set, dir := range missing {
		if err := os.Rename(filepath.Join(partial, set), dir); err != nil {
			return err
		}
	}
	return nil
}

// copyDependencies returns the command that puts each set's jars into a folder of the set's name in dir.
func copyDependencies(ctx context.Context, sets []string, dir string) *exec.Cmd {
	maven := exec.CommandContext(ctx, Tool("mvn"), "--batch-mode", "--quiet",
		"--file", filepath.Join(Root(), "tools", "jars", "pom.xml"), "--projects", strings.Join(sets, ","),
		"org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies",
		"-DincludeScope=runtime", "-DoutputDirectory="+filepath.Join(dir, "${project.artifactId}"),
		"-Dmaven.repo.local="+cachePath("maven"),
		"-Daether.dependencyCollector.impl=bf", // It asks for several POMs at once.
	)
	// Not quickJVMFlags: only the optimising compiler uses the processor's instructions for TLS and checksums.
	options := "-XX:+UseSerialGC -Xms512m"
	if exists(systemTrustStore) {
		options += " -Djavax.net.ssl.trustStore=" + systemTrustStore
	}
	maven.Env = append(os.Environ(), "JAVA_HOME="+javaHome(), "MAVEN_OPTS="+options+" "+os.Getenv("MAVEN_OPTS"))
	return maven
}
