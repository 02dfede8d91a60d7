// Command terraform-provider-metastore serves the Hive Metastore provider to Terraform and OpenTofu.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"terraform-provider-metastore/internal/provider"
)

// The build sets both from provider.mk.
var (
	address = "localhost/dev/metastore"
	version = "dev"
)

func main() {
	debug := flag.Bool("debug", false, "wait for a debugger such as delve")
	flag.Parse()

	err := providerserver.Serve(context.Background(), provider.New(version), providerserver.ServeOpts{
		Address: address,
		Debug:   *debug,
	})
	if err != nil {
		log.Fatal(err)
	}
}
