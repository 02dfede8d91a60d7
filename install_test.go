package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.Main(m)
}

func TestAccMakeInstall(t *testing.T) {
	testenv.RequireAcceptance(t)
	home := t.TempDir()
	// HOME stays as it is, since Go keeps its caches there.
	install := exec.CommandContext(t.Context(), "make", "install", "PLUGINS="+filepath.Join(home, ".terraform.d", "plugins"), "BINDIR="+filepath.Join(home, "bin"))
	if err := testenv.Run(install); err != nil {
		t.Fatal(err)
	}
	wantTheCommand(t, filepath.Join(home, "bin", "metastore"))
	wantBothProgramsToCreateATable(t, home, "installed")
	for _, program := range []string{"terraform", "tofu"} {
		wantOnlyValidateToCheckSQLFilesEarly(t, home, program)
	}
}

func TestAccMakeInstallChoosesAFolderOnThePath(t *testing.T) {
	testenv.RequireAcceptance(t)
	home := t.TempDir()
	goSettings, err := os.UserConfigDir() // Go goes on writing there after it has ended.
	if err != nil {
		t.Fatal(err)
	}
	wouldRun := func(folderOnPath string, settings ...string) string {
		dryRun := exec.CommandContext(t.Context(), "make", append([]string{"--dry-run", "install"}, settings...)...)
		dryRun.Env = append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+goSettings, "PATH="+filepath.Join(home, folderOnPath)+":"+os.Getenv("PATH"))
		return wantStatus(t, dryRun, 0)
	}
	for _, onPath := range []string{"bin", ".local/bin"} {
		if commands := wouldRun(onPath); !strings.Contains(commands, "'"+filepath.Join(home, onPath, "metastore")+"'") {
			t.Errorf("with %s on the PATH:\n%s", onPath, commands)
		}
	}
	if commands := wouldRun("bin", "PLUGINS=elsewhere"); strings.Contains(commands, home) {
		t.Errorf("an install for the demo reaches the home folder:\n%s", commands)
	}
}

// wantStatus runs a command, and returns its output, which must have all the parts.
func wantStatus(t *testing.T, cmd *exec.Cmd, status int, parts ...string) string {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(string(output), part) }) {
		t.Fatalf("%s: want status %d and %q, got %v:\n%s", cmd, status, parts, err, output)
	}
	return string(output)
}

func writeFile(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func wantTheCommand(t *testing.T, program string) {
	dir := t.TempDir()
	run := func(arguments string, status int, parts ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, strings.Fields(arguments)...)
		cmd.Dir, cmd.Env = dir, []string{}
		wantStatus(t, cmd, status, parts...)
	}
	run("", 2, "Usage: metastore COMMAND")
	run("version", 0, "metastore "+testenv.BuildSetting(t, "VERSION"))
	writeFile(t, dir, "sql/1.sql", "CREATE DATABASE ${env}_sales;")
	run("check sql -var env=dev", 0, "Found 0 errors")
	writeFile(t, dir, "sql/2.sql", "CREATE TABEL oops (;")
	run("check sql -var env=dev", 1, "sql/2.sql:1:8: error: ")
}

func requirement(t *testing.T) string {
	return fmt.Sprintf(`
terraform {
  required_providers {
    metastore = { source = %q, version = %q }
  }
}
`, testenv.BuildSetting(t, "ADDRESS"), testenv.BuildSetting(t, "VERSION"))
}

// terraformIn returns a command with nothing in its environment but a home folder and the metastore.
func terraformIn(t *testing.T, home, dir, program, arguments string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), testenv.Tool(program), strings.Fields(arguments)...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + home, "HIVE_METASTORE_URIS=" + testenv.SharedHive(t, testenv.Hive23).URI(), "CHECKPOINT_DISABLE=1"}
	return cmd
}

// Only a provider that Terraform itself has started can tell which command that is.
func wantOnlyValidateToCheckSQLFilesEarly(t *testing.T, home, program string) {
	dir := t.TempDir()
	run := func(arguments string, status int, parts ...string) string {
		t.Helper()
		return wantStatus(t, terraformIn(t, home, dir, program, arguments), status, parts...)
	}
	configure := func(settings string) {
		writeFile(t, dir, "main.tf", requirement(t)+`provider "metastore" { `+settings+` }
resource "metastore_ddl" "lake" {
  paths     = ["${path.module}/sql"]
  warn_only = ["dialect"]
}`)
	}
	configure("")
	run("init", 0)
	writeFile(t, dir, "sql/1.sql", "CREATE TABEL oops (;")
	run("-chdir=. validate -json", 1, "sql/1.sql:1:8: ")

	// Only Spark 4 would give this table another format.
	writeFile(t, dir, "sql/1.sql", "CREATE EXTERNAL TABLE validated_"+program+" (a int) LOCATION 'file:"+t.TempDir()+"';")
	const warning = "Engines read this differently"
	for _, arguments := range []string{"validate -json", "plan -json"} {
		if output := run(arguments, 0); strings.Count(output, `"`+warning+`"`) != 1 {
			t.Errorf("%s %s does not warn exactly once:\n%s", program, arguments, output)
		}
	}
	run("apply -auto-approve", 0)
	configure(`engines = ["spark3"]`)
	run("validate -json", 0, `"warning_count": 0`)

	if err := os.RemoveAll(filepath.Join(dir, "sql")); err != nil {
		t.Fatal(err)
	}
	run("validate -json", 1, "Cannot read the SQL files")
	run("destroy -auto-approve -refresh=false -no-color", 0, "1 destroyed")
}

func wantBothProgramsToCreateATable(t *testing.T, home, prefix string) {
	hive := testenv.SharedHive(t, testenv.Hive23)
	client, err := hmsclient.New(hmsclient.Config{URIs: []string{hive.URI()}})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()

	for _, program := range []string{"terraform", "tofu"} {
		dir, table := t.TempDir(), prefix+"_"+program
		writeFile(t, dir, "main.tf", requirement(t)+fmt.Sprintf(`
resource "metastore_table" "this" {
  database = "default"
  name     = %q
  format   = "parquet"
  columns  = [{ name = "id", type = "bigint" }]
}`, table))
		for _, arguments := range []string{"init", "apply -auto-approve", "plan -detailed-exitcode"} {
			wantStatus(t, terraformIn(t, home, dir, program, arguments), 0)
		}
		if _, err := client.Table(t.Context(), catalog.TableKey("default", table)); err != nil {
			t.Errorf("after %s's apply: %v", program, err)
		}
	}
}
