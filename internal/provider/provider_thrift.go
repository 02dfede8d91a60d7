package provider

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform-provider-metastore/internal/clientconfig/sitefile"
	"terraform-provider-metastore/internal/hmsclient"
)

var errNoMetastore = errors.New("no metastore is configured: set the provider's uris or site_files, or HIVE_METASTORE_URIS")

// thriftBackend is the metastore's Thrift service.
type thriftBackend struct {
	config hmsclient.Config
	shared *hmsclient.Client
	// err is why there is no client. It is reported only if one is needed.
	err error
}

// thriftFacts is what another client of the same metastore must know. It holds no secret.
type thriftFacts struct {
	URIs    []string
	Catalog string
	// ServicePrincipal is empty without Kerberos, and Protection unless a minimum is set.
	ServicePrincipal, Protection string
	TLS, Framed, Compact, HTTP   bool
	HTTPPath                     string
}

func configureThrift(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) *thriftBackend {
	if !settingsKnown(config, slices.Collect(maps.Keys(thriftAttributes()))...) {
		return &thriftBackend{err: errUnresolved}
	}
	model := readThriftModel(ctx, config, diags)
	site, err := loadThriftSite(model.SiteFiles)
	if err != nil {
		diags.AddAttributeError(path.Root("site_files"), "Cannot use the site files", err.Error())
		return &thriftBackend{err: err}
	}

	b := &thriftBackend{config: model.resolve(site)}
	if b.err = model.checkComplete(b.config, site); b.err != nil {
		return b
	}
	if b.shared, b.err = hmsclient.New(b.config); b.err != nil {
		diags.AddError("Invalid metastore connection", b.err.Error())
	}
	warnOfClearCredentials(b.config, diags)
	return b
}

func loadThriftSite(paths []string) (sitefile.Client, error) {
	site, err := sitefile.Load(paths...)
	if err != nil {
		return sitefile.Client{}, err
	}
	return site.Client()
}

func warnOfClearCredentials(config hmsclient.Config, diags *diag.Diagnostics) {
	if config.TLS == nil && (config.Plain != nil || config.HTTP != nil && config.HTTP.Token != "") {
		diags.AddWarning("Credentials are sent unencrypted",
			"The metastore's password or token crosses the network as it is. Set tls = {} unless a tunnel protects the connection.")
	}
}

// client returns the one client that all resources share.
func (b *thriftBackend) client(ctx context.Context) (*hmsclient.Client, error) {
	if b.err != nil {
		return nil, b.err
	}
	return b.shared, b.shared.CheckCatalog(ctx)
}

// facts describes the connection without making it. The error is errUnresolved or errNoMetastore, as a rule.
func (b *thriftBackend) facts() (thriftFacts, error) {
	config := b.config
	if len(config.URIs) == 0 {
		return thriftFacts{}, b.err
	}
	facts := thriftFacts{Catalog: config.Catalog, TLS: config.TLS != nil, Framed: config.Framed, Compact: config.Compact}
	for _, uri := range config.URIs {
		address, err := hmsclient.ParseURI(uri)
		if err != nil {
			return thriftFacts{}, err
		}
		facts.URIs = append(facts.URIs, "thrift://"+address)
	}
	if config.Kerberos != nil {
		facts.ServicePrincipal, facts.Protection = config.Kerberos.ServicePrincipal, config.Kerberos.Protection.String()
	}
	if config.HTTP != nil {
		facts.HTTP, facts.HTTPPath = true, cmp.Or(config.HTTP.Path, hmsclient.DefaultHTTPPath)
	}
	return facts, nil
}
