package tfclients

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-metastore/internal/clientconfig"
	"terraform-provider-metastore/internal/problem"
	"terraform-provider-metastore/internal/provider/backend"
	"terraform-provider-metastore/internal/provider/report"
	"terraform-provider-metastore/internal/provider/warnonly"
)

// checkClientEarly finds what mistakes it can before the provider and every value are known.
// Warnings wait for renderClient, so that each is shown once.
func checkClientEarly(client clientconfig.Client, warnOnly warnonly.Names, diags *diag.Diagnostics) {
	if !client.HasMode() {
		client = client.Through(clientconfig.Connection{URIs: []string{clientconfig.Unknown}})
		if client.Kerberos != nil && client.Kerberos.ServicePrincipal == "" {
			client.Kerberos.ServicePrincipal = clientconfig.Unknown
		}
	}
	_, problems := client.Render()
	report.Problems(diags, slices.DeleteFunc(warnOnly.Apply(problems), func(p problem.Problem) bool { return p.Warning }))
}

// checkClientTexts looks at every key and value of the configuration, apart from its secrets attribute.
func checkClientTexts(config tfsdk.Config, stored bool, warnOnly warnonly.Names, diags *diag.Diagnostics) {
	var problems problem.List
	err := tftypes.Walk(config.Raw, func(at *tftypes.AttributePath, value tftypes.Value) (bool, error) {
		key, inMap := at.LastStep().(tftypes.ElementKeyString)
		if inMap {
			clientconfig.CheckText(&problems, report.PathOf(at), "", string(key), stored)
		}
		var text string
		if value.As(&text) == nil {
			clientconfig.CheckText(&problems, report.PathOf(at), string(key), text, stored)
		}
		return at.LastStep() != tftypes.AttributeName("secrets"), nil
	})
	if err != nil {
		diags.AddError("Unreadable configuration", err.Error())
	}
	warnOnly.Report(diags, problems)
}

func renderClient(ctx context.Context, b *backend.Backends, client clientconfig.Client, warnOnly warnonly.Names, diags *diag.Diagnostics) clientResultsModel {
	if !client.HasMode() {
		var err error
		if client, err = throughProvider(ctx, b, client); err != nil {
			diags.AddAttributeError(path.Root("metastore"), "No metastore to describe",
				"metastore sets no mode, such as thrift, and the provider's own connection cannot stand in: "+err.Error())
			return clientResultsModel{}
		}
	}
	rendered, problems := client.Render()
	warnOnly.Report(diags, problems)
	return newClientResultsModel(rendered)
}

// throughProvider returns the client on the provider's own connection. For Glue that names the account and the region,
// since the client may run in others.
func throughProvider(ctx context.Context, b *backend.Backends, client clientconfig.Client) (clientconfig.Client, error) {
	if b.Glue != nil {
		facts, err := b.Glue.Facts(ctx)
		client.Metastore.Glue = &clientconfig.Glue{CatalogID: facts.CatalogID, Region: facts.Region}
		return client, err
	}
	facts, err := b.Thrift.Facts()
	return client.Through(clientConnection(facts)), err
}

// protectionsFrom turns the provider's minimum into the levels that a Hadoop client may accept.
var protectionsFrom = map[string]string{
	"authentication": "privacy,integrity,authentication",
	"integrity":      "privacy,integrity",
	"privacy":        "privacy",
}

func clientConnection(facts backend.ThriftFacts) clientconfig.Connection {
	return clientconfig.Connection{
		URIs:             facts.URIs,
		Wire:             clientconfig.Wire{Framed: facts.Framed, Compact: facts.Compact, HTTPPath: facts.HTTPPath, Catalog: facts.Catalog},
		TLS:              facts.TLS,
		ServicePrincipal: facts.ServicePrincipal,
		Protection:       protectionsFrom[facts.Protection],
	}
}
