package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"terraform-provider-metastore/internal/testenv"
)

// writeFiles writes the workload's script into a folder, with a file for each statement.
func (l workload) writeFiles(folder string) error {
	for i, statement := range strings.Split(l.createScript(), ";\n") {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".sql")), []byte(statement), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// asFiles prepares a workload of that size as one metastore_ddl, and returns its folder too.
func (b *bench) asFiles(ctx context.Context, m metastore, database string, count int) (subject, string, error) {
	folder, err := os.MkdirTemp(b.dir, "sql-")
	if err == nil {
		err = workload{database, b.dir, count}.writeFiles(folder)
	}
	if err != nil {
		return subject{}, "", err
	}
	config := fmt.Sprintf("resource \"metastore_ddl\" \"lake\" {\n  paths   = [%q]\n  cascade = true\n}", folder)
	s, err := b.provider(ctx, fmt.Sprint(count, " tables, metastore_ddl"), m, config)
	return s, folder, err
}

// onPostgreSQL measures on a Hive 2.3, which spark-sql can use, with a database in which thousands of tables are no burden.
func (b *bench) onPostgreSQL(ctx context.Context, work func(metastore, *testenv.SQLServer) error) error {
	postgres, err := testenv.StartSQL(ctx, "postgres", testenv.SQLOptions{})
	if err != nil {
		return err
	}
	defer postgres.Stop()
	database, err := b.createSchema(ctx, postgres, "2.3.0")
	if err != nil {
		return err
	}
	m, err := startMetastore(ctx, testenv.HiveOptions{Database: database})
	if err != nil {
		return err
	}
	defer m.stop()
	return work(m, postgres)
}

const sqlTables = 2000

// sqlFiles holds a workload of SQL files against terraform_data and spark-sql, and against itself over a slow link.
func (b *bench) sqlFiles(ctx context.Context) error {
	return b.onPostgreSQL(ctx, func(m metastore, _ *testenv.SQLServer) error {
		// A fresh JVM is slow, which would count against whichever subject came first.
		warmUp, _, errWarmUp := b.asFiles(ctx, m, "warm_up", sqlTables/10)
		warmUp.name = "Warming the metastore up"
		floor, errFloor := b.terraform(ctx, "200 tables, terraform_data", m, workload{tables: 200}.withTerraformData())
		ours, folder, errOurs := b.asFiles(ctx, m, "provider", sqlTables)
		script, errScript := b.spark("2000 tables, spark-sql", m, workload{"spark", b.dir, sqlTables})
		err := errors.Join(errWarmUp, errFloor, errOurs, errScript)
		take := func(s subject, what step) (c cost) {
			if err == nil {
				c, err = b.take(ctx, s, what)
			}
			return c
		}
		take(warmUp, create)
		take(floor, create)
		created, floorPlan, near := take(ours, create), take(floor, check), take(ours, check)
		m.link.SetRoundTrip(50 * time.Millisecond)
		distant := ours
		distant.name += ", 50 ms away"
		far := take(distant, check)
		m.link.SetRoundTrip(0)
		scripted := take(script, create)
		if err != nil {
			return err
		}
		marked, err := linesMarkedForAColumn(ctx, ours, filepath.Join(folder, "1000.sql"))
		b.report.atMost("SQL files, empty plan of 2,000: CPU over 200 terraform_data's", ratio(near.cpu, floorPlan.cpu), 1.5)
		b.report.atMost("SQL files, empty plan of 2,000, 50 ms away: wall time over that nearby", ratio(far.wall, near.wall), 1.25)
		b.report.atLeast("SQL files, creating 2,000: spark-sql's wall time over ours", ratio(scripted.wall, created.wall), 3)
		b.report.target("SQL files: lines that one new column marks", float64(marked), "exactly 1", marked == 1)
		return err
	})
}

