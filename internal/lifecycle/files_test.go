package lifecycle_test

import (
	"testing"

	"terraform-provider-metastore/internal/checks"
	"terraform-provider-metastore/internal/lifecycle"
	lt "terraform-provider-metastore/internal/lifecycle/lifecycletest"
	"terraform-provider-metastore/internal/plan"
)

func TestATableIsCheckedAgainstItsFilesAsTheProviderSays(t *testing.T) {
	w := lt.NewWorld(t)
	w.WriteFile("text/part-0", "a,b\n")
	w.DeclareTable("db.t").Config.Location = plan.Set(w.Location("text"))
	w.Plan().Passes()
	w.Files.Check = lifecycle.FileCheckWarn
	w.Plan().Passes(checks.FileFormat)
	w.Files.Check = lifecycle.FileCheckError
	w.Plan().Fails(checks.FileFormat)
}

// withTextFiles applies the text table db.t, which has one file. If the table has the key day, that is in a partition elsewhere.
func withTextFiles(t *testing.T, partitionKeys ...string) (*lt.World, *lt.Resource[plan.Table]) {
	t.Helper()
	w := lt.NewWorld(t)
	w.Files.Check = lifecycle.FileCheckError
	w.WriteFile("text/part-0", "a,b\n")
	table := w.DeclareTable("db.t", partitionKeys...)
	table.Config.Format, table.Config.AllowUnsafe = plan.Set("text"), plan.Set(true)
	if len(partitionKeys) == 0 {
		table.Config.Location = plan.Set(w.Location("text"))
	}
	w.Apply()
	if len(partitionKeys) > 0 {
		w.AddPartitionAt("db.t", "day=1", w.Location("text"))
	}
	return w, table
}

func TestAChangeOfFormatIsCheckedAgainstTheFiles(t *testing.T) {
	for name, c := range map[string]struct {
		keys  []string
		moves bool
	}{
		"at the location":            {},
		"of a partition":             {keys: []string{"day"}},
		"of a partition left behind": {keys: []string{"day"}, moves: true},
	} {
		t.Run(name, func(t *testing.T) {
			w, table := withTextFiles(t, c.keys...)
			table.Config.Format = plan.Set("parquet")
			if c.moves {
				table.Config.Location = plan.Set(w.Location("new"))
			}
			if found := w.Plan().List; len(found.Of(checks.FileFormat)) == 0 {
				t.Errorf("got %+v", found)
			}
		})
	}
}

func TestTheFilesOfALocationOrATableAreDescribed(t *testing.T) {
	w := lt.NewWorld(t)
	w.WriteFile("json/day=1/part-0.json", `{"a": "x"}`+"\n")
	table := w.DeclareTable("db.t", "day")
	table.Config.Location = plan.Set(w.Location("json"))
	w.Apply()
	read := func(asked plan.Files) (plan.Files, lt.Findings) {
		answer, ps := w.Session().ReadFiles(t.Context(), asked)
		return answer, lt.Findings{T: t, List: ps}
	}

	answer, _ := read(plan.Files{Location: plan.Set(w.Location("json"))})
	lt.Want(w, "the partition keys", len(answer.PartitionKeys.Content), 1)
	ofTable := plan.Files{Database: plan.Set("db"), Table: plan.Set("t")}
	answer, found := read(ofTable)
	found.Passes()
	lt.Want(w, "the mismatches", len(answer.Mismatches.Content), 1)

	_, found = read(plan.Files{Location: plan.Set(w.Location("missing"))})
	found.Fails(checks.NoFiles)
	_, found = read(plan.Files{Database: plan.Set("db"), Table: plan.Set("missing")})
	found.Fails(checks.OperationFailed)
	w.Files.Unresolved = true
	_, found = read(ofTable)
	found.Fails(checks.FilesUnreadable)
}
