package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
	install := exec.CommandContext(t.Context(), "make", "install", "PLUGINS="+filepath.Join(home, ".terraform.d", "plugins"))
	if err := testenv.Run(install); err != nil {
		t.Fatal(err)
	}
	wantBothProgramsToCreateATable(t, home, "installed")
}

// wantBothProgramsToCreateATable runs them with nothing in their environment but that home folder.
func wantBothProgramsToCreateATable(t *testing.T, home, prefix string) {
	hive := testenv.SharedHive(t, testenv.Hive23)
	client, err := hmsclient.New(hmsclient.Config{URIs: []string{hive.URI()}})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()

	for _, program := range []string{"terraform", "tofu"} {
		dir, table := t.TempDir(), prefix+"_"+program
		configuration := fmt.Sprintf(`
terraform {
  required_providers {
    metastore = { source = %q, version = %q }
  }
}
resource "metastore_table" "this" {
  database = "default"
  name     = %q
  format   = "parquet"
  columns  = [{ name = "id", type = "bigint" }]
}`, testenv.BuildSetting(t, "ADDRESS"), testenv.BuildSetting(t, "VERSION"), table)
		if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(configuration), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, arguments := range []string{"init", "apply -auto-approve", "plan -detailed-exitcode"} {
			cmd := exec.CommandContext(t.Context(), testenv.Tool(program), strings.Fields(arguments)...)
			cmd.Dir, cmd.Env = dir, []string{"HOME=" + home, "HIVE_METASTORE_URIS=" + hive.URI(), "CHECKPOINT_DISABLE=1"}
			if err := testenv.Run(cmd); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := client.Table(t.Context(), catalog.TableKey("default", table)); err != nil {
			t.Errorf("after %s's apply: %v", program, err)
		}
	}
}
