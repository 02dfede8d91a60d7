// Command bench measures the provider, under real Terraform and against a real metastore, and holds
// the figures against the project's targets. `make bench` runs it. It needs Linux, for /proc.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-metastore/internal/testenv"
)

// A bench holds what all scenarios share.
type bench struct {
	pluginDir, address string
	// baselineDir, if set, has another build of the provider, which each plan is held against.
	baselineDir string
	// runs is how often a plan is repeated. The median counts.
	runs int
	// dir holds the working directories.
	dir    string
	report report
}

type scenario struct {
	name string
	run  func(*bench, context.Context) error
}

var scenarios = []scenario{
	{"tables", (*bench).tables},
	{"sql", (*bench).sqlFiles},
	{"sql-large", (*bench).manySQLFiles},
	{"sql-views", (*bench).sqlViews},
	{"sql-sync", (*bench).syncedSQLFiles},
	{"sql-long", (*bench).longStatements},
	{"sql-limits", (*bench).sqlLimits},
	{"rebuild", (*bench).rebuild},
	{"files", (*bench).fileChecks},
	{"link", (*bench).slowLink},
	{"partitions", (*bench).partitions},
	{"iceberg", (*bench).icebergTables},
	{"sync", (*bench).syncBesideMSCK},
	{"sync-scale", (*bench).syncAtScale},
	{"glue", (*bench).glue},
	{"limits", (*bench).limits},
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	flag.StringVar(&b.pluginDir, "plugin-dir", "", "the directory in which the provider is installed")
	flag.StringVar(&b.baselineDir, "baseline-dir", "", "the absolute directory of another build, to plan with in turns")
	flag.StringVar(&b.address, "address", "", "the provider's source address")
	flag.IntVar(&b.runs, "runs", 3, "how often to repeat each plan")
	refuse := flag.Int("refuse", -1, "try only this input past a limit, as the limits scenario does in a child process")
	flag.Parse()

	var err error
	if *refuse >= 0 {
		err = tryOversized(oversizedInputs[*refuse])
	} else {
		err = b.run(flag.Args())
	}
	if err != nil {
		log.Fatal(err)
	}
}

// run runs the named scenarios, or all.
func (b *bench) run(names []string) (err error) {
	var known []string
	for _, s := range scenarios {
		known = append(known, s.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no scenario %q; choose among %s", name, strings.Join(known, ", "))
		}
	}
	if b.runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	if err := testenv.Isolate(); err != nil {
		return err
	}
	if b.pluginDir, err = filepath.Abs(b.pluginDir); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	b.report.printHeading()
	for _, s := range scenarios {
		if len(names) > 0 && !slices.Contains(names, s.name) {
			continue
		}
		if err := s.run(b, ctx); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	b.report.printTargets()
	return nil
}

// withoutLogging returns the environment without Terraform's log settings, which would dominate the figures.
func withoutLogging() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TF_LOG") })
}
