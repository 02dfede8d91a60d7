package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/writer"
)

// overrides point the example at the demo's metastore, and let the destroy drop a table that has partitions.
const overrides = `provider "metastore" {
  uris = [%q]
}

resource "metastore_ddl" "quickstart" {
  force_destroy = ["quickstart.trips"]
}`

func (d *demo) applySQLFile(ctx context.Context) (err error) {
	if d.quickstart, err = d.newModule(ctx, "quickstart"); err != nil {
		return err
	}
	statements, err := os.ReadFile(filepath.Join(d.quickstart.dir, "sql", "rides.sql"))
	if err != nil {
		return err
	}
	fmt.Printf("$ cat sql/rides.sql\n%s\n", statements)
	if err := d.quickstart.write("override.tf", fmt.Sprintf(overrides, d.hive.URI())); err != nil {
		return err
	}
	return d.quickstart.planAndApply(ctx)
}

func (d *demo) addColumn(ctx context.Context) error {
	if err := d.quickstart.write("sql/tip.sql", "ALTER TABLE quickstart.trips ADD COLUMNS (tip double);"); err != nil {
		return err
	}
	return d.quickstart.planAndApply(ctx)
}

func (d *demo) renameColumn(ctx context.Context) error {
	const file = "sql/trip_id.sql"
	if err := d.quickstart.write(file, "ALTER TABLE quickstart.trips RENAME COLUMN id TO trip_id;"); err != nil {
		return err
	}
	if err := d.quickstart.plan(ctx, planFails); err != nil {
		return err
	}
	fmt.Println("$ rm", file)
	if err := os.Remove(filepath.Join(d.quickstart.dir, file)); err != nil {
		return err
	}
	return d.quickstart.plan(ctx, planIsEmpty)
}

// withTrips reads the example's table as another client of the metastore would.
func (d *demo) withTrips(ctx context.Context, use func(*writer.Writer, catalog.StoredTable) error) error {
	connection, err := hmsclient.New(hmsclient.Config{URIs: []string{d.hive.URI()}})
	if err != nil {
		return err
	}
	defer connection.Close()
	client := writer.New(connection)
	table, err := client.Table(ctx, "quickstart", "trips")
	if err != nil {
		return err
	}
	return use(client, table)
}

func (d *demo) changeTableByHand(ctx context.Context) error {
	fmt.Println("Another client rewrites the comment, and adds the property audited = yes.")
	return d.withTrips(ctx, func(client *writer.Writer, stored catalog.StoredTable) error {
		before, _ := stored.Declarable()
		after := before
		after.Comment, after.Parameters = "Do not use", map[string]string{"audited": "yes"}
		if _, err := client.UpdateTable(ctx, catalog.TableChange{Before: before, After: after}); err != nil {
			return err
		}
		return d.quickstart.plan(ctx, planHasChanges)
	})
}

func (d *demo) repairDrift(ctx context.Context) error {
	if err := d.quickstart.change(ctx, "apply"); err != nil {
		return err
	}
	return d.withTrips(ctx, func(_ *writer.Writer, table catalog.StoredTable) error {
		comment, audited := table.Comment, table.Parameters["audited"]
		fmt.Printf("\nThe metastore now holds the comment %q, and audited = %s.\n", comment, audited)
		if comment != "One row for each trip" || audited != "yes" {
			return fmt.Errorf("%s is not as the SQL files describe it", table.ID())
		}
		return nil
	})
}

type trip struct {
	ID    int64   `parquet:"id"`
	Cents int64   `parquet:"fare,decimal(2:10)"`
	Tip   float64 `parquet:"tip"`
}

func (d *demo) syncPartitions(ctx context.Context) error {
	days := []string{"day=2026-01-01", "day=2026-01-02"}
	return d.withTrips(ctx, func(client *writer.Writer, table catalog.StoredTable) error {
		for _, day := range days {
			d.dataFile = filepath.Join(strings.TrimPrefix(table.Location, "file:"), day, "part-0.parquet")
			fmt.Println("A job writes", d.dataFile)
			if err := errors.Join(os.MkdirAll(filepath.Dir(d.dataFile), 0o755), parquet.WriteFile(d.dataFile, []trip{{1, 1250, 2}})); err != nil {
				return err
			}
		}
		if err := d.quickstart.write("sql/sync.sql", "MSCK REPAIR TABLE quickstart.trips;"); err != nil {
			return err
		}
		if err := d.quickstart.planAndApply(ctx); err != nil {
			return err
		}
		partitions, err := client.PartitionNames(ctx, table)
		if err != nil {
			return err
		}
		fmt.Printf("\nThe table now has the partitions %q.\n", partitions)
		if !slices.Equal(partitions, days) {
			return fmt.Errorf("the partitions of %s do not match its directories", table.ID())
		}
		return nil
	})
}

func (d *demo) destroy(ctx context.Context) error {
	if err := d.quickstart.change(ctx, "destroy"); err != nil {
		return err
	}
	if _, err := os.Stat(d.dataFile); err != nil {
		return err
	}
	fmt.Println("\nThe job's file is still there:", d.dataFile)
	return nil
}
