// Command fetchjars downloads the sets in tools/jars, which the tests would otherwise do one by one on first use.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"terraform-provider-metastore/internal/testenv"
)

// slowSets are needed only by the tests and releases that `make test` leaves out.
var slowSets = []string{"beam", "beam-spark", "hive-1.1", "hive-4-client", "hive-listener", "hudi", "oozie", "spark-4.0"}

func main() {
	if err := fetch(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func fetch() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	entries, err := os.ReadDir(filepath.Join(testenv.Root(), "tools", "jars"))
	if err != nil {
		return err
	}
	var sets []string
	for _, entry := range entries {
		if entry.IsDir() && (testenv.All() || !slices.Contains(slowSets, entry.Name())) {
			sets = append(sets, entry.Name())
		}
	}
	return testenv.FetchJars(ctx, sets...)
}
