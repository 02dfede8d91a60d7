package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/testenv"
	"terraform-provider-metastore/internal/testenv/proxy"
)

// A metastore is a real one, reached through a proxy that counts calls.
type metastore struct {
	hive *testenv.Hive
	link *proxy.Proxy
}

func startMetastore(ctx context.Context, options testenv.HiveOptions) (metastore, error) {
	hive, err := testenv.StartHive(ctx, options)
	if err != nil {
		return metastore{}, err
	}
	link, err := proxy.Start(ctx, hive.Port())
	if err != nil {
		hive.Stop()
	}
	return metastore{hive, link}, err
}

func (m metastore) stop() {
	m.link.Stop()
	m.hive.Stop()
}

// A step is what a user does to a workload.
type step string

const (
	firstPlan   step = "first plan"
	changedPlan step = "plan of a change"
	create      step = "create"
	takeOver    step = "take over"
	check       step = "empty plan"
	refresh     step = "refresh"
	destroy     step = "destroy"
)

// A subject is one way to manage a workload.
type subject struct {
	name    string
	link    meter
	command func(context.Context, step) *exec.Cmd
	// usesProvider is set if another build of the provider can be measured on it too.
	usesProvider bool
}

func (s subject) withEnvironment(variable string) subject {
	command := s.command
	s.name += ", " + variable
	s.command = func(ctx context.Context, what step) *exec.Cmd {
		cmd := command(ctx, what)
		cmd.Env = append(cmd.Env, variable)
		return cmd
	}
	return s
}

// take measures and prints a step. It repeats a plan, which changes nothing.
func (b *bench) take(ctx context.Context, s subject, what step) (cost, error) {
	if what == check {
		costs, err := b.planInTurns(ctx, b.runs, s)
		if err != nil {
			return cost{}, err
		}
		return costs[0], nil
	}
	c, err := measure(s.command(ctx, what), s.link)
	if err == nil {
		b.report.print(s.name+": "+string(what), c)
	}
	return c, err
}

// planInTurns measures the plans of subjects and of their baselines in turns, so that a change in the machine's speed falls on all alike.
func (b *bench) planInTurns(ctx context.Context, rounds int, subjects ...subject) ([]cost, error) {
	all, baselineAt := slices.Clone(subjects), map[int]int{}
	for i, s := range subjects {
		if !s.usesProvider || b.baselineDir == "" {
			continue
		}
		baseline, err := b.baselineOf(ctx, s)
		if err != nil {
			return nil, err
		}
		baselineAt[i] = len(all)
		all = append(all, baseline)
	}
	runs := make([][]cost, len(all))
	for range rounds {
		for i, s := range all {
			c, err := measure(s.command(ctx, check), s.link)
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], c)
		}
	}
	costs := make([]cost, len(subjects))
	for i, s := range subjects {
		costs[i] = median(runs[i])
		b.report.print(s.name+": "+string(check), costs[i])
		if at, has := baselineAt[i]; has {
			b.report.besideBaseline(s.name, costs[i], median(runs[at]))
		}
	}
	return costs, nil
}

// takeAll measures each step in turn.
func (b *bench) takeAll(ctx context.Context, s subject, steps ...step) (costs map[step]cost, err error) {
	costs = map[step]cost{}
	for _, what := range steps {
		if costs[what], err = b.take(ctx, s, what); err != nil {
			return nil, err
		}
	}
	return costs, nil
}

var terraformArguments = map[step][]string{
	firstPlan:   {"plan", "-no-color"},
	changedPlan: {"plan", "-no-color"},
	create:      {"apply", "-auto-approve", "-no-color"},
	takeOver:    {"apply", "-auto-approve", "-no-color"},
	// It fails unless the plan is empty.
	check:   {"plan", "-detailed-exitcode", "-no-color"},
	refresh: {"apply", "-refresh-only", "-auto-approve", "-no-color"},
	destroy: {"destroy", "-auto-approve", "-no-color"},
}

