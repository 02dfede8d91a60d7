package command

import (
	"flag"
	"fmt"
	"io"
	"strings"
)

func printHelp(w io.Writer) {
	fmt.Fprint(w, "Usage: metastore COMMAND [options] [arguments]\n\n",
		"Works with the SQL files that describe the catalog of a Hive Metastore.\n",
		"The same program is the Terraform provider, when Terraform or OpenTofu starts it.\n\nCommands:\n")
	for _, s := range subcommands {
		fmt.Fprintf(w, "  %-9s %s\n", s.name, s.summary)
	}
	fmt.Fprint(w, "\nRun \"metastore COMMAND -help\" for the options of a command.\n",
		"Run \"metastore -debug\" to serve the provider under a debugger.\n",
		"The exit status is 0 for success, 1 for an error, and 2 for a wrong command line.\n")
}

func (s subcommand) printHelp(w io.Writer, options *flag.FlagSet) {
	lead := "Usage:"
	for _, form := range s.forms {
		fmt.Fprintf(w, "%-6s %s\n", lead, strings.TrimSpace("metastore "+s.name+" "+form))
		lead = ""
	}
	fmt.Fprintf(w, "\n%s\n", s.about)

	var described strings.Builder
	options.SetOutput(&described)
	options.PrintDefaults()
	if described.Len() > 0 {
		fmt.Fprintf(w, "\nOptions:\n%s", &described)
	}
}
