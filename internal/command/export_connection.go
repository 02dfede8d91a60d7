package command

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"

	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/provider"
)

// connectionOptions stand for the provider block.
type connectionOptions struct {
	uris, siteFiles list
	glue            bool
	settingsFile    string
}

func (o *connectionOptions) define(options *flag.FlagSet) {
	options.Var(&o.uris, "uris", "the provider's `uris`, joined by commas")
	options.Var(&o.siteFiles, "site-files", "the provider's site_files, as `paths` joined by commas")
	options.BoolVar(&o.glue, "glue", false, "read the Glue Data Catalog, as the provider does with glue = {}")
	options.StringVar(&o.settingsFile, "settings", "", "a `file` with any of the provider's arguments, as a JSON object")
}

func (o *connectionOptions) session(ctx context.Context, version string) (*lifecycle.Session, error) {
	if o.glue && len(o.uris)+len(o.siteFiles) > 0 {
		return nil, usageErrorf("-glue names another catalog than -uris and -site-files do; give only one")
	}
	settings, err := o.settings()
	if err != nil {
		return nil, err
	}
	session, err := provider.SessionFor(ctx, version, settings)
	if err == nil {
		session.OnlyReads()
	}
	return session, err
}

// settings returns the file's JSON with the other options in it.
func (o *connectionOptions) settings() ([]byte, error) {
	settings := map[string]any{}
	if o.settingsFile != "" {
		content, err := os.ReadFile(o.settingsFile)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal([]byte(strings.TrimPrefix(string(content), "\ufeff")), &settings); err != nil || settings == nil {
			return nil, fmt.Errorf(`%s is not a JSON object such as {"catalog": "spark"}`, o.settingsFile) // The error could quote a password.
		}
	}
	for name, values := range map[string]list{"uris": o.uris, "site_files": o.siteFiles} {
		if len(values) > 0 {
			settings[name] = values
		}
	}
	if o.glue && settings["glue"] == nil {
		settings["glue"] = map[string]any{}
	}
	return json.Marshal(settings)
}
