package provider

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/user"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-metastore/internal/hmsclient"
)

var errNoMetastore = errors.New("no metastore is configured: set the provider's uris or site_files, or HIVE_METASTORE_URIS")

// thriftBackend is the metastore's Thrift service.
type thriftBackend struct {
	shared *hmsclient.Client
	// err is why there is no client.
	err error
}

// client returns the one client that all resources share.
func (b *thriftBackend) client(ctx context.Context) (*hmsclient.Client, error) {
	if b.err != nil {
		return nil, b.err
	}
	return b.shared, b.shared.CheckCatalog(ctx)
}

func thriftAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"uris":            schema.ListAttribute{Optional: true, ElementType: types.StringType},
		"catalog":         schema.StringAttribute{Optional: true},
		"user":            schema.StringAttribute{Optional: true},
		"timeout":         schema.StringAttribute{Optional: true},
		"retries":         schema.Int64Attribute{Optional: true},
		"max_connections": schema.Int64Attribute{Optional: true},
	}
}

func configureThrift(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) *thriftBackend {
	if !settingsKnown(config, "uris", "catalog", "user", "timeout", "retries", "max_connections") {
		return &thriftBackend{err: errUnresolved}
	}
	var uris []string
	var catalog, name, timeout types.String
	var retries, connections types.Int64
	for attribute, target := range map[string]any{"uris": &uris, "catalog": &catalog, "user": &name, "timeout": &timeout, "retries": &retries, "max_connections": &connections} {
		diags.Append(config.GetAttribute(ctx, path.Root(attribute), target)...)
	}
	if text := os.Getenv("HIVE_METASTORE_URIS"); uris == nil && text != "" {
		uris = strings.Split(text, ",")
	}
	if len(uris) == 0 {
		return &thriftBackend{err: errNoMetastore}
	}
	settings := hmsclient.Config{
		URIs: uris, Catalog: catalog.ValueString(), User: cmp.Or(name.ValueString(), os.Getenv("HADOOP_USER_NAME")),
		Retries: hmsclient.DefaultRetries, MaxConnections: int(connections.ValueInt64()),
	}
	if current, err := user.Current(); err == nil {
		settings.User = cmp.Or(settings.User, current.Username)
	}
	if !retries.IsNull() {
		settings.Retries = int(retries.ValueInt64())
	}
	settings.Timeout, _ = time.ParseDuration(timeout.ValueString())
	client, err := hmsclient.New(settings)
	return &thriftBackend{shared: client, err: err}
}
