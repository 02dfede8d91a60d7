package tfcatalog_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/ddl/ddltest"
	"terraform-provider-metastore/internal/provider/providertest"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/writer"
)

var scriptSeeds = flag.Uint64("scripts", 1, "how many generated lakes are compared with Spark's")

// Spark runs generated scripts against one metastore, and the resource takes the same files, a few more at each
// apply, to another. Spark then queries the views of both, one of which calls a function.
// It does not run beside other tests, since the scripts change the settings of the Spark that they share.
func TestAccDDLGivesTheCatalogThatSparkDoes(t *testing.T) {
	sparks, ours := providertest.NewLab(t, testenv.SharedHive(t, testenv.Hive23)), providertest.NewLab(t, testenv.SharedHive(t, testenv.Hive31))
	for seed := range *scriptSeeds {
		generated := ddltest.Generate(ddltest.Options{Seed: 100 + seed, Prefix: fmt.Sprint(ours.DB, "_", seed), Root: "file:" + t.TempDir(), Steps: 24})
		databases := []string{generated.Variables["env"] + "_raw", generated.Variables["env"] + "_mart"}
		applyScripts(ours, generated, 3)
		sparks.Spark(generated.ForSpark()...)
		var tables, views []catalog.StoredTable
		for _, database := range databases {
			for _, table := range wantSameDatabase(ours, sparks, database) {
				if table.IsView() {
					views = append(views, table)
				} else {
					tables = append(tables, table)
				}
			}
		}

		// The same files, under other names, go where Spark can see them. The tables' directories are shared.
		theirPrefix := generated.Variables["env"]
		fillTables(sparks, tables)
		generated.Variables = map[string]string{"env": theirPrefix + "x", "root": generated.Variables["root"]}
		applyScripts(sparks, generated, 1)
		for _, table := range renamedFor(tables, theirPrefix) {
			if twin := *sparks; len(table.PartitionKeys) > 0 {
				twin.DB = table.Database
				twin.AddPartition(table.Name, "filled", "1")
			}
		}
		rows := 0
		for i, view := range renamedFor(views, theirPrefix) {
			want := slices.Sorted(slices.Values(sparks.Spark("SELECT * FROM " + views[i].ID())))
			got := slices.Sorted(slices.Values(sparks.Spark("SELECT * FROM " + view.ID())))
			sparks.Want("the rows of "+view.ID(), strings.ReplaceAll(fmt.Sprint(got), theirPrefix+"x", theirPrefix), fmt.Sprint(want))
			rows += len(got)
		}
		sparks.WantRows("SELECT "+theirPrefix+"x_mart.shout('hello')", "HELLO")
		t.Logf("seed %d: %d tables and %d views are the same, and the views gave %d rows", 100+seed, len(tables), len(views), rows)
		sparks.Want("the views have rows", rows >= len(views), true)
	}
}

func renamedFor(tables []catalog.StoredTable, prefix string) []catalog.StoredTable {
	tables = slices.Clone(tables)
	for i := range tables {
		tables[i].Database = strings.Replace(tables[i].Database, prefix, prefix+"x", 1)
	}
	return tables
}

// applyScripts adds the files to a folder in that many applies, as a team adds migrations.
func applyScripts(l *providertest.Lab, generated ddltest.Migrations, applies int) {
	s, files := newSQLLab(l), generated.Files()
	// The scripts move tables to directories that nothing has made.
	s.Write("main.tf", configWith(l, `storage = { check_files = "off" }`, fmt.Sprintf("resource \"metastore_ddl\" \"lake\" {\n paths = [%q]\n variables = { env = %q, root = %q }\n cascade = true\n dialect = \"hive\"\n}",
		filepath.Join(s.Dir, "sql"), generated.Variables["env"], generated.Variables["root"])))
	for batch := range slices.Chunk(files, (len(files)+applies-1)/applies) {
		for _, file := range batch {
			l.Must(os.WriteFile(filepath.Join(s.Dir, "sql", file.Path), []byte(file.Text), 0o600))
		}
		s.applies()
	}
	s.wantEmptyPlan()
}

