package main

import (
	"context"
	"fmt"
	"time"

	"terraform-provider-metastore/internal/testenv"
)

// withTables measures steps on a workload of that size that the provider manages.
func (b *bench) withTables(ctx context.Context, m metastore, count int, steps ...step) (subject, map[step]cost, error) {
	l := workload{fmt.Sprint("lake_", count), b.dir, count}
	s, err := b.provider(ctx, fmt.Sprint(count, " tables, provider"), m, l.withProvider())
	if err != nil {
		return s, nil, err
	}
	costs, err := b.takeAll(ctx, s, steps...)
	return s, costs, err
}

// tables compares the provider with terraform_data and with spark-sql.
func (b *bench) tables(ctx context.Context) error {
	const count = 200
	m, err := startMetastore(ctx, testenv.HiveOptions{})
	if err != nil {
		return err
	}
	defer m.stop()

	// A fresh JVM is slow, which would count against whichever subject came first.
	warmUp, err := b.provider(ctx, "Warming the metastore up", m, workload{"warm_up", b.dir, count}.withProvider())
	if err != nil {
		return err
	}
	floor, err := b.terraform(ctx, "200 tables, terraform_data", m, workload{tables: count}.withTerraformData())
	if err != nil {
		return err
	}
	ours, err := b.provider(ctx, "200 tables, provider", m, workload{"provider", b.dir, count}.withProvider())
	if err != nil {
		return err
	}
	script, err := b.spark("200 tables, spark-sql", m, workload{"spark", b.dir, count})
	if err != nil {
		return err
	}
	take := func(s subject, what step) (c cost) {
		if err == nil {
			c, err = b.take(ctx, s, what)
		}
		return c
	}
	take(warmUp, create)
	take(floor, create)
	created := take(ours, create)
	if err != nil {
		return err
	}
	var plans []cost
	plans, err = b.planInTurns(ctx, 3*b.runs, ours, floor) // They are close.
	scripted, scriptedPlan := take(script, create), take(script, check)
	for _, s := range []subject{floor, ours, script} {
		take(s, destroy)
	}
	if err != nil {
		return err
	}
	b.report.atMost("Empty plan of 200 tables: CPU over terraform_data's", ratio(plans[0].cpu, plans[1].cpu), 0.9)
	b.report.atLeast("Empty plan of 200 tables: spark-sql's CPU over ours", ratio(scriptedPlan.cpu, plans[0].cpu), 5)
	b.report.atLeast("Creating 200 tables: spark-sql's wall time over ours", ratio(scripted.wall, created.wall), 2)
	return nil
}

// slowLink plans with and without the delay of a VPN.
func (b *bench) slowLink(ctx context.Context) error {
	const count = 1000
	m, err := startMetastore(ctx, testenv.HiveOptions{})
	if err != nil {
		return err
	}
	defer m.stop()
	s, near, err := b.withTables(ctx, m, count, create, check)
	if err != nil {
		return err
	}
	s.name += ", 50 ms away"
	m.link.SetRoundTrip(50 * time.Millisecond)
	far, err := b.take(ctx, s, check)
	if err != nil {
		return err
	}
	b.report.atMost("Empty plan of 1,000 tables: the provider's memory in MB", near[check].childMemory, 500)
	b.report.atMost("Empty plan of 1,000 tables, 50 ms away: wall time over that nearby", ratio(far.wall, near[check].wall), 1.25)
	b.report.atLeast("Empty plan of 1,000 tables, 50 ms away: tables per call", count/float64(far.traffic.Total()), 4)
	return nil
}

// partitions plans one resource of 5,000 partitions, one of 50,000, and ten of 5,000 on one table.
func (b *bench) partitions(ctx context.Context) error {
	// On Derby, the time to read one batch grows with the whole table.
	postgres, err := testenv.StartSQL(ctx, "postgres", testenv.SQLOptions{})
	if err != nil {
		return err
	}
	defer postgres.Stop()
	database, err := b.createSchema(ctx, postgres, "4.0.0")
	if err != nil {
		return err
	}
	// Hive 4 stores partitions in bulk, several times faster than the releases before it.
	m, err := startMetastore(ctx, testenv.HiveOptions{Version: testenv.Hive4, Database: database, JVMFlags: []string{"-Xmx4g"}})
	if err != nil {
		return err
	}
	defer m.stop()

	var plans []cost
	largest := 0
	for i, size := range []struct{ resources, each int }{{1, 5_000}, {1, 50_000}, {10, 5_000}} {
		name := fmt.Sprint(size.resources, " x ", size.each, " partitions, provider")
		s, err := b.provider(ctx, name, m, hourlyPartitions(fmt.Sprint("hourly_", i), size.resources, size.each))
		if err != nil {
			return err
		}
		costs, err := b.takeAll(ctx, s, create, check)
		if err != nil {
			return err
		}
		plans = append(plans, costs[check])
		largest = max(largest, costs[create].traffic.LargestBatch, costs[check].traffic.LargestBatch)
	}
	b.report.atMost("Empty plan of 50,000 partitions: CPU over that of 5,000", ratio(plans[1].cpu, plans[0].cpu), 12)
	b.report.atMost("Empty plan of 50,000 partitions: wall time over that of 5,000", ratio(plans[1].wall, plans[0].wall), 12)
	b.report.atMost("Partitions in the largest call", float64(largest), 1000)
	return nil
}
