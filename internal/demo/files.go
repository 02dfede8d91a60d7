package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/parquet-go/parquet-go"

	"terraform-provider-metastore/internal/catalog"
	"terraform-provider-metastore/internal/writer"
)

type payment struct {
	Trip   int64   `parquet:"trip"`
	Amount float64 `parquet:"amount"`
	Method string  `parquet:"method"`
}

func (d *demo) payments() string { return filepath.Join(d.lake(), "payments") }

// writePayments does what a job does that knows no metastore.
func (d *demo) writePayments(partition string) error {
	file := filepath.Join(d.payments(), partition, "part-0.parquet")
	fmt.Println("A job writes", file)
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), parquet.WriteFile(file, []payment{{1, 12.5, "card"}, {2, 8, "cash"}}))
}

func (d *demo) adoptFiles(ctx context.Context) (err error) {
	if err := errors.Join(d.writePayments("day=2026-01-01"), d.writePayments("day=2026-01-02")); err != nil {
		return err
	}
	if d.files, err = d.newModule(ctx, "quickstart/files", "TF_VAR_metastore_uri="+d.hive.URI(), "TF_VAR_location=file://"+d.payments()); err != nil {
		return err
	}
	return d.syncPayments(ctx, "day=2026-01-01", "day=2026-01-02")
}

func (d *demo) addDirectory(ctx context.Context) error {
	if err := d.writePayments("day=2026-01-03"); err != nil {
		return err
	}
	if err := d.files.plan(ctx, true); err != nil {
		return err
	}
	return d.syncPayments(ctx, "day=2026-01-01", "day=2026-01-02", "day=2026-01-03")
}

// syncPayments applies, and fails unless the table is that of the files, with these partitions.
func (d *demo) syncPayments(ctx context.Context, want ...string) error {
	if err := d.files.change(ctx, "apply"); err != nil {
		return err
	}
	return d.withTable(ctx, catalog.TableKey("default", "payments"), func(client *writer.Writer, table catalog.StoredTable) error {
		partitions, err := client.PartitionNames(ctx, table)
		if err != nil {
			return err
		}
		var columns []string
		for _, column := range slices.Concat(table.Columns, table.PartitionKeys) {
			columns = append(columns, column.Name+" "+column.Type)
		}
		fmt.Printf("\nThe metastore now holds a %s table with the columns %q and the partitions %q.\n", table.Storage.Format(), columns, partitions)
		if !slices.Equal(columns, []string{"trip bigint", "amount double", "method string", "day date"}) || !slices.Equal(partitions, want) {
			return fmt.Errorf("%s is not as its files are", table.ID())
		}
		return nil
	})
}
