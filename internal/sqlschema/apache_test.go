package sqlschema

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/testenv"
)

// scriptComment is what schematool skips. MySQL would trip over those with no space after the dashes.
var scriptComment = regexp.MustCompile(`(?m)^\s*--.*$`)

func (f fixture) runApacheScript(name string) {
	f.t.Helper()
	f.runScript(filepath.Join(testenv.ApacheScripts(f.t, string(f.Engine)), name+"."+string(f.Engine)+".sql"))
}

func (f fixture) runScript(path string) {
	f.t.Helper()
	script, err := os.ReadFile(path)
	if err != nil {
		f.t.Fatal(err)
	}
	statements := []string{scriptComment.ReplaceAllString(string(script), "")}
	if f.Engine == MySQL {
		statements = slices.Insert(statements, 0, "SET sql_mode = DEFAULT")
	}
	f.server.MustExec(f.t, f.Name, statements...)
}

func (f fixture) upgradeWithApacheScripts(from, to string) {
	f.t.Helper()
	order, err := os.ReadFile(filepath.Join(testenv.ApacheScripts(f.t, string(f.Engine)), "upgrade.order."+string(f.Engine)))
	if err != nil {
		f.t.Fatal(err)
	}
	for step := range strings.FieldsSeq(string(order)) {
		if next, applies := strings.CutPrefix(step, from+"-to-"); applies && from != to {
			f.runApacheScript("upgrade-" + step)
			from = next
		}
	}
}

// copy returns a second database with the same structure and rows, which is the administrator's.
func (f fixture) copy() fixture {
	f.t.Helper()
	if f.Engine == Postgres {
		name := testenv.UniqueSQLName()
		f.server.MustExec(f.t, "", "CREATE DATABASE "+name+" TEMPLATE "+f.Name)
		duplicate := fixtureNamed(f.t, f.server, name)
		var statements []string
		for _, t := range duplicate.catalog().Tables { // Apache's scripts fail for anyone but the tables' owner
			statements = append(statements, giveTableStatement(t.Name, duplicate.Username))
		}
		duplicate.runAll(statements)
		return duplicate
	}

	duplicate, s := emptyFixture(f.t, f.server), f.session()
	defer s.close()
	statements := []string{"SET foreign_key_checks = 0"}
	for _, t := range f.catalog().Tables {
		name := s.dialect.quote(t.Name)
		definition := strings.TrimPrefix(queryText(f.t, s, "SHOW CREATE TABLE "+name)[0], t.Name+" ")
		statements = append(statements, definition, "INSERT INTO "+name+" SELECT * FROM "+f.Name+"."+name)
	}
	duplicate.runAll(statements)
	return duplicate
}

func TestAccReferencesEqualWhatApachesScriptsCreate(t *testing.T) {
	onSampledEngines(t, func(t *testing.T, server *testenv.SQLServer) {
		for _, version := range []string{"1.2.0", "3.1.0", "4.0.0"} { // all that the distribution can create
			f := emptyFixture(t, server)
			f.runApacheScript("hive-schema-" + version)
			want := &loadReference(t, f.Engine, version).catalog
			wantEqual(t, version, describe(f.Engine, f.catalog(), want), describe(f.Engine, want, want))
			f.wantFindings(version)
		}
	})
}

func TestAccSlowApachesUpgradesLeaveNoFindings(t *testing.T) {
	onSampledEngines(t, func(t *testing.T, server *testenv.SQLServer) {
		f := emptyFixture(t, server)
		f.runApacheScript("hive-schema-1.2.0")
		direct := f.copy()
		direct.mustApply(Request{Version: "4.2.0", Managed: "1.2.0"})
		direct.wantFindings("4.2.0")
		for _, step := range [][2]string{{"1.2.0", "2.3.0"}, {"2.3.0", "3.1.0"}, {"3.1.0", "4.0.0"}} {
			f.upgradeWithApacheScripts(step[0], step[1])
			f.wantFindings(step[1])

			taken := f.copy()
			taken.mustApply(Request{Version: "4.2.0", Managed: step[1]})
			taken.wantFindings("4.2.0")
		}
	})
}
