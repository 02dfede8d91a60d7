package provider

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/testenv"
)

var examples = os.DirFS(filepath.Join(testenv.Root(), "examples"))

func exampleFiles(pattern string) []string {
	return must(fs.Glob(examples, pattern))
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
	w := newWorkspace(t, providerFactories)
	w.copyExample(".")
	for _, folder := range exampleFolders(t) {
		w.write(path.Join(folder, "empty.tf"), "") // A query needs a configuration beside it.
		validate := "-chdir=" + folder + " validate"
		if strings.HasPrefix(folder, "list-resources") {
			w.write(path.Join(folder, "empty.tf"), `provider "metastore" {}`)
			validate += " -query"
		}
		check := func() {
			w.succeeds("-chdir=" + folder + " init")
			w.succeeds(validate, "The configuration is valid.")
		}
		// The two forms of import may name one resource, so they take turns.
		if byIdentity := path.Join(folder, "import-by-identity.tf"); len(exampleFiles(byIdentity)) > 0 {
			block := w.read(byIdentity)
			w.write(byIdentity, "")
			check()
			w.write(path.Join(folder, "import-by-string-id.tf"), block)
		}
		check()
	}
}

// example returns the matching files of examples/, moved from their bucket and database into the lake's.
func (l *lake) example(pattern string) (text string) {
	for _, name := range exampleFiles(pattern) {
		text += string(must(fs.ReadFile(examples, name))) + "\n"
	}
	return strings.NewReplacer("s3://", "file://"+l.dir+"/", "sales", l.db).Replace(text)
}

func TestAccExamplesOfResourcesApplyAndImport(t *testing.T) {
	t.Parallel()
	for kind, label := range map[string]string{"database": "$DB", "table": "trips", "view": "takings", "partitions": "trips"} {
		t.Run(kind, func(t *testing.T) {
			l, folder := lakeOn(t, testenv.Hive31), "resources/metastore_"+kind
			w := l.workspace(l.example(folder + "/resource*.tf"))
			if output := w.succeeds("apply -auto-approve"); strings.Contains(output, "Warning:") {
				t.Error(output)
			}
			for _, form := range []string{"string-id", "identity"} {
				w.succeeds("state rm metastore_" + kind + "." + l.expand(label))
				w.write("import.tf", l.example(folder+"/import-by-"+form+".tf"))
				w.succeeds("apply -auto-approve", "1 imported, 0 added, 0 changed, 0 destroyed")
			}
		})
	}
}

func TestAccExamplesOfDataSourcesAndQueriesRun(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	w := l.workspace(l.example("resources/metastore_view/resource.tf"))
	w.succeeds("apply -auto-approve")
	l.addPartition("trips", "2026-01-05")
	for kind, printed := range map[string]string{
		"server": "Hive 3, with its warehouse in file:", "database": "$DB.db", "databases": `"$DB"`,
		"table": "CREATE EXTERNAL TABLE", "tables": "to = metastore_view.$DB_takings", "partitions": "/trips/day=2026-01-05",
	} {
		w.write("data.tf", l.example("data-sources/metastore_"+kind+"/*.tf"))
		w.succeeds("plan", l.expand(printed))
	}
	w.write("data.tf", "")
	for kind, printed := range map[string]string{"database": "name=$DB", "table": "$DB.trips", "view": "$DB.takings"} {
		w.write("main.tfquery.hcl", l.example("list-resources/metastore_"+kind+"/*.hcl"))
		w.succeeds("query", l.expand(printed))
	}
}

func TestAccExampleOfParseDDLApplies(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	w := newWorkspace(t, providerFactories)
	w.copyExample("functions/parse_ddl")
	w.write("provider.tf", l.config())
	w.write("tables/trips.sql", l.example("functions/parse_ddl/tables/trips.sql"))
	w.succeeds("init")
	w.succeeds("apply -auto-approve", "2 added")
	l.wantColumns("trips", "trip_id bigint", "fare decimal(10,2) -- gross")
}

func TestAccReadmeShowsThePlanThatItsConfigurationGives(t *testing.T) {
	l := lakeOn(t, testenv.Hive31)
	l.createDatabase()
	readme := string(must(os.ReadFile(filepath.Join(testenv.Root(), "README.md"))))
	block := func(language string) string {
		return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(readme)[1]
	}
	config := strings.NewReplacer("thrift://localhost:9083", l.hive.URI(), `"default"`, `"`+l.db+`"`).Replace(block("terraform"))

	w := newWorkspace(t, providerFactories)
	w.write("main.tf", regexp.MustCompile(`.*# Added.*`).ReplaceAllString(config, ""))
	w.succeeds("init")
	w.succeeds("apply -auto-approve")
	w.write("main.tf", config)
	w.succeeds("plan", strings.Join(strings.Fields(block("text")), " "))
}
