package provider

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-metastore/internal/testenv"
)

var recordState = flag.Bool("record-state", false, "save the state of each folder in testdata/released that has none")

// Each folder of testdata/released holds a configuration and the state that a release saved for it.
func TestAccReleasedStatesPlanEmpty(t *testing.T) {
	t.Parallel()
	var allStates strings.Builder
	for _, configuration := range must(filepath.Glob("testdata/released/*/main.tf")) {
		savedState := filepath.Join(filepath.Dir(configuration), "state.json")
		l, sqlDatabase := newLake(t, testenv.SharedHive(t, testenv.Hive31)), testenv.UniqueSQLName()
		account, _ := newEMRStandIn(t)
		w := newWorkspace(t, account.factories)
		w.write("provider.tf", fmt.Sprintf("provider \"metastore\" {\n  uris = [%q]\n  user = \"terraform\"\n  %s\n  aws = {%s\n  }\n}\n",
			l.hive.URI(), testenv.SharedSQL(t, "postgres").ProviderSetting(sqlDatabase), account.settings))
		w.write("main.tf", l.expand(string(must(os.ReadFile(configuration)))))
		w.succeeds("init")
		w.succeeds("apply -auto-approve") // It makes the objects. The state that it writes is then set aside.

		if _, err := os.Stat(savedState); err != nil && *recordState {
			state := strings.NewReplacer(l.dir, "$DIR", l.db, "$DB", sqlDatabase, "$SQL").Replace(w.read("terraform.tfstate"))
			l.must(os.WriteFile(savedState, []byte(state), 0o644))
		}
		state := string(must(os.ReadFile(savedState)))
		allStates.WriteString(state)
		w.write("terraform.tfstate", strings.ReplaceAll(l.expand(state), "$SQL", sqlDatabase))
		w.succeeds("plan -refresh=false", "No changes.")
		w.succeeds("plan -refresh-only", "No changes.")
		w.succeeds("plan", "No changes.")
		w.succeeds("destroy -auto-approve")
		l.wantNoDatabase()
	}

	for name := range must(NewServer("test").GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})).ResourceSchemas {
		if !strings.Contains(allStates.String(), `"type": "`+name+`"`) {
			t.Errorf("no saved state has a %s", name)
		}
	}
}
