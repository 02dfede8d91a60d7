package provider_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/hmsclient/wire"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
)

var examples = os.DirFS(filepath.Join(testenv.Root(), "examples"))

func exampleFiles(pattern string) []string {
	return providertest.Must(fs.Glob(examples, pattern))
}

// exampleFolders lists each folder of examples/ that holds a configuration or a query.
func exampleFolders(t *testing.T) (folders []string) {
	err := fs.WalkDir(examples, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".terraform" {
			return fs.SkipDir
		}
		if folder := path.Dir(name); (path.Ext(name) == ".tf" || strings.HasSuffix(name, ".tfquery.hcl")) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return folders
}

func TestAccExamplesAreValid(t *testing.T) {
	t.Parallel()
	w := providertest.NewWorkspace(t, providertest.Factories)
	w.CopyExample(".")
	for _, folder := range exampleFolders(t) {
		w.Write(path.Join(folder, "empty.tf"), "") // A query needs a configuration beside it.
		validate := "-chdir=" + folder + " validate"
		if strings.HasPrefix(folder, "list-resources") {
			w.Write(path.Join(folder, "empty.tf"), `provider "metastore" {}`)
			validate += " -query"
		}
		check := func() {
			w.Succeeds("-chdir=" + folder + " init")
			w.Succeeds(validate, "The configuration is valid.")
		}
		// The two forms of import may name one resource, so they take turns.
		if byIdentity := path.Join(folder, "import-by-identity.tf"); len(exampleFiles(byIdentity)) > 0 {
			block := w.Read(byIdentity)
			w.Write(byIdentity, "")
			check()
			w.Write(path.Join(folder, "import-by-string-id.tf"), block)
		}
		check()
	}
}

// exampleIn returns the matching files of examples/, moved from their bucket and database into the lab's.
func exampleIn(l *providertest.Lab, pattern string) (text string) {
	for _, name := range exampleFiles(pattern) {
		text += string(providertest.Must(fs.ReadFile(examples, name))) + "\n"
	}
	return strings.NewReplacer("s3://", "file://"+l.Dir+"/", "sales", l.DB).Replace(text)
}

func TestAccExamplesOfResourcesApplyAndImport(t *testing.T) {
	t.Parallel()
	for kind, label := range map[string]string{"database": "$DB", "table": "trips", "view": "takings", "function": "mask", "partitions": "trips", "partition_sync": "trips"} {
		t.Run(kind, func(t *testing.T) {
			l, folder := providertest.LabOn(t, testenv.Hive31), "resources/metastore_"+kind
			w := l.Workspace(exampleIn(l, folder+"/resource*.tf"))
			if output := w.Succeeds("apply -auto-approve"); strings.Contains(output, "Warning:") {
				t.Error(output)
			}
			summary := "1 imported, 0 added, 0 changed, 0 destroyed"
			if kind == "partition_sync" { // No server holds its settings, so the apply records those of the example.
				summary = "1 imported, 0 added, 1 changed, 0 destroyed"
			}
			for _, form := range []string{"string-id", "identity"} {
				w.Succeeds("state rm metastore_" + kind + "." + l.Expand(label))
				w.Write("import.tf", exampleIn(l, folder+"/import-by-"+form+".tf"))
				w.Succeeds("apply -auto-approve", summary)
			}
		})
	}
}

func TestAccExampleOfSQLFilesAppliesAndImports(t *testing.T) {
	l, folder := providertest.LabOn(t, testenv.Hive31), "resources/metastore_ddl/"
	w := l.Workspace()
	w.Write("sales.sql", exampleIn(l, folder+"sql/sales.sql"))
	// The provider of a test does not run in the workspace.
	w.Write("lake.tf", strings.Replace(exampleIn(l, folder+"resource.tf"), "${path.module}/sql", w.Dir, 1))
	if output := w.Succeeds("apply -auto-approve"); strings.Contains(output, "Warning:") {
		t.Error(output)
	}
	l.WantColumns("takings", "day date", "total decimal(20,2)")
	for _, form := range []string{"string-id", "identity"} {
		w.Succeeds("state rm metastore_ddl.lake")
		w.Write("import.tf", exampleIn(l, folder+"import-by-"+form+".tf"))
		w.Succeeds("apply -auto-approve", "1 imported, 0 added, 0 changed, 0 destroyed")
	}
}

func TestAccExamplesOfDataSourcesAndQueriesRun(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	w := l.Workspace(exampleIn(l, "resources/metastore_view/resource.tf"))
	w.Succeeds("apply -auto-approve")
	l.AddPartition("trips", "2026-01-05")
	for kind, printed := range map[string]string{
		"server": "Hive 3, with its warehouse in file:", "database": "$DB.db", "databases": `"$DB"`,
		"table": "CREATE EXTERNAL TABLE", "tables": "to = metastore_view.$DB_takings", "partitions": "/trips/day=2026-01-05",
	} {
		w.Write("data.tf", exampleIn(l, "data-sources/metastore_"+kind+"/*.tf"))
		w.Succeeds("plan", l.Expand(printed))
	}
	w.Write("data.tf", "")
	l.Call("create_function", wire.Args(wire.String("mask"), wire.String(l.DB), wire.String("a.Mask"), nil, wire.I32(1), wire.I32(0), wire.I32(1)))
	for kind, printed := range map[string]string{"database": "name=$DB", "table": "$DB.trips", "view": "$DB.takings", "function": "$DB.mask"} {
		w.Write("main.tfquery.hcl", exampleIn(l, "list-resources/metastore_"+kind+"/*.hcl"))
		w.Succeeds("query", l.Expand(printed))
	}
}

func TestAccExampleOfParseDDLApplies(t *testing.T) {
	l := providertest.LabOn(t, testenv.Hive31)
	w := providertest.NewWorkspace(t, providertest.Factories)
	w.CopyExample("functions/parse_ddl")
	w.Write("provider.tf", l.Config())
	w.Write("tables/trips.sql", exampleIn(l, "functions/parse_ddl/tables/trips.sql"))
	w.Succeeds("init")
	w.Succeeds("apply -auto-approve", "2 added")
	l.WantColumns("trips", "trip_id bigint", "fare decimal(10,2) -- gross")
}
