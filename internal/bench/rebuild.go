package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"terraform-provider-metastore/internal/testenv"
)

// rebuild brings a lake up on an empty metastore, with one metastore_ddl and with spark-sql, from the same text and the same files.
func (b *bench) rebuild(ctx context.Context) error {
	const tables, days = 200, 100
	script, err := workload{"rebuilt", b.dir, tables}.writePartitioned(days)
	if err != nil {
		return err
	}
	// Each has a metastore of its own that has just started, as after a loss.
	timed := func(prepare func(metastore) (subject, error), steps ...step) (built cost, _ error) {
		err := b.onPostgreSQL(ctx, func(m metastore, postgres *testenv.SQLServer) error {
			s, err := prepare(m)
			if err != nil {
				return err
			}
			costs, err := b.takeAll(ctx, s, steps...)
			if built = costs[create]; err != nil {
				return err
			}
			return postgres.Exec(ctx, "metastore", fmt.Sprintf(
				`DO $$ BEGIN ASSERT (SELECT count(*) FROM "PARTITIONS") = %d, 'the metastore lacks partitions'; END $$`, tables*days))
		})
		return built, err
	}
	ours, err := timed(func(m metastore) (subject, error) {
		s, _, err := b.overFile(ctx, "200 tables of 100 partitions, metastore_ddl", m, script)
		return s, err
	}, create, check)
	if err != nil {
		return err
	}
	scripted, err := timed(func(m metastore) (subject, error) {
		return b.sparkScripts("200 tables of 100 partitions, spark-sql", m, map[step]string{create: script})
	}, create)
	if err == nil {
		b.report.atLeast("Rebuilding 200 tables with 20,000 partitions: spark-sql's wall time over ours", ratio(scripted.wall, ours.wall), 2)
	}
	return err
}

// writePartitioned gives each table a file in each of so many partitions, and returns the statements as an export has them.
// One table in ten has its partitions elsewhere, and so lists them.
func (l workload) writePartitioned(days int) (script string, err error) {
	table := 0
	script = "CREATE DATABASE " + l.database + ";\n" + l.eachTable(func(name, location string) string {
		id, root := l.database+"."+name, filepath.Join(l.dir, l.database, name)
		partitions := "MSCK REPAIR TABLE " + id
		if table++; table%10 == 0 {
			root = filepath.Join(l.dir, "archive", name)
			partitions = "ALTER TABLE " + id + " ADD\n" + repeated(days, "\n", func(day int) string {
				return fmt.Sprintf("PARTITION (day = '%s') LOCATION 'file:%s'", dayDirectory(day)[len("day="):], filepath.Join(root, dayDirectory(day)))
			})
		}
		for day := range days {
			dir := filepath.Join(root, dayDirectory(day))
			err = errors.Join(err, os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "part-0"), []byte("rows\n"), 0o644))
		}
		return fmt.Sprintf("CREATE EXTERNAL TABLE %s (%s) PARTITIONED BY (day date) STORED AS TEXTFILE LOCATION '%s';\n%s;",
			id, columns("%s %s COMMENT '%s'"), location, partitions)
	})
	return script, err
}