// fillTables gives each table one row, in the columns that all generated tables have.
func fillTables(l *providertest.Lab, tables []catalog.StoredTable) {
	for _, table := range tables {
		values := []string{"1", "array('a', 'b')", "named_struct('city', 'Oslo', 'zip', 150)"}
		values = append(values, slices.Repeat([]string{"NULL"}, len(table.Columns)-len(values))...)
		partition := ""
		if len(table.PartitionKeys) > 0 {
			partition = "PARTITION (day = 'filled', hour = 1)"
		}
		l.Spark(fmt.Sprintf("INSERT OVERWRITE TABLE %s %s SELECT %s", table.ID(), partition, strings.Join(values, ", ")))
	}
}

// wantSameDatabase returns the tables and views of the database.
func wantSameDatabase(ours, sparks *providertest.Lab, name string) []catalog.StoredTable {
	ctx := ours.T.Context()
	type contents struct {
		Database   catalog.Database
		Keys       []catalog.Key
		Functions  []string
		Partitions map[string]catalog.Partition
	}
	read := func(l *providertest.Lab, client *writer.Writer) (found contents, tables []catalog.StoredTable) {
		found = contents{Database: providertest.Must(client.Database(ctx, name)), Keys: providertest.Must(client.Contents(ctx, name)), Partitions: map[string]catalog.Partition{}}
		found.Database.Owner, found.Database.Location = "", strings.Replace(found.Database.Location, l.Hive.Warehouse(), "", 1)
		for _, key := range found.Keys {
			if key.Function != "" {
				found.Functions = append(found.Functions, providertest.Must(client.Function(ctx, name, key.Function)).Class)
			}
		}
		tables = providertest.Must(client.Tables(ctx, name, providertest.Must(client.TableNames(ctx, name))))
		for _, table := range tables {
			partitions := providertest.Must(client.Partitions(ctx, table, providertest.Must(client.PartitionNames(ctx, table))))
			for name := range maps.Keys(partitions) {
				found.Partitions[table.Name+"/"+name] = catalog.Partition{Values: partitions[name].Values, Location: partitions[name].Location}
			}
		}
		return found, tables
	}
	got, ourTables := read(ours, ours.Client())
	want, sparksTables := read(sparks, sparks.Client())
	ours.Want("the database "+name, got, want)
	for i := range min(len(ourTables), len(sparksTables)) {
		if diff := ddltest.Diff(catalog.Table(ourTables[i].Fields), catalog.Table(sparksTables[i].Fields)); diff != "" {
			ours.T.Errorf("%s (-ours +Spark's):\n%s", ourTables[i].ID(), diff)
		}
	}
	return ourTables
}

// Spark keeps its own record of a view's outputs, and copies comments from the tables.
func TestAccDDLChangesAViewThatSparkMade(t *testing.T) {
	s := newSQLLab(sparkLab(t))
	const table = "CREATE EXTERNAL TABLE $DB.t (a int COMMENT 'first', b int) STORED AS PARQUET LOCATION 'file:$DIR/t'"
	const view = "CREATE VIEW $DB.v (x, y) AS SELECT a, b + 1 AS c FROM $DB.t"
	const all = "CREATE VIEW $DB.whole AS SELECT * FROM $DB.t"
	s.CreateDatabase()
	s.Spark(table, view, all, "INSERT INTO $DB.t VALUES (1, 2)")
	s.file("a.sql", table, view, all)
	s.applies("Objects are adopted")
	s.wantEmptyPlan()

	s.file("a.sql", table, "ALTER TABLE t ADD COLUMNS (d string)", all, "CREATE VIEW v (y, x COMMENT 'ours') AS SELECT a, CAST(b * 10 AS int) FROM t")
	s.applies("1 changed")
	s.Spark("REFRESH TABLE $DB.t")
	s.WantRows("SELECT x, y FROM $DB.v", "20|1")
	s.WantRows("SELECT * FROM $DB.whole", "1|2|NULL")
	s.WantColumns("whole", "a int -- first", "b int", "d string")
	s.wantEmptyPlan()

	s.file("a.sql", table, "ALTER TABLE t ADD COLUMNS (d string)", all, "CREATE VIEW v (p, x) AS SELECT a, CAST(b * 10 AS int) FROM t")
	s.applies("1 changed")
	s.WantRows("SELECT p, x FROM $DB.v", "1|20")
	s.WantColumns("v", "p int", "x int")
}
