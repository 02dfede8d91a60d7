package checks_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

// everyCheck has the checks of jobs too, since the manual lists both kinds on one page.
var everyCheck = slices.Concat(checks.Registry.Checks, jobcheck.Registry.Checks)

func read(t *testing.T, file string) string {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestNamesAreDistinctAndInSnakeCase(t *testing.T) {
	form, seen := regexp.MustCompile(`^[a-z]+(_[a-z]+)*$`), map[string]bool{}
	for _, check := range everyCheck {
		if !form.MatchString(check.Name) || seen[check.Name] {
			t.Errorf("%q is repeated, or is not in snake case", check.Name)
		}
		seen[check.Name] = true
	}
}

// Each file has the checks of one release, as a name and a kind on each line. Never edit that of a version which is out.
func TestReleasedNamesStay(t *testing.T) {
	files, err := filepath.Glob("testdata/released/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("got %q, %v", files, err)
	}
	unrecorded := map[string]bool{}
	present := map[string]problem.Check{}
	for _, check := range everyCheck {
		present[check.Name], unrecorded[check.Name] = check, true
	}
	for _, file := range files {
		for line := range strings.Lines(read(t, file)) {
			name, kind, _ := strings.Cut(strings.TrimSpace(line), " ")
			delete(unrecorded, name)
			if check, stays := present[name]; !stays {
				t.Errorf("%s: the check %s is gone", file, name)
			} else if kind != "binding" && check.Kind == problem.Binding {
				t.Errorf("%s: warn_only no longer takes %s", file, name)
			}
		}
	}
	for name := range unrecorded {
		t.Errorf("add %s, with its kind, to the coming release's file in testdata/released", name)
	}
}

func TestWhatGuardsFilesAndDropsCannotBeWaived(t *testing.T) {
	for _, check := range []problem.Check{
		checks.ProtectedTable, checks.ReservedParameter, checks.SharedDirectory, checks.IcebergCommit, checks.IcebergRegisteredTwice,
		checks.TableHasData, checks.DatabaseInUse, checks.MaxDrop, checks.DropsDeclared, checks.DropsUnknown, checks.ParentDropped,
		checks.SyncConflict, checks.ForgetEntry, checks.ReplaceAll, checks.KeysChanged, checks.StalePlan, checks.OtherCatalog,
		checks.AlreadyExists, checks.ServerSupport, problem.OperationFailed,
	} {
		err := checks.Registry.CheckWaivable(check.Name)
		waivers := problem.Waivers{Entries: []string{check.Name}}
		if err == nil || !strings.Contains(err.Error(), "cannot be made a warning") || waivers.Waives(check) {
			t.Errorf("%s can be waived: %v", check.Name, err)
		}
	}
}