// terraform prepares a working directory with that configuration.
func (b *bench) terraform(ctx context.Context, name string, m metastore, configuration string) (subject, error) {
	dir, err := os.MkdirTemp(b.dir, "terraform-")
	if err != nil {
		return subject{}, err
	}
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(configuration), 0o644); err != nil {
		return subject{}, err
	}
	s := terraformIn(dir, withoutLogging(), name, m.link)
	s.usesProvider = strings.Contains(configuration, b.address)
	return s, testenv.Run(terraformCommand(ctx, dir, withoutLogging(), "init", "-plugin-dir", b.pluginDir))
}

func terraformIn(dir string, environment []string, name string, link meter) subject {
	return subject{name: name, link: link, command: func(ctx context.Context, what step) *exec.Cmd {
		return terraformCommand(ctx, dir, environment, terraformArguments[what]...)
	}}
}

func terraformCommand(ctx context.Context, dir string, environment []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, testenv.Terraform(), args...)
	cmd.Dir, cmd.Env = dir, slices.Clone(environment)
	return cmd
}

func (b *bench) providerBlocks(settings string) string {
	return fmt.Sprintf(`
terraform {
  required_providers {
    metastore = { source = %q }
  }
}
provider "metastore" {
  %s
}
`, b.address, settings)
}

// provider is terraform for a configuration that uses this provider.
func (b *bench) provider(ctx context.Context, name string, m metastore, resources string) (subject, error) {
	return b.terraform(ctx, name, m, b.providerBlocks(fmt.Sprintf("uris = [%q]", m.link.URI()))+resources)
}

// createSchema has the provider make a database for that release of Hive.
func (b *bench) createSchema(ctx context.Context, postgres *testenv.SQLServer, version string) (*testenv.JDBCDatabase, error) {
	s, err := b.terraform(ctx, "Schema", metastore{}, b.providerBlocks(postgres.ProviderSetting("metastore"))+`
resource "metastore_schema" "this" {
  version         = "`+version+`"
  create_database = true
}
`)
	if err != nil {
		return nil, err
	}
	return postgres.JDBC("metastore"), testenv.Run(s.command(ctx, create))
}

func (b *bench) spark(name string, m metastore, l workload) (subject, error) {
	return b.sparkScripts(name, m, map[step]string{create: l.createScript(), check: l.checkScript(), destroy: l.dropScript()})
}

// sparkScripts prepares a script for each step, which Spark's own spark-sql runs with its default JVM settings.
func (b *bench) sparkScripts(name string, m metastore, scripts map[step]string) (subject, error) {
	dir, err := os.MkdirTemp(b.dir, "spark-")
	if err != nil {
		return subject{}, err
	}
	for what, script := range scripts {
		if err := os.WriteFile(filepath.Join(dir, string(what)), []byte(script), 0o644); err != nil {
			return subject{}, err
		}
	}
	return subject{name: name, link: m.link, command: func(ctx context.Context, what step) *exec.Cmd {
		cmd := exec.CommandContext(ctx, filepath.Join(testenv.SparkHome(), "bin", "spark-sql"),
			"--master", "local[1]", "--driver-java-options", "-Djava.io.tmpdir="+dir,
			"--conf", "spark.ui.enabled=false",
			"--conf", "spark.hadoop.hive.metastore.uris="+m.link.URI(),
			"--conf", "spark.hadoop.hive.exec.scratchdir=file:"+filepath.Join(dir, "scratch"),
			"--conf", "spark.sql.warehouse.dir=file:"+m.hive.Warehouse(),
			"-f", filepath.Join(dir, string(what)))
		cmd.Dir = dir
		cmd.Env = []string{
			"PATH=" + filepath.Dir(testenv.Tool("java")) + ":" + os.Getenv("PATH"),
			"SPARK_HOME=" + testenv.SparkHome(), "SPARK_LOCAL_IP=127.0.0.1",
		}
		return cmd
	}}, nil
}
