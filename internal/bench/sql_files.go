package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"terraform-provider-metastore/internal/testenv"
)

// writeFiles writes the lake's script into a new folder, with a file for each statement.
func (l lake) writeFiles(parent string) (folder string, err error) {
	if folder, err = os.MkdirTemp(parent, "sql-"); err != nil {
		return "", err
	}
	for i, statement := range strings.Split(l.createScript(), ";\n") {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".sql")), []byte(statement), 0o644); err != nil {
			return "", err
		}
	}
	return folder, nil
}

// asFiles prepares a lake of that size as one metastore_ddl, and returns its folder too.
func (b *bench) asFiles(ctx context.Context, m metastore, database string, count int) (subject, string, error) {
	folder, err := lake{database, b.dir, count}.writeFiles(b.dir)
	if err != nil {
		return subject{}, "", err
	}
	s, err := b.provider(ctx, fmt.Sprint(count, " tables, metastore_ddl"), m, fmt.Sprintf(`resource "metastore_ddl" "lake" { paths = [%q] }`, folder))
	return s, folder, err
}

// sqlFiles plans a lake of SQL files against terraform_data, over a slow link, and at five times the size.
func (b *bench) sqlFiles(ctx context.Context) error {
	const count = 2000
	m, err := startMetastore(ctx, testenv.HiveOptions{JVMFlags: []string{"-Xmx3g"}})
	if err != nil {
		return err
	}
	defer m.stop()
	floor, err := b.terraform(ctx, "200 tables, terraform_data", m, lake{tables: 200}.withTerraformData())
	if err != nil {
		return err
	}
	small, folder, err := b.asFiles(ctx, m, "small", count)
	if err != nil {
		return err
	}
	plans := map[string]cost{}
	createAndPlan := func(s subject) error {
		costs, err := b.takeAll(ctx, s, create, check)
		plans[s.name] = costs[check]
		return err
	}
	for _, s := range []subject{floor, small} {
		if err := createAndPlan(s); err != nil {
			return err
		}
	}
	near := plans[small.name]
	b.report.atMost("SQL files, empty plan of 2,000: CPU over 200 terraform_data's", ratio(near.cpu, plans[floor.name].cpu), 1.5)

	m.link.SetRoundTrip(50 * time.Millisecond)
	far, err := b.take(ctx, subject{small.name + ", 50 ms away", small.link, small.command}, check)
	if err != nil {
		return err
	}
	m.link.SetRoundTrip(0)
	b.report.atMost("SQL files, empty plan of 2,000, 50 ms away: wall time over that nearby", ratio(far.wall, near.wall), 1.25)

	marked, err := linesMarkedForAColumn(ctx, small, filepath.Join(folder, "1000.sql"))
	if err != nil {
		return err
	}
	b.report.target("SQL files: lines that one new column marks", float64(marked), "exactly 1", marked == 1)

	large, _, err := b.asFiles(ctx, m, "large", 5*count)
	if err != nil {
		return err
	}
	if err := createAndPlan(large); err != nil {
		return err
	}
	plan := plans[large.name]
	b.report.atMost("SQL files, empty plan of 10,000: CPU over that of 2,000", ratio(plan.cpu, near.cpu), 6)
	b.report.atMost("SQL files, empty plan of 10,000: the provider's memory in MB", plan.childMemory, 500)
	b.report.atMost("SQL files, empty plan of 10,000: Terraform's memory in MB", plan.memory, 500)
	return nil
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

// creatingFromFiles compares metastore_ddl with spark-sql, which runs the same statements.
func (b *bench) creatingFromFiles(ctx context.Context) error {
	const count = 2000
	m, err := startMetastore(ctx, testenv.HiveOptions{})
	if err != nil {
		return err
	}
	defer m.stop()
	// A fresh JVM is slow, which would count against whichever subject came first.
	warmUp, _, err := b.asFiles(ctx, m, "warm_up", count/10)
	if err != nil {
		return err
	}
	warmUp.name = "Warming the metastore up"
	ours, _, err := b.asFiles(ctx, m, "provider", count)
	if err != nil {
		return err
	}
	script, err := b.spark("2000 tables, spark-sql", m, lake{"spark", b.dir, count})
	if err != nil {
		return err
	}
	costs := map[string]cost{}
	for _, s := range []subject{warmUp, ours, script} {
		if costs[s.name], err = b.take(ctx, s, create); err != nil {
			return err
		}
	}
	b.report.atLeast("SQL files, creating 2,000: spark-sql's wall time over ours", ratio(costs[script.name].wall, costs[ours.name].wall), 3)
	return nil
}
