package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// ApacheScripts returns the folder of the SQL scripts for an engine that Hive 4 ships for its
// schematool, downloading them once.
func ApacheScripts(t testing.TB, engine string) string {
	t.Helper()
	Jars(t, "hive-scripts") // leaves the distribution in Maven's repository
	const artifact = "hive-standalone-metastore-server"
	archive := cachePath("maven", "org", "apache", "hive", artifact, string(Hive4), artifact+"-"+string(Hive4)+"-bin.tar.gz")
	dir, err := cached("scripts", "hive", []byte(Hive4), func(dir string) error {
		if err := Run(exec.CommandContext(t.Context(), "tar", "-xzf", archive, "-C", dir, "--strip-components=1")); err != nil {
			return err
		}
		return os.RemoveAll(filepath.Join(dir, "lib"))
	})
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "scripts", "metastore", "upgrade", engine)
}
