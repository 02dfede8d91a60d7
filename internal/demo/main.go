// Command demo starts a metastore on an empty PostgreSQL, and applies the SQL file of the README to it.
// It then shows a change, a refused mistake, drift, and partitions that follow their directories.
// It fails if a step does not end as it says. Run it with `make demo`.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"terraform-provider-metastore/internal/testenv"
)

func main() {
	plugins := flag.String("plugin-dir", "", "where `make install` put the provider")
	flag.Parse()
	if err := run(*plugins); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

type demo struct {
	// dir holds the copies of the examples, and their states.
	dir, plugins       string
	database           *testenv.SQLServer
	hive               *testenv.Hive
	schema, quickstart *module
	// dataFile is the last file that the demo's job has written.
	dataFile string
}

func run(plugins string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := testenv.Isolate(); err != nil {
		return err
	}
	d := &demo{}
	if d.plugins, err = filepath.Abs(plugins); err != nil {
		return err
	}
	if d.dir, err = os.MkdirTemp("", "metastore-demo-"); err != nil {
		return err
	}
	defer d.cleanUp()

	steps := []struct {
		title string
		run   func(context.Context) error
	}{
		{"Start an empty PostgreSQL", d.startDatabase},
		{"Create the metastore's SQL schema in it: apply examples/quickstart/schema", d.applySchema},
		{"Start a Hive Metastore on that schema (the first run downloads it)", d.startMetastore},
		{"Create a database, a table and a view from a SQL file: apply examples/quickstart", d.applySQLFile},
		{"Add a column with a second SQL file", d.addColumn},
		{"Rename a column of the Parquet table: the plan refuses, and says why", d.renameColumn},
		{"Another client changes the table: the plan shows the drift", d.changeTableByHand},
		{"Apply: the comment is restored, and the other client's property stays", d.repairDrift},
		{"A job writes directories: MSCK REPAIR TABLE in a SQL file registers them", d.syncPartitions},
		{"Destroy: the objects go and the data files stay", d.destroy},
	}
	for i, step := range steps {
		fmt.Printf("\n== %d/%d %s\n\n", i+1, len(steps), step.title)
		if err := step.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (d *demo) cleanUp() {
	if d.hive != nil {
		d.hive.Stop()
	}
	if d.database != nil {
		d.database.Stop()
	}
	_ = os.RemoveAll(d.dir)
	fmt.Println("\nThe servers are stopped and the demo's files are removed.")
}

func (d *demo) startDatabase(ctx context.Context) error {
	database, err := testenv.StartSQL(ctx, "postgres", testenv.SQLOptions{})
	if err != nil {
		return err
	}
	d.database = database
	fmt.Println("It listens on", testenv.LoopbackAddress(database.Port))
	return nil
}

func (d *demo) applySchema(ctx context.Context) (err error) {
	d.schema, err = d.newModule(ctx, "quickstart/schema", fmt.Sprint("TF_VAR_port=", d.database.Port),
		"METASTORE_SQL_USERNAME="+d.database.User, "METASTORE_SQL_PASSWORD="+d.database.Password)
	if err != nil {
		return err
	}
	return d.schema.change(ctx, "apply")
}

func (d *demo) startMetastore(ctx context.Context) (err error) {
	if d.hive, err = testenv.StartHive(ctx, testenv.HiveOptions{Version: testenv.Hive31, Database: d.database.JDBC("metastore")}); err != nil {
		return err
	}
	fmt.Printf("Hive %s verified the schema and listens on %s\n", d.hive.Version(), d.hive.URI())
	return nil
}
