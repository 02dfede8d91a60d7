package plan_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/plan"
)

func TestRenamesOfObjects(t *testing.T) {
	type former = map[string][]string
	for name, test := range map[string]struct {
		held, declared string
		formerly       former
		want           []plan.Rename
	}{
		"not yet made":          {"a", "b", former{"b": {"a"}}, []plan.Rename{{From: "a", To: "b"}}},
		"made already":          {"b", "b", former{"b": {"a"}}, nil},
		"made, with a new a":    {"a b", "a b", former{"b": {"a"}}, nil},
		"half way along":        {"b", "c", former{"c": {"b", "a"}}, []plan.Rename{{From: "b", To: "c"}}},
		"there and back":        {"a", "a", former{"a": {"b", "a"}}, nil},
		"two claim one":         {"a", "b c", former{"b": {"a"}, "c": {"a"}}, []plan.Rename{{From: "a", To: "b"}}},
		"over a dropped one":    {"a b", "b", former{"b": {"a"}}, []plan.Rename{{From: "a", To: "b", Displaces: true}}},
		"over one that gets on": {"t new", "t z", former{"t": {"new"}, "z": {"t"}}, []plan.Rename{{From: "t", To: "z"}, {From: "new", To: "t"}}},
		"a swap":                {"a b", "a b", former{"a": {"b"}, "b": {"tmp", "a"}}, nil},
	} {
		among := func(ids string) func(string) bool {
			return func(id string) bool { return slices.Contains(strings.Fields(ids), id) }
		}
		always := func(_, _ string) bool { return true }
		got := plan.Renaming{Formerly: test.formerly, IsHeld: among(test.held), IsDeclared: among(test.declared), CanBecome: always, Displaces: always}.Renames()
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestFormerIDsFollowChainsAndEndInCircles(t *testing.T) {
	got := plan.FormerIDs(map[string]string{"a": "b", "b": "c", "x": "y", "y": "x"})
	want := map[string][]string{"b": {"a"}, "c": {"b", "a"}, "x": {"y", "x"}, "y": {"x", "y"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNarrowingKeepsAllThatIsOwned(t *testing.T) {
	stored := catalog.Stored(catalog.Table{
		Type: catalog.ManagedTable, Comment: "theirs", Owner: "etl", Location: "s3://lake/t",
		Parameters: map[string]string{"team": "maps", "other": "x", "numRows": "1"}, SerdeParameters: map[string]string{"field.delim": ","},
	})
	want := catalog.Table{Type: catalog.ExternalTable, Location: "s3://lake/t", Parameters: map[string]string{"team": "maps"}, SerdeParameters: map[string]string{}}
	if diff := cmp.Diff(want, plan.Ownership{"location": nil, "parameters": {"team", "gone"}}.Narrow(stored)); diff != "" {
		t.Error(diff)
	}
	if imported := plan.Ownership(nil).Narrow(stored); imported.Owner != "etl" || len(imported.Parameters) != 2 {
		t.Errorf("an import keeps %+v", imported)
	}
}
