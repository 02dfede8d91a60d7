//go:build dist

package main

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/testenv"
)

// These tests read what `make dist` built. Six cross-compilations are too slow for `make test`, so only `make test-all` runs them.

func distName(t *testing.T, suffix string) string {
	return "terraform-provider-metastore_" + testenv.BuildSetting(t, "VERSION") + "_" + suffix
}

func readDist(t *testing.T, suffix string) []byte {
	content, err := os.ReadFile(filepath.Join("dist", distName(t, suffix)))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestAccDistHasTheRegistrysFiles(t *testing.T) {
	summed := []string{"manifest.json"}
	for system, extension := range map[string]string{"linux": "", "darwin": "", "windows": ".exe"} {
		for _, architecture := range []string{"amd64", "arm64"} {
			suffix := system + "_" + architecture + ".zip"
			summed = append(summed, suffix)
			archive, err := zip.OpenReader(filepath.Join("dist", distName(t, suffix)))
			if err != nil {
				t.Fatal(err)
			}
			program := "terraform-provider-metastore_v" + testenv.BuildSetting(t, "VERSION") + extension
			if !slices.ContainsFunc(archive.File, func(file *zip.File) bool { return file.Name == program }) {
				t.Errorf("%s does not hold %s", suffix, program)
			}
			archive.Close()
		}
	}

	sums := string(readDist(t, "SHA256SUMS"))
	for _, suffix := range summed {
		if line := fmt.Sprintf("%x  %s\n", sha256.Sum256(readDist(t, suffix)), distName(t, suffix)); !strings.Contains(sums, line) {
			t.Errorf("the checksums lack %s", line)
		}
	}
}

func TestAccDistArchiveInstalls(t *testing.T) {
	home, suffix := t.TempDir(), runtime.GOOS+"_"+runtime.GOARCH+".zip"
	mirror := filepath.Join(home, ".terraform.d", "plugins", testenv.BuildSetting(t, "ADDRESS"))
	if err := os.MkdirAll(mirror, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(mirror, distName(t, suffix)), readDist(t, suffix), 0o644); err != nil {
		t.Fatal(err)
	}
	wantBothProgramsToCreateATable(t, home, "unpacked")
}

func readProjectFile(t *testing.T, name string) string {
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestAccDistArchiveGivesTheCommandAsTheGuideSays(t *testing.T) {
	steps := regexp.MustCompile("(?s)```shell\n([^`]*unzip [^`]*)```").FindStringSubmatch(readProjectFile(t, "templates/guides/installing.md.tmpl"))
	if steps == nil {
		t.Fatal("the guide does not unzip an archive")
	}
	home := t.TempDir()
	install := exec.CommandContext(t.Context(), "sh", "-ec", strings.ReplaceAll(steps[1], "linux_amd64", runtime.GOOS+"_"+runtime.GOARCH))
	install.Env = append(os.Environ(), "HOME="+home)
	wantStatus(t, install, 0)
	wantTheCommand(t, filepath.Join(home, ".local", "bin", "metastore"))
}

// pre-commit clones the project's last commit and builds it, so this test does not see changes that are not committed.
func TestAccDistHookOfPreCommit(t *testing.T) {
	testenv.RequireAcceptance(t)
	lake, preCommit := t.TempDir(), filepath.Join(testenv.Root(), ".cache", "pre-commit", "bin", "pre-commit")
	output := func(program string, args ...string) string {
		return strings.TrimSpace(wantStatus(t, exec.CommandContext(t.Context(), program, args...), 0))
	}
	// It gives Go a GOPATH of its own, into which every module would otherwise be downloaded again.
	environment := append(os.Environ(), "PRE_COMMIT_HOME="+t.TempDir(), "GOMODCACHE="+output("go", "env", "GOMODCACHE"))
	inLake := func(program string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = lake, environment
		return cmd
	}
	commit := func(status int, parts ...string) {
		t.Helper()
		wantStatus(t, inLake("git", "add", "."), 0)
		wantStatus(t, inLake("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "Change the lake"), status, parts...)
	}
	config := readProjectFile(t, "examples/pull-request/pre-commit-config.yaml")
	config = regexp.MustCompile(`repo: .*`).ReplaceAllLiteralString(config, "repo: file://"+testenv.Root())
	config = regexp.MustCompile(`rev: .*`).ReplaceAllLiteralString(config, fmt.Sprintf("rev: %q", output("git", "rev-parse", "HEAD")))
	writeFile(t, lake, ".pre-commit-config.yaml", config)
	wantStatus(t, inLake("git", "init"), 0)
	wantStatus(t, inLake(preCommit, "install"), 0)

	writeFile(t, lake, "sql/1.sql", "CREATE EXTERNAL TABLE ${env}.t (a int) STORED AS ORC;")
	commit(0, "Passed")
	// A file is judged together with those that the commit leaves as they are.
	writeFile(t, lake, "sql/2.sql", "CREATE VIEW ${env}.v AS SELECT b FROM ${env}.t;")
	commit(1, "Failed", "sql/2.sql:1:32: error: ")
	writeFile(t, lake, "sql/2.sql", "ALTER TABLE ${env}.t ADD COLUMNS (b int);")
	commit(0, "Passed")
	wantStatus(t, inLake("git", "mv", "sql/1.sql", "1.txt"), 0)
	commit(1, "Failed", "sql/2.sql:1:")
}
