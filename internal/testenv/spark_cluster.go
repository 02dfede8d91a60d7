package testenv

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// RunOnSpark35Cluster submits a class from [CompileJava] to Spark 3.5, and waits for its end. The executor has a JVM of its own, so
// as on a real cluster it does not share the driver's Kerberos login. The options' JVMFlags and Env hold for both, as a node's own set-up would.
func RunOnSpark35Cluster(t testing.TB, classes, class string, options SparkOptions, arguments ...string) {
	t.Helper()
	// The executor works in a folder of Spark's home, so that cannot be the shared one.
	s := &Spark{conversation{dir: t.TempDir()}}
	if err := linkSparkHome(s.dir, Jars(t, "spark-3.5")); err != nil {
		t.Fatal(err)
	}
	options.Properties = merged(options.Properties, map[string]string{"spark.master": "local-cluster[1,1,1024]", "spark.task.maxFailures": "1"})
	options.Env = slices.Concat(options.Env, spark35Env(s.dir),
		[]string{"JAVA_TOOL_OPTIONS=" + strings.Join(append([]string{"-XX:TieredStopAtLevel=1", "-Xverify:none"}, options.JVMFlags...), " ")})
	cmd, err := s.command(t.Context(), class, options)
	if err != nil {
		t.Fatal(err)
	}
	cmd.Args = slices.Concat(cmd.Args[:len(cmd.Args)-1], []string{packJar(t, classes)}, arguments)
	if s.process, err = StartProcess(cmd, filepath.Join(s.dir, "driver.log")); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), startTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, s.process.Kill)()
	<-s.process.exited
	if !cmd.ProcessState.Success() {
		t.Fatalf("%s ended with %s:\n%s", class, cmd.ProcessState, s.process.Log())
	}
}

func packJar(t testing.TB, classes string) string {
	t.Helper()
	var content bytes.Buffer
	jar, path := zip.NewWriter(&content), filepath.Join(t.TempDir(), "application.jar")
	if err := errors.Join(jar.AddFS(os.DirFS(classes)), jar.Close(), os.WriteFile(path, content.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}