// manySQLFiles plans a workload, and again once it has grown to five times the size. It then checks the files without a metastore.
func (b *bench) manySQLFiles(ctx context.Context) error {
	return b.onPostgreSQL(ctx, func(m metastore, postgres *testenv.SQLServer) error {
		s, folder, err := b.asFiles(ctx, m, "growing", 1)
		if err != nil {
			return err
		}
		if err := testenv.Run(s.command(ctx, create)); err != nil {
			return err
		}
		grow := func(from, to int) (cost, error) {
			s.name = fmt.Sprint(to, " tables, metastore_ddl")
			err := errors.Join(postgres.Exec(ctx, "metastore", copiesOfTheFirstTable(from, to)...), workload{"growing", b.dir, to}.writeFiles(folder))
			if err != nil {
				return cost{}, err
			}
			costs, err := b.takeAll(ctx, s, takeOver, check)
			return costs[check], err
		}
		small, err := grow(1, sqlTables)
		if err != nil {
			return err
		}
		large, err := grow(sqlTables, 5*sqlTables)
		if err != nil {
			return err
		}
		limited, err := b.take(ctx, s.withEnvironment("GOMEMLIMIT=350MiB"), check)
		if err != nil {
			return err
		}
		checked, err := b.checkFiles(ctx, "10000 tables", folder)
		if err != nil {
			return err
		}
		b.report.atMost("SQL files, check of 10,000: CPU over the provider's in their empty plan", ratio(checked.cpu, large.childCPU), 1)
		b.report.atMost("SQL files, check of 10,000: memory in MB", checked.memory, 400)
		b.report.atMost("SQL files, empty plan of 10,000: CPU over that of 2,000", ratio(large.cpu, small.cpu), 6)
		b.report.atMost("SQL files, empty plan of 10,000: the provider's memory in MB", large.childMemory, 500)
		b.report.atMost("SQL files, empty plan of 10,000: Terraform's memory in MB", large.memory, 500)
		b.report.atMost("SQL files, empty plan of 10,000: Terraform's memory in MB, with GOMEMLIMIT", limited.memory, 500)
		return nil
	})
}

// checkFiles measures metastore check. The installed provider is that command too.
func (b *bench) checkFiles(ctx context.Context, name, folder string) (cost, error) {
	programs, _ := fs.Glob(os.DirFS(b.pluginDir), b.address+"/*/*/terraform-provider-*") // The pattern is well formed.
	if len(programs) == 0 {
		return cost{}, fmt.Errorf("the provider is not installed in %s", b.pluginDir)
	}
	program := filepath.Join(b.pluginDir, programs[len(programs)-1])
	runs := make([]cost, b.runs)
	for i := range runs {
		var err error
		if runs[i], err = measure(exec.CommandContext(ctx, program, "check", folder), nil); err != nil {
			return cost{}, err
		}
	}
	typical := median(runs)
	b.report.print(name+": metastore check", typical)
	return typical, nil
}

// copiesOfTheFirstTable returns SQL that adds tables in the metastore's own database, which takes a hundredth of the time of creating them.
func copiesOfTheFirstTable(from, to int) (statements []string) {
	const firstCopy, name = 1_000_000, `'table_' || to_char(n, 'FM0000')`
	for _, rows := range []struct{ table, id, also string }{
		{"CDS", "CD_ID", ""}, {"COLUMNS_V2", "CD_ID", ""}, {"SERDES", "SERDE_ID", ""}, {"SERDE_PARAMS", "SERDE_ID", ""},
		{"SDS", "SD_ID", `, 'CD_ID', id, 'SERDE_ID', id, 'LOCATION', replace(original."LOCATION", 'table_0000', ` + name + `)`},
		{"TBLS", "TBL_ID", `, 'SD_ID', id, 'TBL_NAME', ` + name}, {"TABLE_PARAMS", "TBL_ID", ""},
	} {
		statements = append(statements, fmt.Sprintf(`INSERT INTO %[1]q SELECT made.*
			FROM %[1]q original, (SELECT n, n + %[4]d AS id FROM generate_series(%[5]d, %[6]d) n) numbers,
				jsonb_populate_record(original, jsonb_build_object('%[2]s', id %[3]s)) made
			WHERE original.%[2]q < %[4]d`, rows.table, rows.id, rows.also, firstCopy, from, to-1))
	}
	return append(statements, "ANALYZE")
}

var markedLine = regexp.MustCompile(`(?m)^ +[-+] `)

// linesMarkedForAColumn adds a column to the table in a file, and counts the lines that the plan marks as added or removed.
func linesMarkedForAColumn(ctx context.Context, s subject, file string) (int, error) {
	statement, err := os.ReadFile(file)
	if err != nil {
		return 0, err
	}
	if err := os.WriteFile(file, []byte(strings.Replace(string(statement), ") STORED AS", ", added string) STORED AS", 1)), 0o644); err != nil {
		return 0, err
	}
	cmd := s.command(ctx, check)
	output, err := cmd.CombinedOutput()
	const hasChanges = 2
	if cmd.ProcessState.ExitCode() != hasChanges {
		return 0, fmt.Errorf("the plan shows no change (%w):\n%s", err, output)
	}
	return len(markedLine.FindAll(output, -1)), nil
}
