// Command demo goes from an empty PostgreSQL to tables in a running metastore with examples/quickstart,
// then shows drift and its repair, and a table that follows its files.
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

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/writer"
)

func main() {
	plugins := flag.String("plugin-dir", "", "where `make install` put the provider")
	flag.Parse()
	if err := run(*plugins); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

var trips = catalog.TableKey("rides", "trips")

type demo struct {
	// dir holds a copy of the example, its state and the tables' files.
	dir, plugins          string
	database              *testenv.SQLServer
	hive                  *testenv.Hive
	schema, tables, files *module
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
		{"Make the metastore's SQL schema in it: apply examples/quickstart/schema", d.applySchema},
		{"Start a Hive metastore on that schema (the first run downloads it)", d.startMetastore},
		{"Make a database, a table, partitions and a view: apply examples/quickstart", d.applyTables},
		{"Plan again: nothing differs", func(ctx context.Context) error { return d.tables.plan(ctx, false) }},
		{"Change the table behind Terraform's back", d.meddle},
		{"Plan: the drift shows, and the other team's parameter is left alone", func(ctx context.Context) error { return d.tables.plan(ctx, true) }},
		{"Apply: the drift is repaired", d.repair},
		{"Start from files: examples/quickstart/files infers their table and registers its partitions", d.adoptFiles},
		{"A new directory shows as drift, and an apply registers it", d.addDirectory},
		{"Destroy: the metadata goes and the files stay", d.destroy},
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

func (d *demo) lake() string { return filepath.Join(d.dir, "lake") }

func (d *demo) applyTables(ctx context.Context) (err error) {
	if d.tables, err = d.newModule(ctx, "quickstart", "TF_VAR_metastore_uri="+d.hive.URI(), "TF_VAR_lake=file://"+d.lake()); err != nil {
		return err
	}
	return d.tables.change(ctx, "apply")
}

// withTable reads a table as another client of the metastore would.
func (d *demo) withTable(ctx context.Context, key catalog.Key, use func(*writer.Writer, catalog.StoredTable) error) error {
	connection, err := hmsclient.New(hmsclient.Config{URIs: []string{d.hive.URI()}})
	if err != nil {
		return err
	}
	defer connection.Close()
	client := writer.New(connection)
	table, err := client.Table(ctx, key.Database, key.Table)
	if err != nil {
		return err
	}
	return use(client, table)
}

func (d *demo) meddle(ctx context.Context) error {
	fmt.Println("Another client rewrites the comment, sets team = billing, and adds audited = yes.")
	return d.withTable(ctx, trips, func(client *writer.Writer, stored catalog.StoredTable) error {
		before, _ := stored.Declarable()
		after := before
		after.Comment = "Do not use"
		after.Parameters = map[string]string{"team": "billing", "audited": "yes"}
		_, err := client.UpdateTable(ctx, catalog.TableChange{Before: before, After: after})
		return err
	})
}

func (d *demo) repair(ctx context.Context) error {
	if err := d.tables.change(ctx, "apply"); err != nil {
		return err
	}
	return d.withTable(ctx, trips, func(_ *writer.Writer, table catalog.StoredTable) error {
		comment, team, audited := table.Comment, table.Parameters["team"], table.Parameters["audited"]
		fmt.Printf("\nThe metastore now holds the comment %q, team = %s and audited = %s.\n", comment, team, audited)
		if comment != "One row for each trip" || team != "rides" || audited != "yes" {
			return fmt.Errorf("%s is not as the configuration describes it", table.ID())
		}
		return nil
	})
}

func (d *demo) destroy(ctx context.Context) error {
	file := filepath.Join(d.lake(), "rides", "trips", "day=2026-01-01", "part-0")
	if err := os.WriteFile(file, []byte("a job's output"), 0o600); err != nil {
		return err
	}
	if err := d.tables.change(ctx, "destroy"); err != nil {
		return err
	}
	if _, err := os.Stat(file); err != nil {
		return err
	}
	fmt.Println("\nA file that was put into a partition is still there:", file)
	return nil
}
