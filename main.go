// Command terraform-provider-metastore serves the Hive Metastore provider to Terraform and OpenTofu.
// Run by hand, it is the command "metastore", which checks and exports SQL files.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-metastore/internal/command"
	"terraform-provider-metastore/internal/parent"
	"terraform-provider-metastore/internal/provider"
)

// The build sets both from provider.mk.
var (
	address = "localhost/dev/metastore"
	version = "dev"
)

// newServer is another for terraform validate, and in the build that the reference is made from.
var newServer = func() tfprotov6.ProviderServer { return provider.NewServer(version) }

func main() {
	args := os.Args[1:]
	switch {
	case len(args) == 0 && os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != "": // Terraform sets it for each plugin that it starts.
		if err := silenceUnreadLogs(); err != nil {
			log.Fatal(err)
		}
		if parent.Subcommand() == "validate" { // The protocol does not tell that command from the start of a plan.
			newServer = func() tfprotov6.ProviderServer { return provider.NewServerForValidate(version) }
		}
		serve()
	case len(args) == 1 && (args[0] == "-debug" || args[0] == "--debug"):
		serve(tf6server.WithManagedDebug())
	default:
		os.Exit(run(args))
	}
}

func serve(options ...tf6server.ServeOpt) {
	floor := heapFloor()
	// The place in the source would double the length of each line of progress.
	err := tf6server.Serve(address, newServer, append(options, tf6server.WithoutLogLocation())...)
	runtime.KeepAlive(floor)
	if err != nil {
		log.Fatal(err)
	}
}

// run is the command. The first interrupt lets it clean up, and a second ends it at once.
func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	defer runtime.KeepAlive(heapFloor())
	return command.Run(ctx, version, args, os.Stdout, os.Stderr)
}

// silenceUnreadLogs turns logging off unless the user asked for it. By default the SDK writes
// every trace entry, and Terraform parses each only to discard it.
func silenceUnreadLogs() error {
	if slices.ContainsFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TF_LOG") }) {
		return nil
	}
	for _, name := range []string{"TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_FRAMEWORK", "TF_LOG_PROVIDER_METASTORE"} {
		if err := os.Setenv(name, "off"); err != nil {
			return err
		}
	}
	return nil
}

// heapFloor returns a block that is never touched, and so takes no memory, but that the collector
// counts. A plan keeps little and discards much, and would otherwise be collected every few tables.
// Unlike a higher GOGC, this does not multiply a heap that is already large.
func heapFloor() []byte {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	return make([]byte, 48<<20)
}
