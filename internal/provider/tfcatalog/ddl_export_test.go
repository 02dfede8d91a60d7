package tfcatalog_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/command"
	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

func tableKey(l *providertest.Lab, name string) catalog.Key { return catalog.TableKey(l.DB, name) }

// export runs the command, which must succeed.
func export(t testing.TB, args ...string) (config, messages string) {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := command.Run(t.Context(), "test", append([]string{"export"}, args...), &stdout, &stderr); status != command.StatusOK {
		t.Fatalf("the export ended with status %d:\n%s", status, &stderr)
	}
	return stdout.String(), stderr.String()
}

// exportAndImport runs the command, and imports its files with the configuration that it prints. It returns its messages.
func exportAndImport(l *providertest.Lab, uri string) (*providertest.Workspace, string) {
	l.T.Helper()
	w := providertest.NewWorkspace(l.T, providertest.Factories)
	config, messages := export(l.T, "-uris", uri, filepath.Join(w.Dir, "sql"), l.DB)
	w.Write("main.tf", fmt.Sprintf("provider \"metastore\" {\n uris = [%q]\n}\n", uri)+config)
	w.Succeeds("apply -auto-approve", "1 imported, 0 added, 0 changed, 0 destroyed")
	providertest.WantNoDrift(w)
	return w, messages
}

func TestAccExportLeavesOutWhatNoFileCanSay(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	l.CreateDatabase()
	view := func(name, sql string, parameters map[string]string, columns ...string) {
		l.CreateTable(name, columns, providertest.SetField(wire.String("VIRTUAL_VIEW"), 12), providertest.SetField(wire.String(sql), 10),
			providertest.SetField(nil, 7, 2), providertest.SetField(wire.StringMap(parameters), 9))
	}
	l.CreateTable("plain", []string{"id int -- it's ${not} a variable; really", "cafe\u0301 string"},
		providertest.SetParameters(map[string]string{"db.password": "hunter2", "note": "e\u0301"}))
	l.CreateTable("delta", []string{"id int"}, providertest.SetParameters(map[string]string{"table_type": "delta"}))
	view("counted", "select count(*) as n from plain", nil, "n bigint")
	view("dangling", "SELECT id FROM gone", nil, "id int")
	view("over_dangling", "SELECT id FROM dangling", nil, "id int")
	view("presto", "/* Presto View: e30= */", map[string]string{"presto_view": "true"}, "dummy string")

	w, messages := exportAndImport(l, l.Hive.URI())
	for _, text := range []string{"Left out: $DB.delta: ", "Left out: $DB.dangling: ", "Left out: $DB.presto: ", "Written without its secrets", "Wrote 4 files"} {
		l.Want("the messages have "+text, strings.Contains(messages, l.Expand(text)), true)
	}
	l.Want("the view's file", w.Read(l.Expand("sql/$DB/views/counted.sql")),
		l.Expand("CREATE VIEW `$DB`.`counted`\nAS\nSELECT\n  count(*) AS n\nFROM $DB.plain;\nALTER VIEW `$DB`.`counted` SET OWNER USER `etl`;\n"))
	l.Want("a secret", strings.Contains(messages+w.Read(l.Expand("sql/$DB/tables/plain.sql"))+w.Read("terraform.tfstate"), "hunter2"), false)
	if t.Failed() {
		t.Log(messages)
	}

	// What leaves the files is dropped only once an apply has found it there.
	file := l.Expand("sql/$DB/views/counted.sql")
	script := w.Read(file)
	w.Write(file, "")
	w.Succeeds("plan", "Objects stay in the metastore")
	w.Write(file, script)
	w.Succeeds("apply -auto-approve -refresh=false", "1 changed")
	w.Write(file, "")
	w.Fails("plan", "no longer holds a statement", "Check: missing_files")
	w.Write(file, l.Expand("DROP VIEW $DB.counted;"))
	w.Succeeds("apply -auto-approve", "Objects are dropped")
	l.Want("tables", l.TableNames(), []string{"dangling", "delta", "over_dangling", "plain", "presto"})
}
