package clientconfig

import (
	"slices"
	"strings"

	"terraform-provider-metastore/internal/jobcheck"
	"terraform-provider-metastore/internal/problem"
)

// Trino is a catalog of Trino's Hive connector.
type Trino struct {
	Username      string
	Impersonation bool
	Properties    map[string]string
}

func (r *renderer) renderTrino() {
	if r.Trino == nil {
		return
	}
	properties := settings{"connector.name": "hive"}
	switch glue := r.Metastore.Glue; {
	case glue != nil:
		properties["hive.metastore"] = "glue"
		setIfGiven(properties, "hive.metastore.glue.catalogid", glue.CatalogID)
		setIfGiven(properties, "hive.metastore.glue.region", glue.Region)
	case r.needsSharedServer(problem.Path{"trino"}, "Trino"):
		r.addTrinoThrift(properties)
	}
	if _, plural := r.Trino.Properties[KeyURIs]; plural {
		jobcheck.ConflictingSetting.Errorf(r.problems, problem.Path{"trino", "properties", problem.MapKey(KeyURIs)}, "Setting has an argument",
			"Trino's key is hive.metastore.uri, and it is rendered from metastore. Remove %s.", KeyURIs)
	}
	r.addFree(properties, problem.Path{"trino", "properties"}, r.Trino.Properties)
	r.addTrinoFileSystem(properties)
	r.out.TrinoProperties = properties
	r.out.TrinoCatalogFile = javaProperties(properties)
}

func (r *renderer) addTrinoThrift(properties settings) {
	at := problem.Path{"trino"}
	if w := r.Wire; w.Framed || w.Compact || w.HTTPPath != "" {
		jobcheck.EngineSupport.Errorf(r.problems, at, "Transport not rendered for Trino", "The provider's connection is framed, compact or over HTTP, "+
			"and a Trino catalog is rendered only for plain Thrift, with or without Kerberos and TLS. Give such an address in metastore.thrift.")
	}
	properties["hive.metastore.uri"] = strings.Join(r.Metastore.URIs(), ",")
	setIfGiven(properties, "hive.metastore.username", r.Trino.Username)
	setIfGiven(properties, "hive.metastore.thrift.catalog-name", r.Wire.Catalog)
	if r.Trino.Impersonation {
		properties["hive.metastore.thrift.impersonation.enabled"] = "true"
	}
	if k := r.Kerberos; k != nil {
		if k.Keytab == "" {
			jobcheck.Kerberos.Errorf(r.problems, at, "No keytab", "Trino logs in from a keytab on each of its nodes. Set kerberos.principal and kerberos.keytab.")
		}
		if offered := commaList(k.Protection); slices.Equal(slices.Compact(offered), []string{"integrity"}) {
			jobcheck.Kerberos.Warnf(r.problems, problem.Path{"kerberos", "protection"}, "Protection that Trino lacks",
				"Trino offers a metastore only privacy and authentication, so it cannot log in to a metastore that accepts only integrity. "+
					"Add privacy to the server's hadoop.rpc.protection.")
		}
		properties["hive.metastore.authentication.type"] = "KERBEROS"
		properties["hive.metastore.service.principal"] = k.ServicePrincipal
		properties["hive.metastore.client.principal"] = k.Principal
		properties["hive.metastore.client.keytab"] = k.Keytab
	}
	if r.TLS != nil {
		if r.TLS.TruststorePath == "" {
			jobcheck.TLS.Errorf(r.problems, at, "No trust store", "Trino needs a trust store for TLS. Set tls.truststore_path.")
		}
		const prefix = "hive.metastore.thrift.client.ssl."
		properties[prefix+"enabled"] = "true"
		properties[prefix+"trust-certificate"] = r.TLS.TruststorePath
		setIfGiven(properties, prefix+"trust-certificate-password", r.secrets().TruststorePassword)
	}
}
