package command

import (
	"context"
	"flag"

	"terraform-provider-metastore/internal/provider"
)

var exportCommand = subcommand{
	name:    "export",
	summary: "Write the objects of a metastore out as SQL files",
	forms:   []string{"[options] FOLDER [DATABASE...]"},
	about: `Writes the databases, or all of them, into a new folder, with one .sql file for each object.
It only reads the metastore. Without options it finds that through HIVE_METASTORE_URIS.`,
	define: func(options *flag.FlagSet) action {
		uris := options.String("uris", "", "the provider's uris, joined by commas")
		siteFiles := options.String("site-files", "", "the provider's site_files, joined by commas")
		settings := options.String("settings", "", "a `file` with any of the provider's arguments, as a JSON object")
		return func(ctx context.Context, c *console, args []string) error {
			if len(args) == 0 {
				return usageErrorf("name a folder")
			}
			args = append([]string{"-uris", *uris, "-site-files", *siteFiles, "-settings", *settings}, args...)
			return provider.Export(ctx, c.version, args, c.stdout, c.stderr)
		}
	},
}
