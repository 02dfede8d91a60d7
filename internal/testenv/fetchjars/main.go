// Command fetchjars downloads the sets in tools/jars, which the tests would otherwise do one by one on first use.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"terraform-provider-metastore/internal/testenv"
)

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
		if entry.IsDir() {
			sets = append(sets, entry.Name())
		}
	}
	return testenv.FetchJars(ctx, sets...)
}
