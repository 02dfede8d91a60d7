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

func TestAccAnExportServesTwoEnvironmentsAndTakesInDrift(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	l.MakeDirectories("prod/t/day=1", "prod/t/day=2", "dev/t/day=3")
	prod := l.Workspace()
	prod.Write("main.tf", l.Config(fmt.Sprintf(`resource "metastore_ddl" "lake" { paths = [%q] }`, filepath.Join(prod.Dir, "lake.sql"))))
	prod.Write("lake.sql", l.Expand(`
		CREATE DATABASE $DB LOCATION '$DIR/prod';
		CREATE EXTERNAL TABLE $DB.t (a bigint) PARTITIONED BY (day string) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '$DIR/prod/t';
		ALTER TABLE $DB.t ADD PARTITION (day = '0') LOCATION '$DIR/prod/old';
		ALTER TABLE $DB.t PARTITION (day = '0') SET FILEFORMAT ORC;
		ALTER TABLE $DB.t PARTITION (day = '0') UNSET SERDEPROPERTIES ('field.delim');
		ALTER TABLE $DB.t PARTITION (day = '0') REPLACE COLUMNS (a int);
		MSCK REPAIR TABLE $DB.t;
		CREATE VIEW $DB.v AS SELECT count(a) AS n FROM $DB.t;`))
	prod.Succeeds("apply -auto-approve")

	w := l.Workspace()
	options := []string{"-uris", l.Hive.URI(), "-var", "db=" + l.DB, "-var", l.Expand("root=$DIR/prod"), filepath.Join(w.Dir, "sql")}
	config, _ := export(t, append(options, "-partitions", l.DB)...)
	w.Write("main.tf", l.Config(config))
	w.Succeeds("apply -auto-approve", "1 imported")
	providertest.WantNoDrift(w)

	l.AlterTable("t", providertest.SetField(wire.String("someone"), 3))
	export(t, append(options, "-update", l.DB+".*")...)
	l.Want("the new owner is in the file", strings.Contains(w.Read(l.Expand("sql/$DB/tables/t.sql")), "`${db}`.`t` SET OWNER USER `someone`"), true)
	w.Succeeds("plan", "No changes")

	config, _, _ = strings.Cut(config, "# Keep this block")
	dev := l.Workspace(strings.NewReplacer(`"`+l.DB+`"`, `"`+l.DB+`_dev"`, `/prod"`, `/dev"`).Replace(config))
	dev.Succeeds("apply -auto-approve", "1 added")
	providertest.WantNoDrift(dev)
	table, err := l.Client().Table(t.Context(), l.DB+"_dev", "t")
	l.Must(err)
	found := map[string]string{}
	l.Must(l.Client().ScanPartitions(t.Context(), table, []string{"day=0", "day=1", "day=3"}, func(name string, p catalog.StoredPartition) {
		found[name] = fmt.Sprintf("%s %s %s %q", filepath.Base(filepath.Dir(p.Location)), p.Storage.Format(), p.Columns[0].Type, p.SerdeParameters["field.delim"])
	}))
	l.Want("the partitions in dev", found, map[string]string{"day=0": `dev orc int ""`, "day=3": `t text bigint ","`})
}
