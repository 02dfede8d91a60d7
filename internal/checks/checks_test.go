package checks_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/problem"
)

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
	for _, check := range checks.Registry.Checks {
		if !form.MatchString(check.Name) || seen[check.Name] {
			t.Errorf("%q is repeated, or is not in snake case", check.Name)
		}
		seen[check.Name] = true
	}
}

func TestTheGuideListsEveryCheck(t *testing.T) {
	kinds := map[string]problem.Kind{"No": problem.Binding, "Yes": problem.Waivable, "Warns": problem.Advisory}
	guide := read(t, "../../templates/guides/checks.md.tmpl")
	var listed []problem.Check
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\| (No|Yes|Warns) \\| \\S.* \\|$").FindAllStringSubmatch(guide, -1) {
		listed = append(listed, problem.Check{Name: row[1], Kind: kinds[row[2]]})
	}
	if diff := cmp.Diff(checks.Registry.Checks, listed); diff != "" {
		t.Errorf("the registry (-) and the guide (+) differ:\n%s", diff)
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
	for _, check := range checks.Registry.Checks {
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
