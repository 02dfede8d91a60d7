package provider

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-metastore/internal/hmsclient"
	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/provider/backend"
	"terraform-provider-metastore/internal/sitefile"
)

var errNoMetastore = errors.New("no metastore is configured: set the provider's uris, site_files or glue, or HIVE_METASTORE_URIS")

func configureThrift(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) *backend.Thrift {
	if !settingsKnown(config, append(slices.Collect(maps.Keys(thriftAttributes())), "glue")...) {
		return &backend.Thrift{Err: lifecycle.ErrUnresolved}
	}
	model := readThriftModel(ctx, config, diags)
	files, site, err := loadThriftSite(model.SiteFiles)
	if err != nil {
		diags.AddAttributeError(path.Root("site_files"), "Cannot use the site files", err.Error())
		return &backend.Thrift{Err: err}
	}

	b := &backend.Thrift{Config: model.resolve(site), Catalog: model.catalog(site), HDFS: model.hdfs(files, site)}
	if readGlueModel(ctx, config, diags) != nil {
		// Only the user and HDFS are of use, whichever metastore the site files or the environment name.
		return &backend.Thrift{Config: hmsclient.Config{User: b.Config.User}, HDFS: b.HDFS, Err: errOnGlue}
	}
	if b.Err = model.checkComplete(b.Config, site); b.Err != nil {
		return b
	}
	b.Prepare()
	if b.Err != nil {
		diags.AddError("Invalid metastore connection", b.Err.Error())
	}
	return b
}

func loadThriftSite(paths []string) (*sitefile.Site, sitefile.Client, error) {
	files, err := sitefile.Load(paths...)
	if err != nil {
		return nil, sitefile.Client{}, err
	}
	site, err := files.Client()
	return files, site, err
}
