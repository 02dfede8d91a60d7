//go:build dist

package main

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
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
