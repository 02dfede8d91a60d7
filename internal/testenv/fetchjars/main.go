// Command fetchjars downloads every set in tools/jars, which the tests would otherwise do on first use.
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
	if err := fetchAll(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func fetchAll() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	sets, err := os.ReadDir(filepath.Join(testenv.Root(), "tools", "jars"))
	if err != nil {
		return err
	}
	for _, set := range sets {
		if _, err := testenv.ResolveJars(ctx, set.Name()); err != nil {
			return fmt.Errorf("fetching the jars of %s: %w", set.Name(), err)
		}
	}
	return nil
}
