// Package backend holds the systems that a configured provider talks to, and hands them to its resources.
package backend

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-metastore/internal/lifecycle"
	"terraform-provider-metastore/internal/storage"
)

// Backends holds the systems that the provider talks to. Each connects on first use.
type Backends struct {
	Thrift *Thrift
	// Glue, if set, takes the place of Thrift.
	Glue *Glue
	SQL  *SQL
	AWS  *AWS
	// Catalog is what the catalog's resources share.
	Catalog *lifecycle.Session
}

// NewSession starts the dealings of one plan or apply with the store that the settings choose.
func (b *Backends) NewSession(files lifecycle.Files) *lifecycle.Session {
	if b.Glue != nil {
		return b.Glue.NewSession(files)
	}
	return b.Thrift.NewSession(files)
}

// Session returns Catalog or, until the provider is configured, a session that is unresolved.
func (b *Backends) Session() *lifecycle.Session {
	if b == nil {
		return (&Thrift{Err: lifecycle.ErrUnresolved}).NewSession(UnresolvedFiles())
	}
	return b.Catalog
}

// UnresolvedFiles is the view of files while the storage settings are unknown. It reaches no S3 server.
func UnresolvedFiles() lifecycle.Files {
	s3 := storage.S3Config{AWS: (&AWS{Unresolved: true}).Config}
	return lifecycle.Files{Store: storage.New(storage.Config{S3: s3}), Unresolved: true}
}

// WarnNotRefreshed explains why Read kept the prior state of the named object.
func WarnNotRefreshed(diags *diag.Diagnostics, object string) {
	diags.AddWarning("Not refreshed",
		object+" was not compared with the server, because "+lifecycle.ErrUnresolved.Error()+". This plan cannot show its drift.")
}

// ResourceBase gives a resource its backends. They are nil until the provider is configured.
type ResourceBase struct {
	*Backends
}

// Configure takes the backends from the provider.
func (r *ResourceBase) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	r.Backends, _ = req.ProviderData.(*Backends)
}

// DataSourceBase gives a data source its backends. They are nil until the provider is configured.
type DataSourceBase struct {
	*Backends
}

// Configure takes the backends from the provider.
func (d *DataSourceBase) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	d.Backends, _ = req.ProviderData.(*Backends)
}
